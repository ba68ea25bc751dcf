"""What kind of object this is, and where its state lies. objects/kinds.c asks once for each class."""

import re
from enum import IntEnum
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any, NamedTuple

from atonce import _engine
from atonce._objects import readers
from atonce._objects.classes import (
    ancestry,
    class_name,
    dict_offset,
    is_dataclass,
    is_frozen,
    is_model,
    is_written_in_python,
    member_of,
    members,
    slots_of,
)
from atonce._objects.owners import is_users


class Kind(IntEnum):
    """As `ObjectKind` in objects/kinds.h, which says what each means."""

    ATOM = 0
    VALUE = 1
    CONTAINER = 2
    RECORD = 3
    ARRAY = 4
    INSTANCE = 5
    CODE = 6
    TOOL = 7
    ITERATOR = 8
    LIBRARY = 9


class Layout(NamedTuple):
    """As `ClassLayout` in objects/kinds.h."""

    kind: Kind
    is_users: bool = False
    is_library: bool = False
    is_hidden: bool = False
    is_constant: bool = False
    has_attributes: bool = False
    slots: tuple[MemberDescriptorType, ...] = ()
    reader: Any = None
    speller: Any = None
    is_frozen: bool = False


_ATOMS = frozenset(f"builtins.{name}" for name in ("NoneType", "bool", "bytes", "complex", "float", "int", "str"))
_NAMESPACES = frozenset({"argparse.Namespace", "types.SimpleNamespace"})
_EMPTY_BASES = frozenset({"builtins.object", "types.SimpleNamespace", "typing.Generic", "ast.AST", "datetime.tzinfo"})
_TOOLS = re.compile(
    r"(_thread|threading|_?queue|asyncio\.(locks|queues|events|runners)|multiprocessing\.(pool|queues|synchronize))\..*"
    r"|logging\.(Filterer|Formatter|LoggerAdapter|Manager)|loguru\._logger\.Logger|structlog\..*Logger\w*"
    r"|concurrent\.futures\._base\.Executor|atonce\.(.*\.)?(Limit|Run|Throttle)|itertools\.count|_abc\._abc_data"
    r"|tqdm\.std\.tqdm|rich\.(console\.Console|progress\.Progress)|opentelemetry\..*(Tracer|Meter|Provider)"
    r"|_?ssl\._?SSLContext|httpcore\w*\..*Pool|httpx\w*\.(.*\.)?(Async)?HTTPTransport|requests\.adapters\.HTTPAdapter"
    r"|urllib3\..*(PoolManager|ConnectionPool)|aiohttp\.connector\.BaseConnector|anyio\..*(Limiter|Lock|Semaphore)"
)
# What these packages' objects hold is the program's data, which the library itself does not change.
_PASSIVE = ("argparse.", "collections.", "configparser.", "os.", "string.", "types.")

_TABLES: tuple[tuple[Kind, dict[str, Any]], ...] = (
    (Kind.VALUE, readers.VALUES),
    (Kind.ARRAY, readers.ARRAYS),
    (Kind.CONTAINER, readers.CONTAINERS),
    (Kind.CODE, readers.CODE),
    (Kind.LIBRARY, readers.OTHERS),
    (Kind.VALUE, readers.BASE_SPELLERS),
)


def _is_record(kind: type) -> bool:
    if class_name(kind) in _NAMESPACES:
        return True
    is_declared = is_dataclass(kind) or is_model(kind) or member_of(kind, "__attrs_attrs__") is not None
    has_equality = any("__eq__" in members(owner) for owner in ancestry(kind)[:-1])
    return is_declared and has_equality and member_of(kind, "__del__") is None


def _known_base(kind: type) -> tuple[int, Kind, dict[str, Any]] | None:
    """The place in the ancestry of the first class that has a reader, with its kind and its table."""
    names = [class_name(base) for base in ancestry(kind)]
    if "enum.Enum" in names:  # a member is known by its name, whatever else it is
        return names.index("enum.Enum"), Kind.VALUE, readers.VALUES
    if "numpy.generic" in names:  # some are floats or strings too
        names = [name if name.startswith("numpy.") else "" for name in names]
    return next(((place, *each) for place, name in enumerate(names) for each in _TABLES if name in each[1]), None)


def _derived_layout(kind: type, place: int, sort: Kind, table: dict[str, Any]) -> Layout:
    """The layout of a class that has a reader, or whose base at `place` has one."""
    name = class_name(ancestry(kind)[place])
    read, added, users = table[name], ancestry(kind)[:place], is_users(kind)
    if name in ("enum.Enum", "enum.EnumType") or name.startswith("numpy.") and sort is Kind.VALUE:
        return Layout(sort, is_constant=sort is Kind.VALUE, reader=read)
    if name.startswith("pathlib.") and class_name(kind).startswith("pathlib."):  # their slots are all caches
        return Layout(sort, speller=read)
    if name == "_io._IOBase":
        return Layout(Kind.ITERATOR, reader=read, is_constant=True)
    is_open = issubclass(kind, type | ModuleType | FunctionType)
    if name == "builtins.tuple" and "n_sequence_fields" in members(kind) and not users:
        read = readers.of_structure
    is_whole = is_open or issubclass(kind, BaseException) or name.startswith("pandas.") or read is readers.of_structure
    is_hidden = not is_whole and not all(map(is_written_in_python, added))
    has_attributes = bool(dict_offset(kind)) and (is_open or users or bool(added) or name == "builtins.BaseException")
    has_attributes &= users or not name.startswith("pandas.")
    slots = tuple(slots_of(added))
    is_bare = not (has_attributes or slots or is_hidden)
    if table is readers.BASE_SPELLERS:
        if is_bare and not users:
            return Layout(sort, speller=read)
        read = lambda value, spell=read: (spell(value),)  # noqa: E731
    is_constant = is_bare and (sort is Kind.VALUE or issubclass(kind, tuple | frozenset))
    is_library = not users and (sort is Kind.LIBRARY or (sort is Kind.CODE and not is_open and bool(added)))
    if not is_bare and (sort in (Kind.VALUE, Kind.LIBRARY)):
        sort = Kind.INSTANCE if users else Kind.LIBRARY
    return Layout(sort, users, is_library, is_hidden, is_constant, has_attributes, slots, read)


def _layout(kind: type) -> Layout:
    names = [class_name(base) for base in ancestry(kind)]
    users = is_users(kind)
    if names[0] in _ATOMS:
        return Layout(Kind.ATOM)
    if names[0] in readers.NAME_SPELLERS:
        return Layout(Kind.LIBRARY if kind is object else Kind.CODE, speller=readers.NAME_SPELLERS[names[0]])
    if not users and (speller := next(filter(None, map(readers.SPELLERS.get, names)), None)):
        return Layout(Kind.VALUE, speller=speller)
    if not users and any(map(_TOOLS.fullmatch, names)):
        return Layout(Kind.TOOL)
    if known := _known_base(kind):
        return _derived_layout(kind, *known)

    is_hidden = not all(is_written_in_python(base) or class_name(base) in _EMPTY_BASES for base in ancestry(kind))
    if member_of(kind, "__next__") or member_of(kind, "__anext__") or member_of(kind, "__await__"):
        sort, is_hidden = Kind.ITERATOR, True
    else:
        sort = Kind.RECORD if not is_hidden and _is_record(kind) else Kind.INSTANCE if users else Kind.LIBRARY
    is_library = not users and not names[0].startswith(_PASSIVE)
    return Layout(sort, users, is_library, is_hidden, False, bool(dict_offset(kind)), tuple(slots_of(ancestry(kind))))


def layout_of(kind: type) -> Layout:
    return _layout(kind)._replace(is_frozen=is_frozen(kind))


def kind_of_type(kind: type) -> Kind:
    """The kind of the instances of a class."""
    return Kind(_engine.kind_of_type(kind))


def kind_of(value: object) -> Kind:
    return kind_of_type(type(value))
