"""Runs pytest as the project configured it, with sentinels and short failures."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Generator, Sequence
from typing import Any

import pytest

from school_harness import Sentinels, case, describe, finish, give_up, run_first, start, wanted, watcher


def passes() -> None:
    pass


def fails() -> None:
    raise AssertionError


def names(node: str) -> tuple[str, str]:
    """A test's suite and name, as in pytest's own JUnit XML."""
    address, bracket, values = node.partition("[")
    parts = address.split("::")
    parts[0] = parts[0].removesuffix(".py").replace("/", ".")
    return ".".join(parts[:-1]), parts[-1] + bracket + values


class Plugin:
    def __init__(self, sentinels: Sentinels) -> None:
        self.sentinels, self.only = sentinels, wanted()
        self.recheck = os.environ.pop("SCHOOL_RECHECK", "")
        self.cases: list[str] = []
        self.started = False
        self.error: BaseException | None = None
        # How the running test stands.
        self.ending, self.problem = "", ""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        failure = (yield).excinfo
        if failure and not isinstance(failure[1], pytest.UsageError):
            self.error = failure[1].__cause__ or failure[1]

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        # Parallel workers would not have this plugin.
        for option, off in {"numprocesses": 0, "dist": "no", "distload": False, "tx": [], "looponfail": False}.items():
            if hasattr(config.option, option):
                setattr(config.option, option, off)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        """Skips the files that hold no wanted test, since loading them often takes longer than the tests."""
        if self.only is None or not isinstance(collector, pytest.Module) or isinstance(collector, pytest.Package):
            return None
        module = names(collector.nodeid)[1]
        if module in self.only or any(name.startswith((module + "::", module + ".")) for name in self.only):
            return None
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.cases.append(case("", ".".join(names(report.nodeid)).lstrip("."), "error", report.longreprtext))
        elif report.skipped:
            self.cases.append(case(*[".".join(names(report.nodeid)).lstrip(".")] * 2, "skipped"))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        ending = "failure" if report.failed else "skipped" if report.skipped else ""
        problem = report.longreprtext if report.failed else ""
        if report.failed:
            watcher.failed()
        if hasattr(report, "context"):  # a sub-test
            suite, name = names(report.nodeid)
            label = report.head_line.removeprefix(report.location[2]).strip()
            self.cases.append(case(suite, f"{name}[{label[:200]}]", ending, problem))
            self.ending = "failure" if report.failed else self.ending
        elif ending and self.ending != "failure":
            self.ending, self.problem = ending, problem

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        suite, name = names(nodeid)
        self.cases.append(case("sentinels" if name in self.sentinels else suite, name, self.ending, self.problem))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> Generator:
        yield  # after any selecting and shuffling
        if self.only is not None:
            items[:] = [item for item in items if {"::".join(names(item.nodeid)), names(item.nodeid)[0]} & self.only]
        for name, body in zip(self.sentinels, (passes, fails)):
            items.append(Sentinel.from_parent(session, name=name, body=body))

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.started, self.ending, self.problem = True, "", ""
        if watcher.clock:
            watcher.clock.arm(float("inf"))  # pytest cancels it after every failure
        watcher.begin(*names(nodeid))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        if self.recheck:
            needed = run_first(self.recheck)
            session.items[:] = [item for item in session.items if isinstance(item, Sentinel) or needed("::".join(names(item.nodeid)))]

        def run_test(item: pytest.Item, following: pytest.Item | None) -> str | None:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            return self.problem if self.ending == "failure" else None

        if watcher.screener:
            items = [item for item in session.items if not isinstance(item, Sentinel)]
            watcher.screener.screen({"::".join(names(item.nodeid)): item for item in items}, run_test)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo) -> Generator[None, Any, None]:
        # A doctest's own account has the values, and its exception none.
        doctest = call.excinfo and "DoctestFailure" in call.excinfo.typename.replace("DocTest", "Doctest")
        if not doctest:  # pytest's account is replaced below, and takes longer than most tests
            item.repr_failure = lambda *_, **__: ""
        report = (yield).get_result()
        vars(item).pop("repr_failure", None)
        if report.failed and isinstance(item, Sentinel):  # pytest's exit status must tell of the project's tests alone
            self.ending, report.outcome, report.longrepr = "failure", "passed", None
        if report.failed and call.excinfo and not doctest:
            error = call.excinfo.value
            report.longrepr = describe(error.exc_info[1] if call.excinfo.typename == "UnexpectedException" else error)  # in a doctest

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


def run(files: Sequence[str], sentinels: Sentinels) -> int:
    args = ["-q", "--tb=native", "--maxfail=0", "--continue-on-collection-errors", f"--rootdir={os.getcwd()}"]
    if importlib.util.find_spec("pytest_cov"):
        args.append("--no-cov")  # it only takes time
    plugin = Plugin(sentinels)
    try:
        status = pytest.main([*args, *files], plugins=[plugin])
        if status and not any("</failure>" in c and '"sentinels"' not in c or "</error>" in c for c in plugin.cases):
            plugin.cases.append(case("", "pytest's exit status", "error", f"No test failed, but pytest exited with {int(status)}."))
    except Exception as error:  # a plugin's, while pytest starts
        plugin.error = error
    return finish(plugin.cases) if plugin.started else give_up(plugin.error)


def main(seconds: str, *files: str) -> None:
    start(run, seconds, files)


if __name__ == "__main__":
    main(*sys.argv[1:])
