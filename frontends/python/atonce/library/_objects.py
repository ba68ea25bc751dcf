"""Stand-ins for what looks at objects and their classes, and for the steps of a `match` statement."""

from collections import deque
from collections.abc import Mapping, Sequence
from copy import deepcopy
from types import FunctionType, SimpleNamespace, UnionType
from typing import Any

from atonce._objects.owners import full_name
from atonce.library._code import counts_as_users
from atonce.library._entries import native
from atonce.library._lookup import hooks_of
from atonce.library._primitives import is_known, stop, unknown, unknown_code


@native("inspects")
def is_subclass(kind: Any, classes: Any) -> Any:
    if type(classes) is UnionType:
        classes = classes.__args__
    if type(classes) is tuple:
        answers = [is_subclass(kind, each) for each in classes]
        return True if True in answers else NotImplemented if NotImplemented in answers else False
    if not isinstance(classes, type) or not isinstance(kind, type) or counts_as_users(type(classes)):
        return NotImplemented
    is_double = full_name(kind).startswith(("atonce.library.", "atonce.Cursor", "atonce.Deferred", "atonce.Gen"))
    if is_double and classes.__module__ not in ("builtins", "os", "pathlib"):
        return NotImplemented
    has_hook = any("__subclasshook__" in vars(each) and counts_as_users(each) for each in classes.__mro__)
    return NotImplemented if has_hook and not getattr(classes, "_is_protocol", False) else issubclass(kind, classes)


def is_instance(value: Any, classes: Any, /) -> Any:
    return is_subclass(type(value), classes)


def has_attribute(value: Any, name: Any, /) -> Any:
    try:
        found = getattr(value, name)
    except AttributeError:
        return False
    return True if is_known(found) or is_known(value) and name in getattr(value, "__dict__", ()) else unknown(found)


def attributes(*values: Any) -> Any:
    return values[0].__dict__ if values else unknown()


def named_only(*sources: object, **attributes: object) -> Any:
    """Makes a `SimpleNamespace` from keywords alone.

    From Python 3.13 it may also be given pairs, but it would read those from the program's own iterator.
    """
    return NotImplemented if sources else SimpleNamespace(**attributes)


def new_namespace(*sources: Any, **attributes: Any) -> Any:
    namespace = SimpleNamespace()
    namespace.__dict__.update(*sources, **attributes)
    return namespace


def execute(source: Any, globals: Any = None, locals: Any = None, **options: Any) -> None:
    """Without a namespace of its own, the code may rebind any name of its caller's."""
    if globals is None:
        stop()
    unknown_code(globals, locals)


def on_function(inspector: Any, function: Any, /) -> Any:
    """Calls a function of `inspect`, but only on a plain function.

    Inspecting any other object may run code of the user's. From Python 3.14, so may reading annotations.
    """
    is_plain = type(function) is FunctionType and "__wrapped__" not in vars(function)
    is_lazy = inspector.__name__ == "signature" and getattr(function, "__annotate__", None) if is_plain else False
    return inspector(function) if is_plain and not is_lazy else NotImplemented


def covered(function: Any = None, /, **options: Any) -> Any:
    return unknown_code() if options or function is None else function


@native("inspects")
def _arguments_of(getter: Any) -> Any:
    maker, arguments = getter.__reduce__()
    return (*getattr(maker, "args", ()), *arguments), getattr(maker, "keywords", {})


def get_items(getter: Any, container: Any, /) -> Any:
    keys = _arguments_of(getter)[0]
    return container[keys[0]] if len(keys) == 1 else (*[container[key] for key in keys],)


def _follow_path(value: Any, path: str) -> Any:
    for name in path.split("."):
        value = getattr(value, name)
    return value


def get_attributes(getter: Any, value: Any, /) -> Any:
    paths = _arguments_of(getter)[0]
    return _follow_path(value, paths[0]) if len(paths) == 1 else (*[_follow_path(value, path) for path in paths],)


def call_method(caller: Any, value: Any, /) -> Any:
    arguments, keywords = _arguments_of(caller)
    return getattr(value, arguments[0])(*arguments[1:], **keywords)


@native("inspects")
def _is_copied_plainly(kind: type) -> bool:
    special = {"__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"}
    is_simple = all(counts_as_users(each) and not vars(each).get("__slots__") for each in kind.__mro__[:-1])
    return is_simple and kind is not object and not hooks_of(kind) & special


@native("inspects")
def _is_users_class(kind: type) -> bool:
    return counts_as_users(kind)


def shallow_copy(value: Any, /) -> Any:
    if isinstance(value, (list, dict, set, deque)) and not _is_users_class(type(value)):
        return value.copy()
    if not _is_copied_plainly(type(value)):
        return value if type(value) in (str, int, float, tuple, frozenset) else unknown(value)
    copy = object.__new__(type(value))
    copy.__dict__.update(value.__dict__)
    return copy


def copy_afresh(value: object, memo: object = None) -> Any:
    return deepcopy(value) if memo is None else NotImplemented


def deep_copy(value: Any, memo: Any = None, /) -> Any:
    """Stands for `deepcopy` of a value that holds instances. Parts that it holds twice are copied twice."""
    if type(value) is list:
        return [deepcopy(item) for item in value]
    if type(value) is dict:
        return {key: deepcopy(item) for key, item in value.items()}
    if not _is_copied_plainly(type(value)):
        return unknown()
    copy = object.__new__(type(value))
    copy.__dict__.update({name: deepcopy(item) for name, item in value.__dict__.items()})
    return copy


def match_sequence(subject: Any, count: int, star: int) -> Any:
    if not isinstance(subject, Sequence) or isinstance(subject, (str, bytes, bytearray)):
        return None
    items = list(subject)
    if star < 0:
        return (*items,) if len(items) == count else None
    end = len(items) - (count - star - 1)
    return (*items[:star], items[star:end], *items[end:]) if end >= star else None


def match_mapping(wants_rest: int, subject: Any, *keys: Any) -> Any:
    if not isinstance(subject, Mapping) or not all(key in subject for key in keys):
        return None
    values = [subject[key] for key in keys]
    return (*values, {key: subject[key] for key in subject if key not in keys}) if wants_rest else (*values,)


def match_class(subject: Any, kind: Any, count: int, names: tuple[str, ...]) -> Any:
    if not isinstance(subject, kind):
        return None
    values = [subject] if count and not hasattr(kind, "__match_args__") else []
    try:
        for name in (kind.__match_args__[:count] if count and not values else ()) + names:
            values.append(getattr(subject, name))
    except AttributeError:
        return None
    return (*values,)
