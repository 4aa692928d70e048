"""Makes one call, and says what it did."""

from __future__ import annotations

import ast
import dis
import importlib
import inspect
import io
import itertools
import os
import re
import sys
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import school_seeds
from school_facts import Facts
from school_scope import ROOT, Scope, in_project

MAX_YIELDS = 200
MUTABLE = (list, dict, set, bytearray)
OWN_NAME = re.compile(r"v\d+$")


class Hung(BaseException):
    pass


def interrupt(signum: int, frame: FrameType | None) -> None:
    while frame and frame.f_code is not Caller.attempt.__code__:
        frame = frame.f_back
    if frame:
        raise Hung


class Watch:
    """Knows which code is in a changed function."""

    def __init__(self, order: dict[str, Any]) -> None:
        self.files = {os.path.join(ROOT, path): i for i, path in enumerate(order["paths"])}
        self.spans = order["spans"]
        # Hashing a code object is slow, so this goes by identity, and holds the object to keep that unique.
        self.known: dict[int, tuple[CodeType, int | None]] = {}

    def file_of(self, code: CodeType) -> int | None:
        """The file's part of a hit, or None for other code."""
        if id(code) not in self.known:
            file = self.files.get(os.path.realpath(code.co_filename)) if in_project(code.co_filename) else None
            inside = file is not None and any(first <= code.co_firstlineno <= last for first, last in self.spans[file])
            self.known[id(code)] = code, file << 24 if inside else None
        return self.known[id(code)][1]


class Caller:
    def __init__(self, scope: Scope, order: dict[str, Any]) -> None:
        self.scope, self.watch = scope, Watch(order)
        self.hits: set[int] = set()
        self.described: set[type] = set()
        self.wrap = ""

    def trace(self, frame: FrameType, event: str, arg: Any) -> Any:
        file = self.watch.file_of(frame.f_code)
        if file is None:
            return None
        add, previous = self.hits.add, 0

        def line(frame: FrameType, event: str, arg: Any) -> Any:
            nonlocal previous
            number = frame.f_lineno or 0
            add(file | number << 4 | previous & 15)
            previous = number
            return line

        return line

    def prepare(self, text: str, names: dict[str, Any], imports: list[str]) -> CodeType:
        """Compiles a call so that it leaves its result, receiver and arguments in names."""
        tree = ast.parse(text.strip())
        nodes = list(ast.walk(tree))
        bound = {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
        bound |= {n.arg for n in nodes if isinstance(n, ast.arg)} | {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
        for node in nodes:
            if isinstance(node, ast.Name) and node.id not in bound and node.id not in names:
                if OWN_NAME.match(node.id):
                    raise NameError(node.id)
                names[node.id], line = self.scope.resolve(node.id)
                imports += [line] * bool(line)
        for node in reversed(nodes):
            if isinstance(node, ast.Attribute) and isinstance(package := dotted(node.value, names), ModuleType):
                if hasattr(package, "__path__") and isinstance(getattr(package, node.attr, package), ModuleType):
                    imports.append("import " + importlib.import_module(f"{package.__name__}.{node.attr}").__name__)
        last = tree.body[-1]
        if isinstance(last, ast.Expr):
            call = last.value
            if isinstance(call, ast.Call):
                if isinstance(call.func, ast.Attribute):
                    call.func.value = named("receiver", call.func.value)
                call.args = [named(f"arg{i}", arg) for i, arg in enumerate(call.args, 1)]
                for i, keyword in enumerate(call.keywords, len(call.args) + 1):
                    keyword.value = named(f"arg{i}", keyword.value)
            last.value = named("result", call, True)
        return compile(tree, "<call>", "exec", dont_inherit=True)

    def attempt(self, code: CodeType, names: dict[str, Any]) -> Facts:
        given = set(names)
        sys.settrace(self.trace if any(self.watch.spans) else None)
        try:
            exec(code, names)
            result = names.get("result")
            if inspect.iscoroutine(result):
                self.wrap = "asyncio.run(%s)"
                result = importlib.import_module("asyncio").run(result)
            elif hasattr(type(result), "__next__") and not isinstance(result, io.IOBase):
                self.wrap = "list(%s)"
                result = list(itertools.islice(result, MAX_YIELDS))
                self.wrap = self.wrap if len(result) < MAX_YIELDS else f"list(itertools.islice(%s, {MAX_YIELDS}))"
        finally:
            sys.settrace(None)
        own = {n: v for n, v in names.items() if n not in given and n not in ("result", "__builtins__") and not isinstance(v, (ModuleType, type))}
        found = Facts({"result": result, **own})
        if isinstance(result, MUTABLE):
            found.facts += [(f"result is {n}", repr(result is v)) for n, v in own.items() if isinstance(v, MUTABLE)]
        if isinstance(result, list) and len(result) > 1 and isinstance(result[0], MUTABLE):
            found.facts.append(("result[0] is result[1]", repr(result[0] is result[1])))
        return found

    def call(self, text: str) -> dict[str, Any]:
        names: dict[str, Any] = {}
        seen: dict[str, Any] = {"outcome": "returned", "imports": []}
        self.hits, self.wrap = set(), ""
        try:
            code = self.prepare(text, names, seen["imports"])
        except BaseException as error:
            return {"outcome": "invalid", "error": message(error)}
        try:
            found = self.attempt(code, names)
            seen.update(facts=found.facts, hidden=found.hidden, **self.objects(found.objects))
        except (Hung, MemoryError):
            seen["outcome"] = "hung"
        except BaseException as error:
            seen.update(self.failure(error))
        return {**seen, "wrap": self.wrap, "hits": sorted(self.hits)}

    def objects(self, found: dict[str, Any]) -> dict[str, Any]:
        """The objects that a further statement could use: the variables, and the first of each type in the result."""
        objects, members = {}, {}
        for name, value in found.items():
            kind = type(value)
            label = value.__qualname__ if kind is FunctionType else kind.__qualname__
            if OWN_NAME.match(name) or name.startswith("result") and not self.wrap and label not in objects.values():
                objects[name] = label
                if kind not in self.described:
                    self.described.add(kind)
                    members[label] = school_seeds.members(value)
        return {"objects": objects, "members": members}

    def failure(self, error: BaseException) -> dict[str, Any]:
        seen, step, inside = {"error": message(error)}, error.__traceback__, False
        while step:
            last, filename = step, step.tb_frame.f_code.co_filename
            if in_project(filename):
                inside = True
                if os.path.realpath(filename) in self.watch.files:
                    seen.update(file=self.watch.files[os.path.realpath(filename)], line=step.tb_lineno or 0)
            step = step.tb_next
        raised = dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] in ("RAISE_VARARGS", "RERAISE")
        # A generator that lets StopIteration through fails outside its own frame.
        if not inside and not isinstance(error.__cause__, StopIteration):
            return {**seen, "outcome": "invalid"}
        return {**seen, "outcome": "refused" if raised and inside or isinstance(error, SystemExit) else "crashed"}


def named(name: str, value: ast.expr, always: bool = False) -> ast.expr:
    if isinstance(value, (ast.Name, ast.Constant, ast.Starred, ast.Lambda)) and not always:
        return value
    return ast.copy_location(ast.NamedExpr(ast.copy_location(ast.Name(name, ast.Store()), value), value), value)


def dotted(node: ast.expr, names: dict[str, Any]) -> Any:
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value, names)
        return getattr(owner, node.attr, None) if isinstance(owner, ModuleType) else None
    return names.get(getattr(node, "id", ""))


def message(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}"[:2000]
    except Exception:
        return type(error).__name__
