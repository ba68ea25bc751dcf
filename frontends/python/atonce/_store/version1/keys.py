"""The key under which format 1 stored a call's result.

An object that cannot be told from another by its value is refused, unless the function has a `version`, by which
its author answers for the rest.
"""

import inspect
import io
import re
from collections.abc import Callable
from functools import partial
from string import Template
from types import FunctionType, MethodType
from typing import Any, get_args, get_origin

from atonce import _engine
from atonce._store.version1 import values
from atonce._store.version1.reach import Reach, is_users_module, server_of

# These carry out calls, or keep order among them, and do not decide their results.
_TOOLS = re.compile(
    r"(_thread|threading|asyncio\.locks|queue|_queue):.*|atonce.*:Limit|logging:Logger|itertools:count|tqdm\.std:tqdm"
    r"|requests\.sessions:Session|aiohttp\.client:ClientSession|concurrent\.futures\._base:Executor"
)
_NAMESPACES = frozenset({"argparse:Namespace", "types:SimpleNamespace"})
_CONNECTION_OPTIONS = frozenset({"api_key", "timeout"})


class _Describer:
    """Encodes the values of one call, and notes the user's classes among them."""

    def __init__(self, reach: Reach, reach_of: Callable[[object], Reach], receiver: object, versioned: bool) -> None:
        self.classes: set[type] = set()
        self._reach = reach
        self._reach_of = reach_of
        self._receiver = receiver
        self._versioned = versioned
        self._in_settings = True
        self._met: dict[int, tuple[int, object]] = {}

    def encode(self, callee: object, arguments: object) -> bytes:
        settings = values.encode((callee, self._receiver, _context(self._reach)), self._reduce)
        self._in_settings = False
        return settings + values.encode(arguments, self._reduce)

    def _reduce(self, value: Any) -> values.Record:
        kind: Any = type(value)
        if isinstance(value, MethodType):
            return "method", (value.__func__, value.__self__)
        if isinstance(value, partial):
            return "partial", (value.func, value.args, value.keywords)
        if isinstance(value, type) or inspect.isroutine(value):
            return self._again(value) or self._code(value)
        if is_users := is_users_module(kind.__module__):
            self.classes.add(kind)
        if (is_users and kind.__new__ is object.__new__) or values.stored_name(kind) in _NAMESPACES:
            return self._instance(value)
        return values.record_of(value) or self._foreign(value)

    def _again(self, value: object) -> values.Record | None:
        """Stands for what is already being described, so that a cycle ends."""
        if id(value) in self._met:
            return "again", self._met[id(value)][0]
        self._met[id(value)] = (len(self._met), value)
        return None

    def _code(self, value: Any) -> values.Record:
        reach = self._reach_of(value)
        owner = getattr(value, "__self__", None)  # of a built-in method
        name = getattr(value, "__module__", None), value.__qualname__
        return "code", (name, _context(reach), None if inspect.ismodule(owner) else owner)

    def _instance(self, value: object) -> values.Record:
        """An object counts by its attributes, but for its tallies; `self` only by those that the code mentions."""
        if type(value).__hash__ is object.__hash__ and (again := self._again(value)):
            return again
        state = values.attributes_of(value)
        for holder in ("__pydantic_extra__", "__pydantic_private__"):
            state.update(state.pop(holder, None) or {})
        uses = self._reach.uses
        names = (
            state.keys() - (uses.written if self._in_settings else self._reach.written_by(type(value))) - {"api_key"}
        )
        if value is self._receiver and not uses.whole_self:
            names &= uses.attributes
        return "object", (values.stored_name(type(value)), {name: state[name] for name in sorted(names)})

    def _foreign(self, value: Any) -> values.Record:
        kind = type(value)
        name = values.stored_name(kind)
        if isinstance(value, re.Pattern):
            return "pattern", (value.pattern, value.flags)
        if isinstance(value, Template):
            return "template", (name, value.template)
        if value is ...:
            return "...", None
        if (origin := get_origin(value)) is not None:  # list[Model], int | None, Literal["a"]
            return "generic", (origin if isinstance(origin, type) else repr(origin), get_args(value))
        if kind.__module__ == "numpy" and hasattr(value, "tolist"):
            return "array", (name, str(value.dtype), value.shape, value.tolist())
        if (server := server_of(value)) is not None:
            return "client", (name, server)
        is_log = isinstance(value, io.IOBase) and not value.readable()
        is_tool = any(_TOOLS.fullmatch(values.stored_name(base)) for base in kind.__mro__)
        if self._versioned or is_log or is_tool or values.is_marker(value):
            return "opaque", name
        raise TypeError(f"one {kind.__qualname__} cannot be told from another; give version= if they are all alike")


def _context(reach: Reach) -> object:
    """The code, and what it reads besides its arguments and its globals, as that is now."""
    settings = {
        name: [cell.cell_contents for cell in cells]
        for name, cells in sorted(reach.settings.items())
        if name not in reach.uses.written and name != "api_key"
    }
    return reach.digest, settings, sorted(reach.servers), _engine.model_settings() if reach.calls_models else None


def _model_call(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> object:
    """A call of atonce.ai counts by what it asks of which server and model, however that is spelt."""
    given = inspect.signature(function).bind(*arguments, **keywords).arguments
    given.update(given.pop("options", {}))
    if function.__name__ != "http":
        server, model = _engine.model_settings()
        given["base_url"] = given.get("base_url") or server
        given["model"] = given.get("model") or (None if function.__name__ == "embed" else model)
    return sorted((name, value) for name, value in given.items() if name not in _CONNECTION_OPTIONS)


def _take_receiver(function: Any, arguments: tuple[Any, ...]) -> tuple[object, tuple[Any, ...]]:
    """A method's `self`, or None, and the other arguments."""
    if isinstance(function, MethodType):
        return function.__self__, arguments
    code = getattr(inspect.unwrap(function), "__code__", None)
    if arguments and code and code.co_varnames[:1] == ("self",):
        return arguments[0], arguments[1:]
    return None, arguments


class Keys:
    """The keys of one run, during which code is taken not to change."""

    def __init__(self) -> None:
        self._reaches: dict[tuple[int, frozenset[type]], Reach] = {}  # each holds its root, so the id stays its own

    def _reach(self, root: object, classes: frozenset[type] = frozenset()) -> Reach:
        if (id(root), classes) not in self._reaches:
            self._reaches[id(root), classes] = Reach(root, classes)
        return self._reaches[id(root), classes]

    def of_call(self, annotated: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[bytes, bytes]:
        """What stands for the code, and for the arguments and settings."""
        function = root = annotated.__wrapped__
        receiver, arguments = _take_receiver(function, arguments)
        callee = None if isinstance(function, FunctionType | MethodType) else function
        call: object = (arguments, keywords)
        if isinstance(function, FunctionType) and function.__module__ == "atonce.ai":
            call, root = _model_call(function, arguments, keywords), None  # the same in every release

        # The classes of the arguments bring more code, which may mention more of their attributes.
        classes = frozenset({type(receiver)} if is_users_module(type(receiver).__module__) else ())
        while True:
            describer = _Describer(self._reach(root, classes), self._reach, receiver, annotated.version is not None)
            described = describer.encode(callee, call)
            if describer.classes <= classes:
                code = values.encode((self._reach(root).digest, annotated.version))
                return code, described
            classes |= describer.classes
