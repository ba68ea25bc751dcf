"""Arguments, results and errors as JSON for a trace: readable, the same in every run, and without secrets."""

import hashlib
import json
import math
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Mapping
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from atonce import _engine
from atonce._objects import Kind, attributes_of, class_name, kind_of
from atonce._objects.attributes import is_secret
from atonce._objects.classes import is_dataclass, is_model

HIDDEN = "[hidden]"
_DEEPEST = 40  # each level of a value takes up to three of JSON
_MOST_PARTS = 1_000_000
_LONGEST_TEXT = 1 << 20
_LONGEST_JSON = 1 << 22  # characters; two such values fit on a line of a trace
_LONGEST_BYTES = 256
_LARGEST_INTEGER = 10**600

_SECRET_VARIABLE = re.compile(r".*(_KEY|_TOKEN|_SECRET|PASSWORD)")
_SECRET_PARAMETER = re.compile(_engine.SECRET_PARAMETER)
_SECRET_IN_URL = re.compile(_engine.SECRET_IN_URL)
_HEADERS = ("headers", "extra_headers")
_QUERIES = ("params", "extra_query")
_UNPRINTABLE = re.compile("[\x7f-\x9f\ud800-\udfff]")
_ADDRESS = re.compile(r" at 0x[0-9a-f]{6,}")


class _Secrets:
    """The secrets in the environment. Their names are cached, since reading it all for each call would be slow."""

    def __init__(self) -> None:
        self._size = -1
        self._names: list[str] = []

    def values(self) -> list[str]:
        if self._size != len(os.environ):
            self._size = len(os.environ)
            self._names = [name for name in os.environ if _SECRET_VARIABLE.fullmatch(name)]
        values = (os.environ.get(name, "").strip() for name in self._names)
        return [value for value in values if len(value) >= _engine.SHORTEST_KEY]


_secrets = _Secrets()


def _abridged(kind: str, text: str) -> object:
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
    return {"$type": kind, "start": text[:1000], "length": len(text), "sha256": digest}


class _TraceDescriber:
    def __init__(self) -> None:
        self._path: set[int] = set()
        self._parts = 0
        self._secrets = _secrets.values()

    def describe(self, value: Any) -> object:
        self._parts += 1
        kind = type(value)
        if value is None or kind is bool:
            return value
        if issubclass(kind, Enum):
            return {"$type": class_name(kind), "value": value.name}
        if issubclass(kind, str):
            return self._text(str.__str__(value))
        if issubclass(kind, int):
            return value if abs(value) < _LARGEST_INTEGER else {"$type": "int", "value": hex(value)}
        if issubclass(kind, float):
            return value if math.isfinite(value) else {"$type": "float", "value": float.__repr__(value)}
        if id(value) in self._path or len(self._path) == _DEEPEST or self._parts > _MOST_PARTS:
            return {"$type": class_name(kind)}
        self._path.add(id(value))
        described = self._compound(value)
        self._path.remove(id(value))
        return described

    def _hide(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, HIDDEN)
        return _SECRET_IN_URL.sub(rf"\1\2{HIDDEN}", text) if "://" in text else text

    def _text(self, text: str) -> object:
        text = self._hide(text)
        return text if len(text) <= _LONGEST_TEXT else _abridged("str", text)

    def _members(self, members: dict[str, Any]) -> dict[str, object]:
        return {self._hide(name): self._member(name, value) for name, value in list(members.items())}

    def _member(self, name: str, value: Any) -> object:
        if value is not None and is_secret(name):
            return HIDDEN
        if name in _HEADERS and isinstance(value, Mapping):
            value = dict.fromkeys(value, HIDDEN)
        elif name in _QUERIES and isinstance(value, Mapping):
            value = {key: HIDDEN if _SECRET_PARAMETER.fullmatch(str(key)) else part for key, part in value.items()}
        return self.describe(value)

    def _compound(self, value: Any) -> object:
        kind = type(value)
        if issubclass(kind, list | tuple | deque):
            return [self.describe(item) for item in list(value)]
        if issubclass(kind, dict):
            if all(type(name) is str for name in value):
                return self._members(value)
            return {"$type": "dict", "items": [self.describe(item) for item in list(value.items())]}
        if issubclass(kind, set | frozenset):
            return {"$type": "set", "items": sorted(map(self.describe, list(value)), key=json.dumps)}
        if kind is bytes or kind is bytearray:
            if len(value) <= _LONGEST_BYTES:
                return {"$type": "bytes", "value": self._hide(value.decode("latin-1"))}
            return {"$type": "bytes", "length": len(value), "sha256": hashlib.sha256(value).hexdigest()}
        return {"$type": class_name(kind), **self._object(value)}

    def _object(self, value: Any) -> dict[str, object]:
        """Records count by their fields. Other objects count by class alone: their state may be a tally or a socket."""
        kind = type(value)
        if issubclass(kind, type | FunctionType | MethodType | BuiltinFunctionType | _engine.Annotated):
            return {"value": getattr(value, "__qualname__", None)}
        if kind.__module__ == "numpy" and hasattr(kind, "tolist"):
            return {"value": self.describe(value.tolist())}
        if kind_of(value) in (Kind.ATOM, Kind.VALUE):
            return {"value": self._text(str(value))}
        if kind_of(value) is Kind.RECORD or is_dataclass(kind) or is_model(kind):
            return self._members({name: part for name, part in attributes_of(value).items() if name[0] != "_"})
        return {}


def _dump(described: object) -> str:
    text = json.dumps(described, ensure_ascii=False)
    if len(text) > _LONGEST_JSON:
        return _dump(_abridged("json", text))
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def arguments_json(function: _engine.Annotated, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> str:
    code = None if isinstance(function.__wrapped__, MethodType) else getattr(function, "__code__", None)
    names = code.co_varnames[: code.co_argcount] if code else ()
    shown = list(arguments)
    for index, name in enumerate(names[: len(shown)]):
        if name == "self":
            shown[index] = {"$type": class_name(type(shown[index]))}
        elif is_secret(name):
            shown[index] = HIDDEN
    return _dump(_TraceDescriber().describe({"args": shown, "kwargs": keywords or {}}))


def result_json(result: object) -> str:
    return _dump(_TraceDescriber().describe(result))


def error_json(error: BaseException) -> str:
    return result_json({"type": type(error).__qualname__, "message": _ADDRESS.sub("", str(error))})


def thread_name() -> str | None:
    """The name of the asyncio task or the thread that runs now; None for the main thread."""
    asyncio = sys.modules.get("asyncio")
    if asyncio and asyncio._get_running_loop() and (task := asyncio.current_task()):
        return str(task.get_name())
    is_main = threading.get_ident() == threading.main_thread().ident
    return None if is_main else threading.current_thread().name
