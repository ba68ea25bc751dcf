"""Stand-ins for what turns values into text, and for what shows it."""

import os
import sys
from _string import formatter_field_name_split, formatter_parser  # type: ignore[import-not-found]
from io import BufferedWriter, FileIO, TextIOWrapper
from typing import Any

from atonce.library._entries import member_of, native
from atonce.library._lookup import hooks_of
from atonce.library._primitives import descending, effect, finish, is_known, running_argument, unknown


@native("inspects")
def _own_method(kind: type, names: tuple[str, ...]) -> Any:
    """The first of these methods that the class does not leave to `object`, if that is the user's; otherwise None."""
    name = next((name for name in names if member_of(kind, name) is not vars(object)[name]), None)
    return member_of(kind, name) if name and name in hooks_of(kind) else None


def as_string(value: Any, /) -> Any:
    method = _own_method(type(value), ("__str__", "__repr__"))
    return method(value) if method else represented(value) if type(value) in (list, dict) else unknown()


def represented(value: Any, /) -> Any:
    if type(value) is list:
        return "[" + ", ".join([repr(item) for item in value]) + "]"
    if type(value) is dict:
        return "{" + ", ".join([f"{key!r}: {item!r}" for key, item in value.items()]) + "}"
    method = _own_method(type(value), ("__repr__",))
    return method(value) if method else unknown()


def formatted_as(value: Any, specification: str = "", /) -> Any:
    method = _own_method(type(value), ("__format__",))
    return method(value, specification) if method else unknown() if specification else str(value)


def formatted(value: Any, conversion: Any, specification: Any) -> Any:
    if conversion:
        value = str(value) if conversion == "s" else repr(value)
    return format(value, specification)


def format_simply(template: str, /, *arguments: object, **keywords: object) -> Any:
    """Refuses fields such as {0.name}, which may lead to a property, and those of a huge width."""
    for _, field, specification, _ in formatter_parser(template):
        if field is not None and ("." in field or "[" in field or len(specification) > 8):
            return NotImplemented
    return template.format(*arguments, **keywords)


@native("reads")
def _pieces(template: str) -> Any:
    pieces, automatic = [], 0
    for text, field, specification, conversion in formatter_parser(template):
        if "{" in (specification or ""):
            return NotImplemented
        first, path = (None, ()) if field is None else formatter_field_name_split(field)
        if first == "":
            first, automatic = automatic, automatic + 1
        pieces.append((text, first, tuple(path), conversion, specification))
    return pieces


def _fill(template: Any, arguments: Any, keywords: Any) -> Any:
    result = ""
    for text, first, path, conversion, specification in _pieces(template):
        result += text
        if first is not None:
            value = arguments[first] if type(first) is int else keywords[first]
            for is_attribute, name in path:
                value = getattr(value, name) if is_attribute else value[name]
            result += formatted(value, conversion, specification)
    return result


def format_fields(template: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return _fill(template, arguments, keywords)


def format_mapping(template: Any, mapping: Any, /) -> Any:
    return _fill(template, (), mapping)


@native("reads grows")
def _matches(pattern: Any, text: Any, count: int, flags: int, running: Any) -> Any:
    matches = list(sys.modules["re"].finditer(pattern, text, flags))[: count or None]
    return [match for match in matches if not running or match.start() >= running[0].start()]


def substitute(pattern: Any, repl: Any, string: Any, count: Any = 0, flags: Any = 0) -> Any:
    running = running_argument(0) if descending() else ()
    if descending() and not (running and type(running[0]).__name__ == "Match"):
        return finish()
    result, end = string[:0], 0
    for match in _matches(pattern, string, count, flags, running):
        result += string[end : match.start()] + repl(match)
        end = match.end()
    return unknown() if running else result + string[end:]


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


def show(*values: Any, sep: Any = " ", end: Any = "\n", file: Any = None, flush: Any = False) -> None:
    for value in values:
        if is_known(value) and _has_hooks(type(value)):
            str(value)
    stream = sys.stdout if file is None else file
    if not is_console(stream):
        stream.write(unknown())


def echo(message: Any = None, file: Any = None, nl: Any = True, err: Any = False, *others: Any, **styles: Any) -> None:
    show(message, file=sys.stderr if file is None and err else file)


@native("inspects")
def _file_of(console: object) -> Any:
    return vars(console).get("_file")


def log_to_console(console: Any, /, *values: Any, **options: Any) -> None:
    show(*values, file=_file_of(console))


@native("inspects")
def _logs_elsewhere() -> bool:
    handlers = [reference() for reference in sys.modules["logging"]._handlerList]
    quiet = ("NullHandler", "_StderrHandler", "LogCaptureHandler", "_LiveLoggingNullHandler", "_FileHandler")
    return any(
        each and type(each).__name__ not in quiet and not is_console(vars(each).get("stream")) for each in handlers
    )


def log(*arguments: Any, **options: Any) -> None:
    if _logs_elsewhere():
        effect()


def logger(name: Any = None) -> Any:
    return sys.modules["logging"].root


def leave(code: Any = None, /) -> None:
    raise SystemExit(code)
