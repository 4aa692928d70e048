"""Runs pytest as the project configured it, with sentinels and short failures."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Generator, Sequence
from typing import Any

import pytest

from school_harness import REPORT, Clock, Sentinels, describe, start


def passes() -> None:
    pass


def fails() -> None:
    raise AssertionError


class Plugin:
    def __init__(self, sentinels: Sentinels, clock: Clock) -> None:
        self.sentinels, self.clock = sentinels, clock

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Generator:
        yield  # after any selecting and shuffling
        for name, body in zip(self.sentinels, (passes, fails)):
            items.append(Sentinel.from_parent(session, name=name, body=body))

    def pytest_runtest_logstart(self) -> None:
        self.clock.arm()  # pytest cancels it after every failure

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if report.failed and call.excinfo:
            report.longrepr = describe(call.excinfo.value)

    def pytest_exception_interact(self, call: pytest.CallInfo, report: Any) -> None:
        if report.when == "collect":
            error = call.excinfo.value
            wrapped = isinstance(error, pytest.Collector.CollectError) and error.__cause__
            report.longrepr = describe(wrapped or error)


class Sentinel(pytest.Item):
    """A bare item, which the project's fixtures cannot fail or skip."""

    def __init__(self, *, body: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.body = body

    def runtest(self) -> None:
        self.body()

    def repr_failure(self, excinfo: Any, style: Any = None) -> str:
        return "AssertionError"  # pytest's own account would parse the source of every frame


def run(files: Sequence[str], sentinels: Sentinels, clock: Clock) -> int:
    # Output is left uncaptured, so that the sandbox sees a flood.
    args = ["-q", "--capture=no", "--tb=native", "--maxfail=0", "--continue-on-collection-errors"]
    args += [f"--rootdir={os.getcwd()}", f"--junitxml={REPORT}"]
    if importlib.util.find_spec("xdist"):
        args.append("-n0")  # workers would not have the plugin
    return int(pytest.main([*args, *files], plugins=[Plugin(sentinels, clock)]))


def main(seconds: str, *files: str) -> None:
    start(run, seconds, files)


if __name__ == "__main__":
    main(*sys.argv[1:])
