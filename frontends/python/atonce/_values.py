"""What the keys of calls need to know about objects that are not plain data. None of the user's code is run."""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from enum import Enum
from types import (
    BuiltinFunctionType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from atonce import _engine

_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8

# By name, so that no module is imported for it.
_VALUES: dict[str, Callable[[Any], object]] = {
    "builtins.range": lambda value: (value.start, value.stop, value.step),
    "builtins.slice": lambda value: (value.start, value.stop, value.step),
    "datetime.date": lambda value: value.toordinal(),
    "datetime.datetime": lambda value: value.__reduce_ex__(4)[1],
    "datetime.time": lambda value: value.__reduce_ex__(4)[1],
    "datetime.timedelta": repr,
    "datetime.timezone": repr,
    "decimal.Decimal": str,
    "fractions.Fraction": lambda value: (value.numerator, value.denominator),
    "pathlib.PosixPath": str,
    "pathlib.PurePosixPath": str,
    "pathlib._local.PosixPath": str,
    "pathlib._local.PurePosixPath": str,
    "re.Pattern": lambda value: (value.pattern, value.flags),
    "uuid.UUID": lambda value: value.int,
}

# Their objects carry calls out. What changes inside them does not decide a result.
_TOOLS = frozenset(
    {"_thread", "aiohttp", "anthropic", "asyncio", "concurrent", "httpx", "logging", "openai", "ssl", "threading"}
)
_DATA_METHODS = ("model_dump", "content", "json")

_CONTENTS: dict[type, Callable[[Any], object]] = {
    object: lambda value: None,
    SimpleNamespace: lambda value: None,
    str: lambda value: str.encode(value, errors="surrogatepass"),
    int: int.__index__,
    float: float.hex,
    bytes: bytes.hex,
    tuple: lambda value: list(tuple.__iter__(value)),
    list: list.copy,
    set: lambda value: list(set.__iter__(value)),
    frozenset: lambda value: list(frozenset.__iter__(value)),
    deque: lambda value: list(deque.__iter__(value)),
    OrderedDict: lambda value: list(OrderedDict.items(value)),
    dict: lambda value: list(dict.items(value)),
}


def class_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def value_of(value: Any) -> object:
    """Plain data that stands for an immutable value of a known type; otherwise None."""
    kind = type(value)
    if issubclass(kind, Enum):
        return id(value)
    read = _VALUES.get(class_name(kind))
    return read(value) if read else None


def attributes_of(value: object) -> dict[str, Any]:
    """An instance's own attributes, slots included."""
    kind = type(value)
    found = dict(object.__getattribute__(value, "__dict__")) if kind.__dictoffset__ else {}
    for owner in kind.__mro__:
        for name, slot in vars(owner).items() if "__slots__" in vars(owner) else ():
            try:
                if type(slot) is MemberDescriptorType:
                    found[name] = slot.__get__(value)
            except AttributeError:  # the slot is empty
                continue
    return found


def is_record(value: object) -> bool:
    kind = type(value)
    members = {name for owner in kind.__mro__[:-1] for name in vars(owner)}
    is_declared = "__eq__" in members and bool(members & {"__dataclass_fields__", "__pydantic_fields_set__"})
    is_plain = is_declared and "__del__" not in members and all(map(is_written_in_python, kind.__mro__[:-1]))
    return is_plain or kind is SimpleNamespace


def copy_of_record(record: object) -> object:
    """It shares the record's attributes."""
    copy = SimpleNamespace() if type(record) is SimpleNamespace else object.__new__(type(record))
    for name, value in attributes_of(record).items():
        slot = next((vars(owner)[name] for owner in type(record).__mro__ if name in vars(owner)), None)
        if type(slot) is MemberDescriptorType:
            slot.__set__(copy, value)
        else:
            object.__getattribute__(copy, "__dict__")[name] = value
    return copy


def _buffer_of(value: Any) -> object:
    try:
        view = memoryview(value)
    except (TypeError, ValueError, BufferError):
        return None
    return None if "O" in view.format else (view.format, view.shape, view.tobytes())


def _is_tool(kind: type) -> bool:
    package = kind.__module__.partition(".")[0]
    is_data = any(name in vars(owner) for owner in kind.__mro__ for name in _DATA_METHODS)
    return (package in _TOOLS and not is_data) or class_name(kind) in ("requests.sessions.Session", "atonce.Limit")


def is_written_in_python(kind: type) -> bool:
    """An extension's class has a `__new__` of its own that is not a Python function."""
    is_mutable = kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
    return is_mutable and type(vars(kind).get("__new__")) is not BuiltinFunctionType


def is_marker(value: object) -> bool:
    """Whether its class is all there is to it, as with `dataclasses.MISSING`."""
    ancestry = type(value).__mro__[:-1]
    is_open = bool(ancestry) and all(map(is_written_in_python, ancestry))
    return is_open and attributes_of(value).keys() <= {"__module__"}


def state_of(value: Any) -> object:
    """All that a pure function could read of an object as it is now, or None if some of that is hidden."""
    kind = type(value)
    if kind is MethodType:
        return value.__func__, value.__self__
    if kind is FunctionType:
        return id(value), [cell.cell_contents for cell in value.__closure__ or ()]
    if kind is BuiltinFunctionType:
        return value.__name__, value.__self__
    if issubclass(kind, type | ModuleType | _engine.Annotated | _engine.Opportunistic) or _is_tool(kind):
        return id(value)

    built_in = next(each for each in kind.__mro__ if not is_written_in_python(each))
    read = _CONTENTS.get(dict if built_in is defaultdict else built_in)
    if not read:
        return _buffer_of(value) if kind is built_in else None
    is_itself_only = not any("__eq__" in vars(owner) for owner in kind.__mro__[:-1])
    return id(value) if is_itself_only else 0, read(value), attributes_of(value)
