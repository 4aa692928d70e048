"""Runs a tree's tests and writes JUnit XML: harness.py MODE SECONDS FILE...

This folder, not the tree, leads sys.path until the test framework is loaded, so
no file of the tree can stand in for it. Start-up is paid by every grade: import
little.
"""

from __future__ import annotations

import faulthandler
import os
import sys
import time
import traceback

ROOT = os.getcwd() + os.sep
HERE = os.path.dirname(os.path.abspath(__file__))
REPORT = os.path.join(HERE, "report.xml")
PASSING = os.environ.pop("SCHOOL_SENTINEL_A")
FAILING = os.environ.pop("SCHOOL_SENTINEL_B")


class Clock:
    """Ends the process when time is up, with a stack dump that shows where."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self.arm()

    def arm(self) -> None:
        left = max(self.deadline - time.monotonic(), 0.001)
        faulthandler.dump_traceback_later(left, exit=True, file=2)


def describe(error: BaseException) -> str:
    """The exception, then its innermost lines in the code and in the test."""
    frames = [
        (f.filename, f.lineno, f.line or "")
        for f in traceback.extract_tb(error.__traceback__)
    ]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        frames = [(os.path.abspath(error.filename), error.lineno, error.text or "")]
        message = error.msg
    frames = [f for f in frames if f[0].startswith(ROOT) and not f[0].startswith(HERE)]
    in_test = [f for f in frames if f[0] == frames[0][0]]
    places = dict.fromkeys(frames[-1:] + in_test[-1:])
    said = [line for line in message.splitlines() if line.strip()]
    if said and " != " in said[0]:
        del said[1:]  # unittest's diff only repeats the two values
    lines = [": ".join([type(error).__name__, *said[:1]]), *said[1:3]]
    lines += [f"at {file}:{number}: {text.strip()}" for file, number, text in places]
    return "\n".join(line[:2000] for line in lines).replace(ROOT, "")


def main(mode: str, seconds: str, *files: str) -> None:
    driver = __import__(f"school_{mode}")
    print("school: started in", ROOT, flush=True)
    sys.path[:0] = [ROOT[:-1], ROOT + "src"]
    del sys.argv[1:]
    status = driver.run(files, Clock(float(seconds)))
    # Threads and exit hooks that the work left behind get no say.
    os._exit(status)


if __name__ == "__main__":
    sys.modules["school_harness"] = sys.modules[__name__]
    main(*sys.argv[1:])
