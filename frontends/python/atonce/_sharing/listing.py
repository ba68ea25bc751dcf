"""What `atonce rules` prints of the rules that the hook has derived, in the form of strategies/sharing/report.c."""

from itertools import islice
from types import CodeType, FunctionType
from typing import Any

from atonce import _engine, _sharing
from atonce._objects import Kind, attributes_of, classes, kind_of

Rule = tuple[CodeType, list[Any], Any, int, int, float]  # its code, arguments, result, level, uses and savings

_MOST_ITEMS, _DEEPEST, _LONGEST_ATOM = 12, 4, 80
_BRACKETS = {"tuple": "()", "list": "[]", "dict": "{}", "set": "{}", "frozenset": ("frozenset({", "})")}


def _atom(value: object) -> str:
    if type(value) is int and value.bit_length() > 4 * _LONGEST_ATOM:
        return f"<an integer of {value.bit_length()} bits>"
    text = "..." if value is ... else repr(value)
    return text if len(text) <= _LONGEST_ATOM else f"{text[: _LONGEST_ATOM - 3]}..."


def _bracketed(kind: str, parts: list[str], count: int) -> str:
    """The parts of a dict are its keys and values in turn. There were `count` before they were cut short."""
    if not parts and kind.endswith("set"):
        return f"{kind}()"
    items = [f"{a}: {b}" for a, b in zip(parts[::2], parts[1::2], strict=True)] if kind == "dict" else parts
    ending = ", ..." if count > len(parts) else "," if kind == "tuple" and count == 1 else ""
    return f"{_BRACKETS[kind][0]}{', '.join(items)}{ending}{_BRACKETS[kind][1]}"


def _value(value: Any, depth: int = 0) -> str:
    """Runs none of the user's code."""
    kind = type(value)
    if kind_of(value) is Kind.ATOM or kind is range:
        return _atom(value)
    if kind is FunctionType or isinstance(value, type):
        return str(value.__name__)
    if depth > _DEEPEST:
        return "..."
    name = classes.qualified_name(kind)
    for base in (tuple, list, dict, set, frozenset):
        if issubclass(kind, base):
            parts = (part for pair in dict.items(value) for part in pair) if base is dict else base.__iter__(value)
            shown = [_value(part, depth + 1) for part in islice(parts, _MOST_ITEMS)]
            text = _bracketed(base.__name__, shown, base.__len__(value) * (1 + (base is dict)))
            return text if kind is base else f"{name}{text if base is tuple else f'({text})'}"
    attributes = attributes_of(value)
    if "_name_" in attributes:  # of an enumeration
        return f"{name}.{attributes['_name_']}"
    fields = [f"{field}={_value(part, depth + 2)}" for field, part in islice(attributes.items(), _MOST_ITEMS)]
    return f"{name}({', '.join(fields)})"


def _argument(spelt: Any) -> str:
    """`spelt` is an atom, or the name of a form with its parts; see `keys_read` in sharing/keys.h."""
    if type(spelt) is not tuple:
        return _atom(spelt)
    form, parts = spelt
    if form == "itself":
        return _value(parts[0])
    shown = [_argument(part) for part in parts[:_MOST_ITEMS]]
    if form == "object":
        return f"{shown[0]}({', '.join(each for each in shown[1:] if each not in ('None', '{}'))})"
    return _bracketed(form, shown, len(parts))


def _line(rule: Rule) -> str:
    code, arguments, result, level, uses, saved = rule
    shown = (f"({text})" if text.startswith("-") else text for text in map(_argument, arguments))
    return (
        f"{level:5} {uses:9} {_engine.savings_text(saved):>10}  {' '.join([code.co_name, *shown])} = {_value(result)}"
    )


def report(rules: list[Rule], function: str | None, top: int | None) -> str:
    """Only the rules of `function` and of the functions inside it, and only the `top` that have saved most."""
    chosen = [rule for rule in rules if function is None or function in rule[0].co_qualname.split(".")]
    chosen.sort(key=lambda rule: (rule[0].co_filename, rule[0].co_firstlineno, rule[3]))
    if top:
        chosen = sorted(chosen, key=lambda rule: -rule[5])[:top]
    lines = [f"{'level':>5} {'uses':>9} {'saved':>10}  rule", *map(_line, chosen), ""] if chosen else []
    accounts = _sharing.accounts()
    steps, saved = sum(each.calls for each in accounts), _engine.savings_text(sum(each.saved for each in accounts))
    lines.append(f"{len(chosen)} of {len(rules)} rules shown; the run took {steps} steps and saved about {saved}.\n")
    return "\n".join(lines)
