"""Answers requests from standard input. Each is served by a fork, and so starts from freshly loaded code."""

from __future__ import annotations

import json
import os
import resource
import signal
import sys
import time
from typing import Any

import school_call
import school_record
import school_seeds
from school_scope import ROOT, Scope

MAX_BYTES = 1 << 30
# How many times its CPU limit a call may wait.
PATIENCE = 8


def serve(request: dict[str, Any], scope: Scope, order: dict[str, Any], send: Any) -> None:
    if request.get("record"):
        for seed in school_seeds.guess(scope, order):
            send(seed)
        school_record.record(scope, order, request["total"], send)
        return
    try:
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_BYTES, MAX_BYTES))
    except (ValueError, OSError):
        pass  # The sandbox's own limit is lower, or the system has none.
    caller, each, began = school_call.Caller(scope, order), request["each"], time.monotonic()
    # Beyond its limit, a call gets an exception. Code that is not Python ignores that, and is killed a little later.
    signal.signal(signal.SIGPROF, school_call.interrupt)
    signal.signal(signal.SIGALRM, school_call.interrupt)
    for call in request["calls"]:
        signal.setitimer(signal.ITIMER_PROF, each, each)
        signal.setitimer(signal.ITIMER_VIRTUAL, 2 * each + 0.1)
        signal.setitimer(signal.ITIMER_REAL, max(PATIENCE * each, 2), 1)
        seen = caller.call(call)
        for timer in (signal.ITIMER_PROF, signal.ITIMER_VIRTUAL, signal.ITIMER_REAL):
            signal.setitimer(timer, 0)
        send(seen)
        if time.process_time() > request["total"] or time.monotonic() - began > PATIENCE:
            break


def main() -> None:
    with open(os.path.join(os.path.dirname(__file__), "order.json"), encoding="utf-8") as file:
        order = json.load(file)
    requests, replies, complaints = open(os.dup(0), "rb"), open(os.dup(1), "w", buffering=1), open(os.dup(2), "w")
    for stream in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    def send(reply: dict[str, Any]) -> None:
        replies.write(json.dumps(reply) + "\n")

    try:
        scope = Scope(order["paths"], order["tests"] or [])
    except BaseException as error:
        print(f"{type(error).__name__}: {error}", file=complaints, flush=True)
        os._exit(1)
    send({"ready": True, "root": ROOT})
    for line in requests:
        request, began = json.loads(line), time.monotonic()
        scope.preload(request.get("imports", []))
        pid = os.fork()
        if pid == 0:
            try:
                serve(request, scope, order, send)
                os._exit(0)
            finally:
                os._exit(1)
        _, status, usage = os.wait4(pid, 0)
        code = os.waitstatus_to_exitcode(status)
        died = "" if code == 0 else "hung" if -code in (signal.SIGVTALRM, signal.SIGKILL) else "crashed"
        cpu = max(usage.ru_utime + usage.ru_stime, (time.monotonic() - began) / 100)  # Waiting costs a little too.
        replies.write("\n")  # A process that was killed may have left half a line.
        send({"end": True, "died": died, "cpu": cpu})
    # Threads that the code started must not keep the job alive.
    os._exit(0)


sys.argv[1:] = []
main()
