"""Lists what Python sources define, call and import. It parses them and runs none."""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
RECEIVERS = ("self", "cls")


def dotted(node: ast.AST, owner: str) -> str:
    if isinstance(node, ast.Name):
        return owner if owner and node.id in RECEIVERS else node.id
    if isinstance(node, ast.Attribute):
        return dotted(node.value, owner) + "." + node.attr
    return "_"


def calls(node: ast.AST, owner: str) -> list[str]:
    names = (dotted(n.func, owner) for n in ast.walk(node) if isinstance(n, ast.Call))
    return [name for name in names if name != "_"]


def signatures(node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[str]:
    parameters = ast.unparse(node.args)
    result = " -> " + ast.unparse(node.returns) if node.returns else ""
    first, _, rest = parameters.partition(", ")
    spellings = [parameters, rest] if first in RECEIVERS else [parameters]
    return [f"({spelling}){result}" for spelling in spellings]


def symbols(parent: ast.AST, prefix: str, owner: str, local: bool) -> Iterator[dict[str, object]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, FUNCTIONS):
            name = prefix + node.name
            yield {"name": name, "line": node.lineno, "signatures": signatures(node), "calls": calls(node, owner)}
            yield from symbols(node, name + ".", owner, True)
        elif isinstance(node, ast.ClassDef):
            name = prefix + node.name
            yield {"name": name, "line": node.lineno}
            yield from symbols(node, name + ".", name, False)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)):
            for target in (n for n in ast.walk(node) if isinstance(getattr(n, "ctx", None), ast.Store)):
                name = dotted(target, owner)
                if isinstance(target, ast.Name) and not local:
                    yield {"name": prefix + name, "line": node.lineno, "calls": calls(node, owner)}
                elif prefix == owner + ".__init__." and name.rpartition(".")[0] == owner:
                    yield {"name": name, "line": node.lineno}
        else:
            yield from symbols(node, prefix, owner, local)


def imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            if node.module:
                yield node.module
            yield from (f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names)


def parse(source: str) -> dict[str, object] | None:
    try:
        tree = ast.parse(source)
        return {"symbols": list(symbols(tree, "", "", False)), "imports": list(imports(tree))}
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


with open(sys.argv[1], encoding="utf-8") as sources, open(sys.argv[2], "w", encoding="utf-8") as facts:
    json.dump({path: parse(source) for path, source in json.load(sources).items()}, facts)
