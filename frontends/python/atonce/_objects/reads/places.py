"""Places, and the steps that lead from one to the next.

A *place* is a route to a value: from a module, or from a call's function or arguments, through attributes, items and
the parts of functions. A step is a function of a value and a key. It runs no code of the user's, takes any value at
all, and gives ABSENT where there is nothing. The steps' names are part of the store's format.
"""

import builtins
import gc
import sys
import types
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from functools import _lru_cache_wrapper, cached_property, partial
from types import CodeType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from atonce import _engine
from atonce._objects import Kind, State, digest, is_users, kind_of
from atonce._objects.bytecode import usage_of
from atonce._objects.classes import ancestry, dict_offset, member_of, members, namespace_of
from atonce._objects.usage import IS_FUNCTION

Step = Callable[[Any, Any], Any]


class _Absent:
    pass


ABSENT = _Absent()
DICTS = (dict, defaultdict, OrderedDict, Counter)
SEQUENCES = (list, tuple, deque)
SETS = (set, frozenset)


class Place:
    __slots__ = ("depth", "is_filled", "is_read", "is_whole", "key", "parent", "state", "step", "value")

    def __init__(self, parent: "Place | None", step: Step, key: Any, value: Any) -> None:
        self.parent = parent
        self.step = step
        self.key = key
        self.value = value
        self.depth: int = parent.depth + 1 if parent else 0
        self.is_read = False  # otherwise it is only on the way to something that is updated
        self.is_whole = False  # all that can be reached from it is read
        self.is_filled = False  # calls have put something into it, which was empty; see `history.py`
        self.state: State | None = None

    def root(self) -> "Place":
        return self.parent.root() if self.parent else self

    def now(self) -> Any:
        return self.step(self.parent.value, self.key) if self.parent else self.value


_LAZY_IMPORT = getattr(types, "LazyImportType", None)  # from Python 3.15


def is_module(value: object) -> bool:
    return issubclass(type(value), ModuleType)


def is_class(value: object) -> bool:
    return issubclass(type(value), type)


def is_one_of(value: object, kinds: tuple[type, ...]) -> bool:
    """Whether the value's class is among `kinds`. It compares by identity, since a metaclass may define `==`."""
    return id(type(value)) in map(id, kinds)


def is_key(value: Any) -> bool:
    """Whether a look-up by it is a step: hashing it runs no code, and JSON can spell it."""
    return all(map(is_key, value)) if type(value) is tuple else value is None or is_one_of(value, (str, int, bool))


def attribute_dict(value: Any) -> dict[str, Any] | None:
    if is_module(value):
        return namespace_of(value)
    if is_class(value) or not dict_offset(type(value)):
        return None
    found: dict[str, Any] = object.__getattribute__(value, "__dict__")
    return found if type(found) is dict else None


# The roots. Their steps are taken when a stored list is evaluated again, from a call's (function, arguments, keywords).


def function(call: Any, _: None) -> Any:
    return call[0]


def argument(call: Any, key: int | str) -> Any:
    return call[2].get(key, ABSENT) if isinstance(key, str) else call[1][key] if key < len(call[1]) else ABSENT


def module(_: Any, name: str) -> Any:
    return sys.modules.get(name, ABSENT)


def namespace(_: Any, name: str) -> Any:
    found = sys.modules.get(name)
    return namespace_of(found) if found is not None and is_module(found) else ABSENT


# Variables and attributes.


def variable(names: Any, name: str) -> Any:
    if type(names) is not dict:
        return ABSENT
    return names[name] if name in names else namespace_of(builtins).get(name, ABSENT)


def own(value: Any, name: str) -> Any:
    """What an instance or a module itself holds under a name."""
    slot = member_of(type(value), name)
    if type(slot) is not MemberDescriptorType:
        return (attribute_dict(value) or {}).get(name, ABSENT)
    try:
        return slot.__get__(value)
    except AttributeError:
        return ABSENT


def own_names(value: Any, _: None) -> Any:
    """The names of an object's own attributes, as one text, without those that a `cached_property` fills."""
    names = (name for name in list(attribute_dict(value) or ()) if type(name) is str)
    return "\n".join(name for name in names if type(member_of(type(value), name)) is not cached_property)


def inherited(value: Any, name: str) -> Any:
    """What the class of an instance, or a class itself, has under a name."""
    return member_of(value if is_class(value) else type(value), name, ABSENT)


def overridden(value: Any, key: tuple[int, str]) -> Any:
    """What one class in the ancestry defines."""
    classes = ancestry(value if is_class(value) else type(value))
    return members(classes[key[0]]).get(key[1], ABSENT) if key[0] < len(classes) else ABSENT


def kind(value: Any, _: None) -> Any:
    return type(value)


def offered(value: Any, name: str) -> Any:
    """A member of a library's module or class. The library's own code gives ABSENT, since it may be loaded lazily."""
    found = inherited(value, name) if is_class(value) else own(value, name) if is_module(value) else ABSENT
    is_code = not is_module(found) and kind_of(found) is Kind.CODE and not is_users(unwrapped(found))
    return ABSENT if is_code or type(found) is _LAZY_IMPORT else found


def current(value: Any, _: None) -> Any:
    return value.get(ABSENT) if type(value) is ContextVar else ABSENT


# Containers.


def item(value: Any, key: Any) -> Any:
    if is_one_of(value, DICTS):
        return dict.get(value, key, ABSENT)
    if is_one_of(value, SEQUENCES) and isinstance(key, int) and -len(value) <= key < len(value):
        return value[key]
    return ABSENT


def contains(value: Any, key: Any) -> Any:
    return key in value if is_one_of(value, DICTS + SETS) else ABSENT


def size(value: Any, _: None) -> Any:
    return len(value) if is_one_of(value, DICTS + SEQUENCES + SETS) else ABSENT


def truth(value: Any, _: None) -> Any:
    return bool(value) if is_one_of(value, DICTS + SEQUENCES + SETS) else ABSENT


# Functions.

_PARTS: dict[type, tuple[str, ...]] = {
    FunctionType: ("__code__", "__defaults__", "__kwdefaults__", "__globals__"),
    MethodType: ("__func__", "__self__"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    property: ("fget",),
    cached_property: ("func",),
    partial: ("func", "args", "keywords"),
    defaultdict: ("default_factory",),
}


def part(value: Any, name: str) -> Any:
    found = (names for owner, names in _PARTS.items() if owner is type(value))
    return getattr(value, name) if name in next(found, ()) else ABSENT


def cell(value: Any, name: str) -> Any:
    if type(value) is FunctionType and name in value.__code__.co_freevars:
        with suppress(ValueError):  # the variable has no value yet
            return (value.__closure__ or ())[value.__code__.co_freevars.index(name)].cell_contents
    return ABSENT


def wrapped(value: Any, _: None) -> Any:
    """The function that a decorator has wrapped."""
    return (attribute_dict(value) or {}).get("__wrapped__", ABSENT) if kind_of(value) is Kind.CODE else ABSENT


def unwrapped(value: Any) -> Any:
    """The innermost function behind a chain of decorators, or the first of the user's."""
    seen = set()
    while id(value) not in seen and not (type(value) is FunctionType and is_users(value)):
        seen.add(id(value))
        inner = part(value, "__func__")
        inner = wrapped(value, None) if inner is ABSENT else inner
        value = value if inner is ABSENT else inner
    return value


def members_of(classes: Iterable[type]) -> list[Any]:
    """What the user's classes among these and their bases define."""
    owners = {id(base): base for each in classes for base in ancestry(each) if is_users(base)}
    return [member for owner in owners.values() for member in list(members(owner).values())]


def method_in(member: Any) -> FunctionType | None:
    """The function of the user's behind a member of a class."""
    inner = unwrapped(
        member.fget if type(member) is property else member.func if type(member) is cached_property else member
    )
    return inner if type(inner) is FunctionType and is_users(inner) else None


def methods_of(classes: Iterable[type]) -> list[FunctionType]:
    return list(filter(None, map(method_in, members_of(classes))))


class _Cached(NamedTuple):
    unseen_misses: int
    contents: bytes


_caches: "WeakKeyDictionary[Any, _Cached]" = WeakKeyDictionary()


def cached(value: Any, _: None) -> Any:
    """A digest of an `lru_cache`, if the program itself has put results there; otherwise empty.

    Results that watched calls put there are covered by what those calls read.
    """
    inner = unwrapped(value)
    if type(value) is not _lru_cache_wrapper or type(inner) is not FunctionType:
        return ABSENT
    counts = value.cache_info()
    unseen = counts.misses - usage_of(inner.__code__, inner.__globals__).runs
    if unseen <= 0 or not counts.currsize:
        return b""
    if value not in _caches or _caches[value].unseen_misses != unseen:
        held = [each for each in gc.get_referents(value) if each is not vars(value) and kind_of(each) is not Kind.CODE]
        _caches[value] = _Cached(unseen, digest(held, loose=True))
    return _caches[value].contents


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for each in code.co_consts:
        if type(each) is CodeType:
            yield from codes_in(each)


_defined: dict[tuple[int, str], tuple[dict[str, Any], tuple[FunctionType, ...]]] = {}


def defined(names: Any, name: str) -> Any:
    """The functions of a module that are or hold code of this qualified name, wherever they are kept."""
    if type(names) is not dict:
        return ABSENT
    named = ABSENT
    for depth, each in enumerate(name.split(".")):
        named = variable(names, each) if depth == 0 else inherited(named, each) if is_class(named) else ABSENT
    if (method := method_in(named)) and method.__code__.co_qualname == name:
        return (method,)
    if (id(names), name) not in _defined:
        functions = (
            each for each in gc.get_referrers(names) if type(each) is FunctionType and each.__globals__ is names
        )
        functions = (each for each in functions if each.__code__.co_flags & IS_FUNCTION)
        found = [each for each in functions if any(code.co_qualname == name for code in codes_in(each.__code__))]
        _defined[id(names), name] = names, tuple(sorted(found, key=lambda each: each.__code__.co_firstlineno))
    return _defined[id(names), name][1]


def forget() -> None:
    _defined.clear()


def probes(place: Place) -> list[Callable[[], object]]:
    """Quick functions that return the same objects for as long as the place holds the same value."""
    if not place.parent or place.step is current:
        return []
    holder, step, key = place.parent.value, place.step, place.key
    if step is variable and type(holder) is dict:
        return [partial(names.get, key, ABSENT) for names in (holder, namespace_of(builtins))]
    if (step is own or step is offered) and is_module(holder):
        return [partial(namespace_of(holder).get, key, ABSENT)]
    if step is item and is_one_of(holder, DICTS):
        return [partial(dict.get, holder, key, ABSENT)]
    if step is part and place.value is not ABSENT:
        return [partial(getattr, holder, key)]
    return [partial(step, holder, key)]


def is_wrapper(value: object) -> bool:
    """Whether it is one of atonce's own, which call their function with the same arguments."""
    return type(value) is _engine.Annotated or type(value) is _engine.Opportunistic


ROOTS: tuple[Step, ...] = (function, argument, module, namespace)
STEPS: dict[str, Step] = {
    step.__name__: step
    for step in (
        *ROOTS,
        *(variable, own, own_names, inherited, overridden, kind, offered, current),
        *(item, contains, size, truth),
        *(part, cell, wrapped, cached, defined),
    )
}
