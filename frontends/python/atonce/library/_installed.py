"""Installed code that the table lacks, whose source the scout follows in a trial (evaluate/trials.c)."""

import os
import sys
from functools import cache
from types import FunctionType
from typing import Any, Generic

from atonce._objects import classes
from atonce._objects.owners import full_name
from atonce.library import _table, _table_packages
from atonce.library._code import is_named, package_of
from atonce.library._entries import owner_named

_LARGEST_SOURCE = 200_000  # bytes; the whole file has to be parsed, while calls wait to be started
_BASES = frozenset(map(id, (object, str, Generic)))
_GENERATOR, _ASYNCHRONOUS = 0x20, 0x280  # the flags of a code object
_QUESTIONS = frozenset({"__bool__", "__contains__", "__getattr__", "__getitem__", "__len__", "__repr__", "__str__"})
_CONTEXT_CHANGES = frozenset({"attach", "bind_contextvars", "reset", "set", "use_span"})


@cache
def _is_short(file: str) -> bool:
    try:
        return os.stat(file).st_size <= _LARGEST_SOURCE
    except OSError:
        return False


def _is_left_alone(thing: object) -> bool:
    return is_named(thing, _table_packages.UNREAD + _table.FORBIDDEN + ("atonce.",))


def _makes_manager(function: FunctionType) -> bool:
    """Whether `contextlib` has made a context manager of this generator function."""
    named = owner_named(f"{function.__globals__.get('__name__')}:{function.__code__.co_qualname}")
    named = named.__func__ if type(named) in (staticmethod, classmethod) else named  # type: ignore[attr-defined]
    return type(named) is FunctionType and full_name(named).startswith("contextlib.")


def words_for_function(function: FunctionType) -> str:
    code = function.__code__
    if code.co_flags & (_GENERATOR | _ASYNCHRONOUS) and package_of(function) and _makes_manager(function):
        return "stops" if _CONTEXT_CHANGES.intersection(code.co_names) else "sets"
    if code.co_flags & _ASYNCHRONOUS or _is_left_alone(function) or not _is_short(code.co_filename):
        return ""
    if code.co_flags & _GENERATOR or not (package_of(function) or is_named(function, _table.TRIED)):
        return "readable"
    return "readable tried asks" if code.co_name in _QUESTIONS else "readable tried"


def words_for_class(kind: type) -> str:
    is_plain = all(id(each) in _BASES or classes.is_written_in_python(each) for each in classes.ancestry(kind))
    if not is_plain or _is_left_alone(kind):
        return ""
    return "readable tried" if package_of(kind) else "readable"


def is_held_by_library(thing: Any) -> bool:
    """Whether it is a class, or an object that its class's module has in a variable, as a library has its settings."""
    module = sys.modules.get(classes.module_name(type(thing)))
    variables = list(classes.namespace_of(module).values()) if type(module) is type(sys) else []
    return issubclass(type(thing), type) or any(each is thing for each in variables)
