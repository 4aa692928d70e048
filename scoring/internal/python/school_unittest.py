"""Runs unittest's tests file by file. A file without tests is only imported."""

from __future__ import annotations

import importlib
import os
import sys
import types
import unittest
from collections.abc import Sequence

from school_harness import REPORT, ROOT, Clock, Sentinels, describe, start

ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})
REHEARSAL = """
import unittest
from typing import List, Optional, Tuple

class Case(unittest.TestCase):
    def test(self) -> Tuple[List[int], List[float], List[str], Optional[str]]:
        assert not self
"""


def case(suite: str, name: str, ending: str = "", text: str = "") -> str:
    suite, name, text = (s.translate(ESCAPES) for s in (suite, name, text))
    body = f"<{ending}>{text}</{ending}>" if ending else ""
    return f'<testcase classname="{suite}" name="{name}">{body}</testcase>\n'


class Recorder(unittest.TestResult):
    """Writes one case per test. A failed sub-test fails its test."""

    def __init__(self, suite: str, cases: list[str]) -> None:
        super().__init__()
        self.suite, self.cases = suite, cases
        self.passed = False
        self.problems: list[str] = []

    def startTest(self, test: unittest.TestCase) -> None:
        self.passed, self.problems = False, []

    def stopTest(self, test: unittest.TestCase) -> None:
        ending = "failure" if self.problems else "" if self.passed else "skipped"
        name = test.id().removeprefix(type(test).__module__ + ".")
        self.cases.append(case(self.suite, name, ending, "\n".join(self.problems[:3])))

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.passed = True

    def addFailure(self, test: object, err: tuple) -> None:
        if isinstance(test, unittest.TestCase):
            self.problems.append("" if isinstance(test, Sentinel) else describe(err[1]))
        else:  # the set-up or tear-down of a class or module
            self.cases.append(case("", self.suite, "error", describe(err[1])))

    addError = addFailure

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: tuple | None) -> None:
        if err:
            label = subtest.id().removeprefix(test.id()).strip()
            self.problems.append(f"{describe(err[1])}\nwith {label}")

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


def run(files: Sequence[str], sentinels: Sentinels, clock: Clock) -> int:
    cases: list[str] = []
    for file in files:
        name = file[:-3].replace("/", ".")
        try:
            tests = unittest.TestLoader().loadTestsFromModule(load(file, name))
        except unittest.SkipTest:
            continue
        except BaseException as error:  # SystemExit too
            cases.append(case("", name, "error", describe(error)))
        else:
            tests.run(Recorder(name, cases))
    unittest.TestSuite(map(Sentinel, sentinels, (1, 2))).run(Recorder("sentinels", cases))
    with open(REPORT, "wb") as report:
        report.write(f"<testsuite>\n{''.join(cases)}</testsuite>\n".encode(errors="replace"))
    return 1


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
