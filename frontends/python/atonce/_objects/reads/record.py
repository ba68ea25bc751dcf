"""A reading as a store keeps it: a list of places that means the same in another process, and a digest for each.

The list is JSON. Each row is the index of the row that it goes on from, or -1, the name of a step or of a sort of fact,
the key, and how much of the value counts.
"""

import importlib.util
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile
from types import CodeType, FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from atonce import _engine
from atonce._objects import (
    Incomparable,
    Kind,
    class_name,
    code_digest,
    digest,
    is_users,
    is_users_file,
    kind_of,
    state_of,
)
from atonce._objects.bytecode import usage_of
from atonce._objects.reads import history, outside
from atonce._objects.reads import places as steps
from atonce._objects.reads.places import ABSENT, Place, methods_of
from atonce._objects.reads.reading import Reading, counts_by_use, keyed
from atonce._objects.reads.sheet import Mode, Sheet
from atonce._objects.usage import IS_FUNCTION

Route = tuple[tuple[str, Any], ...]
Call = tuple[Any, tuple[Any, ...], dict[str, Any]]

_BRANCHES = outside.SORTS | {"item", "contains"}  # their keys differ from call to call, so their rows come last
_NOTHING = digest("nothing")


class Unstorable(Exception):
    """The result cannot be stored. The text is a clause that says why, or empty if the program changed a setting."""


class NotYet(Exception):
    """A list cannot be evaluated without importing a module of the user's."""


class Record(NamedTuple):
    places: bytes
    values: tuple[bytes, ...]


class Extent(IntEnum):
    IDENTITY = 0  # the value if it is an atom; otherwise its class, and which other places hold the same object
    PARTS = 1  # the same, and the object may be part of the result; its attributes have rows of their own
    WHOLE = 2


class _Row(NamedTuple):
    extent: Extent
    value: Any
    digest: bytes


def _digest_of(key: Any, value: Any, extent: Extent, place: Place | None = None, loose: bool = False) -> bytes:
    if value is ABSENT or (type(key) is str and key.lower().endswith("api_key")):
        return _NOTHING
    if extent is Extent.WHOLE:
        return (place.state if place and place.state else state_of(value)).digest(loose)
    if kind_of(value) is Kind.ATOM:
        return digest(value)
    if type(value) is CodeType:
        return code_digest(value)
    return _NOTHING if steps.is_module(value) and not is_users(value) else digest((class_name(type(value)),))


def _with_aliases(rows: list[_Row]) -> tuple[bytes, ...]:
    """The rows' digests, each of which also says which earlier row holds the same object.

    The code could tell that two places hold one object, and only the first of them has rows under it.
    """
    first: dict[int, int] = {}
    values = []
    for index, row in enumerate(rows):
        is_object = row.digest is not _NOTHING and kind_of(row.value) is not Kind.ATOM
        same = first.setdefault(id(row.value), index) if is_object else index
        values.append(row.digest if same == index else digest((row.digest, same)))
    return tuple(values)


def _words(route: Route) -> str:
    """Names a place for the user."""
    (sort, name), *rest = route
    if sort in outside.SORTS:
        return f"the {sort}{' of' * (sort in ('presence', 'status'))} {name}".rstrip()
    text = f"argument {name + 1 if type(name) is int else name}" if sort == "argument" else name or "the function"
    is_variable = False
    for step, key in rest:
        if step in ("variable", "defined"):
            text, is_variable = key if text == "__main__" else f"{text}.{key}", step == "variable"
        elif step == "cell":
            text = f"the variable {key} of {text}"
        elif step in ("own", "inherited", "offered", "overridden"):
            text += f".{key[1] if step == 'overridden' else key}"
        elif step in ("item", "contains"):
            text += f"[{key!r:.40}]"
        elif key == "__code__":
            return f"the code of {text}"
        elif key in ("__defaults__", "__kwdefaults__"):
            return f"a default of {text}"
        elif step in ("kind", "cached"):
            text, is_variable = f"the {'class' if step == 'kind' else 'cache'} of {text}", False
    return f"the global {text}" if is_variable and not text.startswith("the ") else str(text)


class _Recorder:
    def __init__(self, reading: Reading, loose: bool) -> None:
        self.reading = reading
        self.loose = loose
        self.rows: dict[Route, _Row] = {}
        self.routes: dict[int, Route | None] = {}
        self.filled: set[Any] = set()  # the keys of the places that an earlier call may have filled for this one

    def route_of_globals(self, names: dict[str, Any]) -> Route | None:
        name = names.get("__name__")
        if type(name) is str and steps.namespace(None, name) is names:
            return (("namespace", name),)
        for place in (each for sheet in self.reading.sheets for each in sheet.read):
            is_way_in = type(place.value) is FunctionType and place.value.__globals__ is names
            if is_way_in and place.root().value is not names and (route := self.route_of(place)):
                return (*route, ("part", "__globals__"))
        if self.loose or "__file__" not in names:  # code that `exec` made, from text and values that count elsewhere
            return None
        raise Unstorable(f"it runs code of {name}, which is not among the imported modules")

    def route_of(self, place: Place) -> Route | None:
        """The route to a place, or None if it lies under one that calls have filled: there the filling code counts."""
        if id(place) not in self.routes:
            self.routes[id(place)] = None
            if not place.parent:
                is_globals = place.step is steps.namespace
                route = self.route_of_globals(place.value) if is_globals else ((place.step.__name__, place.key),)
            else:
                above = None if self.is_filled(place.parent) else self.route_of(place.parent)
                route = above and (*above, (place.step.__name__, place.key))
            self.routes[id(place)] = route
        return self.routes[id(place)]

    @staticmethod
    def is_filled(place: Place) -> bool:
        return place.is_filled or history.fill_at(place) is not None or history.is_filled_container(place)

    def put(self, route: Route, row: _Row) -> None:
        if route not in self.rows or self.rows[route].extent < row.extent:
            self.rows[route] = row

    def add_place(self, sheet: Sheet, place: Place) -> None:
        if not (route := self.route_of(place)):
            return
        value, extent = _as_before_calls(place), Extent.WHOLE if place.state else Extent(place.is_whole)
        if value is not place.value or place.is_filled:
            extent = Extent.IDENTITY
            if value is not place.value or sheet.is_sealed:
                self.filled.add(place.key)
        elif history.is_filled_container(place):
            extent = Extent.IDENTITY
            self.filled.add(None)
            self.put((*route, ("truth", None)), _Row(extent, False, digest(False)))
        try:
            self.put(route, _Row(extent, value, _digest_of(place.key, value, extent, place, self.loose)))
        except Incomparable as error:
            raise Unstorable(f"it reads {_words(route)}, and {error}") from None

    def add_sheets(self) -> None:
        """Adds all the places, and the code that fills any of them, which may in turn bring more places."""
        done: set[int] = set()
        reading = self.reading
        while places := [(sheet, each) for sheet in reading.sheets for each in sheet.read if id(each) not in done]:
            for sheet, place in places:
                done.add(id(place))
                self.add_place(sheet, place)
            for function in [each for sheet in reading.sheets for each in (*sheet.called, *sheet.escaped)] * bool(
                self.filled
            ):
                usage = usage_of(function.__code__, function.__globals__)
                if self.filled & (usage.stored_globals | usage.stored_cells) or usage.may_change:
                    reading.inherit_facts(usage)
                    reading.foresee(function.__code__, function.__globals__)
            reading.take_news()

    def add_caches(self) -> None:
        for place in (each for sheet in self.reading.sheets for each in sheet.caches):
            if route := self.route_of(place):
                if not self.loose and _is_outdated(place.value):
                    raise Unstorable(f"{_words(route)} has cached results from before a setting changed")
                contents = steps.cached(place.value, None)
                self.put((*route, ("cached", None)), _Row(Extent.IDENTITY, contents, digest(contents)))

    def add_other_code(self) -> None:
        """Adds the code that ran, or may have, and that no place holds: a method of an instance that was read as a
        whole, which counts there only by its name, or a callback that a library keeps."""
        reading = self.reading
        classes = [each for sheet in reading.sheets for each in sheet.classes]
        methods = methods_of(classes) if classes else []
        met = [each for sheet in reading.sheets for each in (*sheet.called, *sheet.escaped)]
        known = {id(code) for each in met for code in steps.codes_in(each.__code__)}
        known -= {id(each.__code__) for each in methods} - {id(row.value) for row in self.rows.values()}
        known |= {id(code) for each in methods for code in steps.codes_in(each.__code__) if code is not each.__code__}
        known |= {id(each.__code__) for each in methods if "<locals>" in each.__code__.co_qualname}
        foreseen = reading.usages()
        ran = {each.__code__: each.__globals__ for each in methods if _engine.note_on(each.__code__) in foreseen}
        for code, names in (ran | reading.ran).items():
            if id(code) in known or not code.co_flags & IS_FUNCTION or code.co_filename.startswith("<string"):
                continue
            if route := self.route_of_globals(names):
                self.put(route, _Row(Extent.IDENTITY, names, _digest_of(None, names, Extent.IDENTITY)))
                functions = steps.defined(names, code.co_qualname)
                try:
                    found = _digest_of(None, functions, Extent.WHOLE)
                except Incomparable as error:
                    raise Unstorable(f"it runs {code.co_qualname}, and {error}") from None
                self.put((*route, ("defined", code.co_qualname)), _Row(Extent.WHOLE, functions, found))

    def add_facts(self) -> None:
        reading = self.reading
        named = {("file", name): None for name in reading.named_files if name not in reading.written}
        for fact, stamp in {**named, **reading.kept_facts, **reading.facts}.items():
            is_written = fact[1] in reading.written and fact[0] != "environment variable"
            if outside.is_credential(fact) or (is_written and (fact[0] == "presence" or not stamp or stamp[0] is None)):
                continue
            stamp = outside.stamp_of(fact) if stamp is None and fact in named else stamp
            is_own = fact in reading.facts
            found = None if is_own and not outside.holds(fact, stamp) else outside.digest_of(fact, stamp)
            if found is None and not self.loose:
                raise Unstorable(f"it changes {_words((fact,))}, which it also reads" * is_written)
            self.put((fact,), _Row(Extent.IDENTITY, None, found or _NOTHING))

    def drop_idle_functions(self) -> None:
        """Drops the code of each function that was named but did not run, if it would have been seen to run."""
        reading = self.reading
        unseen = {id(each) for sheet in reading.sheets for each in sheet.escaped}
        foreseen = reading.usages()
        idle = {
            route
            for route, row in self.rows.items()
            if type(function := row.value) is FunctionType and is_users(function) and id(function) not in unseen
            if function.__code__ not in reading.ran
            and usage_of(function.__code__, function.__globals__) not in foreseen
        }
        for route in list(self.rows) if idle and reading.mode is Mode.OBSERVED else ():
            if any(
                route[:end] in idle and route[end][1] != "__globals__" and route[end][0] != "wrapped"
                for end in range(1, len(route))
            ):
                del self.rows[route]

    def record(self) -> tuple[Record, list[object]]:
        self.add_sheets()
        self.add_caches()
        self.add_other_code()
        self.add_facts()
        self.drop_idle_functions()
        routes = sorted(self.rows, key=lambda route: (any(step in _BRANCHES for step, _ in route), [*map(repr, route)]))
        numbers = {route: number for number, route in enumerate(routes)}
        rows = [self.rows[route] for route in routes]
        listed = [
            [numbers.get(route[:-1], -1), *route[-1], row.extent] for route, row in zip(routes, rows, strict=True)
        ]
        return Record(_spelt(listed), _with_aliases(rows)), _existing(rows)


def _spelt(rows: Any) -> bytes:
    return json.dumps(rows, separators=(",", ":")).encode()


def stem(record: Record) -> Record:
    """The first rows of a record, without its files, variables and items. Calls that differ in those share a stem."""
    rows = list(takewhile(lambda row: row[1] not in _BRANCHES, _parsed(record.places)))
    return Record(_spelt(rows), record.values[: len(rows)])


def _as_before_calls(place: Place) -> Any:
    """The value that a place had before calls filled it. A run that the store answers makes no such calls."""
    fill = None if place.is_filled else history.fill_at(place)
    if not fill:
        return place.value
    return 0 if place.step is steps.size else False if place.step in (steps.contains, steps.truth) else fill.before


_first_readings: "WeakKeyDictionary[Any, Reading]" = WeakKeyDictionary()


def _is_outdated(cache: Any) -> bool:
    """Whether a function under `lru_cache` has results that were computed from settings which have changed since."""
    first = _first_readings.get(cache)
    if first and cache.cache_info().currsize and not all(map(history.holds, first.sheets)):
        return True
    if not first or not cache.cache_info().currsize:
        inner = steps.unwrapped(cache)
        first = _first_readings[cache] = Reading(None, Mode.FORESEEN)
        first.foresee(inner.__code__, inner.__globals__)
    return False


def _existing(rows: list[_Row]) -> list[object]:
    return [row.value for row in rows if row.extent is not Extent.IDENTITY and kind_of(row.value) is not Kind.CODE]


def record_of(reading: Reading) -> tuple[Record, list[object]]:
    """The record of a call that has ended, and the objects that it could reach before it ran."""
    if reading.is_broken:
        raise Unstorable("what it read could not be followed")
    if restless := next((sheet.restless for sheet in reading.sheets if sheet.restless), None):
        route = _Recorder(reading, loose=True).route_of(restless)
        raise Unstorable(f"it changes {_words(route) if route else 'something'}, which it also reads")
    if not reading.held:
        raise Unstorable("")
    return _Recorder(reading, loose=False).record()


def foresee(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> Record:
    """What the call may read, worked out without running it. What cannot be compared counts by its class."""
    reading = Reading(function, Mode.FORESEEN)
    reading.start(arguments, keywords)
    reading.name_files(arguments, keywords)
    return _Recorder(reading, loose=True).record()[0]


def question(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> bytes:
    """A digest of what is known before the call. An argument that counts by what is read of it gives only its class."""
    return digest(
        [
            (key, class_name(type(value)) if counts_by_use(function, key, value) else digest(value, loose=True))
            for key, value in keyed(arguments, keywords)
        ]
    )


def _tupled(key: Any) -> Any:
    return tuple(map(_tupled, key)) if type(key) is list else key


@lru_cache(maxsize=256)
def _parsed(places: bytes) -> list[tuple[int, str, Any, Extent]]:
    return [(parent, step, _tupled(key), Extent(extent)) for parent, step, key, extent in json.loads(places)]


def _load(name: str, early: bool) -> None:
    """Imports a module of the user's that the call would import itself. A store makes no other module load."""
    package = name.partition(".")[0]
    spec = None if name in sys.modules else importlib.util.find_spec(package)
    if spec and (spec.origin is None or is_users_file(spec.origin)) and spec.origin not in ("built-in", "frozen"):
        if early:
            raise NotYet(name)
        with suppress(ImportError):
            importlib.import_module(name)


def _retrace(places: bytes, call: Call, early: bool) -> Iterator[tuple[Place | outside.Fact, Extent]]:
    found: list[Any] = []
    for parent, name, key, extent in _parsed(places):
        if name in outside.SORTS:
            found.append((name, key))
        else:
            step, above = steps.STEPS[name], found[parent] if parent >= 0 else None
            if step is steps.module or step is steps.namespace:
                _load(key, early)
            found.append(Place(above, step, key, step(above.value if above else call, key)))
        yield found[-1], extent


def _rows_now(places: bytes, call: Call, early: bool) -> list[_Row]:
    rows = []
    for place, extent in _retrace(places, call, early):
        if not isinstance(place, Place):
            rows.append(_Row(extent, None, outside.digest_of(place, outside.stamp_of(place)) or b""))
            continue
        place.value = _as_before_calls(place)
        rows.append(_Row(extent, place.value, _digest_of(place.key, place.value, extent, loose=True)))
    return rows


def values_now(
    places: bytes, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any] | None, early: bool
) -> tuple[bytes, ...]:
    return _with_aliases(_rows_now(places, (function, arguments, keywords or {}), early))


def existing(function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any] | None, places: bytes) -> list[object]:
    """The objects that a call with this list could reach, in the same order as `Reading.existing` had them."""
    found = _retrace(places, (function, arguments, keywords or {}), early=False)
    return _existing([_Row(extent, place.value, b"") for place, extent in found if isinstance(place, Place)])


def retraced(places: bytes, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> Reading:
    """The reading of a call that the store has answered, by which to check it when it is claimed."""
    reading = Reading(function, Mode.FORESEEN)
    for place, extent in _retrace(places, (function, arguments, keywords or {}), early=False):
        if not isinstance(place, Place):
            reading.note_fact(place)
        elif place.step not in (steps.cached, steps.defined, steps.current):
            reading.own.note(place)
            if extent is Extent.WHOLE:
                reading.own.take_state(place)
    return reading


def describe(places: bytes, index: int) -> str:
    """Names one place of a list for the user."""
    route: Route = ()
    while index >= 0:
        index, step, key, _ = _parsed(places)[index]
        route = ((step, key), *route)
    return _words(route)
