"""A model's reply as the store holds it, and the test of whether one that arrives is whole and is no error."""

import json
import re
import sys
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from atonce import _engine
from atonce._requests.identity import Headers, is_credential

# These describe how a body travelled, and it is kept as it was before that.
_FRAMING = {"content-length", "content-encoding", "transfer-encoding", "connection", "keep-alive"}
_MEDIA_TYPES = ("audio/", "image/", "application/octet-stream")

_FAILED_ENDING = re.compile(_engine.FAILED_ENDING)
_FAILURE_WORDS = re.compile(rb"abort|error|timeout|malformed|insufficient|fail")  # a failure has one, in some case
_FAILED_TYPES = {"error", "response.failed", "response.error"}
_FAILED_STATUSES = {"failed", "cancelled", "queued", "in_progress", "error"}
_LAST_TYPES = {"message_stop", "response.completed", "response.incomplete", "message-end", "stream-end"}
_LAST_TYPES |= {"transcript.text.done", "speech.audio.done", "image_generation.completed", "image_edit.completed"}


def _header(headers: Headers, wanted: str) -> str:
    return next((value for name, value in headers if name.lower() == wanted), "").strip().lower()


class Reply(NamedTuple):
    """A reply with status 200. `failure` is set if a call raised after it; see `failures`."""

    headers: Headers
    body: bytes
    failure: str = ""

    def encode(self) -> bytes:
        return json.dumps({"headers": self.headers, "failure": self.failure}).encode() + b"\n" + self.body

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        line, _, body = stored.partition(b"\n")
        head = json.loads(line)
        return cls([(name, value) for name, value in head["headers"]], body, head["failure"])

    def is_stream(self) -> bool:
        return bool(re.search("event-stream|ndjson|jsonl", _header(self.headers, "content-type")))

    def has_error(self) -> bool:
        """Whether this is a failed generation, which an earlier release may have taken for an answer and stored."""
        if not _FAILURE_WORDS.search(self.body.lower()):
            return False
        transcript = Transcript(self.headers, is_decoded=True)
        transcript.add(self.body)
        return not transcript.reply([]) and transcript.has_error

    def pieces(self) -> list[bytes]:
        """The body as a server writes it: a stream comes one event at a time."""
        if not self.is_stream():
            return [self.body]
        is_events = "event-stream" in _header(self.headers, "content-type")
        ends = rb"(?<=\n\n)|(?<=\r\n\r\n)" if is_events else rb"(?<=\n)"
        return [piece for piece in re.split(ends, self.body) if piece]

    def framed_headers(self) -> Headers:
        framing = ("Transfer-Encoding", "chunked") if self.is_stream() else ("Content-Length", str(len(self.body)))
        return [*self.headers, framing]


def _decompressor(encoding: str) -> Callable[[bytes], bytes]:
    """Returns a function that decodes a body piece by piece. Raises ValueError for an unknown encoding.

    A client offers only the encodings whose libraries it has imported, so none is imported here.
    """
    if encoding in ("", "identity"):
        return bytes
    if encoding in ("gzip", "x-gzip", "deflate"):
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress
    libraries: list[tuple[str, str, Callable[[Any], Callable[[bytes], bytes]]]] = [
        ("br", "brotli", lambda module: module.Decompressor().process),
        ("br", "brotlicffi", lambda module: module.Decompressor().process),
        ("zstd", "compression.zstd", lambda module: module.ZstdDecompressor().decompress),
        ("zstd", "backports.zstd", lambda module: module.ZstdDecompressor().decompress),
        ("zstd", "zstandard", lambda module: module.ZstdDecompressor().decompressobj().decompress),
    ]
    for known, name, make in libraries:
        if known == encoding and name in sys.modules:
            return make(sys.modules[name])
    raise ValueError(f"its encoding, {encoding}, is unknown")


def split_total(taken: int, given: int, total: int) -> tuple[int, int]:
    """The tokens that a model took and gave. Some providers count its thinking in the total alone."""
    taken = taken or max(total - given, 0)
    return taken, max(given, total - taken)


def _holders(document: dict[str, Any]) -> list[dict[str, Any]]:
    """The document, and those of its parts that may say how an answer ended."""
    answers = document.get("choices") or document.get("candidates")
    holders = [document, document.get("delta"), *(answers if isinstance(answers, list) else [])]
    return [each for each in holders if isinstance(each, dict)]


def _has_ending(document: dict[str, Any]) -> bool:
    return any(
        each.get(name) for each in _holders(document) for name in ("finish_reason", "finishReason", "stop_reason")
    )


def is_failed_ending(reason: object) -> bool:
    return isinstance(reason, str) and bool(_FAILED_ENDING.search(reason))


def reports_failure(document: dict[str, Any]) -> bool:
    """Whether a reply with a good status, or an event of one, says that the server failed.

    A choice's `stop_reason` does not count, because vLLM puts the user's own stop word there.
    """
    if document.get("errors") or document.get("object") == "error" or str(document.get("type")) in _FAILED_TYPES:
        return True
    return is_failed_ending(document.get("stopReason")) or any(
        each.get("error") or is_failed_ending(each.get("finish_reason") or each.get("finishReason"))
        for each in _holders(document)
    )


def _is_answer(document: object) -> bool:
    if isinstance(document, list):  # Gemini's stream, or a reranker's scores
        return bool(document) and not any(isinstance(each, dict) and reports_failure(each) for each in document)
    if not isinstance(document, dict) or not document or reports_failure(document):
        return False
    is_pending = str(document.get("status")) in _FAILED_STATUSES or document.get("done") is False
    return not is_pending and bool(document.get("choices", True))


class Transcript:
    """Gathers a body as it arrives.

    A stream that is cut may still end cleanly, and a library may hang up as soon as it has the last event. So a stream
    is whole by what its events say.
    """

    def __init__(self, headers: Headers, is_decoded: bool, may_be_text: bool = False) -> None:
        """`may_be_text` says that the request was for a transcription, which need not come as JSON."""
        self._plain_types = _MEDIA_TYPES + (("text/plain", "text/vtt", "application/x-subrip") if may_be_text else ())
        self._headers = [each for each in headers if each[0].lower() not in _FRAMING and not is_credential(each[0])]
        self._type = _header(headers, "content-type")
        encoding, length = _header(headers, "content-encoding"), _header(headers, "content-length")
        self._decompress = _decompressor("" if is_decoded else encoding)
        self._missing = int(length) if length.isdecimal() and not (is_decoded and encoding) else None
        self._body = bytearray()
        self._is_stream = Reply(self._headers, b"").is_stream()
        self._lines_end = 0  # where the lines that have been looked at end
        self.has_error = self._has_ending = self._has_last_event = False

    def add(self, data: bytes) -> bool:
        """Returns whether nothing more is to come."""
        self._body += self._decompress(data)
        if self._missing is not None:
            self._missing -= len(data)
        if self._is_stream:
            self._look_at_lines(self._body.rfind(b"\n", self._lines_end) + 1)
        return self._has_last_event or self._missing == 0

    @property
    def body(self) -> bytes:
        """What has come so far."""
        return bytes(self._body)

    def reply(self, secrets: list[str]) -> Reply | None:
        """What came, if that is a whole answer. A header that repeats one of the `secrets` is left out."""
        if not self._is_whole():
            return None
        body = self.body
        if "event-stream" in self._type and not body.endswith((b"\n\n", b"\r\n\r\n")):
            body = body.rstrip(b"\r\n") + b"\n\n"
        return Reply([each for each in self._headers if not any(secret in each[1] for secret in secrets)], body)

    def _is_whole(self) -> bool:
        if self._missing and not self._has_last_event:
            return False
        if "amazon.eventstream" in self._type:
            has_ending = re.search(rb"messageStop|event-type\x07\x00\x05chunk", self._body)
            return bool(has_ending) and not re.search(rb":exception-type|:error-code", self._body)
        if self._type.startswith(self._plain_types):
            return bool(self._body)
        try:
            self.has_error, self._has_ending = not _is_answer(json.loads(self._body)), True
        except (ValueError, RecursionError):
            self._look_at_lines(len(self._body))
        return (self._has_ending or self._has_last_event) and not self.has_error

    def _look_at_lines(self, end: int) -> None:
        for line in self._body[self._lines_end : end].splitlines():
            self.has_error |= line.startswith(b"error:")  # as llama.cpp reports one
            self._look_at_event(line.removeprefix(b"data:").strip())
        self._lines_end = max(end, self._lines_end)

    def _look_at_event(self, data: bytearray) -> None:
        self._has_last_event |= data == b"[DONE]"
        self.has_error |= data.replace(b" ", b"") == b"event:error"
        if not data.startswith(b"{"):
            return
        try:
            event = json.loads(data)
        except (ValueError, RecursionError):
            self.has_error = True
            return
        self.has_error |= reports_failure(event)
        self._has_ending |= bool(_has_ending(event) or event.get("generated_text") or event.get("stop") is True)
        kind = str(event.get("type") or event.get("event_type"))
        self._has_last_event |= kind in _LAST_TYPES or event.get("done") is True
