"""Values as a store holds them. The engine writes the built-in types; here are the records, which stand for the rest.

Reading loads nothing that the store names but a time zone, and calls nothing that it names. An instance is made only
of a class that the program has already loaded, only if that is a dataclass, a pydantic model, an enum or a named tuple,
and without its `__init__` or validators.
"""

import dataclasses
import enum
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from atonce import _engine
from atonce._loaded import all_classes
from atonce._values import attributes_of

Record = tuple[str, Any]

_FACTORIES = {factory.__name__: factory for factory in (int, float, str, list, set, dict)}

# For each type: its name in a store, its contents, and the way back.
_STANDARD: dict[type, tuple[str, Callable[[Any], Any], Callable[[Any], Any]]] = {
    bytearray: ("bytearray", bytes, lambda data: bytearray(memoryview(data))),
    complex: ("complex", lambda number: (number.real, number.imag), lambda parts: complex(*parts)),
    range: ("range", lambda span: (span.start, span.stop, span.step), lambda parts: range(*parts)),
    Counter: ("Counter", dict, Counter),
    OrderedDict: ("OrderedDict", dict, OrderedDict),
    defaultdict: (
        "defaultdict",
        lambda table: (_factory_name(table.default_factory), dict(table)),
        lambda parts: defaultdict(_FACTORIES[parts[0]], parts[1]),
    ),
    deque: ("deque", lambda queue: (list(queue), queue.maxlen), lambda parts: deque(*parts)),
    date: ("date", date.isoformat, date.fromisoformat),
    time: ("time", time.isoformat, time.fromisoformat),
    datetime: ("datetime", datetime.isoformat, datetime.fromisoformat),
    timedelta: (
        "timedelta",
        lambda span: (span.days, span.seconds, span.microseconds),
        lambda parts: timedelta(*parts),
    ),
    Decimal: ("Decimal", str, Decimal),
    Fraction: ("Fraction", Fraction.as_integer_ratio, lambda parts: Fraction(parts[0], parts[1])),
    UUID: ("UUID", str, UUID),
    type(Path()): ("Path", str, Path),
    PurePosixPath: ("PurePosixPath", str, PurePosixPath),
}
_STANDARD_BY_NAME = {name: rebuild for name, _, rebuild in _STANDARD.values()}
_PYDANTIC_STATE = ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")


def _factory_name(factory: object) -> str:
    for name, known in _FACTORIES.items():
        if factory is known:
            return name
    raise TypeError("a defaultdict with a factory of its own is not plain data")


def stored_name(kind: type) -> str:
    """The colon tells the module from the classes that enclose this one."""
    return f"{kind.__module__}:{kind.__qualname__}"


def is_stream(value: object) -> bool:
    return stored_name(type(value)) == "atonce.ai:Stream"


def is_model(kind: type) -> bool:
    return any(stored_name(base) == "pydantic.main:BaseModel" for base in kind.__mro__)


def _is_named_tuple(kind: type) -> bool:
    return issubclass(kind, tuple) and hasattr(kind, "_fields")


def _field_names(kind: Any) -> tuple[str, ...]:
    """What a class must still have for its stored instances to be used."""
    if is_model(kind):
        return tuple(sorted(kind.model_fields))
    if dataclasses.is_dataclass(kind):
        return tuple(sorted(field.name for field in dataclasses.fields(kind)))
    return tuple(kind._fields) if _is_named_tuple(kind) else ()


def record_of(value: Any) -> Record | None:
    kind = type(value)
    if kind is datetime and isinstance(value.tzinfo, ZoneInfo) and value.tzinfo.key:  # an offset alone would not do
        return "zoned datetime", (value.replace(tzinfo=None).isoformat(), value.tzinfo.key, value.fold)
    if kind in _STANDARD:
        name, contents, _ = _STANDARD[kind]
        return name, contents(value)
    if is_stream(value):
        return "Stream", value._contents()
    if isinstance(value, enum.Enum):
        return "enum", (stored_name(kind), (), value.value)
    if is_model(kind):
        return "model", (stored_name(kind), _field_names(kind), [getattr(value, name) for name in _PYDANTIC_STATE])
    if dataclasses.is_dataclass(kind):
        return "dataclass", (stored_name(kind), _field_names(kind), attributes_of(value))
    if _is_named_tuple(kind):
        return "namedtuple", (stored_name(kind), _field_names(kind), tuple(value))
    return None


def reduce(value: object) -> Record:
    if record := record_of(value):
        return record
    kind = type(value)
    raise TypeError(f"{kind.__module__}.{kind.__qualname__} is not plain data, a dataclass or a pydantic model")


def _find_class(name: str) -> type:
    module, _, path = name.partition(":")
    found: Any = sys.modules.get(module)
    for part in path.partition("[")[0].split("."):  # a generic model stands in for its instantiations
        found = getattr(found, "__dict__", {}).get(part)
    if not isinstance(found, type) and "<locals>" in path:
        found = next((kind for kind in all_classes() if stored_name(kind) == name), None)
    if not isinstance(found, type):
        raise TypeError(f"the program has not loaded the class {module}.{path}")
    return found


def _instance(kind: type, state: dict[str, Any]) -> object:
    instance: object = object.__new__(kind)
    for name, value in state.items():
        object.__setattr__(instance, name, value)
    return instance


def _rebuild_instance(form: str, name: str, fields: tuple[str, ...], state: Any) -> object:
    kind = _find_class(name)
    if fields != _field_names(kind):
        raise TypeError(f"the fields of {kind.__qualname__} have changed")
    if form == "enum" and issubclass(kind, enum.Enum):
        return kind(state)
    if form == "model" and is_model(kind):
        return _instance(kind, dict(zip(_PYDANTIC_STATE, state, strict=True)))
    if form == "dataclass" and dataclasses.is_dataclass(kind):
        return _instance(kind, state)
    if form == "namedtuple" and _is_named_tuple(kind) and len(state) == len(fields):
        return tuple.__new__(kind, state)
    raise TypeError(f"{kind.__qualname__} is not of the kind that was stored")


def _rebuild(name: str, contents: Any) -> object:
    if name in _STANDARD_BY_NAME:
        return _STANDARD_BY_NAME[name](contents)
    if name == "zoned datetime":
        local, zone, fold = contents
        return datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(zone), fold=fold)
    if name == "Stream":
        from atonce.ai import Stream

        return Stream._replay(*contents)
    return _rebuild_instance(name, *contents)


def encode(value: object) -> bytes:
    return _engine.encode_value(value, reduce)


def decode(stored: bytes) -> Any:
    return _engine.decode_value(stored, _rebuild)
