"""Values as a store holds them. The engine writes the built-in types; here are the records, which stand for the rest.

Reading loads nothing that the store names but a time zone and NumPy, and calls nothing that it names. An instance is
made only of a class that the program has already loaded, only if that is a dataclass, a pydantic model, an enum or a
named tuple, and without its `__init__` or validators.

The record `existing` stands for an object that the call read, by its position among those. The record `again`
stands for an earlier part of the same result; see frontends/python/store/codec.c.
"""

import dataclasses
import enum
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import cache
from importlib import import_module
from pathlib import Path, PurePosixPath
from types import SimpleNamespace
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from atonce import _engine
from atonce._objects import Kind, class_name, digest, kind_of, state_of
from atonce._objects.classes import all_classes, attributes_of, is_dataclass, is_model, is_named_tuple

Record = tuple[str, Any]
# Lists the values that a call read, in an order that is the same in every process. A result holds the objects in those
# themselves, and not copies, so they are stored by their numbers. It is not called for a result that is plain data.
Existing = Callable[[], Sequence[object]]

_FACTORIES = {factory.__name__: factory for factory in (int, float, str, list, set, dict)}

# For each type: its name in a store, its contents, and the way back.
_STANDARD: dict[type, tuple[str, Callable[[Any], Any], Callable[[Any], Any]]] = {
    bytearray: ("bytearray", bytes, lambda data: bytearray(memoryview(data))),
    complex: ("complex", lambda number: (number.real, number.imag), lambda parts: complex(*parts)),
    range: ("range", lambda span: (span.start, span.stop, span.step), lambda parts: range(*parts)),
    SimpleNamespace: ("SimpleNamespace", vars, lambda state: SimpleNamespace(**state)),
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


def _field_names(kind: Any) -> tuple[str, ...]:
    """What a class must still have for its stored instances to be used."""
    if is_model(kind):
        return tuple(sorted(kind.model_fields))
    if is_dataclass(kind):
        return tuple(sorted(field.name for field in dataclasses.fields(kind)))
    return tuple(kind._fields) if is_named_tuple(kind) else ()


def _array_record(value: Any) -> Record | None:
    numpy = sys.modules.get("numpy")
    if not numpy or not (type(value) is numpy.ndarray or isinstance(value, numpy.generic)):
        return None
    array = numpy.asarray(value)
    if array.dtype.hasobject and array.dtype.kind != "O":
        return None
    order = "F" if array.flags.f_contiguous and not array.flags.c_contiguous else "C"
    items = array.ravel(order).tolist() if array.dtype.hasobject else array.tobytes(order)
    description = numpy.lib.format.dtype_to_descr(array.dtype)
    return "array" if array is value else "array item", (description, array.shape, order, items)


def _array(description: Any, shape: tuple[int, ...], order: str, items: bytes | list[object]) -> Any:
    numpy = import_module("numpy")
    element = numpy.lib.format.descr_to_dtype(description)
    if isinstance(items, list):
        flat = numpy.fromiter(items, object, len(items))
    else:  # NumPy refuses to read pointers from a buffer
        flat = numpy.frombuffer(bytearray(memoryview(items)), element)
    return flat.reshape(shape, order=order)


def _record_of(value: Any) -> Record | None:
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
    if is_dataclass(kind):
        return "dataclass", (stored_name(kind), _field_names(kind), attributes_of(value))
    if is_named_tuple(kind):
        return "namedtuple", (stored_name(kind), _field_names(kind), tuple(value))
    return _array_record(value)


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
    if form == "dataclass" and is_dataclass(kind):
        return _instance(kind, state)
    if form == "namedtuple" and is_named_tuple(kind) and len(state) == len(fields):
        return tuple.__new__(kind, state)
    raise TypeError(f"{kind.__qualname__} is not of the kind that was stored")


def _rebuild(name: str, contents: Any) -> object:
    if name in _STANDARD_BY_NAME:
        return _STANDARD_BY_NAME[name](contents)
    if name == "zoned datetime":
        local, zone, fold = contents
        return datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(zone), fold=fold)
    if name in ("array", "array item"):
        return _array(*contents) if name == "array" else _array(*contents)[()]
    if name == "Stream":
        from atonce.ai import Stream

        return Stream._replay(*contents)
    return _rebuild_instance(name, *contents)


def encode(value: object, existing: Existing = tuple) -> bytes:
    states = cache(lambda: [state_of(root) for root in existing()])

    def reduce(part: object) -> Record:
        for index, state in enumerate(states() if kind_of(part) is not Kind.VALUE else ()):
            if number := state.number_of(part):
                return "existing", (index, number, digest(part, loose=True))
        if record := _record_of(part):
            return record
        raise TypeError(f"{class_name(type(part))} is not plain data, an array, a dataclass or a pydantic model")

    return _engine.encode_value(value, reduce)


def decode(stored: bytes, existing: Existing = tuple) -> Any:
    states = cache(lambda: [state_of(root) for root in existing()])

    def rebuild(name: str, contents: Any) -> object:
        if name != "existing":
            return _rebuild(name, contents)
        index, number, expected = contents
        found = states()[index].object_at(number) if 0 <= index < len(states()) else None
        if found is None or digest(found, loose=True) != expected:
            raise TypeError("it holds an object that the program no longer has")
        return found

    return _engine.decode_value(stored, rebuild)
