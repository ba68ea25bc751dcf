"""All of the user's code that a function may run, and the constants that this code reads.

A library's code is not followed. Of the user's modules and classes, only the members whose names are mentioned are,
so editing anything else changes nothing here.
"""

import dataclasses
import enum
import hashlib
import importlib.util
import inspect
import sys
from collections.abc import Iterable
from functools import cache, cached_property, partial, partialmethod
from pathlib import Path
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any, get_args

from atonce._store.version1 import values
from atonce._store.version1.bytecode import Uses, shape, uses_of
from atonce._store.version1.definitions import Definition, definitions_in

_WRAPPED_PARTS: dict[type, tuple[str, ...]] = {
    MethodType: ("__func__", "__self__"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget", "fset"),
    cached_property: ("func",),
    partial: ("func", "args", "keywords"),
    partialmethod: ("func", "args", "keywords"),
}
_LARGEST_REGISTRY = 1000  # a larger container is data, and is not searched for functions


def is_users_module(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    return name == "__main__" or name not in sys.modules or (isinstance(file, str) and not values.is_library(file))


def server_of(value: object) -> str | None:
    """The base URL of an SDK's client or of one of its resources."""
    if isinstance(value, type | ModuleType) or is_users_module(type(value).__module__):
        return None
    client = getattr(value, "__dict__", {}).get("_client")
    url = getattr(value, "base_url", None) or getattr(client, "base_url", None)
    return None if url is None else str(url)


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_is_constant, value))
    return value is None or type(value) in (bool, int, float, str, bytes) or isinstance(value, enum.Enum)


def _digest(part: object) -> bytes:
    def reduce(value: object) -> values.Record:
        return (
            ("...", None) if value is ... else ("slice", repr(value)) if type(value) is slice else values.reduce(value)
        )

    return hashlib.sha256(values.encode(part, reduce)).digest()


@cache
def _read(code: CodeType) -> tuple[bytes, Uses]:
    return _digest(shape(code)), uses_of(code)


def _is_data(value: object) -> bool:
    return _is_constant(value) or type(value) in (list, dict, set, tuple)


class Reach:
    """What `root` reaches, given that instances of `classes` are among its arguments."""

    def __init__(self, root: object, classes: Iterable[type]) -> None:
        self.uses = Uses()
        self.settings: dict[str, list[CellType]] = {}  # closures' variables and defaults, to be read at each call
        self.servers: set[str] = set()
        self.calls_models = False  # through atonce.ai
        self._parts: set[bytes] = set()
        self._values: list[tuple[str, object]] = []  # globals that count by value unless the code writes them
        self._written: dict[str, set[str]] = {}  # by the class of the method that writes
        self._seen: dict[object, object] = {}
        self._holders: list[dict[str, Any]] = []
        self._pending = [root, *classes]

        if callable(root) and isinstance(code := getattr(inspect.unwrap(root), "__code__", None), CodeType):
            self._add("root", _read(code)[0])  # even a library's
        if isinstance(root, FunctionType) and values.is_library(root.__code__.co_filename):
            self._made_by_library(root)
        while self._pending:
            while self._pending:
                self._visit(self._pending.pop())
            for members in list(self._holders):
                for name in sorted(self.uses.attributes & members.keys()):
                    self._variable(members, name)
        for name, value in self._values:
            if name not in self.uses.written:
                self._add("value", name, value)
        self.digest = _digest(sorted(self._parts))

    def written_by(self, kind: type) -> set[str]:
        """The attributes that a class's own methods change."""
        return {name for base in kind.__mro__ for name in self._written.get(base.__qualname__, ())}

    def _add(self, *part: object) -> None:
        self._parts.add(_digest(part))

    def _is_new(self, identity: object, owner: object) -> bool:
        new = identity not in self._seen
        self._seen[identity] = owner  # which keeps its id its own
        return new

    def _visit(self, value: Any) -> None:
        if not self._is_new(id(value), value):
            return
        if isinstance(value, ModuleType):
            self._module(value)
        elif isinstance(value, FunctionType):
            self._function(value)
        elif isinstance(value, type):
            self._class(value)
        elif type(value) in (list, tuple, dict) and len(value) <= _LARGEST_REGISTRY:
            self._pending += value.values() if isinstance(value, dict) else value
        elif type(value) in _WRAPPED_PARTS:
            self._pending += [getattr(value, part) for part in _WRAPPED_PARTS[type(value)]]
        elif not _is_data(value):
            self._object(value)

    def _module(self, module: ModuleType) -> None:
        self.calls_models |= module.__name__ == "atonce.ai"
        if is_users_module(module.__name__) or module.__name__ == "atonce":
            self._holders.append(vars(module))

    def _object(self, value: object) -> None:
        own = vars(value) if hasattr(type(value), "__dict__") and type(value).__dictoffset__ else {}
        if "__wrapped__" in own:  # annotated, cached, retried
            self._pending.append(own["__wrapped__"])
            self._add("version", repr(getattr(value, "version", None)))
        if is_users_module(type(value).__module__):
            self._pending += [type(value), *(each for each in list(own.values()) if not _is_data(each))]
        elif server := server_of(value):
            self.servers.add(server)
        else:
            self._pending += get_args(value)  # list[Model]

    def _function(self, function: FunctionType) -> None:
        self.calls_models |= function.__module__ == "atonce.ai"
        self._pending.append(vars(function).get("__wrapped__"))
        code = function.__code__
        if values.is_library(code.co_filename):
            return
        digest, uses = _read(code)
        self._add("function", code.co_qualname, digest)
        self.uses.add(uses)
        self._written.setdefault(code.co_qualname.rpartition(".")[0], set()).update(uses.written)
        for name in sorted(uses.globals & function.__globals__.keys()):
            self._variable(function.__globals__, name)
        for name in uses.imports:
            self._import(name, function.__globals__.get("__package__"))

        parameters = code.co_varnames[: code.co_argcount]
        defaults = dict(zip(reversed(parameters), reversed(function.__defaults__ or ()), strict=False))
        defaults |= function.__kwdefaults__ or {}
        # A default of `object()` only says that nothing was given.
        cells = {name: CellType(value) for name, value in defaults.items() if type(value) is not object}
        cells.update(zip(code.co_freevars, function.__closure__ or (), strict=True))
        for name, cell in cells.items():
            if cell != CellType():
                self._setting(name, cell)

    def _made_by_library(self, function: FunctionType) -> None:
        """The functions from one factory differ in their closures' constants. A decorator's are only its options."""
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
            if "__wrapped__" not in vars(function) and cell != CellType() and _is_constant(cell.cell_contents):
                self.settings.setdefault(name, []).append(cell)

    def _setting(self, name: str, cell: CellType) -> None:
        value = cell.cell_contents
        self._pending.append(value)
        if hasattr(value, "__qualname__") and not isinstance(value, MethodType) or isinstance(value, ModuleType):
            self._add("refers", name, getattr(value, "__qualname__", value.__name__))
        else:
            self.settings.setdefault(name, []).append(cell)

    def _class(self, kind: type) -> None:
        if not is_users_module(kind.__module__):
            return
        members = dict(vars(kind))
        annotations = dict(getattr(kind, "__annotations__", {}))
        self._add("class", kind.__qualname__, [base.__qualname__ for base in kind.__bases__], repr(annotations))
        self._pending += [*kind.__bases__, *annotations.values()]
        special = [name for name in members if name.startswith("__") and not name.startswith("__annotate")]
        self._pending += [members[name] for name in special if callable(members[name])]
        self._holders.append(members)
        if values.is_model(kind):  # all of it reaches the model, as a schema
            fields = kind.model_fields.values()  # type: ignore[attr-defined]
            self._add("schema", kind.__doc__, [(each.description, repr(each.metadata)) for each in fields])
            self._values += [("", each.default) for each in fields if _is_constant(each.default)]
        elif issubclass(kind, enum.Enum):
            self._values += [(each.name, each.value) for each in kind if _is_constant(each.value)]
        elif dataclasses.is_dataclass(kind):
            self._values += [
                (each.name, each.default) for each in dataclasses.fields(kind) if _is_constant(each.default)
            ]

    def _import(self, name: str, package: str | None) -> None:
        """An import inside a function may not have happened yet, so the module counts by its whole text."""
        self.calls_models |= name.partition(".")[0] == "atonce"
        try:
            name = importlib.util.resolve_name(name, package)
            top = importlib.util.find_spec(name.partition(".")[0])
            spec = importlib.util.find_spec(name) if top and not values.is_library(top.origin or "") else None
            if spec and spec.has_location and spec.origin:
                self._add("module", name, Path(spec.origin).read_bytes())
        except (ImportError, OSError, ValueError):
            self._add("module", name, None)

    def _variable(self, members: dict[str, Any], name: str) -> None:
        if name not in members or name.startswith("__") or not self._is_new((id(members), name), members):
            return
        value = members[name]
        self._pending.append(value)
        if isinstance(value, ModuleType | FunctionType | type):
            self._add("refers", name, getattr(value, "__qualname__", value.__name__))
        definitions = definitions_in(members.get("__file__"), id(members.get("__spec__")))
        if definitions is None and _is_constant(value):
            self._values.append((name, value))
        elif definitions:
            self._definition(members, name, definitions.get(name) or definitions.get("*") or Definition())

    def _definition(self, members: dict[str, Any], name: str, definition: Definition) -> None:
        """A global counts by how it is written: its value may be a tally, or a key or a path from the environment."""
        self._add("global", name, definition.statements)
        if (definition.is_text or "model" in name.lower()) and type(members[name]) is str:
            self._values.append((name, members[name]))
        self.uses.attributes |= definition.names
        for other in sorted(definition.names):
            self._variable(members, other)
        for source, original in definition.sources:
            module = importlib.util.resolve_name(source, members.get("__package__") or "__main__")
            if module in sys.modules and is_users_module(module):
                self._variable(vars(sys.modules[module]), name if original == "*" else original)
