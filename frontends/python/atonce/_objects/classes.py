"""Reads classes and instances past any hook that a class or its metaclass defines."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum
from types import (
    BuiltinFunctionType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any, cast

_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8

ancestry: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__
bases: Callable[[type], tuple[type, ...]] = vars(type)["__bases__"].__get__
members: Callable[[type], Mapping[str, Any]] = vars(type)["__dict__"].__get__
qualified_name: Callable[[type], str] = vars(type)["__qualname__"].__get__
dict_offset: Callable[[type], int] = vars(type)["__dictoffset__"].__get__
namespace_of: Callable[[ModuleType], dict[str, Any]] = vars(ModuleType)["__dict__"].__get__
_flags: Callable[[type], int] = vars(type)["__flags__"].__get__


def module_name(kind: type) -> str:
    try:
        name = vars(type)["__module__"].__get__(kind)
    except AttributeError:
        return ""
    return name if type(name) is str else ""


def class_name(kind: type) -> str:
    return f"{module_name(kind)}.{qualified_name(kind)}"


def member_of(kind: type, name: str, default: object = None) -> Any:
    """What the class or a base defines under that name, without binding it."""
    for owner in ancestry(kind):
        if name in members(owner):
            return members(owner)[name]
    return default


def is_written_in_python(kind: type) -> bool:
    """Whether the class adds nothing to its instances that their attributes do not show."""
    if _flags(kind) & (_HEAP_TYPE | _IMMUTABLE_TYPE) != _HEAP_TYPE:
        return False
    for name, member in list(members(kind).items()):
        sort = type(member)
        if sort is BuiltinFunctionType and member.__self__ is kind:
            return False
        is_native = sort is MethodDescriptorType or sort is WrapperDescriptorType or sort is GetSetDescriptorType
        if is_native and member.__objclass__ is kind and name not in ("__dict__", "__weakref__"):
            return False
    return True


def slots_of(classes: Iterable[type]) -> list[MemberDescriptorType]:
    """The slots that these classes declare."""
    return [
        member
        for owner in classes
        if "__slots__" in members(owner)
        for member in members(owner).values()
        if type(member) is MemberDescriptorType and member.__objclass__ is owner
    ]


def attributes_of(value: object) -> dict[str, Any]:
    """An instance's own attributes, slots included."""
    kind = type(value)
    found = dict(object.__getattribute__(value, "__dict__")) if dict_offset(kind) else {}
    for slot in slots_of(ancestry(kind)):
        try:
            found[slot.__name__] = slot.__get__(value)
        except AttributeError:  # the slot is empty
            continue
    return found


def copy_of_record(record: object) -> object:
    """A shallow copy of a record, made without running its code."""
    copy = SimpleNamespace() if type(record) is SimpleNamespace else object.__new__(type(record))
    for name, value in attributes_of(record).items():
        slot = member_of(type(record), name)
        if type(slot) is MemberDescriptorType:
            slot.__set__(copy, value)
        else:
            object.__getattribute__(copy, "__dict__")[name] = value
    return copy


def is_model(kind: type) -> bool:
    """Whether it is a pydantic model."""
    return any(class_name(base) == "pydantic.main.BaseModel" for base in ancestry(kind))


def is_dataclass(kind: type) -> bool:
    return member_of(kind, "__dataclass_fields__") is not None


def is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and member_of(kind, "_fields") is not None


def is_frozen(kind: type) -> bool:
    """Whether its instances cannot be assigned to: an enum, a named tuple, a frozen dataclass or model."""
    if not _flags(kind) & _HEAP_TYPE:
        return False
    if issubclass(kind, tuple):
        return dict_offset(kind) == 0
    if is_dataclass(kind):
        return bool(getattr(members(kind).get("__dataclass_params__"), "frozen", False))
    return issubclass(kind, Enum) or (is_model(kind) and bool(members(kind).get("model_config", {}).get("frozen")))


def fields_of(record: object) -> tuple[object, ...]:
    """What an instance of a frozen class holds."""
    if issubclass(type(record), tuple):
        return tuple(tuple.__iter__(cast("tuple[object, ...]", record)))
    state = attributes_of(record)
    if issubclass(type(record), Enum):
        return (state["_value_"],)
    return tuple(value for name, value in state.items() if name != "__pydantic_fields_set__")


def all_classes() -> Iterator[type]:
    """Yields every class in the process. Of two with the same base, the newer comes first."""
    pending, seen = [object], {id(object)}
    while pending:
        yield (kind := pending.pop())
        fresh = [child for child in type.__subclasses__(kind) if id(child) not in seen]
        seen.update(map(id, fresh))
        pending += fresh
