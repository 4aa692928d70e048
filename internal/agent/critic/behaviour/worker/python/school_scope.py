"""Gives the names in a call their meaning, without imports: the changed files' first, then the rest of the project's."""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import importlib.util
import os
import sys
from types import ModuleType
from typing import Any

ROOT = os.getcwd()
OURS = os.path.dirname(os.path.abspath(__file__))
# Statements often borrow these from other languages.
WORDS = {"true": True, "false": False, "null": None}
# Importing one of these runs a program.
SCRIPTS = ("setup", "__main__", "conftest", "manage", "noxfile")


@functools.lru_cache(maxsize=None)
def in_project(filename: str) -> bool:
    if filename.startswith("<"):
        return False
    path = os.path.realpath(filename)
    return path.startswith(ROOT + os.sep) and not path.startswith(OURS) and "site-packages" not in path


@functools.lru_cache(maxsize=None)
def is_test(filename: str) -> bool:
    *folders, name = os.path.relpath(os.path.realpath(filename), ROOT).split(os.sep)
    return name.startswith(("test_", "conftest.", "tests.", "test.")) or name.endswith("_test.py") or bool({"test", "tests"} & set(folders))


def module_name(path: str) -> str:
    """Names a file as a member of its package, so that its own imports work, and puts that package on the path."""
    folder, name = os.path.split(os.path.join(ROOT, path[: -len(".py")]))
    parts = [] if name == "__init__" else [name]
    while folder != ROOT and os.path.exists(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        parts.insert(0, package)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    return ".".join(parts)


class Scope:
    def __init__(self, paths: list[str], tests: list[str]) -> None:
        sys.path.insert(0, ROOT)
        self.changed: list[ModuleType] = []
        self.known: dict[str, tuple[Any, str]] = {}
        self.loaded: set[str] = set()
        failure = None
        for path in filter(os.path.exists, paths):
            name = module_name(path)
            # Our own imports may have taken the name.
            if not in_project(getattr(sys.modules.get(name.partition(".")[0]), "__file__", None) or "<>"):
                sys.modules.pop(name.partition(".")[0], None)
            try:
                if name.rpartition(".")[2] not in SCRIPTS:
                    self.changed.append(importlib.import_module(name))
            except BaseException as error:
                failure = failure or error
        if failure and not self.changed:
            raise failure
        packages = [sys.modules[m.__name__.partition(".")[0]] for m in self.changed]
        rest = [m for _, m in sorted(sys.modules.items()) if in_project(getattr(m, "__file__", None) or "<>")]
        self.modules = list(dict.fromkeys(self.changed + packages + rest))

    def resolve(self, name: str) -> tuple[Any, str]:
        """A name's value, and the import that a test needs for it."""
        if name not in self.known:
            self.known[name] = self.search(name)
        return self.known[name]

    def search(self, name: str) -> tuple[Any, str]:
        # A function of the project's may have the name of a builtin, but a module that it imports never hides one.
        for module in self.modules if not hasattr(builtins, name) else self.changed:
            value = vars(module).get(name, self)
            owner = getattr(value, "__module__", None)
            foreign = isinstance(value, ModuleType) or isinstance(owner, str) and owner.lstrip("_") == name and name in sys.modules
            if value is not self and not foreign:
                return value, f"from {module.__name__} import {name}"
        if name in WORDS or hasattr(builtins, name):
            return WORDS[name] if name in WORDS else getattr(builtins, name), ""
        for module in self.modules:
            if module.__name__.rpartition(".")[2] == name and "." in module.__name__ and name not in sys.modules:
                return module, f"from {module.__name__.rpartition('.')[0]} import {name}"
        if name not in sys.modules and importlib.util.find_spec(name) is None:
            return self.search_tree(name)
        return importlib.import_module(name), f"import {name}"

    def search_tree(self, name: str) -> tuple[Any, str]:
        """Finds a module, or a definition, in a file that nothing has imported."""
        for path in source_files():
            with contextlib.suppress(OSError):
                if os.path.basename(path) == name + ".py" and module_name(path) == name:
                    return importlib.import_module(name), f"import {name}"
                with open(path, encoding="utf-8", errors="replace") as file:
                    text = "\n" + file.read()
                if not is_test(path) and (f"\ndef {name}(" in text or f"\nclass {name}(" in text or f"\nclass {name}:" in text):
                    module = importlib.import_module(module_name(path))
                    return getattr(module, name), f"from {module.__name__} import {name}"
        raise NameError(f"name {name!r} is not defined")

    def preload(self, imports: list[str]) -> None:
        for line in set(imports) - self.loaded:
            self.loaded.add(line)
            with contextlib.suppress(BaseException):
                name = line.split()[-1]
                self.resolve(name.partition(".")[0])
                if "." in name:
                    importlib.import_module(name)


@functools.lru_cache(maxsize=None)
def source_files() -> list[str]:
    found = []
    for folder, folders, files in os.walk(ROOT):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in ("node_modules", "site-packages"))
        found += [os.path.relpath(os.path.join(folder, f), ROOT) for f in sorted(files) if f.endswith(".py") and f[:-3] not in SCRIPTS]
    return found[:3000]
