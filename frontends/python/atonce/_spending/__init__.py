"""Counts a run's tokens by model, and keeps it to `max_tokens` and `max_cost`. docs/spending.md is the manual.

The counts are read from the replies that `atonce._requests` sees, so they hold for any library and any result.

- `usage` reads a reply, `prices` turns tokens into dollars, and `budget` holds requests back near a bound.
- A `Bill` is one request, a `Tab` is what the bills of one annotated call share, and a `Spending` is a run's bills.
"""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import count, takewhile
from typing import Any, NoReturn

from atonce import _engine, _requests
from atonce._limits import Unsendable, reported_tokens
from atonce._notices import remarks
from atonce._spending.budget import Budget, BudgetTicket
from atonce._spending.prices import dollars, price_list
from atonce._spending.usage import Usage, estimate, usage_in

_PROBE_PAUSE_SECONDS = 0.005
_COUNTS = ("requests", "input", "output", "saved", "wasted", "unreported")
# A *rank* is a call's place in program order. Requests that no annotated call makes come after all the others.
_outside_ranks = count(2**63)


class Spending:
    """The bills and budgets of one run. They cover the runs that are nested in it too."""

    def __init__(self, max_tokens: int | None, max_cost: float | None, limit_error: type[BaseException]) -> None:
        if max_cost is not None and not price_list():
            raise ValueError("a limit on the cost needs prices: pip install genai-prices")
        outer: Spending | None = _engine.spending_here()
        self.accounts: list[list[Bill]] = [[], *(outer.accounts if outer else ())]
        bounds = ((max_tokens, False), (max_cost, True))
        self.budgets: list[Budget] = [Budget(most, is_cost) for most, is_cost in bounds if most is not None]
        self.budgets += outer.budgets if outer else ()
        self.limit_error = limit_error
        self.has_refused = False
        self.findings: Callable[[], dict[str, object]] | None = None  # gives more members for the trace's last line
        # Under a budget, this says for each function whether its calls count their tokens themselves, with no request
        # that can be seen. Until that is known, it holds the tab of the one call that is finding out.
        self.counts_itself: dict[str, bool | Tab] = {}
        # Under a budget: the ranks, in order, of the calls that have been started and have not yet asked for room.
        self.coming: dict[int, None] = {}
        _requests.install()

    @property
    def refusal(self) -> str | None:
        return next(filter(None, (budget.refusal() for budget in self.budgets)), None)

    def by_model(self) -> dict[str, dict[str, float]]:
        """The member `tokens` of the counters."""
        table: dict[str, Counter[str]] = defaultdict(Counter)
        costs: dict[str, dict[str, float]] = defaultdict(
            lambda: {"dollars": 0, "dollars_saved": 0, "dollars_wasted": 0}
        )
        unpriced = set()
        bills = list(self.accounts[0])
        names = {bill.model: bill.usage.model for bill in bills if bill.usage}  # a reply may name its model in full
        for bill in bills:
            if bill.usage:
                row = table[model := bill.usage.model]
                price = bill.price()
                row.update(bill.counts())
                for name in bill.prices_under():
                    costs[model][name] += price or 0
                if price is None:
                    unpriced.add(model)
            elif not bill.is_saved and not bill.is_free:
                table[names.get(bill.model, bill.model)].update(requests=1, unreported=1)
        return {
            model: {name: row[name] for name in _COUNTS}
            | {name: round(cost, 9) for name, cost in costs.get(model, {}).items() if model not in unpriced}
            for model, row in sorted(table.items())
        }


class Tab:
    """What the bills of one annotated call share. `calls/spending.c` makes it, and the call owns it."""

    def __init__(self, spending: Spending, function: str, rank: int) -> None:
        self.spending, self.function, self.rank = spending, function, rank
        self.is_wasted = self.has_requests = self.has_sent = self.has_counted = False
        # The bill of the attempt under way, for a function that counts its tokens itself.
        self.bill: Bill | None = None
        if spending.budgets:
            spending.coming[rank] = None

    def arrive(self) -> None:
        """Stops keeping room in the budget for this call, which has asked for room itself or has ended."""
        self.spending.coming.pop(self.rank, None)

    __del__ = arrive


class Bill:
    """One request, from its wait for room in the budget until its tokens are counted."""

    def __init__(self, spending: Spending, call: _engine.Call | None, model: str, server: str, size: int) -> None:
        """`size` is that of the request, in bytes."""
        self._tab: Tab | None = _engine.tab_of(call) if call else None
        self._spending, self._call, self._server, self._size = spending, call, server, size
        self._ticket: BudgetTicket | None = None
        self._is_open = False
        self.model = model
        self.usage: Usage | None = None
        self.is_saved = self.is_free = False

    def price(self) -> float | None:
        return dollars(self.usage, self._server) if self.usage else None

    def _is_wasted(self) -> bool:
        return bool(self._tab and self._tab.is_wasted)

    def counts(self) -> dict[str, int]:
        usage = self.usage or Usage("")
        if self.is_saved:
            return {"saved": 0 if self._is_wasted() else usage.total}
        return {"requests": 1, "input": usage.input, "output": usage.output, "wasted": usage.total * self._is_wasted()}

    def prices_under(self) -> list[str]:
        """The names of the dollar totals to which this bill's price is added."""
        if self.is_saved:
            return [] if self._is_wasted() else ["dollars_saved"]
        return ["dollars", "dollars_wasted"] if self._is_wasted() else ["dollars"]

    def _enter(self) -> None:
        self._call = None
        for bills in self._spending.accounts:
            bills.append(self)

    def _refuse(self, reason: str) -> NoReturn:
        if not self._call:
            self._spending.has_refused = True
            raise self._spending.limit_error(f"a request to a model was not sent: {reason}")
        _engine.refuse_call(self._call)
        raise Unsendable

    def wait(self, blocks: bool) -> Iterator[float]:
        """Yields the pauses that come before the budget has room. Raises if it is spent."""
        if not self._spending.budgets:
            return
        call, rank = self._call, self._tab.rank if self._tab else next(_outside_ranks)
        self._ticket = BudgetTicket(self.model, rank, lambda: not call or _engine.is_reached(call))
        if call:
            _engine.hold_call(call, not (self._tab and self._tab.has_sent))
        try:
            for budget in self._spending.budgets:
                while not (reason := self._spending.refusal) and (seconds := self._pause(budget, self._ticket, blocks)):
                    if call and not _engine.is_call_needed(call):
                        raise Unsendable
                    yield seconds
                if reason:
                    self._refuse(reason)
        except BaseException:
            self.release()
            raise
        if call:
            _engine.hold_call(call, False)

    def _pause(self, budget: Budget, ticket: BudgetTicket, blocks: bool) -> float:
        earlier = [] if ticket.is_reached() else list(takewhile(ticket.rank.__gt__, self._spending.coming))
        seconds = budget.pause(ticket, blocks, len(earlier))
        if self._tab:
            self._tab.arrive()
        return seconds

    def release(self) -> None:
        if ticket := self._ticket:
            self._ticket = None
            for budget in self._spending.budgets:
                budget.release(ticket)

    def note_request(self) -> None:
        """Notes that the call's requests can be seen, so that it and its function are counted by those alone."""
        if tab := self._tab:
            tab.has_requests = True
            self._spending.counts_itself[tab.function] = False
            if tab.bill:
                tab.bill.release()

    def note_sent(self) -> None:
        self._is_open = True
        if self._tab:
            self._tab.has_sent = True
        self._enter()

    def note_status(self, status: int) -> None:
        self.is_free = status != 200
        if self._ticket:
            self._ticket.answered_at = time.monotonic()

    def save(self, body: bytes) -> None:
        """Enters the tokens as saved, for a request that was answered without being sent."""
        if self._tab:
            self._tab.arrive()
        self.is_saved, self.usage = True, usage_in(body, self.model)
        self._enter()

    def settle(self, body: bytes | None) -> None:
        """Charges for as much of the reply as came, or nothing if `body` is None. A second call does nothing."""
        if self._is_open:
            self._is_open = False
            if body is None:
                self.is_free = True
            else:
                self.usage = usage_in(body, self.model)
                self.charge(self.usage or estimate(self._size, body, self.model))
        self.release()

    def charge(self, usage: Usage) -> None:
        for budget in self._spending.budgets:
            amount = dollars(usage, self._server) if budget.counts_dollars else usage.total
            budget.charge(self._ticket, amount, usage.model)

    def take_count(self, tokens: int) -> None:
        """Enters tokens that a function has counted itself."""
        self.usage = Usage(self.model, (self.usage.input if self.usage else 0) + tokens)
        self.charge(Usage(self.model, tokens))
        if self._call:
            self._enter()


def open_bill(model: str, server: str, size: int) -> Bill | None:
    """Opens the bill of a request that this thread is about to make. Returns None if nobody counts tokens."""
    if not (spending := _engine.spending_here()):
        return None
    bill = Bill(spending, _engine.running_call(), model, server, size)
    bill.note_request()
    return bill


def count_directly(call: _engine.Call, tokens: int) -> None:
    """Implements `atonce.count_tokens`. It adds nothing to a call whose requests are seen."""
    tab: Tab | None = _engine.tab_of(call)
    if tab and not tab.has_requests:
        tab.has_counted = True
        (tab.bill or Bill(tab.spending, call, tab.function, "", 0)).take_count(tokens)


def begin_call(call: _engine.Call, may_wait: bool) -> None:
    """Under a budget, a function that counts its own tokens waits in the line as a request does."""
    tab: Tab = _engine.tab_of(call)
    known = tab.spending.counts_itself
    while isinstance(probe := known.setdefault(tab.function, tab), Tab) and probe is not tab:
        if not may_wait or _engine.is_reached(call):
            break
        if not _engine.is_call_needed(call):
            raise Unsendable
        time.sleep(_PROBE_PAUSE_SECONDS)
    tab.bill = Bill(tab.spending, call, tab.function, "", 0)
    if probe is True and (may_wait or tab.spending.refusal):
        for seconds in tab.bill.wait(blocks=True):
            time.sleep(seconds)


def end_call(tab: Tab, result: Any) -> None:
    bill, tab.bill = tab.bill, None
    tab.arrive()
    if not bill:
        return
    try:
        if not tab.has_requests and not tab.has_counted and (tokens := reported_tokens(result)):
            tab.has_counted = True
            bill.take_count(tokens)
    finally:
        bill.release()
        if tab.has_counted or tab.spending.counts_itself.get(tab.function) is tab:
            tab.spending.counts_itself[tab.function] = tab.has_counted


def trace_members(spending: Spending) -> str:
    """What the run adds to the last line of its trace, as the members of a JSON object."""
    members = spending.findings() if spending.findings else {}
    members["remarks"] = remarks()
    members["tokens"] = [{"model": model, **row} for model, row in spending.by_model().items()]
    return json.dumps({name: value for name, value in members.items() if value})[1:-1]
