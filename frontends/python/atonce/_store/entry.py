"""One call's dealings with its run's store, from the look-up to the moment that the program uses it."""

import os
from collections.abc import Awaitable
from functools import partial
from typing import Any

from atonce._engine import Claim, Results
from atonce._objects import reads
from atonce._store import claims, flight, receipts, samples
from atonce._store.keys import digest_of
from atonce._store.lists import Origin
from atonce._store.receipts import Receipt
from atonce._store.replies import Replies, Ticket
from atonce._store.results import Asked, Found, NotEarly, Result
from atonce._store.run import Store


class Entry:
    """A call that sends requests to models is kept as their replies and a receipt; any other as its result."""

    def __init__(self, store: Store, file: Results, asked: Asked) -> None:
        self.store = store
        self.name: str = asked.function.name
        self.question = reads.question(*asked.plain())
        self.expects_replies = False
        self.notes = self.new_notes = b""  # those on the earlier run's receipt, and those for this run's

        self._file: Results | None = file  # until the call can have no more use for it
        self._process = os.getpid()
        self._result = Result(store, asked.function, self.question)
        self._is_sampled = self._result.is_sampled
        self._receipts = digest_of("receipts", self._result.question.digest)
        self._turn: int | None = None  # among the sampled calls with this question, as far as the look-up can tell
        self._earlier: Receipt | None = None
        self._replies: Replies | None = None
        self._claim: Claim | None = None
        self._mark = 0  # the store's writes up to this one must be safe before the program sees the answer
        self._keeps_result = True
        self._has_begun = self._is_settled = self._has_result = self._is_committed = self._is_dropped = False

    @property
    def places(self) -> bytes | None:
        """The list by which a stored result was found."""
        return self._result.places

    def _own_file(self) -> Results | None:
        """A forked child leaves its copy of an entry to the parent."""
        return self._file if self._process == os.getpid() else None

    def look_up(self, asked: Asked) -> Found:
        file = self._file
        if not file or not self.store.replays(self._result.owner.kind):
            return None
        turn = self._turn = file.take(self._receipts) if self._is_sampled else 0
        earlier = self._earlier = None if turn is None else receipts.find(file, self._receipts, turn)
        found = self._result.find(file, asked, earlier or Receipt())
        if not found and not (earlier and earlier.lines):
            found = self._result.find_former(file, asked)
        if found:
            self._is_settled = self._has_result = True
        elif earlier:
            if asked.out_of_turn and self._is_one_of_several(file, earlier):
                raise NotEarly
            self.expects_replies, self.notes = bool(earlier.lines), earlier.notes
            self._replies = Replies(self.store, file, earlier, explains=self._receipts not in self.store.used)
        return found

    def _is_one_of_several(self, file: Results, earlier: Receipt) -> bool:
        return bool(self._turn or receipts.find(file, self._receipts, 1)) and self._has_rivals(file, earlier)

    def _has_rivals(self, file: Results, receipt: Receipt) -> bool:
        """Whether the store has other samples for one of the receipt's requests."""
        return any(
            samples.is_one_of_several(file, self._result.owner._replace(digest=line.digest), line.number)
            for line in receipt.lines
            if line.sampled
        )

    def _make_claim(self, asked: Asked, loop: object) -> Claim | None:
        """A call that sends requests, or whose result cannot be stored, would leave a waiter nothing."""
        if self._is_sampled or not self._file or self._earlier or self.name in self.store.senders:
            return None
        if not self._claim:
            foreseen = reads.foresee(*asked.plain())
            self._claim = self._file.claim(self._result.question.key_digest(foreseen, Origin.OBSERVED), loop)
        return self._claim

    def wait_async(self, asked: Asked) -> Awaitable[None] | None:
        """Does the waiting of `begin_attempt` for a call on an event loop."""
        if claim := self._make_claim(asked, claims.running_loop()):
            return None if claim.may_go_ahead() else claims.poll(claim.may_go_ahead)
        if (file := self._file) and not file.is_safe(mark := file.mark()):
            return claims.poll(partial(file.is_safe, mark))
        return None

    def begin_attempt(self, asked: Asked, may_block: bool) -> Found:
        """Returns the result if another thread or process has stored it meanwhile.

        An attempt waits for the earlier answers to reach a server, as they have once that grants a claim. Otherwise a
        kill could lose more of them than the limit lets be in flight.
        """
        if self._is_settled or not (file := self._file):
            return None
        if claim := self._make_claim(asked, None) if may_block else self._claim:
            if may_block:
                claims.wait(claim)
            if found := self._result.find(file, asked, Receipt()):
                self._is_settled = self._has_result = True
                self.end_attempt()
                return found
            if receipts.find(file, self._receipts, 0):
                self.end_attempt()
        elif may_block and (mark := file.mark()):
            file.wait(mark)
        self._has_begun = True
        flight.begin(self)
        return None

    def end_attempt(self) -> None:
        claim, self._claim = self._claim, None
        if claim:
            claim.release()

    def ask(self, request: bytes, sampled: bool, parts: dict[str, bytes]) -> Ticket:
        """The place of the reply to a request. `parts` are digests of its parts, by names that the user would know."""
        self.keep_no_result()
        file, result = self._file or self.store.file, self._result
        if file and not self._is_settled:  # a guess, until the call has ended
            if latest := self.store.labels.latest.get(self.name):
                result.owner = result.owner._replace(code=latest)
            else:
                result.label(file, {})
        with samples.lock:
            replies = self._replies = self._replies or Replies(self.store, file, None, explains=False)
        return replies.ask(file, result.owner, request, sampled, parts)

    def keep_no_result(self) -> None:
        """The call is stored by its requests, if at all. Equal pure requests wait for each other instead."""
        self._keeps_result = False
        self.store.senders.add(self.name)
        self.end_attempt()

    def forget_requests(self) -> None:
        """Those of an attempt that failed stay off the receipt."""
        if self._replies:
            self._replies.forget()

    # Ctrl-C may interrupt each of the methods below, which is then called again.

    def settle(self, reading: reads.Attempt | None, *result: Any) -> None:
        """Saves the call's result, if it has one."""
        if (file := self._own_file()) and not self._is_settled:
            if not (result and self._save(file, reading, result[0])):
                self._result.hold_only(None)
                if result and not self._is_sampled:
                    self._keep_receipt(file, 0)
            if self._replies:
                self._replies.end_reservations(file)
            if self._result.was_saved or (self._replies and self._replies.were_sent()):
                self._mark = file.mark()
                self.store.secure_if_late(file)
            self._is_settled, self._has_result = True, bool(result)
            if self._is_dropped:
                self.drop()
        self.end_attempt()
        flight.end(self)
        if not self._is_sampled:
            self._file = None

    def _save(self, file: Results, reading: reads.Attempt | None, result: object) -> bool:
        self._result.label(file, reading.code if reading else {})
        if self._replies:
            self._replies.relabel(self._result.owner.code)
        return self._keeps_result and reading is not None and self._result.save(file, reading, result)

    def _lines(self) -> tuple[receipts.Line, ...]:
        return self._replies.lines() if self._replies else ()

    def _keep_receipt(self, file: Results, turn: int, result: bytes = b"") -> None:
        receipt = Receipt(self._lines(), self.new_notes or self.notes, result)
        receipts.keep(file, self._result.owner, self._receipts, turn, receipt)
        if not self._is_sampled:
            self.store.used.add(self._receipts)
        elif (turn, receipt) != (self._turn, self._earlier) and (result or self._has_rivals(file, receipt)):
            file.wait()  # or a run that is killed now could resume with its samples in another order

    def commit(self) -> None:
        """The program uses the call now. These come in program order."""
        file = self._file or self.store.file
        if file and not self._is_committed and self._process == os.getpid():
            self._is_committed = True
            if self._has_result and self._is_sampled:
                turn, result = file.take(digest_of("used", self._receipts)), self._result.commit(file)
                if turn is not None and (result or self._replies):
                    self._keep_receipt(file, turn, result or b"")
            if self._has_result:
                self._explain(file)
            if self._mark:
                file.wait(self._mark)
        if self._is_settled or not self._has_begun:  # the answer of a call that has timed out may still come
            self.close()

    def _explain(self, file: Results) -> None:
        first, replies = digest_of("first", self.name), None if self._keeps_result else self._replies
        is_first = file.take(first, 0) is not None
        if self.places is not None or (replies and not replies.were_sent()):
            return
        change = replies.change if replies else self._result.change
        if is_first:  # a call with new arguments has nothing else to be compared with
            before, now = receipts.find(file, first, 0), Receipt(self._lines(), result=self.question)
            receipts.keep(file, self._result.owner, first, 0, now)
            if not change and before and before.result != now.result:
                change = receipts.difference(before.lines, now.lines[0].parts) if now.lines else None
                change = change or "its arguments changed"
        if change and self.store.resume:
            self.store.messages.say(self.name, "change", f"{self.name} is called again: {change}")

    def _give_back(self, file: Results) -> None:
        self._result.hold_only(None)
        turn, self._turn = self._turn, None
        if turn is not None and self._is_sampled:
            file.give_back(self._receipts, turn)

    def drop(self) -> None:
        """The program will not use this call, so the next equal one takes its numbers, even while it still runs."""
        if (file := self._own_file()) and self._is_sampled and not self._is_committed:
            self._is_dropped = True
            self._give_back(file)
            if self._replies:
                self._replies.end_reservations(file)
                self._replies.give_back()

    def close(self) -> None:
        self.settle(None)
        self.drop()
        if (file := self._own_file()) and not self._has_result:
            self._give_back(file)  # a failure takes no number, but the replies that it failed on are used up
        self._result.hold_only(None)
        self._file = self._replies = None
