"""JSON schemas: whether a server can be held to one strictly, and whether an answer fits it."""

import math
import re
from collections.abc import Callable, Iterator
from operator import ge, gt, le, lt
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

# What OpenAI's strict mode takes. It refuses the whole request for anything else.
_STRICT_KEYWORDS = {"type", "enum", "const", "anyOf", "properties", "required", "additionalProperties", "items"}
_STRICT_KEYWORDS |= {"$ref", "$defs", "definitions", "$schema", "title", "description", "pattern", "format"}
_STRICT_KEYWORDS |= {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems"}

_TYPES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}
_NUMBER = _TYPES["number"]
_BOUNDS = {"minimum": ge, "maximum": le, "exclusiveMinimum": gt, "exclusiveMaximum": lt}
_SIZES: dict[type, str] = {str: "Length", list: "Items", dict: "Properties"}


def _member(schema: Schema, name: str, kind: type) -> Any:
    """A keyword whose value is of the wrong kind counts as missing."""
    return value if isinstance(value := schema.get(name), kind) else kind()


def _parts(schema: object) -> Iterator[object]:
    """The schema, and those within it under the keywords of strict mode."""
    yield schema
    if isinstance(schema, dict):
        named = [
            each for name in ("properties", "$defs", "definitions") for each in _member(schema, name, dict).values()
        ]
        for part in (*named, *_member(schema, "anyOf", list), *([schema["items"]] if "items" in schema else [])):
            yield from _parts(part)


def close_objects(schema: Schema) -> None:
    """Forbids further properties wherever the schema lists some and is silent on others."""
    for part in _parts(schema):
        if isinstance(part, dict) and "properties" in part:
            part.setdefault("additionalProperties", False)


def _is_strict(part: object) -> bool:
    if not isinstance(part, dict) or part.keys() - _STRICT_KEYWORDS:
        return False
    if "$ref" in part:
        return part.keys() <= {"$ref", "$defs"}
    types = _member(part, "type", list) or [part.get("type")]
    if "object" in types or "properties" in part:
        is_closed = part.get("additionalProperties") is False
        return is_closed and set(_member(part, "properties", dict)) == set(map(str, _member(part, "required", list)))
    return "items" in part if "array" in types else bool(part.keys() & {"type", "anyOf"})


def allows_strict(schema: Schema) -> bool:
    """It must be an object, and each of its objects must require all its properties and allow no others."""
    return schema.get("type") == "object" and "anyOf" not in schema and all(map(_is_strict, _parts(schema)))


def _plain(value: Any) -> object:
    """A form that can be hashed, in which 1 equals 1.0 but not true."""
    if isinstance(value, dict):
        return frozenset((name, _plain(each)) for name, each in value.items())
    return (list, *map(_plain, value)) if isinstance(value, list) else (isinstance(value, bool), value)


def _has_type(value: object, name: object) -> bool:
    kinds = _TYPES.get(str(name).lower())
    is_whole = kinds == (int,) and isinstance(value, float) and value.is_integer()
    return kinds is None or type(value) in kinds or is_whole


def _is_multiple(number: float, step: float) -> bool:
    """Goes by the decimal digits, so that 0.3 is a multiple of 0.1."""
    from fractions import Fraction  # slow to import, and seldom needed

    return (isinstance(number, int) or math.isfinite(number)) and not Fraction(str(number)) % Fraction(str(step))


def _search(pattern: str, text: str) -> bool | None:
    """None for a pattern that Python's `re` cannot read."""
    try:
        return bool(re.search(pattern, text))
    except re.error:
        return None


def _broken_keywords(value: Any, schema: Schema) -> Iterator[str]:
    """Checks the keywords that hold no schema."""
    if (types := schema.get("type")) and not any(
        _has_type(value, name) for name in (types if isinstance(types, list) else [types])
    ):
        yield "type"
    if isinstance(schema.get("enum"), list) and _plain(value) not in map(_plain, schema["enum"]):
        yield "enum"
    if "const" in schema and _plain(value) != _plain(schema["const"]):
        yield "const"
    if size := _SIZES.get(type(value)):
        yield from _broken_bounds(len(value), schema, {f"min{size}": ge, f"max{size}": le})
    if type(value) in _NUMBER:
        yield from _broken_bounds(value, schema, _BOUNDS)
        step: Any = schema.get("multipleOf")
        if type(step) in _NUMBER and step and not _is_multiple(value, step):
            yield "multipleOf"
    if isinstance(value, str) and _search(_member(schema, "pattern", str), value) is False:
        yield "pattern"
    if isinstance(value, list) and schema.get("uniqueItems") and len(set(map(_plain, value))) < len(value):
        yield "uniqueItems"


def _broken_bounds(number: float, schema: Schema, tests: dict[str, Callable[[Any, Any], Any]]) -> Iterator[str]:
    return (
        name for name, holds in tests.items() if type(schema.get(name)) in _NUMBER and not holds(number, schema[name])
    )


class _Checker:
    """Each method yields the ways in which `value`, found at the path `at`, does not fit."""

    def __init__(self, root: Schema) -> None:
        self._root = root

    def faults(self, value: Any, schema: object, at: str) -> Iterator[str]:
        if schema is False:
            yield f"{at} is not allowed"
        if not isinstance(schema, dict) or (value is None and schema.get("nullable") is True):
            return
        for name in _broken_keywords(value, schema):
            yield f"{at} does not meet {name}: {schema[name]}"
        if isinstance(value, dict):
            yield from self._in_object(value, schema, at)
        if isinstance(value, list):
            yield from self._in_array(value, schema, at)
        yield from self._in_combinations(value, schema, at)

    def _fits(self, value: object, schema: object) -> bool:
        return not any(self.faults(value, schema, ""))

    def _in_object(self, value: dict[str, Any], schema: Schema, at: str) -> Iterator[str]:
        yield from (f"{at} lacks {name}" for name in _member(schema, "required", list) if str(name) not in value)
        named, patterns = _member(schema, "properties", dict), _member(schema, "patternProperties", dict)
        for name, member in value.items():
            found = {pattern: _search(pattern, name) for pattern in patterns}
            parts = [patterns[pattern] for pattern in patterns if found[pattern]]
            parts += [named[name]] if name in named else []
            if not parts and None not in found.values():
                parts = [schema.get("additionalProperties")]
            for part in parts:
                yield from self.faults(member, part, f"{at}.{name}")

    def _in_array(self, value: list[Any], schema: Schema, at: str) -> Iterator[str]:
        first, rest = _member(schema, "prefixItems", list), schema.get("items")
        if isinstance(rest, list):  # as drafts before 2020 write it
            first, rest = rest, schema.get("additionalItems")
        for place, item in enumerate(value):
            yield from self.faults(item, first[place] if place < len(first) else rest, f"{at}[{place}]")

    def _in_combinations(self, value: object, schema: Schema, at: str) -> Iterator[str]:
        parts = [self._target(_member(schema, "$ref", str)), *_member(schema, "allOf", list)]
        if "if" in schema:
            parts.append(schema.get("then" if self._fits(value, schema["if"]) else "else"))
        for part in parts:
            yield from self.faults(value, part, at)
        if (choices := _member(schema, "anyOf", list)) and not any(self._fits(value, each) for each in choices):
            yield f"{at} fits none of anyOf"
        if (choices := _member(schema, "oneOf", list)) and sum(self._fits(value, each) for each in choices) != 1:
            yield f"{at} does not fit exactly one of oneOf"
        if "not" in schema and self._fits(value, schema["not"]):
            yield f"{at} fits what `not` rules out"

    def _target(self, reference: str) -> object:
        """None unless the reference is a path within the schema itself. Nothing is fetched."""
        start, *steps = unquote(reference).split("/")
        found: object = self._root if start == "#" else None
        for step in steps:
            if isinstance(found, list):
                found = {str(place): each for place, each in enumerate(found)}
            found = found.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(found, dict) else None
        return found


def misfit(value: object, schema: Schema) -> str | None:
    """Says where parsed JSON first fails to fit. Keywords that docs/models.md does not list are passed over."""
    try:
        return next(_Checker(schema).faults(value, schema, "$"), None)
    except RecursionError:
        return "it is nested too deeply, or the schema refers to itself without end"
