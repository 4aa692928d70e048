"""Screens variants. The tests are loaded once; each variant runs in a fork, with its function swapped in."""

from __future__ import annotations

import __future__

import dis
import faulthandler
import gc
import json
import os
import signal
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

HERE = os.path.dirname(os.path.realpath(__file__))
ROOT = os.path.dirname(HERE)

# Runs a test, given the one that follows it or None. It returns what went wrong, or None.
RunTest = Callable[[Any, Any], "str | None"]
Verdict = dict[str, Any]


def select(tests: Mapping[str, Any], names: list[str]) -> list[str]:
    """A name may also be that of a sub-test, of a module, or of the whole suite."""
    chosen: dict[str, None] = {}
    for name in names:
        if name in tests:
            chosen[name] = None
        elif "::" in name:
            chosen.update((test, None) for test in tests if name.startswith(test + "["))
        else:
            chosen.update(dict.fromkeys([test for test in tests if test.startswith((name + "::", name + "."))] or tests))
    return list(chosen)


def nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested(constant)


def last_line(code: CodeType) -> int:
    """The first line would not do to find a function, since that is the line of its first decorator."""
    return max((line for _, line in dis.findlinestarts(code) if line), default=0)


def swap(function: dict[str, Any], live: list[FunctionType]) -> bool:
    """Gives the function its new code. It fails if the function is not loaded yet, or its closure would change."""
    head = f"class {function['Class']}:\n" if function["Class"] else "if True:\n" if function["Source"][:1].isspace() else ""
    text = "\n" * (function["From"] - 1 - bool(head)) + head + function["Source"]
    flags = __future__.annotations.compiler_flag
    module = compile(text, os.path.join(ROOT, function["Path"]), "exec", flags, dont_inherit=True)
    code = next((c for c in nested(module) if c.co_name == function["Name"]), None)
    old = [f for f in live if f.__code__.co_name == function["Name"] and function["From"] <= last_line(f.__code__) <= function["To"]]
    if code is None or not old or any(f.__code__.co_freevars != code.co_freevars for f in old):
        return False
    for f in old:
        f.__code__ = code
    return True


class Screen:
    def __init__(self, tests: Mapping[str, Any], run_test: RunTest) -> None:
        with open(os.path.join(HERE, "plan.json"), "rb") as file:
            self.plan = json.load(file)
        self.tests, self.run_test = tests, run_test
        self.stages = [select(tests, names) for names in self.plan["Stages"]]
        # The extra seconds of each stage that has been timed.
        self.allowed: dict[int, float] = {}
        by_file: dict[str, list[FunctionType]] = {}
        for thing in gc.get_objects():
            if type(thing) is FunctionType:
                by_file.setdefault(thing.__code__.co_filename, []).append(thing)
        self.live: dict[str, list[FunctionType]] = {}
        for name, functions in by_file.items():
            self.live.setdefault(os.path.relpath(os.path.realpath(name), ROOT), []).extend(functions)

    def verdict(self, variant: dict[str, Any]) -> Verdict:
        function, passed = variant.get("Function"), 0
        for stage in variant["Stages"]:
            verdict = self.fork(function, stage, self.plan["Least"] + self.allowed.get(stage, 0))
            if verdict.get("TimedOut") and stage not in self.allowed and not self.plan["Every"]:
                began = time.monotonic()
                unchanged = self.fork(None, stage, self.plan["Most"])
                hangs = unchanged.get("TimedOut") or unchanged.get("Output", "").startswith("Failed: Timeout")  # pytest-timeout
                self.allowed[stage] = 0 if hangs else 3 * (time.monotonic() - began)
                if self.allowed[stage] > self.plan["Least"]:
                    verdict = self.fork(function, stage, self.plan["Least"] + self.allowed[stage])
            if verdict:
                return {"Passed": passed, **verdict}
            passed += 1
        return {"Passed": passed}

    def fork(self, function: dict[str, Any] | None, stage: int, seconds: float) -> Verdict:
        """Runs one stage. The verdict is empty if it passed."""
        report = tempfile.TemporaryFile()  # a pipe would fill up
        child = os.fork()
        if not child:
            try:
                # Processor time is not stretched by a busy machine. Wall time only catches a test that waits for ever.
                signal.setitimer(signal.ITIMER_PROF, seconds)
                signal.setitimer(signal.ITIMER_REAL, seconds + 2)
                os.write(report.fileno(), json.dumps(self.run(function, stage)).encode())
            finally:
                os._exit(0)
        _, status = os.waitpid(child, 0)
        with report:
            report.seek(0)
            said = report.read()
        if said:
            return json.loads(said)
        timed_out = os.WIFSIGNALED(status) and os.WTERMSIG(status) in (signal.SIGPROF, signal.SIGALRM)
        return {"TimedOut": timed_out, "Output": "The test did not run to its end."}

    def run(self, function: dict[str, Any] | None, stage: int) -> Verdict:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                if function and not swap(function, self.live.get(function["Path"], [])):
                    return {"Alone": True}
        except (SyntaxError, ValueError) as error:
            return {"Broken": True, "Output": str(error)}
        names = self.stages[stage]
        if self.plan["Stages"][stage] and not names:
            return {"Broken": True, "Output": "The tests did not load."}
        failures: dict[str, str] = {}
        for name, following in zip(names, [*names[1:], ""]):
            problem = self.run_test(self.tests[name], self.tests.get(following))
            if problem is not None:
                failures[name] = problem[:1000]
                if not self.plan["Every"]:
                    break
        if not failures:
            return {}
        first, shown = next(iter(failures)), sorted(failures)[:5]
        every = {name: failures[name] if name in shown else "" for name in failures} if self.plan["Every"] else None
        return {"Failed": first, "Output": failures[first], "Failures": every}


def screen(tests: Mapping[str, Any], run_test: RunTest) -> None:
    """Screens every variant of the plan, and ends the process."""
    faulthandler.cancel_dump_traceback_later()  # a fork would wait for ever on its thread
    runner = Screen(tests, run_test)
    gc.freeze()  # so that forks need not copy what is loaded
    with open(os.path.join(HERE, "screened.jsonl"), "w", buffering=1) as results:
        for variant in runner.plan["Variants"]:
            print(json.dumps({"ID": variant["ID"], **runner.verdict(variant)}), file=results)
    os._exit(0)
