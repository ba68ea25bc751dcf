"""Sharing the calls of pure functions while CPython runs the program. The folder `sharing/` has the hook and the rules.

This module says how each function has fared. The others answer the hook's questions, and are imported only once some
function is worth sharing: `review` tells what a function reads and whether it is pure, `effects` what its bytecode may
change, and `library` what the standard library's functions and objects do.
"""

import os
from collections.abc import Callable
from importlib import import_module
from types import CodeType, FunctionType
from typing import Any, Literal, NamedTuple, cast

from atonce import _engine
from atonce._objects import is_users, is_users_file

Outcome = Literal["shared", "impure", "unprofitable", "unrepeated", "unselected"]

SETTING_UP = ("__init__", "__post_init__")  # these change their first argument, which is new
GENERATED = "__create_fn__."  # begins the qualified names of the methods that `dataclass` writes


class Cause(NamedTuple):
    """Why a call could not be shared."""

    text: str  # a clause, such as "it calls print"
    file: str
    line: int


class Account(NamedTuple):
    """How one of the user's functions has fared in the latest run. Only the calls that the hook saw are counted."""

    code: CodeType
    calls: int
    repeats: int  # the calls that were answered, or that looked like an earlier one
    hits: int  # the calls that a rule answered
    rules: int
    saved: float  # calls that were not made
    seconds: float  # in its own code and in libraries; 0 without `count_every_call`
    verdict: Outcome
    cause: str | None  # why it is impure; a function that is shared has one if some call could not be
    file: str  # of the cause, or else of the function
    line: int


on_refusal: Callable[[Account], None] | None = None  # hears when a function that `share` names is first found impure


def count_every_call() -> None:
    """From the next run on, keeps the hook in place all the time, and has it time each function."""
    _engine.sharing_time_calls()


def _or_unknown(cause: Cause | None, code: CodeType) -> Cause:
    return cause or Cause(
        "it runs code or reads data that could not be examined", code.co_filename, code.co_firstlineno
    )


def accounts() -> list[Account]:
    found = []
    for code, calls, repeats, hits, rules, saved, seconds, verdict, cause in _engine.sharing_accounts():
        if code.co_qualname.startswith(GENERATED):
            continue
        text, file, line = _or_unknown(cause, code)
        known = text if cause or verdict == "impure" else None
        found.append(
            Account(code, calls, repeats, hits, rules, saved, seconds, cast(Outcome, verdict), known, file, line)
        )
    return found


def objection(function: FunctionType) -> Cause | None:
    """Why the function cannot be shared, going by its bytecode and its present globals; or None.

    The functions that it calls are not examined, since they are judged only when they run.
    """
    cause = _engine.sharing_objection(function)
    return None if cause is False else _or_unknown(cause, function.__code__)


def call_before_fork(function: Callable[[], None]) -> None:
    os.register_at_fork(before=function)


def is_chosen(function: FunctionType, names: tuple[str, ...]) -> bool:
    """Whether its calls may be shared. A name covers the functions inside the one that it names."""
    code = function.__code__
    if code.co_name in SETTING_UP or code.co_qualname.startswith(GENERATED) or not is_users(function):
        return False
    path = f".{function.__globals__.get('__name__')}.{code.co_qualname.replace('.<locals>', '')}."
    return not names or any(f".{name.partition(':')[0]}." in path for name in names)


def tell_refusal(code: CodeType) -> None:
    for account in accounts() if on_refusal else ():
        if on_refusal and account.code is code:
            on_refusal(account)


_HOMES = {
    "calm": "calms_around is_quiet",
    "causes": "cause_of_change cause_of_mention cause_of_objection cause_of_result cause_of_write",
    "copies": "empty_like fill items_of",
    "library": "members_of_class verdict_on verdict_on_instances",
    "review": "minds_identity review",
}
_answerers: dict[str, Callable[..., object]] = {
    "is_chosen": is_chosen,
    "is_users_file": is_users_file,
    "tell_refusal": tell_refusal,
}


def answer(question: str, arguments: tuple[Any, ...]) -> object:
    """Calls the function named `question`, importing its module if need be; see `ask` in sharing/frames.h."""
    if question not in _answerers:
        module = next(module for module, names in _HOMES.items() if question in names.split())
        _answerers[question] = getattr(import_module(f"{__name__}.{module}"), question)
    return _answerers[question](*arguments)
