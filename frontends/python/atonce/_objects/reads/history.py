"""Decides whether a sheet still holds. That means telling the program's changes from those that calls make.

A call may change what it reads in two harmless ways. It may *fill* an empty place, as with a client that is made on
first use or an entry of a cache. Or it may keep changing a place, as with a count of attempts; that place is then
*restless*. Neither makes an early call's result wrong. A change counts as made by calls if their code adds to that
place, or if it happens while the program only waits for a call. To detect the second case, the sheets in use are
checked as each wait begins and ends.
"""

import threading
from collections.abc import Sequence
from operator import call, is_
from typing import Any, NamedTuple

from atonce import _engine
from atonce._objects import CHANGED, FILLED, State, are_same
from atonce._objects.reads import places as steps
from atonce._objects.reads.places import ABSENT, Place
from atonce._objects.reads.sheet import WHOLE, Sheet, Spot, holder_of, spot_at, spot_of


class Fill(NamedTuple):
    holder: Any  # kept alive, so that no other object gets its `id`
    before: Any
    state: State  # of what was put there


in_use: dict[Sheet, set[int]] = {}  # the sheets that are checked at each wait, with the running calls that use them
_fills: dict[Spot, Fill] = {}
_restless: dict[Spot, Any] = {}


def use(sheet: Sheet, reading: object) -> None:
    in_use.setdefault(sheet, set()).add(id(reading))


def stop_using(sheet: Sheet, reading: object) -> None:
    users = in_use.get(sheet, set())
    users.discard(id(reading))
    if not users:
        in_use.pop(sheet, None)


def forget() -> None:
    """Lets go of the program's objects, but for its modules' variables, which the next run may find filled."""
    _restless.clear()
    for spot, fill in list(_fills.items()):
        if not (type(fill.holder) is dict and "__name__" in fill.holder):
            del _fills[spot]


def _content(place: Place) -> Any:
    """What a fill of this place has put there."""
    holder = holder_of(place)
    if place.step is steps.contains and steps.is_one_of(holder, steps.DICTS):
        return steps.item(holder, place.key)
    return holder if place.key is None else place.now()


def _is_empty(place: Place) -> bool:
    is_measure = place.step in (steps.contains, steps.size, steps.truth)
    return place.value is ABSENT or place.value is None or (is_measure and not place.value)


def fill_at(place: Place) -> Fill | None:
    """The fill that gave this place its value, unless that has been changed since."""
    fill = _fills.get(spot_at(place)) if _fills and place.parent else None
    return fill if fill and fill.state.value is _content(place) and not fill.state.change() else None


def is_filled_container(place: Place) -> bool:
    fill = _fills.get(spot_of(place.value, WHOLE))
    return fill is not None and not fill.state.change()


def _has_threads() -> bool:
    return sum(not each.daemon for each in threading.enumerate()) > 1


def _may_be_own(place: Place) -> bool:
    """Whether a change to this place may be put down to calls though the program was not waiting.

    A program with several threads is hardly ever waiting in all of them. So there a change that a call's code could
    make is taken to be the call's, unless the value is text. The time of the latest call is an example.
    """
    return _has_threads() and type(place.value) is not str


class _Check:
    """Judges the changes that are found in one sheet. A change is *borne* if calls made it, so that it does no harm."""

    def __init__(self, sheet: Sheet, others: Sequence[Sheet], is_ending: bool) -> None:
        self.sheet = sheet
        self.others = others
        self.is_ending = is_ending
        self.by_calls = sheet.checked == _engine.current_wait() != 0

    def _writers(self) -> list[Sheet]:
        return [self.sheet, *self.others, *in_use]

    def _is_alone(self) -> bool:
        """Whether nothing but calls can have run since the sheet was last checked."""
        return self.by_calls and not _engine.is_awaiting() and not _has_threads()

    def _is_own(self, place: Place, spots: set[Spot]) -> bool:
        """Whether calls made a change at one of these spots."""
        writers = self._writers()
        if any(spots & sheet.totals for sheet in writers):
            return True
        is_timely = self.by_calls or _may_be_own(place)
        return (is_timely and any(spots & sheet.writes.keys() for sheet in writers)) or self._is_alone()

    def _spots_in(self, holds: Any) -> set[Spot]:
        return {spot for sheet in self._writers() for spot, holder in list(sheet.writes.items()) if holds(holder)}

    def _bear_restless(self, place: Place, spot: Spot, spots: set[Spot]) -> bool:
        if spot not in _restless and not self._is_own(place, spots):
            return False
        _restless[spot] = place.value, holder_of(place)
        self.sheet.restless = place
        return True

    def bears_value(self, place: Place) -> bool:
        holder, spot = holder_of(place), spot_at(place)
        spots = {spot, spot_of(holder, WHOLE)} if place.key is not None else self._spots_in(lambda each: each is holder)
        if _is_empty(place) and spot not in _restless and not any(spots & each.totals for each in self._writers()):
            may_write = any(spots & sheet.writes.keys() for sheet in self._writers())
            is_new = self.by_calls or (spot not in _fills and _engine.watches_running() > 0) or self.is_ending
            if fill_at(place) or (is_new and (may_write or self._is_alone())):
                if not fill_at(place):
                    _fills[spot] = Fill(holder, None if place.value is None else ABSENT, State(_content(place)))
                place.is_filled = True
                return True
        return self._bear_restless(place, spot, spots)

    def bears_state(self, place: Place, state: State, change: int) -> bool:
        if change & (FILLED | CHANGED) and is_filled_container(place):
            place.is_filled = True
            return True
        if change & (FILLED | CHANGED):
            spots = self._spots_in(lambda holder: holder is place.value or state.contains(holder))
            return self._bear_restless(place, (id(place.value), State), spots)
        if self.by_calls:
            state.excuse()
        return self.by_calls


def _is_unchanged(place: Place) -> bool:
    now = place.now()
    is_loaded_lazily = place.step is steps.offered and place.value is ABSENT and steps.is_module(now)
    return are_same(now, place.value) or is_loaded_lazily or place.step is steps.current


def holds(sheet: Sheet, others: Sequence[Sheet] = (), is_ending: bool = False) -> bool:
    """Whether all in the sheet is as it was, but for what calls have done.

    `others` are the sheets of the call that asks, which may be just ending.
    """
    if sheet.is_stale:
        return False
    check = None
    if not (sheet.probes and all(map(is_, map(call, sheet.probes[0]), sheet.probes[1]))):
        probes = [probe for place in sheet.read for probe in steps.probes(place)] if sheet.is_sealed else []
        seen = [*map(call, probes)]
        for place in sheet.read:
            if place.parent and not _is_unchanged(place):
                check = check or _Check(sheet, others, is_ending)
                if not check.bears_value(place):
                    return _give_up(sheet, place, check, is_ending or not _may_be_own(place))
        sheet.probes = (probes, seen) if sheet.is_sealed and not check else None
    for place in sheet.whole:
        if place.state and (change := place.state.change()):
            check = check or _Check(sheet, others, is_ending)
            if not check.bears_state(place, place.state, change):
                return _give_up(sheet, place, check, is_ending)
    sheet.checked = _engine.current_wait()
    sheet.has_changed |= check is not None
    return True


def _give_up(sheet: Sheet, place: Place, check: _Check, for_good: bool) -> bool:
    """Notes that the sheet does not hold, and returns False.

    Unless `for_good` is set it may hold again, since a running call may yet show that its own code makes this change.
    """
    sheet.has_changed, sheet.checked = True, 0
    if for_good:
        sheet.is_stale = True
    if for_good and check.by_calls:
        sheet.restless = place
    return False


def suits_context(sheet: Sheet) -> bool:
    """Whether the context variables that it read have the same values here."""
    return all(are_same(place.now(), place.value) for place in sheet.contextual)


def held_lately(sheet: Sheet, others: Sequence[Sheet] = ()) -> bool:
    """As `holds`, but it trusts a check that was made since the program began to wait."""
    return not sheet.is_stale and (sheet.checked == _engine.current_wait() != 0 or holds(sheet, others))
