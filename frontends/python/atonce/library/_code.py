"""What the scout makes of a function or a class: its name, whether to follow it, and whether real code may enter it."""

import sys
from types import (
    BuiltinFunctionType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from atonce import _objects
from atonce._objects import class_name, classes
from atonce._objects.owners import full_name, is_pythons
from atonce.library import _entries, _table


def is_named(thing: object, prefixes: tuple[str, ...] | list[str]) -> bool:
    return bool(prefixes) and f"{full_name(thing)}.".startswith(tuple(prefixes))


def counts_as_users(thing: object) -> bool:
    """Whether it is the user's, or they have asked for it to be followed as if it were."""
    return _objects.is_users(thing) or is_named(thing, _entries.FOLLOWED)


def is_followed(thing: object) -> bool:
    return counts_as_users(thing) or is_named(thing, _table.FOLLOWED)


def package_of(thing: object) -> ModuleType | None:
    """The installed package that `thing` comes from, or None. A package that the scout follows counts as none."""
    return None if counts_as_users(thing) else _objects.package_of(thing)


def is_generated(function: object) -> bool:
    """Whether `dataclasses` wrote it."""
    while type(function) is FunctionType and not counts_as_users(function) and "__wrapped__" in vars(function):
        function = vars(function)["__wrapped__"]
    return type(function) is FunctionType and function.__code__.co_qualname.startswith("__create_fn__.")


def is_genuine(section: str, name: str, member: Any) -> bool:
    """Whether this is what the library has under a name in the table, and not what the program has put there."""
    kind = type(member)
    if kind is MethodDescriptorType or kind is WrapperDescriptorType:
        return bool(member.__name__ == name)
    if kind is BuiltinFunctionType:
        if member.__self__ is not None and not issubclass(type(member.__self__), (type, ModuleType)):
            return False  # it is bound to an object, which it may change
    elif kind is not FunctionType:
        is_cached = name == "urlsplit" and class_name(kind) == "functools._lru_cache_wrapper"
        if not (issubclass(kind, type) or is_cached or classes.qualified_name(kind) in _table.OTHER_CALLABLES):
            return False
    own_name = classes.qualified_name(member) if issubclass(kind, type) else getattr(member, "__name__", name)
    if own_name != name and name not in _table.ALIASES.split():
        return False
    if classes.qualified_name(kind) == "cython_function_or_method":  # its class tells nothing of its home
        return True
    home = full_name(member).partition(".")[0]
    is_at_home = is_pythons(home) or home == section.partition(":")[0].partition(".")[0]
    return is_at_home and not _objects.is_users(member) and not is_named(member, _table.FORBIDDEN)


def _is_made_by_library(function: Any) -> bool:
    """Whether `exec` made the function in a namespace of its own, for a Jinja template or for a library's module."""
    if type(function) is not FunctionType or "__name__" in function.__globals__:
        return False
    environment = function.__globals__.get("environment")
    if "jinja2.environment.Environment" in map(class_name, classes.ancestry(type(environment))):
        return True
    modules = [each for each in list(sys.modules.values()) if type(each) is ModuleType]
    return any(vars(each).get(function.__name__) is function and not counts_as_users(each) for each in modules)


def verdict_on(function: Any) -> int:
    """Whether real code that the scout calls may enter this function; see `EntryVerdict` in ahead/guard/guard.c."""
    free, forbidden, trusted, imports = 1, 2, 3, 4
    function = function.__func__ if type(function) is MethodType else function
    if full_name(function) == "importlib._bootstrap._find_and_load":
        return imports
    if is_named(function, _table.FORBIDDEN):
        return forbidden
    if not counts_as_users(function) or is_generated(function) or _is_made_by_library(function):
        return free
    return trusted if is_named(function, _entries.TRUSTED) else forbidden
