"""Tells the scout what library code does, so that calls beyond such code can start early.

The *scout* evaluates a program ahead of CPython under the `ahead` schedule. A *stand-in* is a Python function that it
follows in place of a library's, and a *twin* is an object that it uses in place of one of the program's, such as an
iterator or a file. What is said here is a promise, like an annotation. docs/ahead.md explains each term.
"""

from collections.abc import Callable
from types import ModuleType
from typing import Any, Literal, TypeVar, get_args

from atonce.library import _entries
from atonce.library._primitives import unknown

__all__ = ["describe", "stand_in", "unknown"]

Behaviour = Literal["computes", "output", "effect", "varies", "stops", "value", "follow"]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def describe(target: object, behaviour: Behaviour, /) -> None:
    """Says what a function or a method does, that a class's instances never change, or that code may be followed."""
    if behaviour not in get_args(Behaviour):
        raise ValueError(f"there is no behaviour {behaviour!r}; use one of {', '.join(get_args(Behaviour))}")
    if behaviour == "follow":
        _entries.follow(_prefix_of(target))
    elif behaviour == "value":
        if not isinstance(target, type):
            raise TypeError(f"only a class can be described as a value, not {target!r}")
        _entries.add(target, "type value family", by_user=True)
        _entries.TRUSTED.extend(_prefix_of(each) for each in target.__mro__)
    elif callable(target):
        words = "reads shares trusted" if behaviour == "computes" else behaviour
        _entries.add(_function_of(target), words, by_user=True)
    else:
        raise TypeError(f"{behaviour!r} describes a function, not {target!r}")


def stand_in(target: Callable[..., Any], /) -> Callable[[_Function], _Function]:
    """Decorates a function that the scout follows in place of `target`. The program itself never calls it."""
    if not callable(target):
        raise TypeError(f"stand_in takes the function to stand in for, not {target!r}")

    def register(function: _Function) -> _Function:
        _entries.add(_function_of(target), "", by_user=True).stand_in = function
        return function

    return register


def _function_of(target: Any) -> Any:
    return getattr(target, "__func__", target)


def _prefix_of(target: Any) -> str:
    if isinstance(target, str):
        return f"{target}."
    if isinstance(target, ModuleType):
        return f"{target.__name__}."
    if callable(target) and hasattr(target, "__qualname__"):
        return f"{target.__module__}.{target.__qualname__}."
    raise TypeError(f"'follow' takes a module, its name, a class or a function, not {target!r}")
