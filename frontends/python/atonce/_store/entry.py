"""One call's dealings with its run's store, from the look-up to the moment that the program uses it."""

import os
from collections.abc import Awaitable
from typing import Any, NamedTuple

from atonce._engine import Claim, Results
from atonce._signals import let_through
from atonce._store import claims, flight, lists, receipts, samples, values
from atonce._store._interim import reads
from atonce._store.keys import Key, digest_of
from atonce._store.receipts import Receipt
from atonce._store.replies import Replies, Ticket
from atonce._store.run import Store
from atonce._store.samples import Sample

Found = tuple[Any] | None  # a result, which may itself be None


class Asked(NamedTuple):
    """A call as the program wrote it. An entry keeps none of this, so that the program's objects die on time."""

    function: Any  # the annotated one
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]

    def plain(self) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
        return self.function.__wrapped__, self.arguments, self.keywords


class NotEarly(Exception):
    """The call is not to be started before the program comes to it."""


class Entry:
    def __init__(self, store: Store, file: Results, asked: Asked) -> None:
        function = asked.function
        self.store = store
        self.name: str = function.name
        self.question = reads.question(*asked)
        self.places: bytes | None = None  # the list by which a stored result was found
        self.expects_replies = False
        self.notes = self.new_notes = b""

        self._file: Results | None = file  # until the call can have no more use for it
        self._process = os.getpid()
        self._owner = Key(function.annotation, self.name, bytes(32), digest_of("question", self.name, self.question))
        self._is_sampled = function.annotation == "unordered"
        self._version = digest_of("version", repr(function.version))
        self._receipts = digest_of("receipts", self._owner.kind, self._owner.digest)
        self._former_code: bytes | None = None
        self._turn: int | None = None
        self._earlier: Receipt | None = None
        self._replies: Replies | None = None
        self._samples: list[Sample] = []
        self._claim: Claim | None = None
        self._change: str | None = None
        self._keeps_result = True
        self._has_begun = self._is_settled = self._has_result = self._is_committed = self._is_dropped = False

    # Looking up.

    def look_up(self, asked: Asked, early: bool, out_of_turn: bool) -> Found:
        file = self._file
        if not file or not self.store.replays(self._owner.kind):
            return None
        self._turn = file.take(self._receipts) if self._is_sampled else 0
        earlier = self._earlier = None if self._turn is None else receipts.find(file, self._receipts, self._turn)
        found = self._find_result(file, asked, early, out_of_turn)
        if not found and not (earlier and earlier.lines):
            found = self._find_former(file, asked, early, out_of_turn)
        if not found and earlier:
            if out_of_turn and self._is_one_of_several(file, earlier):
                raise NotEarly
            self.expects_replies, self.notes = bool(earlier.lines), earlier.notes
            self._replies = Replies(self.store, file, earlier)
        return found

    def _is_one_of_several(self, file: Results, earlier: Receipt) -> bool:
        has_equals = bool(self._turn or receipts.find(file, self._receipts, 1))
        return has_equals and any(
            samples.is_one_of_several(file, self._owner._replace(digest=line.digest), line.number)
            for line in earlier.lines
            if line.sampled
        )

    def _key(self, record: reads.Record, is_moved: bool) -> Key:
        return self._owner._replace(digest=lists.key_digest(self._owner.digest, self._version, record, is_moved))

    def _now(self, places: bytes, asked: Asked, early: bool) -> reads.Record:
        try:
            return reads.Record(places, reads.values_now(places, *asked.plain(), early))
        except reads.NotYet:
            raise NotEarly from None

    def _held_for(self, key: Key) -> Sample | None:
        return next((each for each in self._samples if each.key.digest == key.digest), None)

    def _sample_for(self, file: Results, key: Key) -> Sample | None:
        """A call that finds no sample keeps the number, or the next equal call would stop at the same gap."""
        sample = self._held_for(key)
        if not sample and (sample := Sample.take(file, self.store.held, key)):
            self._samples.append(sample)
        return sample

    def _hold_only(self, sample: Sample | None) -> None:
        for other in self._samples:
            if other is not sample:
                other.give_back()
        self._samples = [sample] if sample else []

    def _find_result(self, file: Results, asked: Asked, early: bool, out_of_turn: bool) -> Found:
        earlier = self._earlier or Receipt()
        candidates = []
        for listed in self.store.lists.of(file, self._owner.digest):
            if not (listed.is_moved and self._is_sampled and earlier.lines):  # a later run has replaced that sample
                record = self._now(listed.places, asked, early)
                candidates.append((self._key(record, listed.is_moved), listed, record))

        for key, listed, record in sorted(candidates, key=lambda each: each[0].digest != earlier.result):
            sample = self._sample_for(file, key) if self._is_sampled else None
            stored = sample.get() if sample else None if self._is_sampled else file.get(key, 0)
            if stored is not None and sample and out_of_turn and (len(candidates) > 1 or sample.is_one_of_several()):
                raise NotEarly
            if stored is not None and (found := self._load(stored, key, record.places, asked)):
                self._hold_only(sample)
                self.store.labels.renew(file, key, sample.number if sample else 0, record.places)
                return found
            if listed.digest not in self.store.used:
                self._change = lists.change(listed, self._version, record)
        return None

    def _load(self, stored: bytes, key: Key, places: bytes, asked: Asked) -> Found:
        try:
            value = values.decode(stored)
        except Exception as error:
            let_through(error)
            message = f"a stored result of {self.name} cannot be used, so it is called again: {error}"
            self.store.warn(self.name, "load", message)
            return None
        self.places = places
        self._is_settled = self._has_result = True
        self.store.used.add(key.digest)
        return (value,)

    def _find_former(self, file: Results, asked: Asked, early: bool, out_of_turn: bool) -> Found:
        """Finds an entry of format 1, and moves it under today's key. Its samples go in the order of their numbers."""
        if not (old := self.store.former_key(file, self._owner, *asked)):
            return None
        self._former_code = old.code
        number = file.next_number(old, 0)
        if number is None:
            self._label(file, {})  # so that `atonce store` knows the old code to be stale, if it is
            return None
        record = self._now(reads.foresee(*asked.plain()).places, asked, early)
        key = self._key(record, is_moved=True)
        if self._is_sampled:
            if out_of_turn and (file.next_number(key, 0) is not None or samples.is_one_of_several(file, old, number)):
                raise NotEarly
            while number is not None and file.take(digest_of("former", *old[1:4]), number) is None:
                number = file.next_number(old, number + 1)
        stored = None if number is None else file.get(old, number)
        if number is None or stored is None or not (found := self._load(stored, key, record.places, asked)):
            return None

        key = key._replace(code=self._label(file, {}))
        self.store.lists.add(file, key, self._owner.digest, self._version, record, is_moved=True)
        with samples.lock:
            sample = self._sample_for(file, key) if self._is_sampled else None
            self._hold_only(sample)
            if sample or not self._is_sampled:
                file.move(old, number, key, sample.number if sample else 0)
        message = (
            "the store has entries of an earlier release, which are matched more loosely: by the text of the program, "
            "not by what a call read; change a function's version= if its settings have changed"
        )
        self.store.messages.say("", "former", message)
        return found

    # Making the call.

    def _make_claim(self, asked: Asked, loop: object) -> Claim | None:
        """A call that sends requests, or whose result cannot be stored, would leave a waiter nothing."""
        if self._is_sampled or not self._file or self._earlier or self.name in self.store.senders:
            return None
        if not self._claim:
            foreseen = reads.foresee(*asked.plain())
            self._claim = self._file.claim(self._key(foreseen, is_moved=False).digest, loop)
        return self._claim

    def wait_async(self, asked: Asked) -> Awaitable[None] | None:
        claim = self._make_claim(asked, claims.running_loop())
        return claims.wait_async(claim) if claim and not claim.may_go_ahead() else None

    def begin_attempt(self, asked: Asked, may_block: bool) -> Found:
        """Returns the result if another thread or process has stored it meanwhile."""
        file = self._file
        if file and not self._is_settled and (claim := self._make_claim(asked, None) if may_block else self._claim):
            if may_block:
                claims.wait(claim)
            found = self._find_result(file, asked, early=False, out_of_turn=False)
            if found or receipts.find(file, self._receipts, 0):
                self.end_attempt()
            if found:
                return found
        if not self._is_settled:
            self._has_begun = True
            flight.begin(self)
        return None

    def end_attempt(self) -> None:
        claim, self._claim = self._claim, None
        if claim:
            claim.release()

    def _label(self, file: Results, code: dict[str, bytes]) -> bytes:
        parts = {"version=": self._version, **code}
        if self._former_code:
            parts[""] = self._former_code
        return self.store.labels.code(file, self._owner, parts)

    def ask(self, request: bytes, sampled: bool, parts: dict[str, bytes]) -> Ticket:
        """The place of the reply to a request. `parts` are digests of its parts, by names that the user would know."""
        self.keep_no_result()
        file = self._file or self.store.file
        if file and not any(self._owner.code):  # a guess, until the call has ended
            self._owner = self._owner._replace(code=self.store.labels.latest.get(self.name) or self._label(file, {}))
        with samples.lock:
            self._replies = self._replies or Replies(self.store, file, None)
        return self._replies.ask(file, self._owner, request, sampled, parts)

    def keep_no_result(self) -> None:
        """The call is stored by its requests, if at all. Equal pure requests wait for each other instead."""
        self._keeps_result = False
        self.store.senders.add(self.name)
        self.end_attempt()

    def forget_requests(self) -> None:
        """Those of an attempt that failed stay off the receipt."""
        if self._replies:
            self._replies.forget()

    # Afterwards. Ctrl-C may interrupt each of these, which is then called again.

    def settle(self, reading: Any, *result: Any) -> None:
        """Saves the call's result, if it has one."""
        file = self._file
        if file and not self._is_settled and self._process == os.getpid():
            if result:
                self._save(file, reading or reads.Reading(), result[0])
            else:
                self._hold_only(None)
            if self._replies:
                self._replies.end_reservations(file)
            self._is_settled, self._has_result = True, bool(result)
            if self._is_dropped:
                self.drop()
        self.end_attempt()
        flight.end(self)
        if not self._is_sampled:
            self._file = None

    def _save(self, file: Results, reading: Any, result: object) -> None:
        self._owner = self._owner._replace(code=self._label(file, reading.code))
        if self._replies:
            self._replies.relabel(self._owner.code)
        if self._keeps_result and not values.is_stream(result) and self._save_result(file, reading, result):
            return
        self._hold_only(None)
        if not self._is_sampled:
            self._keep_receipt(file, 0)

    def _save_result(self, file: Results, reading: Any, result: object) -> bool:
        try:
            record = reading.record()
        except reads.Unstorable as reason:
            if str(reason):  # otherwise the program changed a setting while the call ran ahead of it
                self.store.warn(self.name, "key", f"calls of {self.name} are not stored: {reason}")
            return False
        try:
            encoded = values.encode(result)
        except Exception as error:
            let_through(error)
            self.store.refuse_result(self.name, error)
            return False
        if not self.store.may_hold(self.name, encoded):
            return False
        key = self._key(record, is_moved=False)
        self.store.used.add(key.digest)
        self.store.lists.add(file, key, self._owner.digest, self._version, record, is_moved=False)
        if not self._is_sampled:
            file.put(key, 0, encoded)
        elif sample := self._held_for(key) or Sample.take(file, self.store.held, key, vacant=self.store.resume):
            self._hold_only(sample)
            sample.put(key, encoded)
        return True

    def _keep_receipt(self, file: Results, turn: int, result: bytes = b"") -> None:
        lines = self._replies.lines() if self._replies else ()
        receipts.keep(file, self._owner, self._receipts, turn, Receipt(lines, self.new_notes or self.notes, result))

    def commit(self) -> None:
        """The program uses the call now. These come in program order."""
        file = self._file or self.store.file
        if file and not self._is_committed and self._process == os.getpid():
            self._is_committed = True
            if self._has_result and self._is_sampled:
                self._commit_sample(file)
            if self._has_result:
                self._explain(file)
        if self._is_settled or not self._has_begun:  # the answer of a call that has timed out may still come
            self.close()

    def _commit_sample(self, file: Results) -> None:
        turn = file.take(digest_of("used", self._receipts))
        for sample in self._samples:
            sample.commit()
            if turn is not None and (self._earlier or len(self.store.lists.of(file, self._owner.digest)) > 1):
                self._owner = self._owner._replace(code=file.code_of(sample.key, sample.number))
                self._keep_receipt(file, turn, sample.key.digest)
        if turn is not None and self._replies and not self._samples:
            self._keep_receipt(file, turn)

    def _explain(self, file: Results) -> None:
        """A call with new arguments has nothing to be compared with, unless it is its function's first in the run."""
        replies, first = self._replies, digest_of("first", self.name)
        was_paid = self.places is None and (not replies or self._keeps_result or replies.were_sent())
        change = self._change if self._keeps_result or not replies else replies.change
        if file.take(first, 0) is not None and was_paid:
            now, before = (
                Receipt(replies.lines()[:1] if replies else (), result=self.question),
                receipts.find(file, first, 0),
            )
            receipts.keep(file, self._owner, first, 0, now)
            if not change and before and before.result != now.result:
                pairs = zip(before.lines, now.lines, strict=False)
                change = (
                    next((receipts.difference(a.parts, b.parts) for a, b in pairs), None) or "its arguments changed"
                )
        if change and was_paid and self.store.resume:
            self.store.messages.say(self.name, "change", f"{self.name} is called again: {change}")

    def drop(self) -> None:
        """The program will not use this call, so the next equal one takes its numbers, even while it still runs."""
        file = self._file
        if file and self._is_sampled and not self._is_committed and self._process == os.getpid():
            self._is_dropped = True
            self._give_back(file)
            if self._replies:
                self._replies.end_reservations(file)
                self._replies.give_back()

    def _give_back(self, file: Results) -> None:
        self._hold_only(None)
        turn, self._turn = self._turn, None
        if turn is not None and self._is_sampled:
            file.give_back(self._receipts, turn)

    def close(self) -> None:
        self.settle(None)
        self.drop()
        if self._file and not self._has_result and self._process == os.getpid():
            self._give_back(self._file)  # a failure takes no number, but the replies that it failed on are used up
        self._hold_only(None)
        self._file = self._replies = None
