"""What the drivers share. Each is a script that writes JUnit XML: DRIVER SECONDS FILE...

This folder, not the tree, leads sys.path until the test framework is loaded, so
no file of the tree can stand in for it. A warm interpreter loads a driver once
for many runs, so nothing about a run is read before start.
"""

from __future__ import annotations

import faulthandler
import os
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
ROOT = os.path.dirname(HERE) + os.sep
REPORT = os.path.join(HERE, "report.xml")

# The names of the test that must pass and of the one that must fail.
Sentinels = tuple[str, str]
ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def case(suite: str, name: str, ending: str = "", text: str = "") -> str:
    """One test as JUnit XML. With no suite, it is a module that did not load."""
    suite, name, text = (s.translate(ESCAPES) for s in (suite, name, text))
    body = f"<{ending}>{text}</{ending}>" if ending else ""
    return f'<testcase classname="{suite}" name="{name}">{body}</testcase>\n'


def write(text: str) -> None:
    with open(REPORT, "wb") as report:
        report.write(text.encode(errors="replace"))


def finish(cases: Sequence[str]) -> int:
    write(f"<testsuite>\n{''.join(cases)}</testsuite>\n")
    return 1  # as the failing sentinel would have it


def give_up(error: BaseException | None) -> int:
    """Says that the runner ended before any test, for this reason or for one that it printed."""
    write(describe(error) if error else "")
    sys.stdout.flush()
    sys.stderr.flush()
    return 4


class Clock:
    """Ends the process when time is up, with a stack dump that shows where."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.per_test = float(os.environ.pop("SCHOOL_TEST_SECONDS", "inf"))
        self.stderr = os.dup(2)  # a runner may capture the first
        self.arm(seconds)

    def arm(self, most: float) -> None:
        left = max(min(self.deadline - time.monotonic(), most), 0.001)
        faulthandler.dump_traceback_later(left, exit=True, file=self.stderr)


class Watcher:
    """Tells the clock, and the tracer if there is one, how the tests go."""

    def __init__(self) -> None:
        self.clock: Clock | None = None
        self.tracer: Any = None
        # The screening module, in a run that screens variants.
        self.screener: Any = None

    def begin(self, suite: str, name: str) -> None:
        if self.clock and self.clock.per_test < float("inf"):
            self.clock.arm(self.clock.per_test)
        if self.tracer:
            self.tracer.begin(f"{suite}::{name}")

    def failed(self) -> None:
        if self.tracer:
            self.tracer.note("F")


watcher = Watcher()


def wanted() -> set[str] | None:
    """The names of the only tests that must run, or None for all. A sub-test stands for its test."""
    if "SCHOOL_ONLY" not in os.environ:
        return None
    with open(os.path.join(HERE, os.environ.pop("SCHOOL_ONLY")), "rb") as file:
        names = __import__("json").load(file) or []
    return {*names, *(name.partition("[")[0] for name in names)}


def run_first(passed_file: str) -> Callable[[str], bool]:
    """Forks once the tests are loaded, and returns which of them to run. The child runs them all. The parent waits, and then
    runs those that failed or that the file does not list. Loading usually takes longer than that."""
    import json
    from xml.etree import ElementTree

    faulthandler.cancel_dump_traceback_later()  # the child would wait for ever on its thread
    sys.stdout.flush()
    began, child = time.monotonic(), os.fork()
    if not child:
        return lambda name: True
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        cases = ElementTree.parse(REPORT).getroot() if code == 1 else None
    except (OSError, ElementTree.ParseError):
        cases = None
    if cases is None:
        os._exit(code if code >= 0 else 128 - code)
    os.rename(REPORT, os.path.join(HERE, "first.xml"))
    if watcher.clock:
        watcher.clock.deadline += time.monotonic() - began
    failed = {f"{c.get('classname')}::{c.get('name')}" for c in cases if c.find("failure") is not None}
    with open(os.path.join(HERE, passed_file), "rb") as file:
        listed = json.load(file)
    passed = set(listed or [])
    return lambda name: name in failed or listed is not None and name not in passed


def source(file: str, number: int | None) -> str:
    try:
        with open(file, "rb") as text:
            return text.read().splitlines()[(number or 0) - 1].decode(errors="replace").strip()
    except (OSError, IndexError):
        return ""


def describe(error: BaseException) -> str:
    """The exception, then its innermost lines in the code and in the test."""
    frames = [(frame.f_code.co_filename, number) for frame, number in traceback.walk_tb(error.__traceback__)]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        frames = [(os.path.abspath(error.filename), error.lineno or 0)]
        message = error.msg
    frames = [f for f in frames if f[0].startswith(ROOT) and not f[0].startswith(HERE) and "/site-packages/" not in f[0]]
    in_test = [f for f in frames if f[0] == frames[0][0]]
    places = dict.fromkeys(frames[-1:] + in_test[-1:])
    said = [line for line in message.splitlines() if line.strip()]
    if said and " != " in said[0]:
        del said[1:]  # unittest's diff only repeats the two values
    lines = [": ".join([type(error).__name__, *said[:1]]), *said[1:3]]
    lines += [f"at {file}:{number}: {source(file, number)}" for file, number in places]
    return "\n".join(line[:2000] for line in lines).replace(ROOT, "")


def start(run: Callable[[Sequence[str], Sentinels], int], seconds: str, files: Sequence[str]) -> None:
    sentinels = os.environ.pop("SCHOOL_SENTINEL_A"), os.environ.pop("SCHOOL_SENTINEL_B")
    print("school: started in", ROOT, flush=True)
    clock, mode = Clock(float(seconds)), os.environ.pop("SCHOOL_MODE", "")
    if mode == "screen":
        watcher.screener = __import__("school_screen")
    else:
        watcher.clock, watcher.tracer = clock, __import__("school_trace") if mode else None
    sys.path[:0] = [os.getcwd(), os.path.abspath("src")]
    del sys.argv[1:]
    status = run(files, sentinels)
    # Threads and exit hooks that the work left behind get no say.
    os._exit(status)
