"""Values as the keys of format 1 spelt them, and what those keys took objects to be."""

import dataclasses
import enum
import os
import struct
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from pathlib import Path, PurePosixPath
from types import BuiltinFunctionType, MemberDescriptorType
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

Record = tuple[str, Any]

_LIBRARY_PLACES = (os.path.dirname(os.__file__) + os.sep, str(Path(__file__).parents[2]) + os.sep, "<frozen ")
_PACKAGE_FOLDERS = (f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}")
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_DEEPEST, _LARGEST = 200, 512 << 20

_FACTORIES = {factory: factory.__name__ for factory in (int, float, str, list, set, dict)}
_PYDANTIC_STATE = ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
_STANDARD: dict[type, tuple[str, Callable[[Any], Any]]] = {
    bytearray: ("bytearray", bytes),
    complex: ("complex", lambda number: (number.real, number.imag)),
    range: ("range", lambda span: (span.start, span.stop, span.step)),
    Counter: ("Counter", dict),
    OrderedDict: ("OrderedDict", dict),
    defaultdict: ("defaultdict", lambda table: (_FACTORIES[table.default_factory], dict(table))),
    deque: ("deque", lambda queue: (list(queue), queue.maxlen)),
    date: ("date", date.isoformat),
    time: ("time", time.isoformat),
    datetime: ("datetime", datetime.isoformat),
    timedelta: ("timedelta", lambda span: (span.days, span.seconds, span.microseconds)),
    Decimal: ("Decimal", str),
    Fraction: ("Fraction", Fraction.as_integer_ratio),
    UUID: ("UUID", str),
    type(Path()): ("Path", str),
    PurePosixPath: ("PurePosixPath", str),
}
_ATOMS: dict[type, tuple[bytes, Callable[[Any], bytes]]] = {
    str: (b"s", lambda text: text.encode(errors="surrogatepass")),
    int: (b"i", lambda number: b"%x" % number),
    float: (b"f", struct.Struct("<d").pack),
    bytes: (b"b", bytes),
}
_CONTAINERS: dict[type, bytes] = {list: b"l", tuple: b"t", dict: b"d", set: b"e", frozenset: b"z"}


def is_library(file: str) -> bool:
    return file.startswith(_LIBRARY_PLACES) or any(folder in file for folder in _PACKAGE_FOLDERS)


def stored_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def is_model(kind: type) -> bool:
    return any(stored_name(base) == "pydantic.main:BaseModel" for base in kind.__mro__)


def attributes_of(value: object) -> dict[str, Any]:
    kind = type(value)
    found = dict(object.__getattribute__(value, "__dict__")) if kind.__dictoffset__ else {}
    for owner in kind.__mro__:
        for name, slot in vars(owner).items() if "__slots__" in vars(owner) else ():
            if type(slot) is MemberDescriptorType:
                with suppress(AttributeError):  # the slot is empty
                    found[name] = slot.__get__(value)
    return found


def is_marker(value: object) -> bool:
    """Whether its class is all there is to it, as with `dataclasses.MISSING`."""
    ancestry = type(value).__mro__[:-1]
    is_open = bool(ancestry) and all(
        kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE
        and type(vars(kind).get("__new__")) is not BuiltinFunctionType
        for kind in ancestry
    )
    return is_open and attributes_of(value).keys() <= {"__module__"}


def record_of(value: Any) -> Record | None:
    kind: Any = type(value)
    name = stored_name(kind)
    if kind is datetime and isinstance(value.tzinfo, ZoneInfo) and value.tzinfo.key:
        return "zoned datetime", (value.replace(tzinfo=None).isoformat(), value.tzinfo.key, value.fold)
    if kind in _STANDARD:
        return _STANDARD[kind][0], _STANDARD[kind][1](value)
    if isinstance(value, enum.Enum):
        return "enum", (name, (), value.value)
    if is_model(kind):
        return "model", (name, tuple(sorted(kind.model_fields)), [getattr(value, each) for each in _PYDANTIC_STATE])
    if dataclasses.is_dataclass(kind):
        return "dataclass", (name, tuple(sorted(each.name for each in dataclasses.fields(kind))), attributes_of(value))
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        return "namedtuple", (name, tuple(kind._fields), tuple(value))
    return None


def reduce(value: object) -> Record:
    if record := record_of(value):
        return record
    raise TypeError(f"{stored_name(type(value))} had no key")


def _head(tag: bytes, size: int) -> bytes:
    while size > 0x7F:
        tag, size = tag + bytes([size & 0x7F | 0x80]), size >> 7
    return tag + bytes([size])


def encode(root: object, reduce: Callable[[Any], Record] = reduce) -> bytes:
    """Parts that are shared are spelt out each time. Plain ones are remembered, so that the limit is met quickly."""
    plain: dict[int, tuple[object, bytes]] = {}
    reductions = 0

    def spell(value: Any, depth: int) -> bytes:
        nonlocal reductions
        kind = type(value)
        if depth == _DEEPEST:
            raise ValueError("it is too deep to have had a key")
        if value is None or kind is bool:
            return b"N" if value is None else b"T" if value else b"F"
        if kind in _ATOMS:
            contents = _ATOMS[kind][1](value)
            return _head(_ATOMS[kind][0], len(contents)) + contents
        if id(value) in plain:
            return plain[id(value)][1]
        before = reductions
        reductions += kind not in _CONTAINERS
        items = chain(*value.items()) if kind is dict else value if kind in _CONTAINERS else reduce(value)
        parts = [spell(item, depth + 1) for item in tuple(items)]
        if sum(map(len, parts)) > _LARGEST:
            raise ValueError("it is too large to have had a key")
        spelt = _head(_CONTAINERS.get(kind, b"r"), len(parts))
        spelt += b"".join(sorted(parts) if kind in (set, frozenset) else parts)
        if reductions == before:
            plain[id(value)] = value, spelt
        return spelt

    return spell(root, 0)
