"""Stand-ins for what shows something. Whatever goes to any stream but the console is a write to that stream."""

import os
import sys
from io import BufferedWriter, FileIO, TextIOWrapper
from typing import Any

from atonce.library._entries import member_of, native
from atonce.library._lookup import hooks_of
from atonce.library._primitives import is_known, unknown


@native("inspects")
def is_console(stream: Any) -> bool:
    """Whether it is where the program's output goes, which the program is taken not to read."""
    if stream is sys.__stdout__ or stream is sys.__stderr__:
        return True
    if type(stream).__module__.startswith("encodings."):
        return is_console(vars(stream).get("stream"))
    if type(stream) in (TextIOWrapper, BufferedWriter):  # it may have been wrapped anew, for another encoding
        return is_console(stream.buffer if type(stream) is TextIOWrapper else stream.raw)
    if type(stream) is FileIO:
        return not stream.closed and (stream.fileno() in (1, 2) or stream.name == os.devnull)
    is_replacement = type(stream).__module__.partition(".")[0] in ("_pytest", "ipykernel", "colorama", "rich")
    return is_replacement and (stream is sys.stdout or stream is sys.stderr)


@native("inspects")
def _has_hooks(kind: type) -> bool:
    return kind.__module__ != "builtins" and bool(hooks_of(kind) & {"__str__", "__repr__"})


@native("inspects")
def _is_stream(kind: type) -> bool:
    return kind.__module__ != "builtins" and member_of(kind, "write") is not None


def turn_to_text(values: Any, is_certain: bool = True) -> None:
    """Follows the user's `__str__` and `__repr__`, for what they may change."""
    for value in values:
        if is_known(value) and _has_hooks(type(value)) and (is_certain or unknown()):
            str(value)


def write_to(stream: Any) -> None:
    if not is_console(stream):
        stream.write(unknown())


def show(*values: Any, sep: Any = " ", end: Any = "\n", file: Any = None, flush: Any = False) -> None:
    turn_to_text(values)
    write_to(sys.stdout if file is None else file)


def output(*values: Any, **options: Any) -> None:
    """For any function that shows something: it may write to each stream that it is given, or else to the usual two."""
    if not is_known(values):
        return
    turn_to_text(values, is_certain=False)
    streams = [options[name] for name in ("file", "stream") if name in options and options[name] is not None]
    streams += [each for each in (*values, *options.values()) if is_known(each) and _is_stream(type(each))]
    for stream in streams or (sys.stdout, sys.stderr):
        write_to(stream)


def echo(message: Any = None, file: Any = None, nl: Any = True, err: Any = False, *others: Any, **styles: Any) -> None:
    show(message, file=sys.stderr if file is None and err else file)


@native("inspects")
def _file_of(console: object) -> Any:
    return vars(console).get("_file")


def log_to_console(console: Any, /, *values: Any, **options: Any) -> None:
    show(*values, file=_file_of(console))
