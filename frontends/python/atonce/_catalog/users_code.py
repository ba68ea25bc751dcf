"""Whether a function that a library would call does nothing but compute, so that it may run early and on any thread."""

import dis
from types import CellType, CodeType, FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from atonce._objects.owners import full_name
from atonce._sharing.library import Verdict, verdict_on
from atonce._sharing.review import review

# Through these a function could see how many calls have been made so far.
_RECORDS_OF_CALLS = frozenset({"history", "inspect_history", "trace"})
_MAKING_NEW = ("LOAD_CONST", "LOAD_SMALL_INT", "BUILD_", "FORMAT_")


class Reads(NamedTuple):
    values: list[object]  # what the function finds under its global names
    names: set[str]  # the names of the attributes that it may take


_updates: WeakKeyDictionary[CodeType, bool] = WeakKeyDictionary()


def _may_update_older_object(code: CodeType) -> bool:
    """Whether an `x += y` in the code may change an object that the function did not make, such as a list.

    It cannot if the variable is only ever given literals.
    """
    if code not in _updates:
        steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
        count = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & 4 > 0) + (code.co_flags & 8 > 0)
        older, updated = set(code.co_varnames[:count]), set()
        for before, each in zip(steps, steps[1:], strict=False):
            names = set(each.argval) if type(each.argval) is tuple and "FAST" in each.opname else {str(each.argval)}
            if before.opname == "BINARY_OP" and before.argrepr.endswith("="):
                updated |= names
            elif each.opname.startswith(("STORE_FAST", "STORE_DEREF")) and not before.opname.startswith(_MAKING_NEW):
                older |= names
        _updates[code] = not older.isdisjoint(updated)
    return _updates[code]


def _with_inner_code(function: FunctionType) -> list[FunctionType]:
    """The function, and one for each lambda, comprehension and function that is written inside it."""
    found = [function]
    for each in found:
        for code in each.__code__.co_consts:
            if type(code) is CodeType:
                cells = tuple(CellType() for _ in code.co_freevars)
                found.append(FunctionType(code, function.__globals__, closure=cells))
    return found


def reads_of(function: FunctionType) -> Reads | None:
    """Returns what a function reads, provided that it only computes.

    Returns None if it may change something that it has not made, or calls a library's function that is not pure.
    """
    reads = Reads([], set())
    for each in _with_inner_code(function):
        found = review(each)
        if found.cause or found.doubt or _may_update_older_object(each.__code__):
            return None
        reads.values.extend(value for _, value in found.values)
        reads.names.update(found.mentioned)
    return (
        reads if reads.names.isdisjoint(_RECORDS_OF_CALLS) and not any(each is print for each in reads.values) else None
    )


def only_computes(code: Any) -> bool:
    """Whether a library's function or class is known to have no effects."""
    return verdict_on(code) in (Verdict.FINE, Verdict.INERT) or full_name(code).startswith("pydantic")
