"""Lists the *outlets*: the methods by which a program prints and logs.

calls/transcript.c wraps them, to hold back an early call's output. Each outlet has a *keeper*, which takes the method
and the arguments of one use. It returns what to call when the program reaches the early call, and the result to give
meanwhile.
"""

import sys
from collections.abc import Callable
from functools import partial
from types import FunctionType, MethodDescriptorType
from typing import Any

from atonce._objects.classes import dict_offset, member_of

Keywords = dict[str, Any] | None
Kept = tuple[Callable[[], object], object]
Keeper = Callable[[Any, tuple[Any, ...], Keywords], Kept]


def _keep(method: Any, arguments: tuple[Any, ...], keywords: Keywords) -> Kept:
    return partial(method, *arguments, **keywords or {}), None


def _keep_text(method: Any, arguments: tuple[Any, ...], keywords: Keywords) -> Kept:
    """Holds back a text. Anything else goes through at once: libraries write `b""` to learn what a stream takes."""
    if len(arguments) != 1 or not isinstance(arguments[0], str):
        return bool, method(*arguments, **keywords or {})
    return partial(method, *arguments), str.__len__(arguments[0])


def _keep_record(method: Any, arguments: tuple[Any, ...], keywords: Keywords) -> Kept:
    """Holds back a log record. Its message is formatted now if its parts may change before the handlers see it."""
    logger, record = *arguments, *(keywords or {}).values()
    parts = (record.msg, *record.args) if type(record.args) is tuple else (record.msg, record.args)
    if any(type(each) not in (str, int, float, bool, bytes, type(None)) for each in parts):
        try:
            if record.args or type(record.msg) is not dict:
                record.msg, record.args = record.getMessage(), ()
            else:  # structlog's formatter takes its event from here
                record.msg = dict(record.msg)
        except Exception:  # each handler meets this again, and reports it
            pass
    return partial(method, logger, record), None


_LOGGERS: tuple[tuple[str, str, str, Keeper], ...] = (
    ("logging", "Logger", "callHandlers", _keep_record),
    ("loguru._handler", "Handler", "emit", _keep),
)


def _stream_outlets(stream: object) -> list[tuple[object, str, object, Keeper]]:
    kind = type(stream)
    return [
        (stream, name, object.__getattribute__(stream, name), keeper)
        for name, keeper in (("write", _keep_text), ("flush", _keep))
        if dict_offset(kind) and type(member_of(kind, name)) in (FunctionType, MethodDescriptorType)
    ]


def outlets() -> list[tuple[object, str, object, Keeper]]:
    """Each is a stream or a class, the name of its method, that method, and the function that keeps a use of it."""
    streams = (vars(sys).get(name) for name in ("stdout", "stderr", "__stdout__", "__stderr__"))
    found = [outlet for stream in streams for outlet in _stream_outlets(stream)]
    for module, class_name, name, keeper in _LOGGERS:
        kind = getattr(sys.modules.get(module), class_name, None)
        if isinstance(kind, type) and name in vars(kind):
            found.append((kind, name, vars(kind)[name], keeper))
    return found
