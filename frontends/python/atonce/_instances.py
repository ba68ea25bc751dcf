"""Decides which instances pure functions on the graph machine may read, and which they may make.

A class has a *hook* if a built-in operation on an instance may run the program's code. None of that code is run here.
"""

import collections
import dataclasses
import enum
from inspect import getattr_static
from types import FunctionType, MemberDescriptorType, WrapperDescriptorType
from typing import Any, Generic

from atonce._objects import Kind, kind_of
from atonce._objects.classes import attributes_of, is_written_in_python, member_of

HOOKED, READABLE, MAKEABLE = 1, 2, 3  # as `Nature` in dataflow/pure/values.h
DATA, METHOD, PROPERTY = range(3)  # as `Attribute` in dataflow/pure/calls.c

_TRUSTED = (object, tuple, int, str, Generic, enum.Enum, enum.ReprEnum, enum.IntEnum, enum.StrEnum)
# No operation on an instance calls these.
_IDLE = {"__init__", "__post_init__", "__dict__", "__doc__", "__weakref__", "__annotate_func__", "__class_getitem__"}
_TUPLE_FIELD = type(vars(collections.namedtuple("Sample", "field"))["field"])
_ABSENT = object()


def _is_generated(owner: type, member: Any) -> bool:
    """Whether `dataclass`, `namedtuple` or `Enum` put the member in the class."""
    if issubclass(owner, enum.Enum):
        return any(member is each for base in _TRUSTED for each in vars(base).values()) or (
            member is enum.Enum.__new__ or type(member) is WrapperDescriptorType
        )
    function = member.__func__ if type(member) is staticmethod else member
    if type(function) is not FunctionType or not vars(owner).keys() & {"__dataclass_fields__", "_field_defaults"}:
        return False
    function = vars(function).get("__wrapped__", function)
    return function.__code__.co_filename in ("<string>", dataclasses.__file__, collections.__file__)


def _is_descriptor(member: object) -> bool:
    return member_of(type(member), "__get__") is not None


def _has_hooks(owner: type) -> bool:
    """Whether a built-in that is given an instance may call what this class defines. `dict` calls `keys`."""
    return not is_written_in_python(owner) or any(
        (callable(member) or _is_descriptor(member)) and not _is_generated(owner, member)
        for name, member in vars(owner).items()
        if (name.startswith("__") and name.endswith("__") and name not in _IDLE) or name == "keys"
    )


def _is_plain(member: object) -> bool:
    return type(member) in (MemberDescriptorType, _TUPLE_FIELD) or not _is_descriptor(member)


def _fields(kind: type) -> dict[str, Any]:
    fields: dict[str, Any] = member_of(kind, "__dataclass_fields__", {})
    return fields


def _is_makeable(kind: Any) -> bool:
    """Whether a call of the class only puts its arguments, or atoms, in an instance that is known by them."""
    if issubclass(kind, tuple):
        is_bare = kind.__dictoffset__ == 0 and kind.__init__ is object.__init__ and hasattr(kind, "_field_defaults")
        return is_bare and all(kind_of(value) is Kind.ATOM for value in kind._field_defaults.values())
    options = vars(kind).get("__dataclass_params__")
    if not (options and options.frozen and options.eq) or issubclass(kind, int | str | enum.Enum):
        return False
    is_bare = _is_generated(kind, vars(kind).get("__init__")) and member_of(kind, "__post_init__", _ABSENT) is _ABSENT
    return is_bare and all(
        field.default_factory is dataclasses.MISSING
        and (field.default is dataclasses.MISSING or kind_of(field.default) is Kind.ATOM)
        for field in _fields(kind).values()
    )


def nature_of(kind: type) -> int:
    if type(kind) not in (type, enum.EnumType) or any(
        _has_hooks(each) for each in kind.__mro__ if each not in _TRUSTED
    ):
        return HOOKED
    if not all(_is_plain(member_of(kind, name, _ABSENT)) for name in _fields(kind)):
        return HOOKED
    return MAKEABLE if _is_makeable(kind) else READABLE


def parts_of(instance: object) -> tuple[object, ...]:
    """What a built-in may reach through an instance, as when it compares or prints it."""
    names = {"keys", "_value_", *_fields(type(instance))}
    found = {name: member_of(type(instance), name, _ABSENT) for name in names} | attributes_of(instance)
    parts = [found[name] for name in names if found[name] is not _ABSENT]
    return (*parts, *instance) if isinstance(instance, tuple) else tuple(parts)


def attribute(owner: Any, name: str) -> tuple[int, object, bool] | None:
    """What sort of attribute it is, its value or function, and whether that is the class's. None if it has a hook."""
    if isinstance(owner, enum.EnumType) and name in owner._member_map_:
        return DATA, owner._member_map_[name], True
    is_class = isinstance(owner, type)
    if is_class and member_of(type(owner), name, _ABSENT) is not _ABSENT:
        return None
    member = member_of(owner if is_class else type(owner), name, _ABSENT)
    if member is vars(enum.Enum).get(name) and name in ("name", "value") and not is_class:
        return attribute(owner, f"_{name}_")
    if type(member) is property and not is_class:
        return PROPERTY, member.fget, True
    if not (_is_plain(member) or type(member) in (FunctionType, staticmethod)):
        return None
    if type(member) is FunctionType and not is_class and getattr_static(owner, name) is member:
        return METHOD, member, True
    value = getattr(owner, name)
    return DATA, value, value is member or type(member) is staticmethod
