"""Follows the requests of a call: answers those that have a stored reply, and keeps the replies to the others."""

import atexit
import os
import threading
import time
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from typing import TYPE_CHECKING, Any, NoReturn, Self
from weakref import WeakSet, WeakValueDictionary

from atonce import _engine
from atonce._limits import Unsendable
from atonce._requests import endpoints
from atonce._requests.identity import Headers, Request
from atonce._requests.memory import MemoryTicket
from atonce._requests.owners import may_serve_others, owners
from atonce._requests.placeholders import PLACEHOLDER, lend_placeholders, missing_among, variables_holding
from atonce._requests.replies import Reply, Transcript
from atonce._signals import let_through

if TYPE_CHECKING:
    from atonce._spending import Bill
    from atonce._store.entry import Entry
    from atonce._store.replies import Ticket

NONE, SENT, ANSWERED = range(3)  # as RequestsMade in calls/requests.h
_COUNTING_ENDPOINTS = ("/count_tokens", "/input_tokens", ":countTokens")  # they report tokens, and use none
_LONGEST_PAUSE = 0.25  # seconds between looks at whether a call that waits for its rate is still needed

_unanswered: "WeakValueDictionary[bytes, Exchange]" = WeakValueDictionary()  # the pure requests on their way, by key
_unread: "WeakSet[Exchange]" = WeakSet()  # those that outlived their calls, and go on only if the program reads them
_exiting = threading.Event()


def _refuse(calls: list[_engine.Call]) -> NoReturn:
    _note(calls, ANSWERED)  # so that what the function returns, if it carries on, is neither kept nor shared
    if _engine.running_call():
        raise Unsendable
    # A thread that works for the call may pass on only ordinary exceptions, and the call would wait for ever.
    raise ConnectionAbortedError("the call that this request is for has been given up")


def _note(calls: list[_engine.Call], made: int) -> None:
    for call in calls:
        _engine.exchanges_of(call)[0].note(made)


class AttemptRequests:
    """One run of a call's function."""

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self.keys: set[bytes] = set()  # of the pure requests that have a reply or are on their way
        self.unanswered: set[bytes] = set()  # the digests of the requests whose latest sending failed


class Exchanges:
    """The requests of one call, with those of the calls that are nested in it. `calls/requests.c` owns it."""

    def __init__(self, function: Any, entry: "Entry | None", replies: dict[bytes, bytes], question: bytes) -> None:
        """Without an `entry`, the call is pure, and shares the run's `replies` with calls of an equal `question`."""
        self.made = NONE
        self.function, self.entry, self._replies = function, entry, replies
        self.is_pure = function.annotation == "pure"
        self._is_ours = function.name.startswith("atonce.ai.")
        self._question = entry.question if entry else sha256(question).digest()
        self._attempts: dict[int, AttemptRequests] = {}
        self._lock = threading.Lock()
        self.missing_keys = missing_among(entry.notes.split()) if entry else []
        if self.missing_keys:
            lend_placeholders(_missing_keys)

    def attempt(self, number: int) -> AttemptRequests:
        with self._lock:
            if number not in self._attempts:
                if number > 1 and self.entry and not self._is_ours:  # atonce.ai goes on from the earlier attempt
                    self.entry.forget_requests()
                self._attempts[number] = AttemptRequests()
            return self._attempts[number]

    def take_key(self, request: Request, attempt: AttemptRequests) -> bytes:
        """Returns the key under which the reply to a request is kept.

        Two pure calls share a reply only if they are equal, since an argument such as a seed may stand for a sample.

        The store numbers equal sampled requests. Those within one pure call are numbered here.
        """
        version = self.function.version
        if not self.is_pure:
            return request.digest(version)
        call = None if self._is_ours else (self.function.name, self._question)
        keys = (request.digest(version, call, number) for number in count())
        with self._lock:
            key = next(key for key in keys if key not in attempt.keys)
            attempt.keys.add(key)
        return key

    def ask(self, key: bytes, request: Request) -> "Ticket | MemoryTicket":
        if not self.entry:
            return MemoryTicket(self._replies, key)
        names = {name for secret in request.secrets for name in variables_holding(secret)}
        names.update(self.entry.new_notes.split(), map(os.fsencode, self.missing_keys))
        self.entry.new_notes = b" ".join(sorted(names))
        return self.entry.ask(key, not self.is_pure, request.parts)

    def note(self, made: int) -> None:
        with self._lock:
            self.made = SENT if self.made == SENT else made
        if self.entry:
            self.entry.keep_no_result()

    def warn(self, topic: str, reason: str) -> None:
        if self.entry:
            name = self.function.name
            self.entry.store.warn(name, topic, f"a call of {name} is not stored: {reason}")

    def end_attempt(self, number: int, exception: BaseException | None, reading: object, saw_strays: bool) -> None:
        """Closes an attempt. `saw_strays` says that meanwhile a thread sent a request whose owner is unknown."""
        if saw_strays and self.made == NONE:
            self.note(SENT)
            self.warn("stray", "another thread sent a request to a model meanwhile, which may have been on its behalf")
        if not (attempt := self._attempts.pop(number, None)):
            return
        exchanges, attempt.exchanges = attempt.exchanges, []
        if isinstance(exception, Exception) and not attempt.unanswered:
            failure = "raised"
            if self.entry:
                from atonce._requests.failures import note_failure

                failure = note_failure(self.function.__wrapped__, reading)
            for exchange in exchanges:
                exchange.blame(failure)
        _unread.update(each for each in exchanges if each.is_open and not each.reads_itself)
        if _exiting.is_set():
            _give_up_unread()


class Exchange:
    """One request to a model, which is stored for its call, or billed to its run, or both.

    A watcher calls `look_up`. If that has no reply, it sends the request, and reports what comes back to `begin`, `add`
    and `end`. Those may come on any thread, also after the call has returned, and they never raise. As a context
    manager, it gives up if an exception passes.
    """

    def __init__(self, calls: list[_engine.Call], request: Request, obstacle: str | None) -> None:
        """`calls` is empty if none is watched. `obstacle` says why the store cannot answer, if it cannot."""
        self.reads_itself = False  # a thread of atonce's reads the reply to its end
        self._calls, self._secrets, self._is_about_audio = calls, request.secrets, "/audio/" in request.path
        self._bill = _bill_for(request)
        self._ticket: Any = None
        self._transcript: Transcript | None = None
        self._reply: Reply | None = None
        self._may_wait = self.is_open = False
        if not calls:
            return
        self._owner, number, self._arguments, self._keywords = _engine.exchanges_of(calls[0])
        self._digest = request.digest()
        self._attempt = self._owner.attempt(number)
        if obstacle:
            self._owner.warn("request", obstacle)
            return
        self._key = self._owner.take_key(request, self._attempt)
        if self._owner.is_pure and self._owner.entry:
            # An equal request's reply is kept only once its caller has read it, which could be after this call.
            is_first = _unanswered.setdefault(self._key, self) is self
            self._may_wait = is_first and not request.fields.get("stream")
        self._ticket = self._owner.ask(self._key, request)
        self._attempt.exchanges.append(self)
        self.is_open = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        if kind:
            self.give_up()

    def look_up(self) -> Reply | None:
        """The stored reply; or None, once the call's limits allow the request to be sent."""
        if self._may_wait and self._ticket.reply is None:
            self._ticket.wait()
        for seconds in self._decide(blocks=True):
            time.sleep(seconds)
        return self._reply

    async def look_up_async(self) -> Reply | None:
        import asyncio  # here, because most programs never load it

        if self._may_wait and self._ticket.reply is None:
            await self._ticket.wait_async()
        for seconds in self._decide(blocks=False):
            await asyncio.sleep(seconds)
        return self._reply

    def _decide(self, blocks: bool) -> Iterator[float]:
        """Takes the stored reply, or else yields the pauses that come before sending."""
        self._reply = self._stored()
        if self._reply:
            self._attempt.unanswered.discard(self._digest)
            self._close()
            if self._bill:
                self._bill.save(self._reply.body)
        else:
            if self._calls:
                yield from self._pay()
            if self._bill:
                yield from self._wait_for_budget(self._bill, blocks)
        _note(self._calls, ANSWERED if self._reply else SENT)
        self._calls, self._arguments, self._keywords = [], (), {}

    def _stored(self) -> Reply | None:
        if not self._ticket or self._ticket.reply is None:
            return None
        try:
            reply = Reply.decode(self._ticket.reply)
            if not reply.has_error() and not (reply.failure and self._would_fail_again(reply.failure)):
                return reply
        except Exception as error:
            let_through(error)
        self._ticket.reopen()
        return None

    def _would_fail_again(self, note: str) -> bool:
        from atonce._requests.failures import would_fail_again

        return would_fail_again(note, self._owner.function.__wrapped__, self._arguments, self._keywords)

    def _pay(self) -> Iterator[float]:
        """A call that expected replies was started outside the limits on calls and rates, and now comes under them."""
        for secret in self._secrets:
            if secret.startswith(PLACEHOLDER):
                name = secret.removeprefix(PLACEHOLDER)
                raise RuntimeError(f"{name} is not set, and the store has no reply to this request")
        while seconds := _engine.pay_for_request(self._calls[0]):
            if seconds < 0:
                _refuse(self._calls)
            yield min(seconds, _LONGEST_PAUSE)

    def _wait_for_budget(self, bill: "Bill", blocks: bool) -> Iterator[float]:
        try:
            yield from bill.wait(blocks)
        except Unsendable:
            _note(self._calls, ANSWERED)  # as in `_refuse`
            raise
        bill.note_sent()

    def begin(self, status: int, headers: Headers, *, is_decoded: bool = False) -> bool:
        """Takes a reply's status and headers, and returns whether its body is wanted.

        `is_decoded` says that the client has undone the Content-Encoding.
        """
        if self._bill:
            self._bill.note_status(status)
        if (self.is_open or self._bill) and status == 200:
            try:
                self._transcript = Transcript(headers, is_decoded, self._is_about_audio)
                return True
            except ValueError as error:
                if self.is_open:
                    self._owner.warn("reply", f"a reply cannot be read, for {error}")
                if self._bill:
                    self._bill.settle(b"")
        self.give_up()
        return False

    def add(self, data: bytes) -> None:
        try:
            is_over = self._transcript and self._transcript.add(data)
        except Exception as error:  # each library that decompresses has its own, which the client will raise
            let_through(error)
            self.give_up()
        else:
            if is_over:
                self.end()

    def end(self) -> None:
        if not (transcript := self._transcript):
            return
        self._settle_bill()
        if not self.is_open:
            self._transcript = None
            return
        reply = transcript.reply(self._secrets)
        if reply and any(secret.encode() in reply.body for secret in self._secrets):
            self._owner.warn("secret", "a reply repeats a credential of its request")
        elif reply:
            self._ticket.keep(reply.encode())
            self._attempt.unanswered.discard(self._digest)
            self._reply = reply
            self._close()
        elif not transcript.has_error:
            self._owner.warn("reply", "a reply ended without showing that it is a whole answer")
        self.give_up()

    def give_up(self) -> None:
        """Ends an exchange that has no good reply. It does nothing once the reply has been kept."""
        self._settle_bill()
        if self.is_open:
            self._attempt.unanswered.add(self._digest)
            self._attempt.keys.discard(self._key)
            self._ticket.release()
            self._close()

    def _settle_bill(self) -> None:
        bill, self._bill = self._bill, None
        if bill:
            bill.settle(self._transcript.body if self._transcript else None)

    def blame(self, failure: str) -> None:
        if self._reply:
            self._ticket.give_back(self._reply._replace(failure=failure).encode())
        self.give_up()

    def _close(self) -> None:
        self.is_open, self._transcript = False, None
        if _unanswered.get(self._key) is self:
            _unanswered.pop(self._key, None)


def _bill_for(request: Request) -> "Bill | None":
    if not _engine.spending_here() or request.path.endswith(_COUNTING_ENDPOINTS):
        return None
    from atonce._spending import open_bill

    return open_bill(request.model, request.server, request.size)


def _missing_keys() -> list[str]:
    return [name for call in owners() for name in _engine.exchanges_of(call)[0].missing_keys]


end_attempt = Exchanges.end_attempt  # for calls/requests.c


@atexit.register
def _give_up_unread() -> None:
    """Gives up the replies that nobody will read now, since the store would wait for them at exit."""
    _exiting.set()
    for exchange in list(_unread):
        exchange.give_up()


def note_cached_answer() -> None:
    """A library has answered a request from a cache of its own. Its hidden settings chose that answer too."""
    _note(owners(), ANSWERED)


def is_wanted(method: str, url: object) -> bool:
    """Whether a watcher should get the request's body, and call `open_exchange`."""
    if not isinstance(method, str) or not endpoints.may_be_for_model(method, str(url)):
        return False
    if may_serve_others():
        _engine.note_stray_request()
    return bool(owners() or _engine.spending_here())


def open_exchange(url: str, headers: Headers, body: bytes | None) -> Exchange | None:
    """Begins to follow a request, or returns None if it is simply to be sent.

    `body` is None if only the client may read it.
    """
    request = Request(url, headers, body or b"")
    if body is not None and not endpoints.is_for_model(url, request.fields):
        return None
    if not (calls := owners()):
        return Exchange([], request, None) if _engine.spending_here() else None
    if not _engine.is_call_needed(calls[0]):  # it must not take the sample of the call that is made in its place
        _refuse(calls)
    if body is None:
        return Exchange(calls, request, "the body of a request cannot be read before it is sent")
    state = endpoints.state_used(request.fields)
    return Exchange(calls, request, state and f"a request has {state}, so it depends on what the provider holds")
