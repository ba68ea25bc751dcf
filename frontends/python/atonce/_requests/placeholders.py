"""Lets a stored call be replayed where its API key is not set.

A client refuses to be made without a key, though a replay sends none. So a receipt names the environment variables that
held the key. If one is missing in a later run, a call that expects replies reads a placeholder there. That is never
sent.
"""

import os
import sys
from collections.abc import Callable, Collection
from functools import cache, lru_cache, wraps
from typing import Any

PLACEHOLDER = "unset-while-replaying-"  # and the variable's name


def _environment() -> dict[bytes, bytes]:
    """The environment's own dict. Reading it does not count among the things that the running call has read."""
    variables: dict[bytes, bytes] = vars(os.environ).get("_data", {})
    return variables


@lru_cache
def variables_holding(secret: str) -> list[bytes]:
    return [name for name, value in _environment().copy().items() if os.fsdecode(value).strip() == secret]


def missing_among(names: list[bytes]) -> list[str]:
    return [os.fsdecode(name) for name in names if name not in _environment()]


def _is_needed() -> bool:
    """Whether the code that reads a missing variable should get the placeholder.

    It should not if it would set the variable itself, as `load_dotenv` does. Nor should the program's own `os.getenv`,
    which may choose another path by the answer. A library's `os.getenv` only looks for the key, and gets it.
    """
    from atonce._objects import is_users  # here, so that importing atonce.ai stays quick

    frame: Any = sys._getframe(1)
    ways = set()
    while frame.f_back:
        module = frame.f_globals.get("__name__", "")
        if module in ("os", "collections.abc", "_collections_abc"):
            ways.add(frame.f_code.co_name)
        elif not module.startswith("atonce."):
            break
        frame = frame.f_back
    return not ways or (ways <= {"get", "getenv"} and not is_users(frame.f_code))


@cache
def lend_placeholders(lent_here: Callable[[], Collection[str]]) -> None:
    """From now on, a missing variable that `lent_here` names holds a placeholder."""
    environment: Any = type(os.environ)
    original = environment.__getitem__

    @wraps(original)
    def get_item(variables: Any, name: Any) -> Any:
        try:
            return original(variables, name)
        except KeyError:
            if variables is os.environ and name in lent_here() and _is_needed():
                return PLACEHOLDER + name
            raise

    environment.__getitem__ = get_item
