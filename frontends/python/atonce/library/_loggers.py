"""Stand-ins for loguru and structlog. As in `_logging`, a record may go to any sink, through any hook."""

import sys
from typing import Any

from atonce.library._entries import native
from atonce.library._files import change_path
from atonce.library._logging import hooks_in, log
from atonce.library._output import turn_to_text, write_to
from atonce.library._primitives import effect, is_known, unknown, unknown_code

_LEVELS = (
    "critical",
    "debug",
    "err",
    "error",
    "exception",
    "failure",
    "fatal",
    "info",
    "log",
    "msg",
    "warn",
    "warning",
)


def _pass_through(hooks: Any, *arguments: Any) -> None:
    for hook in hooks:
        if unknown():  # that depends on levels and filters
            hook(*arguments)


@native("inspects")
def _loguru_routes(core: Any, options: Any) -> Any:
    """The functions that a record may be given to, the streams and files that it may go to, and any other sinks."""
    hooks = hooks_in(core.patcher, "__call__") + [hook for each in options[-2] for hook in hooks_in(each, "__call__")]
    streams, files, others = [], [], []
    for handler in core.handlers.values():
        hooks += hooks_in(handler._filter, "__call__") + hooks_in(handler._formatter, "__call__")
        sink = vars(handler._sink)
        if "_stream" in sink:
            streams.append(sink["_stream"])
        elif "_path" in sink:
            files.append(sink.get("_file_path") or sink["_path"])
        elif type(handler._sink).__name__ == "CallableSink":
            hooks.append(sink["_function"])
        else:
            others.append(type(handler._sink).__name__)
    return hooks, streams, files, others


def log_with_loguru(logger: Any, /, *arguments: Any, **options: Any) -> None:
    routes = _loguru_routes(logger._core, logger._options)
    if not is_known(routes):
        unknown_code(logger)
        return
    hooks, streams, files, others = routes
    turn_to_text((*arguments, *options.values()), is_certain=False)
    if logger._options[3]:  # `opt(lazy=True)`
        _pass_through([each for each in (*arguments, *options.values()) if callable(each)])
    _pass_through(hooks, unknown())
    for stream in streams:
        write_to(stream)
    for file in files:
        change_path(file)
    for sink in others:
        log() if sink == "StandardSink" else effect()


@native("inspects")
def _structlog_routes(logger: object) -> Any:
    """The user's processors, the lists that capture events, the stream, and whether `logging` is used instead."""
    settings, state = sys.modules["structlog._config"]._CONFIG, {} if logger is None else vars(logger)
    processors = settings.default_processors if state.get("_processors") is None else state["_processors"]
    target = settings.logger_factory if state.get("_logger") is None else state["_logger"]
    if type(processors) not in (list, tuple):
        return NotImplemented
    hooks = [hook for each in processors for hook in hooks_in(each, "__call__")]
    captures = [each.entries for each in processors if type(each).__name__ == "LogCapture"]
    if type(target).__module__ == "structlog._output":
        stream = target._file
        return hooks, captures, None if stream is sys.modules["structlog._output"].stdout else stream, False
    return (
        (hooks, captures, None, True) if type(target).__module__ in ("logging", "structlog.stdlib") else NotImplemented
    )


class Structured:
    """The twin of a logger of structlog's. What is bound to it shows only in its output, so that is not kept."""

    def __init__(self, real: Any) -> None:
        self.real = real

    def bind(self, /, *keys: Any, **values: Any) -> Any:
        return self

    new = unbind = try_unbind = bind

    def _log(self, /, *arguments: Any, **values: Any) -> None:
        routes = _structlog_routes(self.real)
        if not is_known(routes):
            unknown_code(arguments, values)
            return
        hooks, captures, stream, uses_logging = routes
        turn_to_text((*arguments, *values.values()), is_certain=False)
        _pass_through(hooks, unknown(), unknown(), unknown(values))
        for entries in captures:
            unknown_code(entries)
        log() if uses_logging else write_to(sys.stdout if stream is None else stream)

    def __getattr__(self, name: str) -> Any:
        return self._log if name in _LEVELS else unknown()


def new_logger(*arguments: Any, **values: Any) -> Any:
    return Structured(None)
