"""Runs unittest's tests file by file. A file without tests is only imported."""

from __future__ import annotations

import importlib
import os
import sys
import types
import unittest
from collections.abc import Iterator, Sequence
from typing import Any

from school_harness import ROOT, Sentinels, case, describe, finish, start, wanted, watcher

REHEARSAL = """
import unittest
from typing import List, Optional, Tuple

class Case(unittest.TestCase):
    def test(self) -> Tuple[List[int], List[float], List[str], Optional[str]]:
        assert not self
"""


class Recorder(unittest.TestResult):
    """Writes a case for each test and sub-test. With no suite given, a test's module is its suite."""

    def __init__(self, suite: str, cases: list[str]) -> None:
        super().__init__()
        self.suite, self.cases = suite, cases
        self.passed = False
        self.problems: list[str] = []

    def names(self, test: unittest.TestCase) -> tuple[str, str]:
        module = type(test).__module__
        return self.suite or module, test.id().removeprefix(module + ".")

    def startTest(self, test: unittest.TestCase) -> None:
        self.passed, self.problems = False, []
        watcher.begin(*self.names(test))

    def stopTest(self, test: unittest.TestCase) -> None:
        suite, name = self.names(test)
        ending = "failure" if self.problems else "" if self.passed else "skipped"
        if name.startswith("_FailedTest."):  # the loader's stand-in for a module
            suite, name, ending = "", name.removeprefix("_FailedTest."), "error"
        self.cases.append(case(suite, name, ending, "\n".join(self.problems[:3]).strip()))

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.passed = True

    def addFailure(self, test: unittest.TestCase, err: tuple) -> None:
        watcher.failed()
        if not isinstance(test, unittest.TestCase):  # the set-up or tear-down of a class or module
            self.cases.append(case("", self.suite or test.id().rstrip(")").rpartition("(")[2], "error", describe(err[1])))
        elif type(test).__name__ == "_FailedTest":  # whose message is a whole traceback
            self.problems.append(str(err[1]).strip().splitlines()[-1].replace(ROOT, ""))
        else:
            self.problems.append("" if isinstance(test, Sentinel) else describe(err[1]))

    addError = addFailure

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: tuple | None) -> None:
        suite, name = self.names(test)
        label = subtest.id().removeprefix(test.id()).strip()
        self.cases.append(case(suite, f"{name}[{label[:200]}]", "failure" if err else "", describe(err[1]) if err else ""))
        if err:
            watcher.failed()
            self.problems.append(describe(err[1]) if watcher.screener else "")

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.problems.append("AssertionError: it was expected to fail")


def load(file: str, name: str) -> types.ModuleType:
    base, parts = os.path.dirname(ROOT + file), [os.path.basename(file)[:-3]]
    while len(base) >= len(ROOT) and os.path.exists(base + "/__init__.py"):
        base, package = os.path.split(base)
        parts.insert(0, package)
    if base not in sys.path:
        sys.path.insert(0, base)
    if len(parts) > 1:
        return importlib.import_module(".".join(parts).removesuffix(".__init__"))
    # By path, since files in different folders may share a name.
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = ROOT + file
    with open(module.__file__, "rb") as source:
        code = compile(source.read(), module.__file__, "exec", dont_inherit=True)
    exec(code, module.__dict__)
    return module


class Sentinel(unittest.TestCase):
    def __init__(self, name: str, value: int) -> None:
        super().__init__()
        self.name, self.value = name, value

    def id(self) -> str:
        return self.name

    def runTest(self) -> None:
        self.assertEqual(self.value, 1)


def conclude(cases: list[str], sentinels: Sentinels) -> int:
    unittest.TestSuite(map(Sentinel, sentinels, (1, 2))).run(Recorder("sentinels", cases))
    return finish(cases)


def members(suite: Any) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from members(test) if isinstance(test, unittest.TestSuite) else [test]


def run_alone(test: unittest.TestCase, following: unittest.TestCase | None) -> str | None:
    result = Recorder("", [])
    unittest.TestSuite([test]).run(result)  # a suite also sets up the test's class and module
    failed = any("</failure>" in line or "</error>" in line for line in result.cases)
    return "\n".join(result.problems[:3]).strip() if failed else None


def run(files: Sequence[str], sentinels: Sentinels) -> int:
    cases: list[str] = []
    loaded: dict[str, unittest.TestCase] = {}
    only = wanted()
    for file in files:
        name = file[:-3].replace("/", ".")
        if only is not None and not any(test.startswith(name + "::") for test in only):
            continue
        try:
            tests = unittest.TestLoader().loadTestsFromModule(load(file, name))
        except unittest.SkipTest:
            continue
        except BaseException as error:  # SystemExit too
            cases.append(case("", name, "error", describe(error)))
        else:
            if watcher.screener:
                loaded.update(("::".join(Recorder(name, []).names(test)), test) for test in members(tests))
            elif only is not None:
                recorder = Recorder(name, cases)
                unittest.TestSuite(test for test in members(tests) if "::".join(recorder.names(test)) in only).run(recorder)
            else:
                tests.run(Recorder(name, cases))
    if watcher.screener:
        watcher.screener.screen(loaded, run_alone)
    return conclude(cases, sentinels)


def rehearse() -> None:
    """Fills a warm interpreter's caches, which each of its forks would otherwise fill again."""
    for _ in range(10):
        module = types.ModuleType("rehearsal")
        exec(compile(REHEARSAL, "rehearsal", "exec"), module.__dict__)
        unittest.TestLoader().loadTestsFromModule(module).run(Recorder("rehearsal", []))
        unittest.TestSuite(map(Sentinel, "ab", (1, 2))).run(Recorder("sentinels", []))


def main(seconds: str, *files: str) -> None:
    start(run, seconds, files)


if __name__ == "__main__":
    main(*sys.argv[1:])
