"""The entries of the table of library behaviour, and the words that they are written in.

A function's words:

    holds, arranges, compares, reads
                  It only computes, so the scout may call it. It looks at nothing of its arguments; at a container but
                  not at its items; at items to compare and hash them; or at everything.
    changes       With one of those: it also changes its first argument, of which the scout gives it a copy.
    inspects      It looks only at what the scout never changes, so it is given the program's own objects.
    output        It shows something, on a stream that it is given or on the usual ones, and returns None.
    effect        It changes the world outside, and no object of the program's.
    varies        It changes nothing, but gives another result each time.
    stops         No call starts until the program has gone past it.
    primitive=P   The scout does it itself.
    use=M.F       The scout follows the stand-in F of the module _M: always, or where the function cannot be called.
    via=M.F       F is called in its place, and may refuse by returning NotImplemented.
    twin=M.F      It is a generator. F goes on from where one rests, given that and the iterator that it is reading.
    bound         F takes the function itself as its first argument.
    grows         A large number as an argument may make it slow.
    drains        It reads an iterator that it is given to the end. For any other function, the scout follows the
                  stand-in when there is an iterator, or else takes the function for unknown code.
    outputs       It is numpy's, and may be given an array to write to.
    trusted       The user has described it, so the guard lets it run the user's code.
    shares        Though it `reads`, its result may hold parts of its arguments.
    front         It takes the first item of a queue, unless it is given another index.
    fills         Its first argument is a template, and its result begins with what stands before the first `{`.
    resumes       Its stand-in can take over a call that is under way.
    passes        It hands on the results, or the items, of what it is given.
    readable      The table lacks it, and a trial that is under way follows its source.
    tried         With that: a trial may begin at it.
    asks          With that: it is a special method that changes nothing, even if the trial is given up.
    sets          It makes a context manager, which may change the settings of its package.
    drives        The frames outside it belong to another thread, task or run.

A type's words are `type`, then its shape, or `twin=M.F`, and `family` if they hold for subclasses too. The shapes are
those of `Shape` in ahead/overlay/library.h; a `state` is changed only by its own methods, and can be
copied. What `atonce._objects` knows to be a value needs no entry.
A context manager is `transparent` if it swallows no exception and runs none of the user's code.
"""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from types import ClassMethodDescriptorType, ModuleType
from typing import Any, TypeVar

from atonce._objects import classes

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _parse(text: str) -> tuple[set[str], dict[str, str]]:
    words = text.split()
    return {word for word in words if "=" not in word}, dict(word.split("=") for word in words if "=" in word)


class Entry:
    __slots__ = ("by_user", "options", "stand_in", "target", "words")

    def __init__(self, target: object, text: str, by_user: bool = False) -> None:
        self.target = target  # held, so that its id stays its own
        self.words, self.options = _parse(text)
        self.stand_in: Any = None
        self.by_user = by_user

    def function(self, option: str) -> Any:
        """The function of this package that `use`, `via` or `twin` names, or None."""
        if option == "use" and self.stand_in:
            return self.stand_in
        return function_at(self.options[option]) if option in self.options else None


FUNCTIONS: dict[object, Entry] = {}
TYPES: dict[int, Entry] = {}
FOLLOWED: list[str] = []  # prefixes of qualified names
TRUSTED: list[str] = []  # the same, for the classes whose instances the user has described as values
ANSWERS: dict[object, Any] = {}  # what `_lookup` has made of those four


def function_at(path: str) -> Any:
    module, _, name = path.partition(".")
    return getattr(import_module(f"atonce.library._{module}"), name)


def add(target: object, text: str, *, by_user: bool = False, key: object = None) -> Entry:
    entry = Entry(target, text, by_user)
    table: dict[Any, Entry] = TYPES if "type" in entry.words else FUNCTIONS
    key = key or id(target)
    if by_user or key not in table or not table[key].by_user:
        table[key] = entry
    if by_user:
        ANSWERS.clear()
    return entry


def follow(prefix: str) -> None:
    FOLLOWED.append(prefix)
    ANSWERS.clear()


def native(text: str) -> Callable[[Function], Function]:
    """Marks a helper of the stand-ins that the scout calls, and does not follow."""

    def register(function: Function) -> Function:
        add(function, text)
        return function

    return register


def member_of(owner: Any, name: str) -> Any:
    """What a module or a class has under a name, or None. It runs no descriptor and loads no lazy module."""
    if issubclass(type(owner), ModuleType):
        return classes.namespace_of(owner).get(name)
    return classes.member_of(owner, name) if issubclass(type(owner), type) else None


def owner_named(name: str) -> object:
    module, _, path = name.partition(":")
    owner: object = sys.modules.get(module)
    for part in path.split(".") if path else ():
        owner = member_of(owner, part)
    return owner


def add_section(name: str, section: dict[str, str], is_genuine: Callable[[str, str, Any], bool]) -> dict[str, str]:
    """Adds what the table says of a module or a class. Names that this version of it lacks are passed over.

    Returns the part of the section whose names now stand for something else, such as a mock.
    """
    owner = owner_named(name)
    patched: dict[str, str] = {}
    for text, names in section.items() if owner is not None else ():
        for each in names.split():
            member = member_of(owner, each)
            if type(member) in (staticmethod, classmethod, property):
                member = member.fget if type(member) is property else member.__func__
            if type(member) is ClassMethodDescriptorType:  # each use makes a new object
                add(owner, text, key=(id(owner), each))
            elif member is not None and is_genuine(name, each, member):
                add(member, text)
            elif member is not None:
                patched[text] = f"{patched.get(text, '')} {each}"
    return patched
