"""What one call has read: the sheets of the code that ran, its own sheet, and facts about the world outside."""

import sys
from types import CodeType, FrameType, FunctionType
from typing import Any
from weakref import ref

from atonce import _engine
from atonce._objects import Kind, is_users, kind_of, package_of
from atonce._objects.bytecode import usage_of
from atonce._objects.reads import history, libraries, notices, outside
from atonce._objects.reads import places as steps
from atonce._objects.reads.outside import Fact
from atonce._objects.reads.places import ABSENT, Place, methods_of
from atonce._objects.reads.sheet import WHOLE, Mode, Sheet
from atonce._objects.usage import IS_FUNCTION, Lookup, Usage, Use

# The references are weak and have no callbacks, since CPython would drop a Ctrl-C that struck in one.
_of_roots: "dict[tuple[int, steps.Step, object, Mode], ref[Sheet]]" = {}
_MOST_ROOTS = 1024
_TRIES = 3

# Only the hook sees what these read.
_LEADING_OUTSIDE = frozenset(
    {"__import__", "eval", "exec", "expanduser", "expandvars", "import_module", "start", "submit", "Pool"}
    | {"exists", "getmtime", "getsize", "is_dir", "is_file", "isdir", "isfile", "stat"}
)


def _is_reusable(sheet: Sheet | None) -> bool:
    if not sheet or sheet.waiting or (sheet.contextual and not history.suits_context(sheet)):
        return False
    return history.held_lately(sheet) and not sheet.has_changed


def _sheet_of_globals(usage: Usage, names: dict[str, Any], mode: Mode) -> Sheet:
    sheet: Sheet | None = usage.sheets[mode, id(names)]() if (mode, id(names)) in usage.sheets else None
    if sheet and _is_reusable(sheet):
        return sheet
    # If a wait begins while the sheet is made, nothing can tell who made the next change, so it is made again.
    for _ in range(_TRIES):
        made = Sheet(mode)
        made.follow_globals(usage, names)
        if made.checked == _engine.current_wait():
            break
    made.seal()
    usage.sheets[mode, id(names)] = ref(made)
    return made


def _sheet_of_root(step: steps.Step, key: int | str | None, value: object, mode: Mode) -> Sheet:
    """The sheet of the annotated function's code, defaults and closure, or of all that an argument holds."""
    known = _of_roots.get((id(value), step, key, mode))
    sheet = known() if known else None
    if not sheet or not _is_reusable(sheet):
        sheet = Sheet(mode)
        if step is steps.function:
            sheet.call(sheet.root(step, key, value), None, True)
        else:
            sheet.note_whole(sheet.root(step, key, value))
        sheet.finish()
        sheet.seal()
        if len(_of_roots) > _MOST_ROOTS:
            _of_roots.clear()
        _of_roots[id(value), step, key, mode] = ref(sheet)
    return sheet


def _kinds(place: Place) -> set[type]:
    return set(map(type, place.state.holders)) if place.state else set()


def keyed(arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> list[tuple[int | str, Any]]:
    return [*enumerate(arguments), *(keywords or {}).items()]


def is_receiver(function: object, key: int | str) -> bool:
    inner = steps.unwrapped(function)
    is_unbound = steps.part(function, "__self__") is ABSENT
    return key == 0 and is_unbound and type(inner) is FunctionType and inner.__code__.co_varnames[:1] == ("self",)


def counts_by_use(function: object, key: int | str, value: object) -> bool:
    """Whether an argument counts by what is read of it, and not by all that it holds."""
    return kind_of(value) is Kind.INSTANCE or (kind_of(value) is not Kind.ATOM and is_receiver(function, key))


class Reading(_engine.Watch):
    """What one call has read. The engine calls `enter`, `look_up`, `audit` and `stop_observing` while the call runs."""

    def __init__(self, function: object, mode: Mode = Mode.OBSERVED) -> None:
        self.function = function
        self.mode = mode
        self.sheets: list[Sheet] = []
        self.ran: dict[CodeType, dict[str, Any]] = {}  # the user's code that ran, with its globals
        self.facts: dict[Fact, Any] = {}
        self.kept_facts: dict[Fact, Any] = {}  # those that an earlier call read for this one, as they were then
        self.written: set[str] = set()
        self.named_files: list[str] = []  # those among its arguments
        self.library_changes = libraries.changes
        self.outer: Reading | None = None
        self.is_running = False
        self.held = True  # nothing that it read was changed while it ran

        self._own: Sheet | None = None
        self._lookups: dict[tuple[Usage, int, int], list[tuple[Lookup, Place, dict[str, Any]]]] = {}
        self._foreseen: set[tuple[Usage, int]] = set()

    @property
    def own(self) -> Sheet:
        """The sheet of its arguments and look-ups. Most calls need none."""
        if not self._own:
            self._own = Sheet(self.mode)
            self.sheets.append(self._own)
        return self._own

    # Gathering.

    def start(self, arguments: tuple[Any, ...], keywords: dict[str, Any] | None, has_objects: bool = True) -> None:
        """Adds the function and its arguments. Plain data needs no place, since the call's key compares it."""
        self.add(_sheet_of_root(steps.function, None, self.function, self.mode))
        for key, value in keyed(arguments, keywords) if has_objects else ():
            self.take_argument(key, value)
        self.take_news()

    def name_files(self, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> None:
        """Notes the files that the arguments name, since code in C may read them without any event."""
        self.named_files = list(outside.files_among((*arguments, *(keywords or {}).values())))

    def take_argument(self, key: int | str | None, value: object) -> None:
        if kind_of(value) is Kind.ATOM:
            return
        if key is not None and (self.mode is Mode.OUTLOOK or counts_by_use(self.function, key, value)):
            self.own.bind(self.function, key, self.own.root(steps.argument, key, value), True)
        else:
            self.add(_sheet_of_root(steps.argument, key, value, self.mode))

    def add(self, sheet: Sheet) -> None:
        if sheet in self.sheets:
            return
        self.sheets.append(sheet)
        if self.is_running:
            history.use(sheet, self)
        if sheet.lookups or sheet.escaped or self.mode is not Mode.OBSERVED:
            self._take(sheet, sheet.lookups, sheet.escaped, sheet.called, sheet.classes)

    def take_news(self) -> None:
        """Follows up whatever has been added to the call's own sheet since this was last called."""
        if not (own := self._own):
            return
        own.finish()
        while own.lookups or own.escaped:
            lookups, escaped, own.lookups, own.escaped = own.lookups, own.escaped, [], []
            self._take(own, lookups, escaped, [], [])
            own.finish()
        if self.mode is not Mode.OBSERVED:
            self._take(own, [], [], own.called, own.classes)
        if self.is_running and any(own.has_whole_objects or key is not WHOLE for _, key in own.writes):
            history.use(own, self)

    def _take(
        self, sheet: Sheet, lookups: list[Any], escaped: list[Any], called: list[Any], classes: list[type]
    ) -> None:
        for lookup, place, names in lookups:
            if self.mode is Mode.OBSERVED:
                self._lookups.setdefault((lookup.usage, lookup.offset, id(place.value)), []).append(
                    (lookup, place, names)
                )
                self.containers.add(id(place.value))
                self.traced.add(lookup.usage)
            else:
                self.own.note_whole(self.own.copy_of(place))
        if self.mode is Mode.FORESEEN and sheet.has_whole_objects:
            self._foresee_writes(sheet)
        for name in sheet.environment:
            self.note_fact(("environment", "") if name is None else ("environment variable", str(name)))
        for function in escaped if self.mode is Mode.OBSERVED else (*escaped, *called, *methods_of(classes)):
            self.foresee(function.__code__, function.__globals__)

    def foresee(self, code: CodeType, names: dict[str, Any]) -> None:
        """Adds all that this code may read, whether or not it is seen to run."""
        usage = usage_of(code, names)
        if (usage, id(names)) in self._foreseen:
            return
        self._foreseen.add((usage, id(names)))
        if usage.is_cached:
            self.inherit_facts(usage)
        sheet = _sheet_of_globals(usage, names, Mode.FORESEEN if self.mode is Mode.OBSERVED else self.mode)
        self.add(sheet)
        for function in methods_of(sheet.classes):
            self.foresee(function.__code__, function.__globals__)
        for inner in usage.inner:
            self.foresee(inner, names)

    def usages(self) -> list[Usage]:
        """The usages of all the code that has been foreseen."""
        return [usage for usage, _ in self._foreseen]

    def inherit_facts(self, usage: Usage) -> None:
        """Adds the files and variables that this code read in earlier calls, since it may have kept what it found."""
        for fact, stamp in list(usage.outside.items()):
            self.kept_facts[fact] = stamp

    def note_fact(self, fact: Fact, frame: FrameType | None = None) -> None:
        if fact[1] in self.written and fact[0] != "environment variable":
            return
        if fact not in self.facts:
            self.facts.setdefault(fact, outside.stamp_of(fact))  # another thread may take an earlier one meanwhile
        while frame:
            usage = _engine.note_on(frame.f_code)
            if type(usage) is Usage and usage.may_keep:
                usage.outside[fact] = self.facts[fact]
            frame = frame.f_back
        if self.outer:
            self.outer.note_fact(fact)

    # Events.

    def enter(self, frame: FrameType) -> None:
        code, names = frame.f_code, frame.f_globals
        note = _engine.note_on(code)
        if note is None and not is_users(names):
            note = notices.BY_FUNCTION.get((names.get("__name__"), code.co_qualname))
            _engine.set_note(code, note)
            libraries.note_code(code, names)
        elif not callable(note):
            usage = usage_of(code, names)
            usage.runs += 1
            self.entered.add(usage)
            self.ran[code] = names
            if self.mode is not Mode.OBSERVED:
                self.foresee(code, names)
            elif code.co_name != "<module>" or code.co_filename.startswith("<"):  # not the body of a module
                self.add(_sheet_of_globals(usage, names, Mode.OBSERVED))
            self._note_writes(usage, frame)
            self.take_news()
        if callable(note):
            note(self, frame)

    def _note_writes(self, usage: Usage, frame: FrameType) -> None:
        """Notes what a starting function may change through its variables.

        It may have been handed part of something that was read as a whole, by a route that was not followed.
        """
        if not usage.may_change or not any(sheet.has_whole_objects for sheet in self.sheets):
            return
        writes = Sheet(Mode.WRITES)
        for name, value in frame.f_locals.items() if frame.f_code.co_flags & IS_FUNCTION else ():
            if name in usage.variables:
                writes.follow(usage.variables[name], writes.root(steps.argument, name, value), frame.f_globals, False)
        writes.finish()
        self.own.writes.update(writes.writes)
        self.own.totals |= writes.totals

    def _foresee_writes(self, sheet: Sheet) -> None:
        """As `_note_writes`, for code that runs unseen: any method of an instance that was read whole may change it."""
        writes = Sheet(Mode.WRITES)
        for place in (each for each in sheet.read if each.is_whole and kind_of(each.value) is Kind.INSTANCE):
            for method in methods_of([type(place.value)]):
                if not usage_of(method.__code__, method.__globals__).is_setup:
                    writes.bind(method, 0, writes.root(steps.argument, 0, place.value), False)
        writes.finish()
        self.own.writes.update(writes.writes)

    def look_up(self, usage: Usage, offset: int, container: int, key: object) -> None:
        for lookup, place, names in self._lookups.get((usage, offset, container), ()):
            self.own.look_up(lookup, self.own.copy_of(place), key, names, True)
        self.take_news()

    def stop_observing(self) -> None:
        """Code may run unseen, so from now on the call counts as reading all that it could."""
        if self.mode is not Mode.OBSERVED:
            return
        self.mode = Mode.FORESEEN
        self.traced.clear()
        self._take(self.own, [each for found in self._lookups.values() for each in found], [], [], [])
        for sheet in list(self.sheets):
            self._take(sheet, [], [], sheet.called, sheet.classes)
        for code, names in list(self.ran.items()):
            self.foresee(code, names)
        self.take_news()

    def rest(self) -> None:
        """Stops watching a call that computes at length, which the hook slows, if its code shows all that it reads."""
        foreseen = Reading(self.function, Mode.FORESEEN)
        foreseen.start((), None)
        for code, names in list(self.ran.items()):
            foreseen.foresee(code, names)
        values = [place.value for sheet in (*self.sheets, *foreseen.sheets) for place in sheet.read]
        values += [
            each for sheet in (*self.sheets, *foreseen.sheets) for place in sheet.whole for each in _kinds(place)
        ]
        is_plain = not any(usage.names & _LEADING_OUTSIDE for usage in foreseen.usages())
        if is_plain and not any(map(package_of, values)) and not any(each.waiting for each in foreseen.sheets):
            self.stop_observing()
            self.is_resting = True

    def note_import(self, name: str) -> None:
        self.own.waiting.append((Use(whole=True), name, {}, False))

    def spread(self) -> None:
        """Notes that the call hands work to other threads or processes, whose code runs unseen."""
        self.stop_observing()
        if self.is_running and self not in _engine.spread_watches:
            _engine.spread_watches.append(self)

    def audit(self, event: str, arguments: tuple[Any, ...], is_own: bool) -> None:
        """Takes an audit event. One from an unwatched thread may be the program's, so its writes are not the call's."""
        written = notices.on_audit(self, event, arguments, sys._getframe().f_back)
        if is_own:
            self.written.update(written)

    # The beginning and the end.

    def begin(self, arguments: tuple[Any, ...], keywords: dict[str, Any] | None, has_objects: bool) -> None:
        self.is_running = True
        libraries.check_lately()
        self.library_changes = libraries.changes
        self.start(arguments, keywords, has_objects)

    def finish(self) -> None:
        """Completes the reading of a call that has ended, with the modules that it has imported meanwhile."""
        for use, name, names, _ in [each for sheet in self.sheets for each in sheet.waiting]:
            if name in sys.modules:
                self.own.follow_module(use, name, names, False)
        self.take_news()
        self.held = all([history.holds(sheet, self.sheets, is_ending=True) for sheet in self.sheets])  # noqa: C419
        self.is_running = False
        for sheet in self.sheets:
            history.stop_using(sheet, self)
        if self in _engine.spread_watches:
            _engine.spread_watches.remove(self)
        for table in (self._lookups, self.entered, self.traced, self.containers):
            table.clear()

    def forget_arguments(self) -> None:
        """Lets go of the arguments. An equal call is found by their state, so it does not need them to be alive."""
        given = [each for each in self.sheets if each.is_sealed and each.read and each.read[0].step is steps.argument]
        self.held &= not any(each.restless or each.is_stale or each.contextual for each in given)
        self.sheets = [each for each in self.sheets if each not in given and each is not self._own]
        if old := self._own:
            self._own = None
            if kept := [place for place in old.read if place.root().step is not steps.argument]:
                self.own.read, self.own.whole = kept, [place for place in kept if place.state]
            if old.contextual:
                self.own.contextual = old.contextual
            if old.restless or old.is_stale:
                self.held = False

    def holds(self) -> bool:
        """Whether the call would read now what it has read so far."""
        libraries.check_lately()
        if self.is_broken or not self.held or self.library_changes != libraries.changes:
            return False
        if not all(history.held_lately(sheet, self.sheets) for sheet in list(self.sheets)):
            return False
        facts = list(self.facts.items())
        return not facts or all(fact[1] in self.written or outside.holds(fact, stamp) for fact, stamp in facts)

    def is_repeatable(self) -> bool:
        """Whether it holds, and the call has not itself changed what it read, so that an equal call can share it."""
        has_changed = any(sheet.restless for sheet in self.sheets) or any(
            fact[0] == "file" and fact[1] in self.written and stamp[0] and not outside.holds(fact, stamp)
            for fact, stamp in list(self.facts.items())
        )
        return not has_changed and self.holds()
