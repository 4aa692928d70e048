"""Runs the tests and doctests, and records the calls that they make into the project, with how their objects were made."""

from __future__ import annotations

import collections
import contextlib
import inspect
import os
import re
import signal
import sys
import time
from types import CodeType, FrameType, FunctionType
from typing import Any

from school_call import Watch
from school_facts import SIMPLE, Facts, NoLiteral, is_ours, parts
from school_scope import Scope, in_project, is_test, module_name
from school_source import Writer

MAX_STEPS = 10
MAX_REACHED = 1200
MAX_OTHERS = 25  # for each function
VARIABLE = re.compile(r"\bv\d+\b")
TEST_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests?)\.py$")
OPERATORS = {"__call__": "%s(%s)", "__getitem__": "%s[%s]", "__eq__": "%s == %s", "__lt__": "%s < %s", "__add__": "%s + %s"}


class Recorder:
    def __init__(self, scope: Scope, order: dict[str, Any], send: Any) -> None:
        self.writer, self.watch, self.send = Writer(scope), Watch(order), send
        self.roles: dict[int, tuple[CodeType, int]] = {}
        self.functions: dict[int, list[Any]] = collections.defaultdict(list)  # by their code's id
        self.stories: dict[str, dict[int, str]] = {}  # the statements that made and changed each variable
        self.counts: collections.Counter[Any] = collections.Counter()
        self.sent: set[str] = set()
        self.step = 0
        self.inside = self.reached = False
        for value, _, _ in self.writer.globals.values():
            self.index(value)

    def index(self, value: Any) -> None:
        with contextlib.suppress(Exception):
            for function in {id(f): f for f in (value, inspect.unwrap(value)) if isinstance(f, FunctionType)}.values():
                self.functions[id(function.__code__)].append((value, function))

    def role(self, code: CodeType) -> int:
        """0 for code that is not the project's, 2 for a changed function, and 1 for the rest."""
        named = not code.co_name.startswith("<") and code.co_flags & inspect.CO_NEWLOCALS and code.co_name != "__new__"
        ours = named and in_project(code.co_filename) and not is_test(code.co_filename)
        self.roles[id(code)] = code, 0 if not ours else 1 if self.watch.file_of(code) is None else 2
        return self.roles[id(code)][1]

    def trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        known = self.roles.get(id(frame.f_code))
        role = known[1] if known else self.role(frame.f_code)
        if role == 2:
            self.reached = True
        if role == 0 or self.inside and (role == 1 or self.counts[frame.f_code.co_name, "inner"] > MAX_OTHERS) or frame.f_trace:
            return None
        if self.inside:
            self.counts[frame.f_code.co_name, "inner"] += 1
            with contextlib.suppress(Exception):
                self.emit(self.read(frame)[0], frame.f_code, True)
            return None
        try:
            call, receiver = self.read(frame)
            state = self.state(receiver)
        except Exception:
            call = receiver = state = None
        self.inside, self.reached, frame.f_trace_lines = True, role == 2, False

        def leave(frame: FrameType, event: str, result: Any) -> Any:
            if event != "return":
                return leave
            self.inside = False
            if call:
                with contextlib.suppress(Exception):
                    self.emit(call, frame.f_code, self.reached)
                    self.note(call, receiver if frame.f_code.co_name == "__init__" else result, receiver, state)
            frame.f_trace = ignore  # A generator that resumes is no new call.
            return ignore

        return leave

    def state(self, receiver: Any) -> Any:
        if id(receiver) not in self.writer.made:
            return None
        found = Facts({"receiver": receiver}, shown=False)
        return found.facts, found.hidden

    def read(self, frame: FrameType) -> tuple[str, Any]:
        """The call that made a frame, and its receiver."""
        code, write = frame.f_code, self.writer.write
        names, rest, keywords, values = inspect.getargvalues(frame)
        name, first = code.co_name, values.get(names[0]) if names else (values.get(rest) or [None])[0]
        for value, function in reversed(self.functions.get(id(code), ())):
            if all(cell.cell_contents is values.get(n) for n, cell in zip(code.co_freevars, function.__closure__ or ())):
                return f"{write(value)}({self.arguments(frame, function, 0)})", None
        owner = first if isinstance(first, type) and not is_ours(type(first)) else type(first)
        for name in (name, *(n for n in dir(owner) if "<locals>" in getattr(code, "co_qualname", ""))):
            for base in owner.__mro__:
                member = vars(base).get(name)
                function = getattr(member, "fget", None) or getattr(member, "__func__", member)
                if getattr(function, "__code__", None) is not code:
                    continue
                if isinstance(member, property):
                    return f"{write(first)}.{name}", first
                args = self.arguments(frame, function, 1)
                if name == "__init__":
                    return f"{write(owner)}({args})", first
                return OPERATORS.get(name, f"%s.{name}(%s)") % (write(first), args), first
        # A static method.
        owner = frame.f_globals[getattr(code, "co_qualname", "").partition(".")[0]]
        return f"{write(owner)}.{code.co_name}({self.arguments(frame, getattr(owner, code.co_name), 0)})", None

    def arguments(self, frame: FrameType, function: Any, skip: int) -> str:
        names, rest, keywords, values = inspect.getargvalues(frame)
        count, more = frame.f_code.co_argcount, list(values.get(rest, ()))
        defaults = {**dict(zip(reversed(names[:count]), reversed(function.__defaults__ or ()))), **(function.__kwdefaults__ or {})}
        positional = [n for n in names[:count] if more or n not in defaults]
        args = [self.writer.write(v) for v in ([values[n] for n in positional] + more)[skip:]]
        optional = [(n, values[n]) for n in names if n not in positional and values[n] is not defaults.get(n, self)]
        for name, value in optional + list(values.get(keywords, {}).items()):
            with contextlib.suppress(NoLiteral):  # The call may still be of use without it.
                args.append(f"{name}={self.writer.write(value)}")
        return ", ".join(args)

    def story(self, call: str) -> dict[int, str]:
        steps: dict[int, str] = {}
        for name in set(VARIABLE.findall(call)):
            steps.update(self.stories.get(name, ()))
        return steps

    def emit(self, call: str, code: CodeType, reached: bool) -> None:
        script = "; ".join([text for _, text in sorted(self.story(call).items())] + [call])
        key, tally = VARIABLE.sub("v", script), "reached" if reached else code.co_name
        if key not in self.sent and self.counts[tally] < (MAX_REACHED if reached else MAX_OTHERS):
            self.sent.add(key)
            self.counts[tally] += 1
            self.send({"seed": script, "reached": reached})

    def note(self, call: str, result: Any, receiver: Any, state: Any) -> None:
        """Remembers a call that made an object or changed its receiver."""
        self.step += 1
        name, story = f"v{self.step}", self.story(call)
        if len(story) >= MAX_STEPS:
            return
        made = self.track(name, result)
        story[self.step] = f"{name} = {call}" if made else call
        if made:
            self.stories[name] = story
        if state and state != self.state(receiver):
            self.stories[VARIABLE.match(self.writer.made[id(receiver)][1])[0]] = story

    def track(self, name: str, result: Any) -> bool:
        queue, made = [(name, result)], False
        for path, value in queue:
            if type(value) in SIMPLE or id(value) in self.writer.made or id(value) in self.writer.globals or "._" in path:
                continue
            if is_ours(type(value)) or type(value) is FunctionType and path == name:
                self.writer.made[id(value)], made = (value, path), True
                self.index(value)
            if len(queue) < 80:
                queue += parts(path, value)
        return made


def ignore(frame: FrameType, event: str, arg: Any) -> Any:
    return ignore


def run_tests(tests: list[str]) -> None:
    texts = []
    for path in tests:
        with open(path, encoding="utf-8", errors="replace") as file:
            texts.append(file.read())
    if any("pytest" in text or "\ndef test" in text or "TestCase" not in text for text in texts):
        with contextlib.suppress(ImportError):
            import pytest

            # The project's own options may ask for coverage or other processes, which would hide the calls.
            pytest.main(["-q", "-s", "--tb=no", "--assert=plain", "-o", "addopts=", "-W", "ignore", "-p", "no:cacheprovider", "--continue-on-collection-errors", *tests])
            return
    import unittest

    for path in tests:
        with contextlib.suppress(Exception, SystemExit):
            unittest.defaultTestLoader.loadTestsFromName(module_name(path)).run(unittest.TestResult())


def run_doctests(scope: Scope) -> None:
    for module in scope.changed:
        with contextlib.suppress(Exception):
            if ">>>" in inspect.getsource(module):
                import doctest

                # Its own runner would replace the tracer.
                for test in doctest.DocTestFinder().find(module):
                    for example in test.examples:
                        with contextlib.suppress(Exception):
                            exec(example.source, test.globs)


def record(scope: Scope, order: dict[str, Any], seconds: float, send: Any) -> None:
    recorder = Recorder(scope, order, send)

    def check(signum: int, frame: FrameType | None) -> None:
        enough = recorder.counts["reached"] > MAX_REACHED / 4 and time.process_time() > seconds / 3
        if signum == signal.SIGALRM or enough or time.process_time() > seconds:
            os._exit(0)

    signal.signal(signal.SIGPROF, check)
    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_PROF, 0.2, 0.2)
    signal.alarm(int(20 * seconds))
    tests = [path for path in order["tests"] or [] if TEST_FILE.search(path)]
    sys.settrace(recorder.trace)
    run_doctests(scope)
    if tests:
        run_tests(tests)
