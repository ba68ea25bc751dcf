"""The stored replies to the requests that a call sends to models."""

import os
from typing import TYPE_CHECKING

from atonce._engine import Claim, Results
from atonce._store import claims, flight, receipts, samples
from atonce._store.keys import Key, digest_of
from atonce._store.receipts import Line, Receipt

if TYPE_CHECKING:
    from atonce._store.run import Store

_PART_BYTES = 4  # enough to tell the user which part changed


class Ticket:
    """The place of one request's reply. Without a `reply` it is open, and waits for one `keep` or `release`.

    No method raises, and each may be called from any thread, also after the call has ended.
    """

    def __init__(self, store: "Store", file: Results | None, key: Key, number: int, replays: bool) -> None:
        self.key = key
        self.number = number
        self.reply: bytes | None = None
        self.is_open = False
        self.is_kept = False  # the file has its reply, and it still holds its number
        self.was_sent = False
        self.is_unwanted = False  # its call was dropped
        self._store = store
        self._file = file
        self._process = os.getpid()
        self._claim: Claim | None = None
        self._waits = key.kind == "pure"
        if not (replays and self._look()):
            self._open()

    def _open(self) -> None:
        self.is_open = self.was_sent = self._file is not None
        if self.is_open:
            flight.begin(self)

    def _close(self) -> bool:
        """False if that has been done, or if this is a forked child's copy of the parent's ticket."""
        was_open, self.is_open = self.is_open, False
        return was_open and self._process == os.getpid()

    def _end(self) -> None:
        if self._claim:
            self._claim.release()
        flight.end(self)

    def _look(self) -> bool:
        self.reply = self._file.get(self.key, self.number) if self._file else None
        if self.reply is not None:
            self.is_open, self.is_kept, self.was_sent = False, True, False
            self._end()
        return self.reply is not None

    def wait(self) -> None:
        """For an equal pure request that another thread or process has sent. Then there may be a `reply`."""
        if self._file and self.is_open and self._waits:
            self._claim = self._claim or self._file.claim(self.key.digest, None)
            claims.wait(self._claim)
            self._look()

    async def wait_async(self) -> None:
        if self._file and self.is_open and self._waits:
            self._claim = self._claim or self._file.claim(self.key.digest, claims.running_loop())
            await claims.poll(self._claim.may_go_ahead)
            self._look()

    def reopen(self) -> None:
        """The stored reply will not be used; a new one may replace it."""
        self.reply, self.is_kept, self._waits = None, False, False
        self._open()

    def _put(self, reply: bytes) -> bool:
        if not self._file or not self._store.may_hold(self.key.function, reply):
            return False
        self._file.put(self.key, self.number, reply)
        self._store.secure_if_late(self._file)
        return True

    def keep(self, reply: bytes) -> None:
        try:
            if self._close():
                self.is_kept = self._put(reply)
                if self.is_unwanted:
                    self.give_back()
        finally:
            self._end()

    def _free_number(self) -> None:
        if self._file and self.key.kind == "unordered":
            self._file.give_back(self.key.digest, self.number)

    def release(self) -> None:
        """There is no reply to keep. The next equal request takes the number."""
        if self._close():
            self._free_number()
        self._end()

    def give_back(self, reply: bytes | None = None) -> None:
        """Leaves the stored reply, or `reply` in its place, to the next equal request."""
        was_kept, self.is_kept = self.is_kept, False
        if was_kept and self._process == os.getpid():
            if reply is not None:
                self._put(reply)
            self._free_number()

    def relabel(self, code: bytes) -> None:
        """Once the call has ended, it is known which code asked."""
        is_right = self.was_sent and self.key.code == code
        self.key = self.key._replace(code=code)
        if self._file and self.is_kept and not is_right:
            self._file.relabel(self.key, self.number)

    def __del__(self) -> None:
        self.release()


class Replies:
    """Those of one call. The numbers on its receipt from an earlier run are reserved until it asks for them."""

    def __init__(self, store: "Store", file: Results | None, earlier: Receipt | None, explains: bool) -> None:
        self.change: str | None = None  # why a request that an earlier run had sent found no reply
        self._store = store
        self._earlier = earlier.lines if earlier else ()
        self._asked: list[tuple[Ticket, receipts.Parts]] = []
        self._explains = explains
        self._token = object()  # shows which reserved numbers are this call's
        with samples.lock:
            for line in self._earlier:
                if file and line.sampled and file.take(line.digest, line.number) is not None:
                    store.held.reserved.setdefault(line.digest, {})[line.number] = self._token

    def _unreserve(self, digest: bytes, number: int) -> int:
        reserved = self._store.held.reserved
        del reserved[digest][number]
        if not reserved[digest]:
            del reserved[digest]
        return number

    def _reserved_for_it(self, line: Line) -> bool:
        return self._store.held.reserved.get(line.digest, {}).get(line.number) is self._token

    def _take(self, file: Results, digest: bytes) -> int | None:
        with samples.lock:
            lines = [line for line in self._earlier if line.digest == digest]
            for line in filter(self._reserved_for_it, lines):
                return self._unreserve(digest, line.number)
            # Calls with equal arguments have changed places, so this call's receipt has gone to another.
            if self._earlier and not lines and (numbers := self._store.held.reserved.get(digest)):
                return self._unreserve(digest, min(numbers))
            return file.take(digest)

    def ask(self, file: Results | None, owner: Key, request: bytes, sampled: bool, parts: dict[str, bytes]) -> Ticket:
        kind = "unordered" if sampled else "pure"
        key = Key(kind, owner.function, owner.code, digest_of("reply", kind, request))
        number = self._take(file, key.digest) if file and sampled else 0
        ticket = Ticket(self._store, None if number is None else file, key, number or 0, self._store.replays(kind))
        short = {name: part[:_PART_BYTES].hex() for name, part in parts.items()}
        if ticket.reply is None and self._explains and not self.change:
            self.change = receipts.difference(self._earlier, short)
        self._asked.append((ticket, short))
        return ticket

    def were_sent(self) -> bool:
        return any(ticket.was_sent for ticket, _ in self._asked)

    def lines(self) -> tuple[Line, ...]:
        return tuple(
            Line(ticket.key.digest, ticket.key.kind == "unordered", ticket.number, parts)
            for ticket, parts in self._asked
            if ticket.is_kept or ticket.is_open
        )

    def relabel(self, code: bytes) -> None:
        for ticket, _ in self._asked:
            ticket.relabel(code)

    def forget(self) -> None:
        self._asked = []

    def give_back(self) -> None:
        """The program will never see these replies."""
        for ticket, _ in self._asked:
            ticket.is_unwanted = True
            ticket.give_back()

    def end_reservations(self, file: Results) -> None:
        with samples.lock:
            for line in filter(self._reserved_for_it, self._earlier):
                file.give_back(line.digest, self._unreserve(line.digest, line.number))
