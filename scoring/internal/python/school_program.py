"""Runs a project's own program that starts unittest's runner, such as Django's manage.py, and records its tests."""

from __future__ import annotations

import os
import runpy
import sys
import unittest
from collections.abc import Sequence
from typing import Any

from school_harness import ROOT, Sentinels, give_up, start, watcher
from school_unittest import Recorder, conclude, members, run_alone

RECORDED = ("startTest", "stopTest", "addSuccess", "addFailure", "addError", "addSubTest", "addUnexpectedSuccess")


def in_scope(test: unittest.TestCase, files: list[str]) -> bool:
    module = type(test).__module__
    if type(test).__name__ == "_FailedTest":
        return any(("/" + file).endswith("/" + test.id().split("_FailedTest.")[1].replace(".", "/") + ".py") for file in files)
    return os.path.relpath(getattr(sys.modules.get(module), "__file__", None) or os.sep, ROOT) in files


def also(first: Any, second: Any) -> Any:
    def both(*args: Any) -> None:
        first(*args)
        second(*args)

    return both


def record(cases: list[str], runs: list[None]) -> None:
    """Has every runner tell a Recorder what it tells its own result."""
    make_result, run_tests = unittest.TextTestRunner._makeResult, unittest.TextTestRunner.run  # type: ignore[attr-defined]
    scope = os.environ.pop("SCHOOL_SCOPE", "")
    running: list[None] = []

    def make_recorded_result(runner: unittest.TextTestRunner) -> unittest.TestResult:
        result, recorder = make_result(runner), Recorder("", cases)
        if len(running) == 1:  # and not a runner that a test has started
            for name in RECORDED:
                setattr(result, name, also(getattr(recorder, name), getattr(result, name)))
        return result

    def run_all(runner: unittest.TextTestRunner, suite: Any) -> unittest.TestResult:
        if not running:
            runner.failfast = False
            if scope:
                suite = unittest.TestSuite(test for test in members(suite) if in_scope(test, scope.split(":")))
            if watcher.screener:
                running.append(None)
                watcher.screener.screen({"::".join(Recorder("", []).names(test)): test for test in members(suite)}, run_alone)
        running.append(None)
        result = run_tests(runner, suite)
        runs.append(running.pop())
        return result

    unittest.TextTestRunner._makeResult, unittest.TextTestRunner.run = make_recorded_result, run_all  # type: ignore[assignment,attr-defined,method-assign]


def run(argv: Sequence[str], sentinels: Sentinels) -> int:
    cases: list[str] = []
    runs: list[None] = []
    record(cases, runs)
    os.environ["DJANGO_TEST_PROCESSES"] = "1"
    error: BaseException | None = None
    try:
        if argv[0] == "-m":
            sys.argv[:] = argv[1:]
            runpy.run_module(argv[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv[:] = argv
            sys.path.insert(0, os.path.dirname(os.path.abspath(argv[0])))
            runpy.run_path(argv[0], run_name="__main__")
    except SystemExit:
        pass  # it has printed why
    except Exception as raised:
        error = raised
    return conclude(cases, sentinels) if runs else give_up(error)


def main(seconds: str, *argv: str) -> None:
    start(run, seconds, argv)


if __name__ == "__main__":
    main(*sys.argv[1:])
