"""Stand-ins for what turns values into text."""

import sys
from _string import formatter_field_name_split, formatter_parser  # type: ignore[import-not-found]
from types import FunctionType
from typing import Any

from atonce._objects import class_name
from atonce.library._entries import member_of, native
from atonce.library._installed import words_for_function
from atonce.library._lookup import hooks_of
from atonce.library._primitives import descending, finish, running_argument, unknown, unknown_code


@native("inspects")
def _own_method(kind: type, names: tuple[str, ...]) -> Any:
    """The first of these methods that the class does not leave to `object`, if the scout can follow it; or None."""
    name = next((name for name in names if member_of(kind, name) is not vars(object)[name]), None)
    method = member_of(kind, name) if name else None
    is_tried = type(method) is FunctionType and "asks" in words_for_function(method)
    return method if is_tried or name in hooks_of(kind) else None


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


@native("inspects")
def _formats_plainly(formatter: object) -> bool:
    """Whether it formats as `str.format` does. LangChain's strict formatter differs only in refusing more."""
    return class_name(type(formatter)) in ("string.Formatter", "langchain_core.utils.formatting.StrictFormatter")


def format_with(formatter: Any, template: Any, /, *arguments: Any, **keywords: Any) -> Any:
    if _formats_plainly(formatter):
        return template.format(*arguments, **keywords)
    return unknown_code(formatter, arguments, keywords)


def text_of_reply(reply: Any) -> Any:
    """Stands for the `text` of an httpx response, which httpx itself decodes piece by piece, in C."""
    return reply._text if "_text" in reply.__dict__ else reply.content.decode(reply.encoding or "utf-8", "replace")


def new_text(kind: Any, /, *arguments: object) -> Any:
    return NotImplemented if member_of(kind, "__del__") else str.__new__(kind, *arguments)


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


def leave(code: Any = None, /) -> None:
    raise SystemExit(code)
