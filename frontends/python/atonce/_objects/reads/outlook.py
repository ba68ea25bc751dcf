"""What a call may read, for the schedules, which must not start it before a change to that has been made.

An outlook only saves calls from being wasted. What it misses is found when the call is claimed.
"""

from collections.abc import Iterator
from enum import IntEnum
from gc import get_referents
from types import BuiltinFunctionType, FunctionType, MethodType
from typing import Any

from atonce import _engine
from atonce._objects import Kind, attributes_of, changes, is_users, kind_of, package_of
from atonce._objects.classes import ancestry, member_of, members
from atonce._objects.reads import places as steps
from atonce._objects.reads.places import methods_of
from atonce._objects.reads.reading import Reading
from atonce._objects.reads.sheet import Mode, Sheet, holder_of

_REFLECTIVE = frozenset({"__dict__", "__setattr__", "delattr", "exec", "globals", "setattr", "vars"})

_OPENING = frozenset({"eval", "next", "open"})
_HARMLESS_MODULES = frozenset({"builtins", "json", "logging", "math", "re", "statistics", "textwrap", "time"})

Holders = dict[int, set[Any] | None]  # by identity, with the keys that are read, or None for all


class Threat(IntEnum):
    """What an operation may do to the things that a function reads."""

    NONE = 0
    POSSIBLE = 1
    CERTAIN = 2


def _with_attributes(holder: Any) -> Iterator[object]:
    """Yields an object and the dict of its attributes, which is where the scout's overlay notes a change to one."""
    yield holder
    if steps.is_class(holder):
        yield from get_referents(members(holder))
    elif (attributes := steps.attribute_dict(holder)) is not None:
        yield attributes


def _holders_in(sheet: Sheet) -> Holders:
    holders: Holders = {}
    for place in sheet.read:
        holder = holder_of(place)
        if place.step in (steps.inherited, steps.overridden):
            owners = ancestry(holder if steps.is_class(holder) else type(holder))
            found = [each for owner in owners if is_users(owner) for each in _with_attributes(owner)]
        else:
            found = list(_with_attributes(holder)) if place.parent else []
        is_keyed = place.step in (steps.variable, steps.own, steps.inherited, steps.item) and type(place.key) is str
        for each in found if place.step not in (steps.part, steps.kind, steps.wrapped) else ():
            if not is_keyed:
                holders[id(each)] = None
            elif (keys := holders.setdefault(id(each), set())) is not None:
                keys.add(place.key)
    parts = [each for place in sheet.whole if place.state for each in place.state.holders]
    holders.update(dict.fromkeys(map(id, parts)))
    things = {id(each): each for each in (*sheet.libraries, *map(type, parts))}
    holders.update(dict.fromkeys(map(id, filter(None, map(package_of, things.values())))))
    return holders


class Outlook:
    """What `function` may read by itself; or with `value`, through that, which is its argument at `position`.

    A position of None means that the value is somewhere inside the arguments.
    """

    def __init__(self, function: object, position: int | None = None, *value: object) -> None:
        self.reading = Reading(function, Mode.OUTLOOK)
        if value:
            self.reading.take_argument(position, *value)
            self.reading.take_news()
        else:
            self.reading.start((), None)
        self._threats: dict[int, tuple[object, Threat]] = {}
        self.holders: Holders = {}
        for sheet in self.reading.sheets:
            if sheet.holders is None:
                sheet.holders = _holders_in(sheet)
            for holder, keys in sheet.holders.items():
                known = self.holders.get(holder, keys)
                self.holders[holder] = None if keys is None or known is None else known | keys

    def threat_of_write(self, key: str | None, *target: object) -> Threat:
        """The threat of a write to `key`, or with None to any part, of `target`, which is left out if it is unknown."""
        if not target:
            is_met = any(keys is None or key in keys for keys in self.holders.values())
            return Threat.POSSIBLE if is_met else Threat.NONE
        for holder in _with_attributes(*target):
            keys = self.holders.get(id(holder), set())
            if keys is None or key in keys or (keys and key is None):
                return Threat.CERTAIN
        return Threat.NONE

    def threat_of_call(self, callee: Any, reads_outside: bool) -> Threat:
        """The threat of a call, apart from what it does to its arguments. With `reads_outside`, files matter too."""
        if type(callee) is _engine.Annotated and callee.annotation != "sequential" and not callee._entry:
            return Threat.NONE
        if is_users(inner := steps.unwrapped(callee)) and type(inner) is FunctionType:
            if id(inner) not in self._threats:
                self._threats[id(inner)] = inner, self._threat_of_code(callee)
            return max(self._threats[id(inner)][1], Threat(reads_outside))
        owner = callee.__self__ if type(callee) in (BuiltinFunctionType, MethodType) else None
        if kind_of(owner) is Kind.CONTAINER:
            return self.threat_of_write(None, owner) if changes(type(owner), callee.__name__) else Threat.NONE
        if owner is not None and kind_of(owner) in (Kind.ATOM, Kind.TOOL):
            return Threat.NONE
        is_code = type(callee) in (BuiltinFunctionType, FunctionType, type)
        is_harmless = (
            is_code and callee.__module__ in _HARMLESS_MODULES and callee.__name__ not in _REFLECTIVE | _OPENING
        )
        return Threat.NONE if is_harmless else Threat.POSSIBLE

    def _threat_of_code(self, callee: object) -> Threat:
        other = Reading(callee, Mode.FORESEEN)
        other.start((), None)
        writes = [(key, holder) for sheet in other.sheets for (_, key), holder in sheet.writes.items()]
        threats = [self.threat_of_write(key if type(key) is str else None, holder) for key, holder in writes]
        is_reflective = any(_REFLECTIVE & usage.names for usage in other.usages() if not usage.is_setup)
        values = (place.value for sheet in other.sheets for place in sheet.read)
        return max([*threats, Threat(is_reflective or any(map(package_of, values)))])

    def may_change(self, record: object, name: str) -> bool:
        """Whether the function, which is called `name`, may count something in a record that it is given."""
        for method in methods_of([type(record)]):
            self.reading.foresee(method.__code__, method.__globals__)
        attributes = attributes_of(record).keys()
        usages = [usage for usage in self.reading.usages() if not usage.is_setup]
        return member_of(type(record), name) is not None or any(
            usage.stored_attributes & attributes or _REFLECTIVE & usage.names for usage in usages
        )
