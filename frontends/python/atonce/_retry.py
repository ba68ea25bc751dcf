"""Whether an exception is worth another attempt.

What a server's answer means is the engine's to say (externals/verdict.h). This module finds that answer in the
exceptions of the clients, and judges the failures in which no server had a part.
"""

import errno
import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from atonce import _engine
from atonce._limits import LimitReached

_MISTAKES = (
    TypeError,
    NameError,
    AttributeError,
    ImportError,
    NotImplementedError,
    RecursionError,
    FileNotFoundError,
    PermissionError,
    LimitReached,
)

# The clients' classes for a connection that failed or timed out. A server that queues its requests causes the latter.
_NETWORK_ERROR = re.compile(
    r"(API|Client)?ConnectionError|ConnectError|(API)?Timeout(Error|Exception)?|NetworkError|RemoteProtocolError"
    r"|ChunkedEncodingError|IncompleteRead"
)
_MOST_CAUSES = 20


def status_of(error: object) -> int | None:
    for holder in (error, getattr(error, "response", None)):
        for name in ("status_code", "status", "code"):
            if isinstance(status := getattr(holder, name, None), int) and 400 <= status < 600:
                return status
    return None


class _Verdict(NamedTuple):
    retryable: bool
    pause: float  # that the server asked for, or 0
    overload: int  # as `Overload` in strategies/scheduler/call.h


def _headers_of(outcome: object) -> tuple[tuple[bytes, bytes], ...]:
    headers: Any = getattr(outcome, "headers", None) or getattr(getattr(outcome, "response", None), "headers", None)
    fields = {str(name).lower(): value for name, value in headers.items()} if hasattr(headers, "items") else {}
    if pause := getattr(outcome, "retry_after", None):
        fields |= {"retry-after": pause, "retry-after-ms": ""}
    return tuple((name.encode(errors="replace"), str(value).encode(errors="replace")) for name, value in fields.items())


def _body_of(outcome: object) -> bytes:
    """The body of a failed reply, as far as the client has read it already.

    The SDKs of OpenAI, Anthropic and Google keep it parsed.
    """
    for name in ("body", "details"):
        if isinstance(parsed := getattr(outcome, name, None), dict | list):
            with suppress(ValueError, RecursionError):  # an exception of the user's may hold anything there
                return json.dumps(parsed, skipkeys=True, default=str).encode()
    for holder in (outcome, getattr(outcome, "response", None)):
        if isinstance(content := getattr(holder, "_content", None), bytes) and content:  # of httpx and requests
            return content
    code = getattr(outcome, "code", None)
    return json.dumps({"code": code}).encode() if isinstance(code, str) else b""


def _verdict_on(outcome: object) -> _Verdict:
    """Asks the engine about a reply. An exception without a status counts as an error inside a 200, as in a stream."""
    return _Verdict(*_engine.verdict(status_of(outcome) or 200, _headers_of(outcome), _body_of(outcome)))


def pause_after(error: BaseException) -> float | None:
    """None if the call is not to be repeated; otherwise the pause that was asked for, or 0."""
    verdict = _verdict_on(error)
    if not isinstance(may_pass := getattr(error, "retryable", None), bool):
        is_mistake = not isinstance(error, Exception) or isinstance(error, _MISTAKES)
        may_pass = verdict.retryable and (status_of(error) is not None or not is_mistake)
    return verdict.pause if may_pass else None


def _refusal_by_status(outcome: object) -> tuple[int, float] | None:
    verdict = _verdict_on(outcome)
    return (verdict.overload, verdict.pause) if verdict.overload else None


def _comes_of_crowding(error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
        return True
    if isinstance(error, ImportError | AttributeError):  # two threads were importing the same modules
        return "partially initialized module" in str(error.args[:1])
    return any(_NETWORK_ERROR.fullmatch(kind.__name__) for kind in type(error).__mro__)


def refusal_in(outcome: object) -> tuple[int, float] | None:
    """The kind of overload and the pause that was asked for, in an exception, its causes or an HTTP response."""
    if not isinstance(outcome, BaseException):
        is_response = type(outcome).__module__.startswith(("httpx", "requests."))
        return _refusal_by_status(outcome) if is_response and status_of(outcome) else None
    errors = [outcome]
    for error in errors:
        if not isinstance(error, Exception) or getattr(error, "retryable", None) is False or len(errors) > _MOST_CAUSES:
            return None
        if _comes_of_crowding(error):
            return _engine.OVERLOAD_BUSY, _verdict_on(error).pause
        if (status := status_of(error)) and status != 500:  # some libraries give that to whatever they wrap
            return _refusal_by_status(error)
        errors += error.exceptions[:1] if isinstance(error, ExceptionGroup) else ()
        errors += filter(None, [error.__cause__ or error.__context__])
    return None
