"""A call's result in the store, found and kept by what the call read."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from atonce._engine import Results
from atonce._objects import reads
from atonce._requests.former import holds_failed_generation
from atonce._signals import let_through
from atonce._store import lists, samples, values
from atonce._store.keys import DIGEST_BYTES, Key, digest_of
from atonce._store.lists import Origin, Question
from atonce._store.receipts import Receipt
from atonce._store.run import Store
from atonce._store.samples import Sample

Found = tuple[Any] | None  # a result, which may itself be None

_LOOSELY = (
    "the store has entries of an earlier release, which are matched more loosely: by the text of the program, not by "
    "what a call read; change a function's version= if its settings have changed"
)


class NotEarly(Exception):
    """The call is not to be started before the program comes to it."""


class Asked(NamedTuple):
    """A call as the program wrote it. Nothing keeps this, so that the program's objects die on time."""

    function: Any  # the annotated one
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    early: bool = False  # it is ahead of the program
    out_of_turn: bool = False  # a call of the function that comes earlier has yet to be started

    def plain(self) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
        return self.function.__wrapped__, self.arguments, self.keywords

    def evaluate(self, places: bytes) -> reads.Record:
        try:
            return reads.Record(places, reads.values_now(places, *self.plain(), self.early))
        except reads.NotYet:
            raise NotEarly from None


class Result:
    def __init__(self, store: Store, function: Any, given: bytes) -> None:
        """`given` is a digest of the arguments."""
        kind, name = function.annotation, function.name
        self.question = Question(digest_of("question", kind, name, given), digest_of(repr(function.version)))
        self.owner = Key(kind, name, bytes(DIGEST_BYTES), self.question.digest)  # its code is known once it has run
        self.is_sampled: bool = kind == "unordered"
        self.places: bytes | None = None  # the list by which it was found
        self.change: str | None = None  # why none was found, though an earlier run had made this call
        self.was_saved = False
        self._store = store
        self._samples: list[Sample] = []
        self._topics = [self.question.digest]  # those under which the lists of equal calls are noted
        self._former_code: bytes | None = None

    def label(self, file: Results, code: dict[str, bytes]) -> None:
        labels = self._store.labels
        self.owner = self.owner._replace(
            code=labels.code(file, self.owner, self.question.version, code, self._former_code)
        )

    def _sample_for(self, file: Results, key: Key, vacant: bool = False) -> Sample | None:
        """A call that finds no sample keeps the number, or the next equal call would stop at the same gap."""
        sample = next((each for each in self._samples if each.key.digest == key.digest), None)
        if not sample and (sample := Sample.take(file, self._store.held, key, vacant)):
            self._samples.append(sample)
        return sample

    def hold_only(self, sample: Sample | None) -> None:
        for other in self._samples:
            if other is not sample:
                other.give_back()
        self._samples = [sample] if sample else []

    def _load(self, stored: bytes | None, places: bytes, asked: Asked) -> Found:
        if stored is None:
            return None
        try:
            value = values.decode(stored, lambda: reads.existing(*asked.plain(), places))
        except Exception as error:
            let_through(error)
            name = self.owner.function
            self._store.warn(name, "load", f"a stored result of {name} cannot be used, so it is called again: {error}")
            return None
        self.places = places
        return (value,)

    def find(self, file: Results, asked: Asked, receipt: Receipt) -> Found:
        """Equal samples may have read different things. The receipt then tells which list was this call's."""
        candidates = list(self._store.lists.candidates(file, self.question, asked.evaluate))
        self._topics[1:] = [each.digest for each in candidates if each.origin is Origin.STEM]
        for candidate in sorted(candidates, key=lambda each: each.digest != receipt.result):
            is_replaced = candidate.origin is Origin.FORESEEN and self.is_sampled and receipt.lines
            if candidate.origin is Origin.STEM or is_replaced:
                continue
            key = self.owner._replace(digest=candidate.digest)
            sample = self._sample_for(file, key) if self.is_sampled else None
            stored = sample.get() if sample else None if self.is_sampled else file.get(key, 0)
            if stored and sample and asked.out_of_turn and (receipt.result or sample.is_one_of_several()):
                raise NotEarly
            if found := self._load(stored, candidate.record.places, asked):
                self.hold_only(sample)
                self._store.used.update(self._topics, [key.digest])
                self._store.labels.renew(file, key, sample.number if sample else 0, candidate.record.places)
                return found
        if self._store.resume:
            changes = (each.change(self.question) for each in candidates[::-1] if each.latest not in self._store.used)
            self.change = next(filter(None, changes), None)
        return None

    def find_former(self, file: Results, asked: Asked) -> Found:
        """Finds an entry of format 1, and moves it under today's key. Its samples go in the order of their numbers."""
        if not (old := self._store.former_key(file, self.owner, *asked[:3])):
            return None
        self._former_code = old.code
        self.label(file, reads.code_names(asked.function.__wrapped__))
        if (number := file.next_number(old, 0)) is None:
            return None
        record = asked.evaluate(reads.foresee(*asked.plain()).places)
        key = self.owner._replace(digest=self.question.key_digest(record, Origin.FORESEEN))
        if self.is_sampled:
            has_moved = file.next_number(key, 0) is not None
            if asked.out_of_turn and (has_moved or samples.is_one_of_several(file, old, number)):
                raise NotEarly
            # They are numbered apart, since they stay where they are in a store that cannot be written.
            while number is not None and file.take(digest_of("former", *old[1:4]), number) is None:
                number = file.next_number(old, number + 1)
        if number is None or not (found := self._load(file.get(old, number), record.places, asked)):
            return None
        if holds_failed_generation(found[0]):
            self.places = None
            return None
        self._place(file, record, Origin.FORESEEN, partial(file.move, old, number))
        self._store.messages.say("", "former", _LOOSELY)
        return found

    def _place(self, file: Results, record: reads.Record, origin: Origin, write: Callable[[Key, int], None]) -> None:
        """Notes the list, and then calls `write` with the entry's key and number."""
        *stems, digest = self._store.lists.add(file, self.owner, self.question, record, origin)
        self._topics[1:] = stems
        self._store.used.update(stems, [digest])
        key = self.owner._replace(digest=digest)
        with samples.lock:
            sample = self._sample_for(file, key, vacant=self._store.resume) if self.is_sampled else None
            self.hold_only(sample)
            if sample or not self.is_sampled:
                write(key, sample.number if sample else 0)

    def save(self, file: Results, reading: reads.Attempt, result: object) -> bool:
        name = self.owner.function
        try:
            record = reading.record()
            encoded = values.encode(result, lambda: reading.existing)
        except reads.Unstorable as reason:
            if str(reason):  # otherwise the program changed a setting while the call ran ahead of it
                self._store.refuse_calls(name, reason)
            return False
        except Exception as error:
            let_through(error)
            self._store.refuse_result(name, error)
            return False
        if not self._store.may_hold(name, encoded):
            return False
        self._place(file, record, Origin.OBSERVED, lambda key, number: file.put(key, number, encoded))
        self.was_saved = True
        return True

    def commit(self, file: Results) -> bytes | None:
        """Gives a sample its number in program order. Returns its key's digest, if its question has other lists too."""
        if not self._samples:
            return None
        sample = self._samples.pop()
        sample.commit()
        if not lists.has_several(file, self._topics):
            return None
        self.owner = self.owner._replace(code=file.code_of(sample.key, sample.number))
        return sample.key.digest
