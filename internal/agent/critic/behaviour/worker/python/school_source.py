"""Writes the objects that tests pass as source text."""

from __future__ import annotations

import ast
import collections
import contextlib
import enum
import functools
import io
import re
import sys
from types import CodeType, FunctionType, ModuleType
from typing import Any

from school_facts import SIMPLE, NoLiteral, literal
from school_scope import Scope, in_project

CONSTRUCTED = re.compile(r"(\w+)\([^<]*\)$")


@functools.lru_cache(maxsize=None)
def small_functions(filename: str) -> list[ast.Lambda]:
    """A file's lambdas, and as lambdas its functions that only return a value."""
    with open(filename, "rb") as file:
        nodes = list(ast.walk(ast.parse(file.read())))
    found = [node for node in nodes if isinstance(node, ast.Lambda)]
    for node in nodes:
        if isinstance(node, ast.FunctionDef) and len(node.body) == 1 and isinstance(node.body[0], ast.Return) and node.body[0].value:
            for arg in ast.walk(node.args):
                if isinstance(arg, ast.arg):
                    arg.annotation = None
            found.append(ast.copy_location(ast.Lambda(node.args, node.body[0].value), node))
    return found


@functools.lru_cache(maxsize=None)
def lambda_text(code: CodeType) -> str | None:
    if not in_project(code.co_filename) or code.co_freevars:
        return None
    for node in small_functions(code.co_filename):
        if node.lineno == code.co_firstlineno and tuple(a.arg for a in node.args.args) == code.co_varnames[: code.co_argcount]:
            return f"({ast.unparse(node)})"
    return None


class Writer:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        # The objects that recorded calls gave, each with its expression. Holding them keeps their ids unique.
        self.made: dict[int, tuple[Any, str]] = {}
        self.globals = {id(v): (v, m, n) for m in reversed(scope.modules) for n, v in vars(m).items() if not n.startswith("__")}

    def write(self, value: Any) -> str:
        return literal(value, self.other)

    def qualified(self, value: Any, module: str, name: str) -> str:
        with contextlib.suppress(KeyError):
            if any(name in vars(m) for m in self.scope.modules) and self.scope.resolve(name)[0] is value:
                return name
        return name if module == "builtins" else f"{module}.{name}"

    def other(self, value: Any) -> str:
        kind = type(value)
        if id(value) in self.made:
            return self.made[id(value)][1]
        if isinstance(value, ModuleType):
            return value.__name__
        if id(value) in self.globals and kind not in (list, dict, set, tuple, *SIMPLE):
            _, module, name = self.globals[id(value)]
            return self.qualified(value, module.__name__, name)
        if isinstance(value, enum.Enum):
            return f"{self.other(kind)}.{value.name}"
        if kind is FunctionType and (text := lambda_text(value.__code__)):
            return text
        if callable(value) and (text := self.by_name(value)):
            return text
        return self.rebuilt(value, kind)

    def by_name(self, value: Any) -> str | None:
        module = getattr(value, "__module__", None) or getattr(getattr(value, "__objclass__", None), "__module__", None)
        name = getattr(value, "__qualname__", None)
        if not isinstance(module, str) or not isinstance(name, str):
            return None
        module = module.lstrip("_") if module.lstrip("_") in sys.modules else module
        if functools.reduce(lambda owner, part: getattr(owner, part, None), name.split("."), sys.modules.get(module)) is not value:
            return None
        return self.qualified(value, module, name)

    def rebuilt(self, value: Any, kind: type) -> str:
        if kind in (io.StringIO, io.BytesIO) and not value.closed:
            return f"io.{kind.__name__}({value.getvalue()!r})"
        if kind is re.Pattern:
            return f"re.compile({value.pattern!r}, {value.flags})"
        if kind is ast.Module:
            return f"ast.parse({ast.unparse(value)!r})"
        if kind is collections.defaultdict:
            return f"collections.defaultdict({self.write(value.default_factory)}, {self.write(dict(value))})"
        if kind.__module__ == "builtins" and kind.__name__.endswith("iterator"):
            _, (items,), *done = value.__reduce__()
            return f"iter({self.write(list(items)[(done[0] if done and done[0] else 0):])})"
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            return f"{self.other(kind)}({', '.join(map(self.write, value))})"
        for base, plain in ((dict, dict), (list, list), (collections.deque, list), (bytearray, bytes), (str, str.__str__), (set, set)):
            if isinstance(value, base) and kind is not plain and kind is not str:
                return f"{self.other(kind)}({self.write(plain(value))})"
        if hasattr(kind, "__dataclass_fields__"):
            fields = [f"{f.name}={self.write(getattr(value, f.name))}" for f in kind.__dataclass_fields__.values() if f.init]
            return f"{self.other(kind)}({', '.join(fields)})"
        if kind is object or kind.__init__ is object.__init__ and kind.__new__ is object.__new__:
            return self.other(kind) + "()"
        if not in_project(getattr(sys.modules.get(kind.__module__), "__file__", None) or "<>"):
            if (found := CONSTRUCTED.match(text := repr(value))) and found[1] == kind.__name__:
                return self.other(kind) + text[len(found[1]) :]
        raise NoLiteral
