"""Runs unittest's tests file by file. A file without tests is only imported."""

from __future__ import annotations

import importlib
import os
import sys
import types
import unittest

from school_harness import FAILING, PASSING, REPORT, ROOT, Clock, describe

ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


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
            self.problems.append(describe(err[1]))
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


def sentinels() -> unittest.TestSuite:
    tests = {PASSING: lambda t: t.assertEqual(1, 1), FAILING: lambda t: t.assertEqual(1, 2)}
    kind = type("Sentinels", (unittest.TestCase,), {**tests, "id": lambda t: t._testMethodName})
    return unittest.TestSuite(kind(name) for name in tests)


def run(files: tuple[str, ...], clock: Clock) -> int:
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
    sentinels().run(Recorder("sentinels", cases))
    with open(REPORT, "wb") as report:
        report.write(f"<testsuite>\n{''.join(cases)}</testsuite>\n".encode(errors="replace"))
    return 1
