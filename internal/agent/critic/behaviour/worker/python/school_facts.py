"""Describes values as facts: expressions, and the literals that they equal."""

from __future__ import annotations

import collections
import enum
import functools
import re
import sys
import zlib
from collections.abc import Mapping
from types import FunctionType, MethodType, ModuleType
from typing import Any

from school_scope import in_project

MAX_LITERAL = 4000  # characters
MAX_PARTS = 120
MAX_ITEMS = 24
ADDRESS = re.compile(r" at 0x[0-9a-f]+|\b0x[0-9a-f]{9,}|\b\d{14,15}\b")
SIMPLE = (type(None), bool, int, float, str, bytes, complex, range)
# Their reprs are source text once the module is imported.
BY_REPR = {"datetime": "", "decimal": "decimal.", "fractions": "fractions."}
BRACKETS = {list: "[%s]", tuple: "(%s)", set: "{%s}", frozenset: "frozenset({%s})", dict: "{%s}"}


class NoLiteral(Exception):
    pass


def refuse(value: Any) -> str:
    raise NoLiteral


def literal(value: Any, other: Any = refuse, depth: int = 0) -> str:
    """Writes a value as source text. other writes the objects in it."""
    kind = type(value)
    if kind is float and value - value != 0:
        return other(value) if value != value and other is refuse else f"float('{value}')"
    if kind in SIMPLE:
        text = repr(value) if kind is not int or value.bit_length() < 3 * MAX_LITERAL else other(value)
    elif kind in BRACKETS and depth < 12 and len(value) < MAX_LITERAL // 3:
        if kind is dict:
            items = [f"{literal(k, other, depth + 1)}: {literal(v, other, depth + 1)}" for k, v in value.items()]
        else:
            items = [literal(item, other, depth + 1) for item in value]
        # Equality ignores the order of these, so a test could not show a difference in it.
        if kind in (set, frozenset) or kind is dict and other is refuse:
            items.sort()
        text = BRACKETS[kind] % (", ".join(items) + "," * (kind is tuple and len(items) == 1))
        text = text if items or kind not in (set, frozenset) else kind.__name__ + "()"
    elif kind.__module__ in BY_REPR and "<" not in repr(value):
        text = BY_REPR[kind.__module__] + repr(value)
    else:
        text = other(value)
    if len(text) > MAX_LITERAL:
        raise NoLiteral
    return text


@functools.lru_cache(maxsize=None)
def is_ours(kind: type) -> bool:
    return in_project(getattr(sys.modules.get(kind.__module__), "__file__", None) or "<>")


def attributes(value: Any) -> list[tuple[str, Any]]:
    names = list(getattr(value, "__dict__", ()))
    for kind in type(value).__mro__:
        slots = vars(kind).get("__slots__", ())
        names += [slots] if isinstance(slots, str) else slots
    found = []
    for name in sorted({n for n in names if isinstance(n, str) and n.isidentifier() and not n.startswith("__")}):
        try:
            found.append((name, object.__getattribute__(value, name)))
        except AttributeError:
            continue
    return found


def parts(name: str, value: Any) -> list[tuple[str, Any]]:
    """The values inside one that is no literal, each with its expression. Nothing here runs the project's code."""
    if isinstance(value, (type, ModuleType, FunctionType, MethodType, enum.Enum)):
        return []
    found = []
    if isinstance(value, (str, bytes)) and len(value) > MAX_LITERAL // 8:
        size = MAX_LITERAL // 8
        return [(f"len({name})", len(value)), (f"{name}[:{size}]", value[:size]), (f"{name}[-{size}:]", value[-size:])]
    if type(value) is int:
        return [(f"{name} % 1000000007", value % 1000000007)]
    if isinstance(value, float):
        return [(f"{name} != {name}", value != value)]
    for base in (list, tuple, collections.deque):
        if isinstance(value, base):
            items = list(base.__iter__(value))
            found = [(f"len({name})", len(items))] + [(f"{name}[{i}]", item) for i, item in enumerate(items[:MAX_ITEMS])]
    if isinstance(value, dict) or isinstance(value, Mapping) and not is_ours(type(value)):
        items = list(dict.items(value) if isinstance(value, dict) else value.items())
        found = [(f"len({name})", len(items))]
        found += [(f"{name}[{key!r}]", item) for key, item in items[:MAX_ITEMS] if type(key) in SIMPLE]
    elif isinstance(value, (set, frozenset)):
        found = [(f"len({name})", len(value))]
    if is_ours(type(value)) or type(value).__module__ in ("types", "argparse"):
        found += [(f"{name}.{key}", item) for key, item in attributes(value)]
    return found


class Facts:
    """Walks values breadth first, so that the limit on parts cuts the deepest ones."""

    def __init__(self, roots: dict[str, Any], shown: bool = True) -> None:
        self.facts: list[tuple[str, str]] = []
        self.objects: dict[str, Any] = {}
        self.hidden = 0
        self.shown = shown
        self.seen: dict[int, Any] = {}
        private = self.walk(collections.deque(roots.items()), self.facts)
        hidden: list[tuple[str, str]] = []
        self.shown = False
        self.walk(collections.deque(private), hidden, True)
        self.hidden = zlib.crc32(repr(hidden).encode(errors="replace")) if hidden else 0

    def walk(self, queue: collections.deque[tuple[str, Any]], facts: list[tuple[str, str]], inside: bool = False) -> list[tuple[str, Any]]:
        private = []
        while queue and len(facts) < MAX_PARTS:
            name, value = queue.popleft()
            try:
                facts.append((name, literal(value)))
                continue
            except (NoLiteral, RecursionError):
                pass
            if id(value) in self.seen:
                continue
            self.seen[id(value)] = value
            facts += self.summary(name, value)
            if not inside and (is_ours(type(value)) or isinstance(value, FunctionType)):
                self.objects[name] = value
            for part in parts(name, value):
                (private if "._" in part[0] and not inside else queue).append(part)
        return private

    def summary(self, name: str, value: Any) -> list[tuple[str, str]]:
        kind = type(value)
        facts = [(name, f"<{kind.__name__}>")]
        if isinstance(value, enum.Enum):
            return [(name, f"<{kind.__name__}.{value.name}>"), (f"{name}.name", repr(value.name))]
        if callable(value) and not is_ours(kind) or hasattr(kind, "__next__") and not hasattr(kind, "getvalue"):
            return facts
        if hasattr(kind, "getvalue") and not is_ours(kind) and not value.closed:
            facts.append((f"{name}.getvalue()", repr(value.getvalue()[:MAX_LITERAL])))
        # Only what a caller holds is printed, since printing each part too would take quadratic time.
        for show in (repr, str) if self.shown and name.count(".") + name.count("[") < 2 else ():
            method = getattr(kind, f"__{show.__name__}__")
            if method in (object.__repr__, object.__str__) or isinstance(value, (list, tuple, dict, set, str, bytes, int)) and not is_ours(kind):
                continue
            try:
                text = show(value)
            except Exception as error:
                text = f"<{type(error).__name__}>"
            if len(text) <= MAX_LITERAL and not ADDRESS.search(text):
                facts[0] = (name, text if text.startswith("<") else f"<{text}>" if show is repr else f"<{kind.__name__} {text}>")
                facts.append((f"{show.__name__}({name})", repr(text)))
        if not kind.__name__.startswith("_") and "<locals>" not in kind.__qualname__ and name.isidentifier():
            facts.append((f"type({name}).__name__", repr(kind.__name__)))
        return facts
