"""Chat completions that are read as they arrive."""

import threading
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any, Self

from atonce import _engine
from atonce.ai._chat import PATH, Prompt, chat_body, check_ending, text_in
from atonce.ai._dialect import ChatDialect
from atonce.ai._errors import NetworkError, RequestError
from atonce.ai._exchange import Exchange, ask_model
from atonce.ai._settings import external
from atonce.ai._usage import Usage


class Stream:
    """An answer on its way. Iterating gives its pieces as they come, from the first, and raises if it breaks off.

    It goes on arriving whether or not anybody reads it, until it ends or is closed.
    """

    def __init__(self, cancel: Callable[[], None] = lambda: None) -> None:
        self.finish_reason: str | None = None  # this and `usage` are known once the stream has ended
        self.usage = Usage()
        self._cancel = cancel
        self._changed = threading.Condition()
        self._pieces: list[str] = []
        self._ended = False
        self._error: Exception | None = None

    def __iter__(self) -> Iterator[str]:
        for place in count():
            with self._changed:
                while place == len(self._pieces) and not self._ended:
                    self._changed.wait()
            if place == len(self._pieces):
                break
            yield self._pieces[place]
        if self._error:
            raise self._error

    @property
    def text(self) -> str:
        """Waits for the whole answer."""
        return "".join(self)

    def close(self) -> None:
        """Hangs up, which tells the server to stop."""
        self._cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _add(self, piece: str) -> None:
        with self._changed:
            self._pieces.append(piece)
            self._changed.notify_all()

    def _end(self, error: Exception | None) -> None:
        with self._changed:
            self._error, self._ended = error, True
            self._changed.notify_all()

    # For the store's codec, whose entries of format 1 hold whole streams.

    def _contents(self) -> tuple[list[str], str | None]:
        return self._pieces, self.finish_reason

    @classmethod
    def _replay(cls, pieces: list[str], finish_reason: str | None) -> Self:
        replayed = cls()
        replayed._pieces, replayed.finish_reason, replayed._ended = pieces, finish_reason, True
        return replayed


class _Reader:
    """Fills a stream from an exchange, on a thread of its own. The call keeps its place in its limit meanwhile."""

    def __init__(self, exchange: Exchange, options: Mapping[str, Any]) -> None:
        self.stream = Stream(exchange.transfer.cancel)
        self._exchange = exchange
        self._options = options
        self._reported_usage: object = None
        self._done = False
        self._refusal = ""
        self._pieces = self._read()

    def start(self) -> None:
        """Waits for the first piece. A failure up to there is the call's own, and is retried."""
        try:
            first = next(self._pieces, None)
        except BaseException:
            self.stream.close()
            raise
        if first:
            self.stream._add(first)
        call = _engine.running_call()
        if call:
            call.keep_place()
        threading.Thread(target=self._follow, args=(call,), name="atonce-stream", daemon=True).start()

    def _follow(self, call: "_engine.Call | None") -> None:
        error = None
        try:
            for piece in self._pieces:
                self.stream._add(piece)
        except Exception as failure:
            error = failure
            self.stream.close()  # after a malformed piece the server is still writing, at a cost
        self.stream.usage = self._exchange.record_usage(self._reported_usage)
        if call:
            call.count_tokens(self.stream.usage.total_tokens)
            call.leave_place()
        self.stream._end(error)

    def _chunks(self) -> Iterator[bytes]:
        for event in self._exchange.events():
            if event.strip() == b"[DONE]":
                self._done = True
                return
            if event.strip():
                yield event
        if whole := self._exchange.reply()[2]:  # from a server that does not stream
            self._done = True
            yield whole

    def _text_of(self, event: bytes) -> str:
        chunk = self._exchange.parse(event)
        self._reported_usage = chunk.get("usage") or self._reported_usage
        self._exchange.refuse_failure(chunk, event)
        try:
            choice = (chunk.get("choices") or [{}])[0]  # the chunk that brings the usage has none
            delta = choice.get("delta") or choice.get("message") or {}
            self.stream.finish_reason = choice.get("finish_reason") or self.stream.finish_reason
            self._refusal += delta.get("refusal") or ""
            return "".join([text_in(delta.get("content")) or ""])
        except (AttributeError, KeyError, TypeError):
            raise self._exchange.complaint("a piece of the stream is malformed", chunk) from None

    def _read(self) -> Iterator[str]:
        yield from filter(None, map(self._text_of, self._chunks()))
        if not self._done and not self.stream.finish_reason:
            error = NetworkError(self._exchange.transfer.complain("the stream ended before the answer did", b""))
            error.retryable = True
            raise error
        if self._refusal:
            raise self._exchange.complaint("the model refused", self._refusal)
        check_ending(self._exchange, bool(self.stream._pieces), self.stream.finish_reason, self._options)
        self._exchange.accept()


@external("unordered")
def stream(prompt: Prompt, model: str | None = None, *, system: str | None = None, **options: Any) -> Stream:
    """Like `chat`, but returns as soon as the answer begins. `timeout` is the longest silence."""
    if unfit := sorted(options.keys() & {"n", "tools", "json"}):
        raise RequestError(f"a stream is the text of one answer; for {unfit[0]}, call atonce.ai.chat")
    body = {**chat_body(prompt, model, system), "stream": True, "stream_options": {"include_usage": True}}
    reader = _Reader(ask_model(PATH, body, options, ChatDialect(), events=True), options)
    reader.start()
    return reader.stream
