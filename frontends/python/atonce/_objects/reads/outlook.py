"""What a call may read, for the scout, which must not start it past a change that it has only pretended to make.

An outlook only saves calls from being wasted. What it misses is found when the call is claimed.
"""

from collections.abc import Iterator
from gc import get_referents
from typing import Any

from atonce._objects import attributes_of, is_users
from atonce._objects.classes import ancestry, member_of, members
from atonce._objects.reads import places as steps
from atonce._objects.reads.libraries import package_of
from atonce._objects.reads.places import methods_of
from atonce._objects.reads.reading import Reading
from atonce._objects.reads.sheet import Mode, Sheet, holder_of

_REFLECTIVE = frozenset({"__dict__", "__setattr__", "delattr", "exec", "globals", "setattr", "vars"})

Holders = dict[int, set[Any] | None]  # by identity, with the keys that are read, or None for all


def _with_attributes(holder: Any) -> Iterator[object]:
    """The scout's overlay notes a change to an attribute as one to the dict that holds it."""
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
        self.holders: Holders = {}
        for sheet in self.reading.sheets:
            if sheet.holders is None:
                sheet.holders = _holders_in(sheet)
            for holder, keys in sheet.holders.items():
                known = self.holders.get(holder, keys)
                self.holders[holder] = None if keys is None or known is None else known | keys

    def may_change(self, record: object, name: str) -> bool:
        """Whether the function, which is called `name`, may count something in a record that it is given."""
        for method in methods_of([type(record)]):
            self.reading.foresee(method.__code__, method.__globals__)
        attributes = attributes_of(record).keys()
        usages = [usage for usage in self.reading.usages() if not usage.is_setup]
        return member_of(type(record), name) is not None or any(
            usage.stored_attributes & attributes or _REFLECTIVE & usage.names for usage in usages
        )
