"""Writes the trace of the tests that this process runs. The format is described in trace.go."""

from __future__ import annotations

import functools
import json
import linecache
import os
import re
import sys
import threading
from types import FrameType
from typing import Any

HERE = os.path.dirname(os.path.realpath(__file__))
LINES_PER_FILE = 1_000_000
# Bounds the trace of a test that asserts in a long loop.
MOST_CASES = 200
# The files that put a failed assertion into words. What they call, such as __repr__, is not under test.
REPORTING = re.compile(r"/(_pytest/(assertion/util|assertion/_compare\w*|_io/\w+)|unittest/util|reprlib)\.py$")
ASSERTION = re.compile(r"\s*(self\.)?assert")

with open(os.path.join(HERE, "traced.json"), "rb") as listing:
    FILES = {os.path.join(os.path.dirname(HERE), name): i * LINES_PER_FILE for i, name in enumerate(json.load(listing))}
TRACE = os.open(os.path.join(HERE, "python.trace"), os.O_WRONLY | os.O_APPEND | os.O_CREAT)

written: set[int] = set()
cases = 0
reporting = False


def note(event: str) -> None:
    os.write(TRACE, event.replace("\n", " ").encode(errors="replace") + b"\n")
    written.clear()


def begin(test: str) -> None:
    global cases, reporting
    cases, reporting = 0, False
    note("T " + test)
    sys.settrace(on_call)  # Python drops the tracer after a RecursionError


@functools.cache
def tracer_of(filename: str) -> Any:
    base = FILES.get(os.path.realpath(filename))
    if base is None:
        return None

    def on_line(frame: FrameType, event: str, arg: Any) -> Any:
        place = base + (frame.f_lineno or 0)
        if place not in written:
            written.add(place)
            os.write(TRACE, b"%d\n" % place)
        return on_line

    return on_line


def assertion_tracer() -> Any:
    """Follows a test function. Reaching a line outside an assertion shows that the assertion passed."""
    assertion, last = 0, 0

    def on_line(frame: FrameType, event: str, arg: Any) -> Any:
        global cases
        nonlocal assertion, last
        if event != "line" or cases >= MOST_CASES:
            return on_line
        text = linecache.getline(frame.f_code.co_filename, frame.f_lineno)
        indent = len(text) - len(text.lstrip())
        if assertion and frame.f_lineno != assertion and indent <= last and not text.lstrip().startswith((")", "]", "}")):
            cases, assertion = cases + 1, 0
            note("P")
        if ASSERTION.match(text):
            assertion, last = frame.f_lineno, indent
        return on_line

    return on_line


def on_report(frame: FrameType, event: str, arg: Any) -> Any:
    global reporting
    reporting = event != "return"
    return on_report


def on_call(frame: FrameType, event: str, arg: Any) -> Any:
    if reporting:
        return None
    tracer = tracer_of(frame.f_code.co_filename)
    if tracer and frame.f_back and frame.f_code.co_name.startswith("__") and REPORTING.search(frame.f_back.f_code.co_filename):
        return on_report(frame, event, arg)
    if tracer:
        return tracer(frame, event, arg)
    return assertion_tracer() if frame.f_code.co_name.startswith("test") else None


threading.settrace(on_call)
sys.settrace(on_call)
