"""Checks `share` against a program's functions, before it runs, and warns when it cannot apply."""

import dis
import warnings
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from importlib.util import find_spec
from inspect import CO_OPTIMIZED
from types import CodeType, FunctionType

from atonce import _sharing


def functions_in(code: CodeType) -> dict[str, int]:
    """The named functions in `code`, and the most parameters that one of each name has."""
    found = {}
    if code.co_flags & CO_OPTIMIZED and code.co_name.isidentifier() and code.co_name != "__annotate__":
        found[code.co_name] = code.co_argcount + code.co_kwonlyargcount
    for part in code.co_consts:
        for name, count in functions_in(part).items() if isinstance(part, CodeType) else ():
            found[name] = max(count, found.get(name, 0))
    return found


def _listed(functions: Collection[str]) -> str:
    return f"the functions are {', '.join(functions)}" if functions else "the program defines no function"


def no_such_function(name: str, functions: Collection[str]) -> str:
    near = get_close_matches(name, functions, n=1)
    return f"there is no function '{name}'; {_listed(functions)}" + (f"; did you mean '{near[0]}'?" if near else "")


def _check_item(item: str, functions: dict[str, int], imported: Collection[str]) -> None:
    path, colon, positions = item.partition(":")
    first, dot, _ = path.partition(".")
    name = path.rpartition(".")[2]
    in_module = dot and first.isidentifier() and first != "__main__" and find_spec(first)
    if name not in functions and first not in imported and not in_module:
        raise ValueError(f"--share {item}: {no_such_function(path, functions)}")
    count = functions.get(name)
    for word in positions.split(",") if colon else ():
        if not (word.strip().isdecimal() and int(word) >= 1 and (count is None or int(word) <= count)):
            valid = "" if count is None else f" to {count}"
            raise ValueError(f"--share {item}: '{word}' is not a position of '{name}'; positions go from 1{valid}")


def check_share(share: Sequence[str], code: CodeType, namespace: Mapping[str, object]) -> None:
    """Raises ValueError unless each item names a function in `code` or in `namespace`, and there is an item."""
    functions: dict[str, int] = {}
    for value in list(namespace.values()):
        if isinstance(value, FunctionType) and not str(value.__module__).startswith("atonce."):
            functions |= functions_in(value.__code__)
    functions |= functions_in(code)
    if not share:
        needs = "the strategy 'partial' needs --share NAME:POSITIONS, to name a function's static arguments"
        raise ValueError(f"{needs}; {_listed(functions)}")
    imported = {each.argval for each in dis.get_instructions(code) if each.opname in ("IMPORT_NAME", "IMPORT_FROM")}
    for item in share:
        _check_item(item, functions, imported)
    _sharing.on_refusal = lambda account: warn_of_refusal(account.code, str(account.cause), account.file, account.line)


def warn_of_refusal(code: CodeType, cause: str, file: str, line: int) -> None:
    """Says that a function which `share` names has met a call that cannot be shared."""
    warnings.warn_explicit(f"--share {code.co_name} cannot apply: {cause}", RuntimeWarning, file, line)
