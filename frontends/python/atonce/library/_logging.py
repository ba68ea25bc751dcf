"""Stand-ins for `logging` and `warnings`. A record may be written anywhere, and may pass through the user's code."""

import sys
from types import MethodType
from typing import Any

from atonce.library._code import counts_as_users
from atonce.library._entries import member_of, native
from atonce.library._files import change_path
from atonce.library._output import is_console, output, turn_to_text, write_to
from atonce.library._primitives import effect, unknown, unknown_code

_QUIET = ("NullHandler", "_StderrHandler", "LogCaptureHandler", "_LiveLoggingNullHandler", "_FileHandler")


class Record:
    def __getattr__(self, name: str) -> Any:
        return (lambda: unknown()) if name == "getMessage" else unknown()


def hooks_in(thing: Any, *names: str) -> list[Any]:
    """The user's methods of these names, or the thing itself if it is the user's function."""
    if type(thing).__name__ in ("function", "method"):
        return [thing] if counts_as_users(getattr(thing, "__func__", thing)) else []
    members = [member_of(type(thing), name) for name in names]
    return [MethodType(each, thing) for each in members if callable(each) and counts_as_users(each)]


@native("inspects")
def _routes(given: tuple[Any]) -> Any:
    """The user's functions that a record may be given to, and the streams, files and other places where it may go.

    The scout does not follow `addHandler`, so every handler that exists counts, whichever logger has it.
    """
    logging = sys.modules["logging"]
    logger = given[0] if issubclass(type(given[0]), logging.Logger) else logging.root
    handlers = [each for reference in logging._handlerList if (each := reference()) is not None]
    filters = [each for owner in (logger, *handlers) for each in vars(owner).get("filters", ())]
    hooks = [hook for each in filters for hook in hooks_in(each, "filter", "__call__")]
    hooks += hooks_in(logger, "handle", "filter", "callHandlers")
    streams, files, others = [], [], []
    for handler in handlers:
        state, own = vars(handler), hooks_in(handler, "handle", "filter", "format", "emit")
        hooks += own + hooks_in(state.get("formatter"), "format")
        if "baseFilename" in state and type(handler).__name__ not in _QUIET:
            files.append(state["baseFilename"])
        elif "stream" in state:
            streams += [] if type(handler).__name__ in _QUIET or is_console(state["stream"]) else [state["stream"]]
        elif type(handler).__name__ not in _QUIET and not counts_as_users(member_of(type(handler), "emit")):
            others.append(state.get("buffer", state.get("queue")))
    return hooks, hooks_in(logging._logRecordFactory), streams, files, others, not logging.root.handlers


def log(logger: Any = None, /, *arguments: Any, **options: Any) -> None:
    hooks, factories, streams, files, others, may_use_stderr = _routes((logger,))
    turn_to_text((logger, *arguments), is_certain=False)
    for hook in hooks:
        if unknown():  # that depends on levels and filters
            hook(Record())
    for factory in factories:
        if unknown():
            factory(*unknown())
    for stream in [*streams, sys.stderr] if may_use_stderr else streams:
        write_to(stream)
    for file in files:
        change_path(file)
    for store in others:
        effect() if store is None else unknown_code(store)


def log_through(adapter: Any, /, *arguments: Any, **options: Any) -> None:
    if _hooks_of_adapter(adapter) and unknown():
        adapter.process(unknown(), options)
    log(adapter.logger, *arguments)


@native("inspects")
def _hooks_of_adapter(adapter: Any) -> bool:
    return bool(hooks_in(adapter, "process"))


def logger_named(name: Any = None) -> Any:
    return _existing_logger(name)


@native("inspects")
def _existing_logger(name: Any) -> Any:
    """Returns the logger of that name if it exists, and otherwise the root.

    The program could notice if the scout made a logger. A new one would have no filters, so the root serves as well.
    """
    logging = sys.modules["logging"]
    found = logging.root.manager.loggerDict.get(name) if type(name) is str else None
    return found if issubclass(type(found), logging.Logger) else logging.root


def configure(**options: Any) -> None:
    """Stands for `basicConfig`. The file, stream or handlers that it is given may be written to from now on."""
    if "filename" in options:
        change_path(options["filename"])
    if options.get("stream") is not None:
        write_to(options["stream"])
    if options.get("handlers"):
        unknown_code(options["handlers"])


def warn(*arguments: Any, **options: Any) -> None:
    """The program may have replaced `showwarning`, or may be recording warnings in a list."""
    warnings = sys.modules["warnings"]
    if warnings.showwarning is not warnings._showwarning_orig:
        if unknown():
            warnings.showwarning(*unknown())
    elif type(warnings._showwarnmsg_impl) is type(warn):
        output(file=sys.stderr)
    elif unknown():
        warnings._showwarnmsg_impl(unknown())
