"""Follows the uses of `usage.py` through the program's real objects, and notes the places that they read.

A *sheet* is such a list of places with the values that they had. The sheet of a function's globals is shared by all the
calls that run the function while those stay as they are. Each call has another for its arguments and look-ups. A place
is read *whole* if all that can be reached from it may be read. A *spot* is where a write may land: an object and a key
in it.
"""

import builtins
import importlib.util
import os
import sys
from contextvars import ContextVar
from enum import Enum, auto
from functools import _lru_cache_wrapper, cached_property, partial
from types import CodeType, FunctionType, MemberDescriptorType, MethodType
from typing import Any

from atonce import _engine
from atonce._objects import UPDATING_METHODS, Kind, State, changes, is_users, kind_of, state_of
from atonce._objects.attributes import is_scratch
from atonce._objects.bytecode import usage_of
from atonce._objects.classes import ancestry, is_written_in_python, member_of, members, namespace_of, slots_of
from atonce._objects.reads import places as steps
from atonce._objects.reads.places import ABSENT, DICTS, SEQUENCES, SETS, Place, Step, is_class, is_module, is_one_of
from atonce._objects.usage import CallSite, Import, Lookup, Usage, Use

_OUTLOOK_BUDGET = 20_000  # places under one value; what lies beyond is left to the check when the call is claimed
_DEEPEST_EXPANSION = 3
_DEEPEST_PLACE, _MOST_PLACES = 24, 5000  # beyond these, a value is read as a whole
_VARIADIC = 0x04
_GIVING = frozenset({"pop", "popitem", "popleft", "setdefault"})  # they change a container and return part of it
_KEEPING = (_lru_cache_wrapper, cached_property)
_LOGGING = frozenset({"critical", "debug", "error", "exception", "info", "log", "success", "warning", "write"})

_READ_WHOLE = Use(whole=True)

WHOLE = object()  # stands for every key of a holder
Spot = tuple[int, Any]  # the identity of what holds a value, and the key under which it does


class Mode(Enum):
    OBSERVED = auto()  # the code is watched, so a look-up counts by the key that it turns out to use
    FORESEEN = auto()  # the code may run unwatched, so such a look-up reads the whole container
    OUTLOOK = auto()  # as FORESEEN, but what is only printed or updated counts too; see outlook.py
    WRITES = auto()  # only where the code may write is wanted


def spot_of(holder: object, key: object) -> Spot:
    """The spot for a key of an object. A module's attribute and its global are one spot."""
    return id(namespace_of(holder) if is_module(holder) else holder), key  # type: ignore[arg-type]


def holder_of(place: Place) -> Any:
    """The object that a write to this place changes."""
    holder = place.parent.value if place.parent else None
    if place.step is steps.cell and place.value is not ABSENT:
        return holder.__closure__[holder.__code__.co_freevars.index(place.key)]  # type: ignore[union-attr]
    return holder


def spot_at(place: Place) -> Spot:
    return spot_of(holder_of(place), WHOLE if place.key is None else place.key)


def _is_users_function(value: object) -> bool:
    return type(value) is FunctionType and is_users(value)


def _is_open(value: object) -> bool:
    """Whether it is an instance of the user's or a record, whose attributes are found by Python's usual rules."""
    kind = type(value)
    if kind_of(value) not in (Kind.INSTANCE, Kind.RECORD):
        return False
    return type(member_of(kind, "__getattribute__")) is not FunctionType


def _parameter(callee: Any, position: int | str) -> Use | None:
    """What a function of the user's does with an argument. None if that is not known."""
    if type(callee) is MethodType:
        return _parameter(callee.__func__, position + 1 if isinstance(position, int) else position)
    if not _is_users_function(callee := steps.unwrapped(callee)):
        return None
    code = callee.__code__
    variables = usage_of(code, callee.__globals__).variables
    count = code.co_argcount + code.co_kwonlyargcount
    if isinstance(position, str):
        return variables.get(position, Use()) if position in code.co_varnames[code.co_posonlyargcount : count] else None
    if position < code.co_argcount:
        return variables.get(code.co_varnames[position], Use())
    # A decorator's wrapper that only passes `*args` on does with them what the function inside does.
    rest = variables.get(code.co_varnames[count]) if code.co_flags & _VARIADIC and not code.co_argcount else None
    is_passed_on = rest and rest.forwarded and not (rest.whole or rest.passed or rest.lookups or rest.aliases)
    inner = steps.wrapped(callee, None)
    return _parameter(inner, position) if is_passed_on and inner is not callee else None


def _resolve(route: tuple[str, ...], names: dict[str, Any]) -> Any:
    value = steps.variable(names, route[0]) if route else ABSENT
    for name in route[1:]:
        value = steps.own(value, name) if is_module(value) else ABSENT
    return value


def _only_shows(call: CallSite, names: dict[str, Any]) -> bool:
    """Whether the call prints or logs its arguments."""
    route = call.callee.route if call.callee else ()
    if not (route and call.is_dropped):
        return False
    if len(route) == 1:
        return _resolve(route, names) is builtins.print and not call.is_redirected
    owner = _resolve(route[:-1], names)
    return route[-1] in _LOGGING and (kind_of(owner) is Kind.TOOL or owner is sys.modules.get("logging", sys))


def imported(request: Import, names: dict[str, Any]) -> str:
    """The name of the module that an `import` statement gives."""
    if request.level:
        return importlib.util.resolve_name("." * request.level + request.name, names.get("__package__"))
    return request.name if request.names else request.name.partition(".")[0]


class Sheet:
    has_whole_objects = False  # other than code
    is_sealed = False

    # These belong to `history.py` and `outlook.py`.
    is_stale = False
    has_changed = False  # calls have changed it, so later calls need a new sheet even if this one holds
    restless: Place | None = None
    probes: tuple[list[Any], list[object]] | None = None
    holders: Any = None

    def __init__(self, mode: Mode) -> None:
        self.mode = mode
        self.read: list[Place] = []
        self.whole: list[Place] = []  # the places in `read` that have a snapshot
        self.lookups: list[tuple[Lookup, Place, dict[str, Any]]] = []  # to be observed, with their code's globals
        self.writes: dict[Spot, Any] = {}  # where the code may write, with the holders
        self.totals: set[Spot] = set()  # the spots in `writes` that the code only ever adds to
        self.called: list[FunctionType] = []  # functions of the user's that are seen if they run
        self.escaped: list[FunctionType] = []  # those that may run unseen, or whose results may be cached
        self.classes: list[type] = []
        self.contextual: list[Place] = []  # the values of context variables, which only the caller's context can check
        self.caches: list[Place] = []  # the places of the functions under `lru_cache`
        self.environment: list[str | None] = []  # the variables that unwatched code reads; None for all
        self.waiting: list[tuple[Use, str, dict[str, Any], bool]] = []  # for modules that are not imported yet
        self.libraries: list[Any] = []  # for the scout: the libraries' modules, functions and objects that were met
        self.checked = _engine.current_wait()  # the wait in which it was last checked, or 0

        self._places: dict[tuple[int, Step, Any], Place] = {}
        self._done: set[tuple[Any, int, bool]] = set()
        self._to_do: list[tuple[Use, Place, dict[str, Any], bool]] = []

    # Places.

    def root(self, step: Step, key: Any, value: Any) -> Place:
        return self._places.setdefault((id(value), step, key), Place(None, step, key, value))

    def copy_of(self, place: Place) -> Place:
        """The place with the same route in this sheet. Another sheet's places are shared, and must stay as they are."""
        if not place.parent:
            return self.root(place.step, place.key, place.value)
        return self.child(self.copy_of(place.parent), place.step, place.key)

    def child(self, parent: Place, step: Step, key: Any = None) -> Place:
        if (found := self._places.get((id(parent), step, key))) is None:
            found = self._places[id(parent), step, key] = Place(parent, step, key, step(parent.value, key))
        return found

    def note(self, place: Place | None) -> None:
        """Notes that the code reads which value this place holds, and likewise each place on the way to it."""
        while place and not place.is_read:
            place.is_read = True
            self.read.append(place)
            place = place.parent

    def note_write(self, holder: object, key: object) -> None:
        self.writes[spot_of(holder, key)] = holder

    def note_whole(self, place: Place, depth: int = 0) -> None:
        """Notes that the code may read all that can be reached from this place."""
        if self.mode is Mode.WRITES:
            return
        self.note(place)
        value, kind = place.value, kind_of(place.value)
        if kind is Kind.ATOM or value is ABSENT or not self._is_new(WHOLE, place, False):
            return
        place.is_whole = True
        self.has_whole_objects |= kind not in (Kind.CODE, Kind.TOOL, Kind.VALUE)
        if type(value) is ContextVar:
            self.contextual.append(current := self.child(place, steps.current))
            self.note_whole(current)
        elif value is os.environ:
            self.environment += [] if self.mode is Mode.OBSERVED else [None]
        elif kind is Kind.INSTANCE and depth < _DEEPEST_EXPANSION and self._is_plain(type(value)):
            # Attribute by attribute, so that a tally among them does not hide a change to the others.
            self.note_whole(self.child(place, steps.kind))
            names = self.child(place, steps.own_names)
            self.note(names)
            for name in (*names.value.split("\n"), *(slot.__name__ for slot in slots_of(ancestry(type(value))))):
                self.note_whole(self.child(place, steps.own, name), depth + 1)
            for member in steps.members_of([type(value)]):
                if type(member) is cached_property and member.attrname:
                    self._of_instance(_READ_WHOLE, place, member.attrname, {}, False)
        else:
            self.take_state(place)
        if type(value) is _lru_cache_wrapper:
            self.note_cache(place)

    def take_state(self, place: Place) -> None:
        state = State(place.value, budget=_OUTLOOK_BUDGET) if self.mode is Mode.OUTLOOK else state_of(place.value)
        place.state = state
        self.whole.append(place)
        # A plain method is seen if it runs, like any function that is called by name.
        plain = (each for each in steps.members_of(state.classes) if not is_one_of(each, _KEEPING))
        methods = set(map(id, map(steps.method_in, plain)))
        self.escaped += [each for each in state.functions if id(each) not in methods]
        for cache in state.caches:
            if _is_users_function(inner := steps.unwrapped(cache)):
                usage_of(inner.__code__, inner.__globals__).is_cached = True
        self.classes += state.classes
        if self.mode is Mode.OUTLOOK:
            self.libraries.append(place.value)

    @staticmethod
    def _is_plain(kind: type) -> bool:
        return all(is_users(base) and is_written_in_python(base) for base in ancestry(kind)[:-1])

    def _is_new(self, what: object, place: Place, is_seen: bool) -> bool:
        count = len(self._done)
        self._done.add((what, id(place.value), is_seen))
        return len(self._done) > count

    # Uses. `names` are the globals of the code that makes the use, and `is_seen` says that the code is watched.

    def follow(self, use: Use, place: Place, names: dict[str, Any], is_seen: bool) -> None:
        self._to_do.append((use, place, names, is_seen and self.mode is Mode.OBSERVED))

    def finish(self) -> None:
        while self._to_do:
            self._follow(*self._to_do.pop())

    def seal(self) -> None:
        """Declares that nothing more will be followed, and frees what that needed."""
        self.is_sealed = True
        self._places.clear()
        self._done.clear()

    def follow_globals(self, usage: Usage, names: dict[str, Any]) -> None:
        root = self.root(steps.namespace, None, names)
        for name in usage.stored_globals:
            self.note_write(names, name)
        for name, use in usage.globals.items():
            self.follow(use, self.child(root, steps.variable, name), names, True)
        self.follow(usage.namespace, root, names, True)
        for request, use in usage.imports.items():
            self.follow_module(use, imported(request, names), names, True)
        self.finish()

    def follow_module(self, use: Use, name: str, names: dict[str, Any], is_seen: bool) -> None:
        module = sys.modules.get(name)
        if module is None or steps.own(steps.own(module, "__spec__"), "_initializing") is True:
            self.waiting.append((use, name, names, is_seen))
        else:
            self.follow(use, self.root(steps.module, name, module), names, is_seen)

    def _follow(self, use: Use, place: Place, names: dict[str, Any], is_seen: bool) -> None:
        value = place.value
        if use.is_total:
            self.totals.add(spot_at(place))
        if not use.is_read and not (use.mentioned and self.mode is Mode.OUTLOOK):
            self._note_stores(use, value)
            return
        if value is ABSENT or kind_of(value) is Kind.ATOM:
            if self._is_used(use, names, set()):
                self.note(place)
            return
        if not self._is_new(use, place, is_seen):
            self.note(place if use.is_read else None)  # another route to the same object
            return
        self._note_stores(use, value)
        if place.depth > _DEEPEST_PLACE or len(self._places) > _MOST_PLACES:
            self.note_whole(place, _DEEPEST_EXPANSION)
            return
        if use.whole or use.forwarded or (use.mentioned and self.mode is Mode.OUTLOOK):
            self.note_whole(place)
        if use.seen:
            self.note(place)
        if use.tested:
            self._measure(place, steps.truth, Use(seen=True), names)
        if use.size:
            self._measure(place, steps.size, use.size, names)
        for alias in use.aliases:
            self.follow(alias, place, names, is_seen)
        for name, attribute in use.attributes.items():
            self._attribute(attribute, place, name, names, is_seen)
        for name, attribute in use.supers.items():
            self._overridden(attribute, place, name, names, is_seen)
        for lookup in use.lookups:
            self._lookup(lookup, place, names, is_seen)
        for call, position in use.passed:
            self._pass(place, call, position, names, is_seen)
        if use.calls:
            self._note_getenv(value, use)
            self.call(place, None, is_seen)

    def _is_used(self, use: Use, names: dict[str, Any], met: set[Use]) -> bool:
        """For a value without parts: whether the code does more with it than show it."""
        if use in met or self.mode is Mode.OUTLOOK:
            return use not in met
        met.add(use)
        return (
            bool(use.whole or use.tested or use.seen or use.forwarded or use.attributes or use.lookups or use.calls)
            or any(not _only_shows(call, names) for call, _ in use.passed)
            or any(self._is_used(each, names, met) for each in (*use.aliases, *filter(None, [use.size])))
        )

    def _note_stores(self, use: Use, value: object) -> None:
        for name in use.stores:
            self.note_write(value, name)
        if use.changed:
            self.note_write(value, WHOLE)

    def _note_getenv(self, value: object, use: Use) -> None:
        if value is os.getenv and self.mode is not Mode.OBSERVED:
            self.environment += [call.first.value if call.first else None for call in use.calls]

    def _measure(self, place: Place, step: Step, use: Use, names: dict[str, Any]) -> None:
        value = place.value
        if is_one_of(value, DICTS + SEQUENCES + SETS):
            self.follow(use, self.child(place, step), names, False)
        elif step is steps.size or member_of(type(value), "__bool__") or member_of(type(value), "__len__"):
            self.note_whole(place)

    def _pass(
        self, place: Place, call: CallSite, position: int | str | None, names: dict[str, Any], is_seen: bool
    ) -> None:
        if self.mode is not Mode.OUTLOOK and _only_shows(call, names):
            return
        callee = _resolve(call.callee.route, names) if call.callee else ABSENT
        self.bind(callee, position, place, is_seen)

    def bind(self, callee: Any, position: int | str | None, place: Place, is_seen: bool) -> None:
        """Follows an argument into the function that it is given to."""
        if position is None or (use := _parameter(callee, position)) is None:
            self.note_whole(place)
            return
        while steps.is_wrapper(callee) or type(callee) is MethodType:
            callee = callee.__func__ if type(callee) is MethodType else steps.wrapped(callee, None)
        function = steps.unwrapped(callee)
        self.follow(use, place, function.__globals__, is_seen and type(callee) is not _lru_cache_wrapper)

    # Look-ups.

    def _lookup(self, lookup: Lookup, place: Place, names: dict[str, Any], is_seen: bool) -> None:
        value = place.value
        if value is os.environ:
            self.environment += [] if is_seen else [lookup.key.value if lookup.key else None]
        elif not lookup.result.is_read and lookup.kind == "item" and self.mode is not Mode.OUTLOOK:
            return
        elif lookup.kind != "attribute" and not is_one_of(
            value, DICTS + (SETS if lookup.kind == "contains" else SEQUENCES)
        ):
            self.note_whole(place)
        elif lookup.key:
            self.look_up(lookup, place, lookup.key.value, names, is_seen)
        elif is_seen:
            self.note(place)
            self.lookups.append((lookup, place, names))
        else:
            self.note_whole(place)

    def look_up(self, lookup: Lookup, place: Place, key: Any, names: dict[str, Any], is_seen: bool) -> None:
        if lookup.kind == "attribute" and type(key) is str:
            self._attribute(lookup.result, place, key, names, is_seen)
        elif not steps.is_key(key):
            self.note_whole(place)
        else:
            found = self.child(place, steps.contains if lookup.kind == "contains" else steps.item, key)
            self.follow(lookup.result, found, names, is_seen)
            if (
                lookup.kind == "item"
                and (factory := self.child(place, steps.part, "default_factory")).value is not ABSENT
            ):
                self.note_write(place.value, WHOLE)
                self.note_whole(factory)

    # Attributes.

    def _attribute(self, use: Use, place: Place, name: str, names: dict[str, Any], is_seen: bool) -> None:
        value = place.value
        if is_module(value) or is_class(value):
            self._member(use, place, name, names, is_seen)
        elif type(value) is FunctionType and name == "__globals__":
            self.follow(use, self.child(place, steps.part, name), names, is_seen)
        elif value is os.environ or (kind_of(value) is Kind.CONTAINER and not is_users(type(value))):
            self._method(use, place, name, names, is_seen)
        elif _is_open(value):
            self._of_instance(use, place, name, names, is_seen)
        else:
            self.note_whole(place)

    def _member(self, use: Use, place: Place, name: str, names: dict[str, Any], is_seen: bool) -> None:
        value = place.value
        if not is_users(value):
            if self.mode is Mode.OUTLOOK:
                self.libraries.append(value)
            self._note_getenv(steps.own(value, name) if is_module(value) else None, use)
            self.follow(use, self.child(place, steps.offered, name), names, is_seen)
        elif is_class(value):
            self._bound(use, self.child(place, steps.inherited, name), place, names, is_seen)
        elif (found := self.child(place, steps.own, name)).value is not ABSENT:
            self.follow(use, found, names, is_seen)
        elif steps.own(value, "__getattr__") is not ABSENT or name == "__dict__":
            self.note_whole(place)
        elif steps.own(value, "__path__") is not ABSENT:
            self.follow_module(use, f"{steps.own(value, '__name__')}.{name}", names, is_seen)
        else:
            self.follow(use, found, names, is_seen)

    def _method(self, use: Use, place: Place, name: str, names: dict[str, Any], is_seen: bool) -> None:
        value = place.value
        is_only_called = not (use.whole or use.passed or use.aliases or use.forwarded)
        if changes(type(value), name):
            self.note_write(value, WHOLE)
            is_update = name in UPDATING_METHODS and (name not in _GIVING or all(call.is_dropped for call in use.calls))
            if not is_one_of(value, DICTS):
                self.totals.add(spot_of(value, WHOLE))
            if is_only_called and is_update and self.mode is not Mode.OUTLOOK:
                return
        if is_only_called and (value is os.environ or is_one_of(value, DICTS)) and all(call.get for call in use.calls):
            for call in use.calls:
                self._lookup(call.get, place, names, is_seen)  # type: ignore[arg-type]
        else:
            self.note_whole(place)

    def _of_instance(self, use: Use, place: Place, name: str, names: dict[str, Any], is_seen: bool) -> None:
        shared = self.child(place, steps.inherited, name)
        sort = type(shared.value)
        if sort is cached_property:
            self.note_write(place.value, name)
            self.call(self.child(shared, steps.part, "func"), place, False)
        if sort is MemberDescriptorType or not member_of(sort, "__set__"):
            found = self.child(place, steps.own, name)
            self.follow(use, found, names, is_seen)
            if found.value is not ABSENT or sort is MemberDescriptorType or sort is cached_property:
                return
        self._bound(use, shared, place, names, is_seen)

    def _overridden(self, use: Use, place: Place, name: str, names: dict[str, Any], is_seen: bool) -> None:
        """Follows an attribute of `super()`, which may lead to any definition in the ancestry."""
        for index, base in enumerate(ancestry(place.value if is_class(place.value) else type(place.value))[1:-1], 1):
            if name in members(base):
                self._bound(use, self.child(place, steps.overridden, (index, name)), place, names, is_seen)

    def _bound(self, use: Use, found: Place, owner: Place, names: dict[str, Any], is_seen: bool) -> None:
        """Follows what a class gives to `owner`, which is the class or an instance of it."""
        value, sort = found.value, type(found.value)
        of_class = is_class(owner.value)
        is_seen_now = is_seen and not (use.whole or use.passed or use.aliases or use.forwarded)
        if value is ABSENT:
            self.follow(use, found, names, is_seen)
            if use.is_read and (of_class or member_of(type(owner.value), "__getattr__")):
                self.note_whole(owner)
        elif not member_of(sort, "__get__") or is_class(value):
            self.follow(use, found, names, is_seen)
        elif sort is staticmethod:
            self.follow(use, self.child(found, steps.part, "__func__"), names, is_seen)
        elif sort is classmethod:
            receiver = owner if of_class else self.child(owner, steps.kind)
            self.call(self.child(found, steps.part, "__func__"), receiver, is_seen_now)
        elif sort is property and not of_class:
            self.call(self.child(found, steps.part, "fget"), owner, is_seen)
        elif _is_users_function(steps.unwrapped(value)):
            if use.attributes or use.whole or use.passed or use.aliases:
                self.note_whole(found)
            self.call(found, None if of_class else owner, is_seen_now)
        elif use.is_read:
            self.note_whole(owner)

    # Calls.

    def call(self, place: Place, receiver: Place | None, is_seen: bool) -> None:
        """Notes that the value of `place` may be called, as a method of `receiver` if there is one."""
        value = place.value
        self.note(place)
        if receiver:
            self.bind(value, 0, receiver, is_seen)
        if not self._is_new(CallSite, place, is_seen):
            return
        if _is_users_function(value):
            self._enter(place, is_seen and self.mode is Mode.OBSERVED)
        elif type(value) is MethodType:
            self.call(self.child(place, steps.part, "__func__"), self.child(place, steps.part, "__self__"), is_seen)
        elif type(value) is partial:
            self.note_whole(self.child(place, steps.part, "args"))
            self.note_whole(self.child(place, steps.part, "keywords"))
            self.call(self.child(place, steps.part, "func"), None, is_seen)
        elif _is_open(value) and _is_users_function(steps.unwrapped(member_of(type(value), "__call__"))):
            self.call(self.child(place, steps.inherited, "__call__"), place, is_seen)
        elif (inner := self.child(place, steps.wrapped)).value is not ABSENT and _is_users_function(
            steps.unwrapped(value)
        ):
            self._unwrap(place, inner, is_seen)
        else:
            self.note_whole(place)

    def _unwrap(self, place: Place, inner: Place, is_seen: bool) -> None:
        """Follows a call through a decorator, which may keep results or other functions to choose from."""
        value = place.value
        if type(value) is _lru_cache_wrapper:
            self.note_cache(place)
        elif steps.is_wrapper(value):
            self.note_whole(self.child(place, steps.own, "version"))
        elif type(value) is not FunctionType:
            self.note_whole(place)
        else:
            for name in value.__code__.co_freevars:
                if (held := self.child(place, steps.cell, name)).value is not inner.value and not is_scratch(name):
                    self.note_whole(held)
        self.call(inner, None, is_seen and steps.is_wrapper(value))

    def note_cache(self, place: Place) -> None:
        if _is_users_function(inner := steps.unwrapped(place.value)):
            usage_of(inner.__code__, inner.__globals__).is_cached = True
            self.caches.append(place)

    def _enter(self, place: Place, is_seen: bool) -> None:
        function = place.value
        (self.called if is_seen else self.escaped).append(function)
        self.note(self.child(place, steps.part, "__code__"))
        for name in ("__defaults__", "__kwdefaults__"):
            self._follow_defaults(self.child(place, steps.part, name), function, is_seen)
        code: CodeType = function.__code__
        usage = usage_of(code, function.__globals__)
        for name in code.co_freevars:
            if name in usage.stored_cells:
                self.note_write(holder_of(self.child(place, steps.cell, name)), name)
            if name in usage.variables and name != "__class__":
                self.follow(usage.variables[name], self.child(place, steps.cell, name), function.__globals__, is_seen)

    def _follow_defaults(self, place: Place, function: FunctionType, is_seen: bool) -> None:
        self.note(place if place.value is None else self.child(place, steps.size))
        first = function.__code__.co_argcount - len(function.__defaults__ or ())
        for key in place.value if type(place.value) is dict else range(len(place.value or ())):
            self.bind(
                function, key if isinstance(key, str) else first + key, self.child(place, steps.item, key), is_seen
            )
