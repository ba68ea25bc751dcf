"""A bound on what a run may spend, and the line in which requests wait near it.

What a request costs is known only from its reply. Until then it is taken to cost as much as the dearest one to the
same model so far. Requests go together while all of them fit, and otherwise one at a time, in program order. So a run
passes its budget by about one request, as it would in order.
"""

import math
import time
from _thread import RLock, get_ident
from collections.abc import Callable
from weakref import WeakSet

# A call that was started early and waits here holds a place under its limit, which the program's own call may need.
# So it goes once nothing has moved for this long.
_PATIENCE_SECONDS = 1
_PAUSE_SECONDS, _PAUSE_PER_WAITER = 0.005, 0.0002


class BudgetTicket:
    """A request's place in the line. It lapses when nothing refers to it."""

    def __init__(self, model: str, rank: int, is_reached: Callable[[], bool]) -> None:
        """`is_reached` tells whether the program itself waits for the request."""
        self.model, self.rank, self.is_reached = model, rank, is_reached
        self.thread = get_ident()
        self.answered_at = math.inf  # when its reply began

    def may_be_left_unread(self) -> bool:
        """The rest of a reply may come only as the program reads it, so it is waited for, but not for ever."""
        return time.monotonic() - self.answered_at > _PATIENCE_SECONDS

    def order(self) -> tuple[bool, float]:
        return not self.is_reached(), self.rank


class Budget:
    def __init__(self, most: float, counts_dollars: bool) -> None:
        self.counts_dollars = counts_dollars
        self._most, self._spent = most, 0.0
        self._unpriced: str | None = None
        self._dearest: dict[str, float] = {}
        self._waiting: WeakSet[BudgetTicket] = WeakSet()
        self._sent: WeakSet[BudgetTicket] = WeakSet()
        self._moved = time.monotonic()
        self._lock = RLock()  # a finalizer may close a stream while this is held

    def refusal(self) -> str | None:
        """Why nothing more may be sent, if that is so."""
        if self._unpriced is not None:
            return f"the run's cost cannot be told, for no price is known for the model {self._unpriced!r}"
        if self._spent < self._most:
            return None
        if self.counts_dollars:
            return f"the run has spent ${self._spent:.6g}, and may spend ${self._most:g}"
        return f"the run has used {self._spent:,.0f} tokens, and may use {self._most:,.0f}"

    def pause(self, ticket: BudgetTicket, blocks: bool, coming: int) -> float:
        """Returns how many seconds the request must pause before it asks again, or 0 if it may go now.

        If its wait `blocks` the thread, other requests on that thread cannot end first, so it does not wait for them.

        `coming` is how many earlier calls have yet to ask. Room is kept for them.
        """
        with self._lock:
            if not self._waiting and not self._sent:
                self._moved = time.monotonic()
            self._waiting.add(ticket)
            order = ticket.order()
            ahead, sent = [each for each in self._waiting if each.order() < order], list(self._sent)
            expected = sum(self._dearest.get(each.model, math.inf) for each in [ticket] * (1 + coming) + ahead + sent)
            is_behind = any(
                not (each.may_be_left_unread() or (blocks and each.thread == ticket.thread)) for each in ahead + sent
            )
            is_due = ticket.is_reached() or time.monotonic() - self._moved > _PATIENCE_SECONDS
            if self._spent + expected > self._most and (is_behind or not is_due):
                return _PAUSE_SECONDS + _PAUSE_PER_WAITER * len(self._waiting)
            self._waiting.discard(ticket)
            self._sent.add(ticket)
            self._moved = time.monotonic()
            return 0

    def charge(self, ticket: BudgetTicket | None, amount: float | None, model: str) -> None:
        """Adds to what is spent. `amount` is None if the model has no price, and then nothing more may be sent."""
        with self._lock:
            if amount is None:
                self._unpriced = model
            else:
                self._spent += amount
            if ticket and amount is not None:
                self._dearest[ticket.model] = max(self._dearest.get(ticket.model, 0), amount)

    def release(self, ticket: BudgetTicket) -> None:
        with self._lock:
            self._waiting.discard(ticket)
            self._sent.discard(ticket)
            self._moved = time.monotonic()
