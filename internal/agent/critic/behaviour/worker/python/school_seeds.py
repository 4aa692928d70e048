"""Guesses calls from signatures, for code that no test reaches."""

from __future__ import annotations

import inspect
import itertools
import re
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from school_facts import NoLiteral, is_ours, literal
from school_scope import Scope

# By a word in the annotation, or else in the parameter's name.
BY_TYPE = [
    (r"^(list|sequence|iterable|collection)\[str", "['b', 'a', 'c']"),
    (r"^(list|sequence|iterable|collection)(\[(int|float)\])?$", "[3, 1, 2]"),
    (r"^(dict|mapping)(\[str, int\])?$", "{'a': 1, 'b': 2}"),
    (r"^bool$", "True"),
    (r"^int$", "3"),
    (r"^float$", "2.5"),
    (r"^str$", "'ab c'"),
    (r"^bytes$", "b'ab c'"),
]
ANY = ["3", "'ab c'", "[3, 1, 2]", "['b', 'a', 'c']", "{'a': 1, 'b': 2}", "(lambda *a: a[0])"]
SPECIAL = {"__len__": ".__len__()", "__iter__": ".__iter__()", "__str__": ".__str__()"}
MAX_GUESSES = 36


def parameters(function: Any) -> list[inspect.Parameter]:
    try:
        return [p for p in inspect.signature(function).parameters.values() if p.name not in ("self", "cls")]
    except Exception:
        return []


def typed(parameter: inspect.Parameter) -> str | None:
    annotation = parameter.annotation
    text = annotation.__name__ if type(annotation) is type else str(annotation)
    text = re.sub(r"typing\.|collections\.abc\.| \| none|^optional\[(.*)\]$", r"\1", text.lower().replace("typing.", ""))
    return next((value for pattern, value in BY_TYPE if re.search(pattern, text)), None)


def arguments(function: Any) -> tuple[list[str], bool]:
    """Lists of arguments to try, and whether their types are a guess."""
    needed = [p for p in parameters(function) if p.default is p.empty and p.kind is not p.VAR_KEYWORD]
    choices = [[f"{p.name}=" * (p.kind is p.KEYWORD_ONLY) + v for v in ([typed(p)] if typed(p) else ANY)] for p in needed]
    alike = [[values[i % len(values)] for values in choices] for i in range(len(ANY))]
    lists = itertools.islice(itertools.chain(alike, itertools.product(*choices)), MAX_GUESSES)
    return list(dict.fromkeys(map(", ".join, lists))), not all(map(typed, needed))


def optional(function: Any) -> list[str]:
    found = []
    for p in parameters(function):
        if p.default is not p.empty and p.kind is not p.POSITIONAL_ONLY:
            try:
                found.append(f"{p.name}={typed(p) if p.default is None and typed(p) else literal(p.default)}")
            except NoLiteral:
                found.append(f"{p.name}=None")
    return found


def methods(kind: type) -> Iterator[tuple[str, Any]]:
    for base in filter(is_ours, kind.__mro__):
        for name, member in vars(base).items():
            if not name.startswith("_") or name in SPECIAL:
                yield name, getattr(member, "__func__", member)


def members(value: Any) -> list[str]:
    """Ways to use an object, such as ".add(3)"."""
    found = []
    for name, member in methods(type(value)):
        if isinstance(member, property):
            found.append("." + name)
        elif isinstance(member, FunctionType):
            found += [f".{name}({args})" for args in arguments(member)[0][:2]]
    return list(dict.fromkeys(found))


def guess(scope: Scope, order: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Calls of the changed files' functions and classes, and the optional arguments of all the project's."""
    offers: dict[str, list[str]] = {}
    for module in scope.modules:
        for name, value in list(vars(module).items()):
            if not callable(value) or getattr(value, "__module__", None) != module.__name__:
                continue
            for own, function in [(name, value), *(methods(value) if isinstance(value, type) else ())]:
                offers.setdefault(own, []).extend(optional(function) if callable(function) else ())
            if module in scope.changed and name != "main":
                lists, guessed = arguments(value)
                for args in lists[: MAX_GUESSES if is_changed(value, order) else 3]:
                    yield {"seed": f"{name}({args})", "made": True, "guessed": guessed}
    yield {"optional": {name: items for name, items in offers.items() if items}}


def is_changed(value: Any, order: dict[str, Any]) -> bool:
    code = getattr(inspect.unwrap(value), "__code__", None)
    return code is None or any(first <= code.co_firstlineno <= last for spans in order["spans"] for first, last in spans)
