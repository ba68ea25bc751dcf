"""Checks `--share` against a program's functions, before it runs."""

from collections.abc import Sequence
from difflib import get_close_matches
from inspect import CO_OPTIMIZED
from types import CodeType


def functions_in(code: CodeType) -> dict[str, int]:
    """The named functions in `code`, and the most parameters that one of each name has."""
    found = {}
    if code.co_flags & CO_OPTIMIZED and code.co_name.isidentifier() and code.co_name != "__annotate__":
        found[code.co_name] = code.co_argcount + code.co_kwonlyargcount
    for part in code.co_consts:
        for name, count in functions_in(part).items() if isinstance(part, CodeType) else ():
            found[name] = max(count, found.get(name, 0))
    return found


def _listed(functions: dict[str, int]) -> str:
    return f"the functions are {', '.join(functions)}" if functions else "the program defines no function"


def no_such_function(name: str, functions: dict[str, int]) -> str:
    near = get_close_matches(name, functions, n=1)
    return f"there is no function '{name}'; {_listed(functions)}" + (f"; did you mean '{near[0]}'?" if near else "")


def check_share(strategy: str | None, share: Sequence[str], functions: dict[str, int], others: Sequence[str]) -> None:
    """Raises ValueError. `others` are names that may turn out to be functions or modules."""
    if strategy == "partial" and not share:
        raise ValueError(
            "the strategy 'partial' needs --share NAME:POSITIONS, to name a function's static arguments; "
            + _listed(functions)
        )
    for item in share:
        path, colon, positions = item.partition(":")
        name = path.rpartition(".")[2]
        if name not in functions and path.partition(".")[0] not in others:
            raise ValueError(f"--share {item}: {no_such_function(path, functions)}")
        count = functions.get(name)
        for word in positions.split(",") if colon else ():
            if not (word.strip().isdecimal() and int(word) >= 1 and (count is None or int(word) <= count)):
                takes = "" if count is None else f", which takes {count} argument{'s' * (count != 1)}"
                raise ValueError(f"--share {item}: '{word}' is not a position of '{name}'{takes}; positions go from 1")
