"""Model requests that are answered from a store, or kept for it. These classes stand in for the engine's transfers."""

from collections.abc import Callable

from atonce import _engine
from atonce._requests.exchanges import Exchange
from atonce._requests.replies import Reply
from atonce.ai._dialect import Negotiated
from atonce.ai._errors import Failure, Outcome

Live = _engine.Transfer | Negotiated


class Replayed:
    def __init__(self, reply: Reply) -> None:
        lines = reply.body.splitlines() if reply.is_stream() else []
        self._events = (line.removeprefix(b"data:") for line in lines if line.startswith(b"data:"))
        self._body = b"" if reply.is_stream() else reply.body

    def next_event(self) -> bytes | None:
        return next(self._events, None)

    def reply(self) -> Outcome:
        return 200, {}, self._body, None

    def failure_in(self, document: bytes) -> Failure:
        return "reported", self.complain("it reports an error", document), 0, False, -1

    def complain(self, problem: str, evidence: bytes) -> str:
        return ": ".join(filter(None, ["a stored reply", problem, evidence[:400].decode(errors="replace")]))

    def cancel(self) -> None:
        """Nothing is on its way."""


class Recorded:
    """The reply is kept only at `accept`, so one that atonce.ai refuses, such as a filtered stream, is not."""

    def __init__(self, transfer: Live, exchange: Exchange) -> None:
        self._transfer, self._exchange = transfer, exchange
        self._events: list[bytes] = []
        self._body = b""
        self.complain, self.failure_in = transfer.complain, transfer.failure_in
        exchange.reads_itself = True

    def next_event(self) -> bytes | None:
        with self._exchange:
            event = self._transfer.next_event()
        if event:
            self._events.append(b"data: " + event.replace(b"\n", b" ") + b"\n\n")
        return event

    def reply(self) -> Outcome:
        _, _, self._body, failure = outcome = self._transfer.reply()
        if failure:
            self._exchange.give_up()
        return outcome

    def accept(self) -> None:
        kind = "text/event-stream" if self._events else "application/json"
        if self._exchange.begin(200, [("Content-Type", kind)]):
            self._exchange.add(b"".join(self._events) or self._body)
            self._exchange.end()

    def cancel(self) -> None:
        self._transfer.cancel()
        self._exchange.give_up()


def through_store(exchange: Exchange, start: Callable[[], Live]) -> Replayed | Recorded:
    with exchange:
        reply = exchange.look_up()
        return Replayed(reply) if reply else Recorded(start(), exchange)
