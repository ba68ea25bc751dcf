"""One request and its reply, over the engine's transfers."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from atonce import _engine, count_tokens
from atonce._limits import check_timeout
from atonce._requests.exchanges import is_wanted, open_exchange
from atonce._requests.identity import text_headers
from atonce._requests.replies import reports_failure
from atonce.ai._dialect import Dialect, Json, Negotiated
from atonce.ai._errors import ReplyError, RequestError, error_of
from atonce.ai._replay import Live, Recorded, Replayed, through_store
from atonce.ai._settings import settings
from atonce.ai._usage import Usage, record_usage


class Exchange:
    """Starts a transfer with one of the engine's `start_` functions and its first arguments."""

    def __init__(
        self,
        start: Callable[..., Live | Recorded | Replayed],
        *arguments: object,
        headers: Mapping[str, str] | None = None,
        timeout: float | None = None,
        max_bytes: int = _engine.REQUEST_DEFAULT_MAX_BYTES,
        events: bool = False,
    ) -> None:
        try:
            seconds = settings.timeout if timeout is None else timeout
            check_timeout(seconds)
            options = (tuple(dict(headers or {}).items()), seconds, max_bytes, events)
            self.transfer = start(*arguments, options)
        except (TypeError, ValueError, OverflowError) as error:
            raise RequestError(str(error)) from None

    def events(self) -> Iterator[bytes]:
        return iter(self.transfer.next_event, None)

    def reply(self, *, any_status: bool = False) -> tuple[int, dict[str, str], bytes]:
        """Waits for the status, the headers and the body."""
        self.transfer.next_event()
        status, headers, body, failure = self.transfer.reply()
        if failure and not (any_status and failure[0] == "status"):
            raise error_of(*failure)
        return status, headers, body

    def complaint(self, problem: str, evidence: object = b"") -> ReplyError:
        shown = evidence if isinstance(evidence, bytes) else str(evidence).encode(errors="replace")
        return ReplyError(self.transfer.complain(problem, shown))

    def parse(self, text: bytes) -> Json:
        """Reads a model server's JSON object."""
        try:
            document = json.loads(text)
        except (ValueError, RecursionError):
            raise self.complaint("the reply is not JSON" if text else "the reply is empty", text) from None
        if not isinstance(document, dict):
            raise self.complaint("the reply is not a JSON object", text)
        return document

    def refuse_failure(self, document: Json, text: bytes) -> None:
        """A server that fails after it has sent a good status says so in the body. `text` is what `document` was."""
        if reports_failure(document):
            raise error_of(*self.transfer.failure_in(text))

    def document(self, is_usable: Callable[[Json], object] = bool) -> Json:
        """Waits for a model server's whole reply, and counts its tokens. One that is not usable is not stored."""
        try:
            text = self.reply()[2]
            document = self.parse(text)
        except BaseException:
            self.transfer.cancel()
            raise
        if is_usable(document):
            self.accept()  # a failed generation is paid for too; the store itself leaves it out
        else:
            self.transfer.cancel()
        count_tokens(self.record_usage(document.get("usage")).total_tokens)
        self.refuse_failure(document, text)
        return document

    @property
    def is_replayed(self) -> bool:
        return isinstance(self.transfer, Replayed)

    def accept(self) -> None:
        """Says that the reply is whole, so that a store may keep it."""
        if isinstance(self.transfer, Recorded):
            self.transfer.accept()

    def record_usage(self, reported: object) -> Usage:
        """A reply from a store uses nothing."""
        return Usage() if self.is_replayed else record_usage(reported)


def encode_json(value: object) -> bytes:
    try:
        return json.dumps(value, allow_nan=False, separators=(",", ":")).encode()
    except (TypeError, ValueError) as error:
        raise RequestError(f"the request cannot be written as JSON: {error}") from None


def check_texts(**given: object) -> None:
    """Each is a string or None. A message does not show the value, which may be a key."""
    for name, value in given.items():
        if not isinstance(value, str | None):
            raise RequestError(f"{name} must be a string, not {type(value).__name__}")


def _start_model_request(
    server: str | None, key: str | None, path: str, body: Json, given: Json, dialect: Dialect | None, options: Any
) -> Live | Recorded | Replayed:
    """The members that the caller has `given` replace those of the `body`, however the dialect phrases it."""

    def encode(members: Json) -> bytes:
        return encode_json({name: value for name, value in {**members, **given}.items() if value is not None})

    def send(members: Json) -> _engine.Transfer:
        return _engine.start_model_request(server, key, path, encode(members), options)

    def start() -> Live:
        return Negotiated(send, body, dialect) if dialect else send(body)

    if not is_wanted("POST", path):
        return start()
    root, mark, query = (_engine.model_settings()[0] if server is None else server.strip()).partition("?")
    headers = [("Authorization", os.environb.get(b"OPENAI_API_KEY", b"") if key is None else key), *options[0]]
    exchange = open_exchange(root.rstrip("/") + path + mark + query, text_headers(headers), encode(body))
    return through_store(exchange, start) if exchange else start()


def ask_model(
    path: str, body: Json, options: Mapping[str, Any], dialect: Dialect | None = None, *, events: bool = False
) -> Exchange:
    """Posts `body` to the model server, with those of the caller's options that are not about the connection."""
    for name in ("limit", "retries"):
        if name in options:
            raise RequestError(f"{name} is not an option of one call; use atonce.ai.configure({name}=...)")
    if options.get("stream"):
        raise RequestError("stream is not an option; call atonce.ai.stream")
    given = dict(options)
    server, key, headers, timeout = (given.pop(name, None) for name in ("base_url", "api_key", "headers", "timeout"))
    check_texts(base_url=server, api_key=key)
    request = server, key, path, body, given, dialect
    return Exchange(_start_model_request, *request, headers=headers, timeout=timeout, events=events)
