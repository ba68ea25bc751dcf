"""Keeps the imports that atonce makes for itself apart from the program's.

A program may replace `__import__`, or have a file beside it with a standard module's name, such as `token.py`. In
those two cases own_imports.c puts a function in the place of `__import__` that asks `is_own` where each import goes.
"""

import os
import sys
from builtins import __import__ as _plain_import
from importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder
from importlib.util import module_from_spec
from types import FrameType, ModuleType
from typing import Any

_folder = ""  # the script's
_shadowed: set[str] = set()  # the standard modules that files in that folder hide
_kept: dict[str, ModuleType] = {}  # the standard modules with those names, which `sys.modules` does not hold
given_trees: dict[str, Any] = {}  # by file name, the syntax trees that were compiled in place of their sources


def _package(name: object) -> str:
    return str(name).partition(".")[0]


def _is_standard(frame: FrameType) -> bool:
    package = _package(frame.f_globals.get("__name__"))
    is_users = package in _shadowed and frame.f_code.co_filename.startswith(_folder + os.sep + package)
    return package in sys.stdlib_module_names and not is_users


def is_own(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> bool:
    """Whether atonce makes this import, by itself or through the standard library."""
    frame = importer = sys._getframe().f_back
    while frame and _is_standard(frame):
        frame = frame.f_back
    if not frame or _package(frame.f_globals.get("__name__")) != "atonce":
        return False
    # The package imports the program's modules too, as when it unpickles a result. C code passes an empty list then.
    is_written_there = importer is not None and importer.f_globals is globals and fromlist != []
    return is_written_there or _package(name) == "atonce" or _package(name) in sys.stdlib_module_names


def _take_modules(package: str) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if _package(name) == package}


def import_own(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> ModuleType:
    """`__import__` as it would be without the program."""
    package = _package(globals["__name__"] if level else name)
    if package not in _shadowed:
        return _plain_import(name, globals, locals, fromlist, level)
    if name in _kept and name == package and not fromlist:
        return _kept[name]
    _shadowed.remove(package)
    users = _take_modules(package)
    try:
        sys.modules.update({each: module for each, module in _kept.items() if _package(each) == package})
        path = [each for each in sys.path if os.path.realpath(each) != _folder]
        if package not in sys.modules and (spec := PathFinder.find_spec(package, path)) and spec.loader:
            sys.modules[package] = module_from_spec(spec)
            spec.loader.exec_module(sys.modules[package])
        return _plain_import(name, globals, locals, fromlist, level)
    finally:
        _kept.update(_take_modules(package))
        sys.modules.update(users)
        _shadowed.add(package)


def load(name: str) -> ModuleType:
    return import_own(name, fromlist=("__name__",))


def source_lines(filename: str, namespace: dict[str, Any] | None) -> list[str]:
    """Asks `linecache` from a frame of the package's, because it imports as it goes."""
    import linecache

    linecache.checkcache(filename)
    return linecache.getlines(filename, namespace)


def note_folder(folder: str) -> bool:
    """Lets the modules in the script's folder have their names. Returns whether any has a standard module's."""
    global _folder
    _folder = os.path.realpath(folder)
    try:
        names = {entry.removesuffix(".py") for entry in os.listdir(_folder)} & sys.stdlib_module_names
    except OSError:
        return False
    loaded = list(sys.modules)
    at_start = loaded[: loaded.index("site") + 1] if "site" in loaded else loaded
    for name in names.difference(at_start):
        spec = PathFinder.find_spec(name, [_folder])
        if spec and spec.origin and not (BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name)):
            _shadowed.add(name)
            _kept.update(_take_modules(name))
    return bool(_shadowed)
