"""Which failures are worth another attempt, and how long the server asked us to wait."""

import errno
import math
import re
import time
from typing import Any

from atonce._limits import LimitReached

_PASSING_STATUSES = frozenset({408, 409, 425, 429, *range(500, 600)} - {501, 505})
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

BUSY, RATE = 1, 2  # as `Overload` in strategies/scheduler/call.h
_BUSY_STATUSES = frozenset({408, 502, 503, 504, 529})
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


def _may_pass(error: BaseException) -> bool:
    if isinstance(verdict := getattr(error, "retryable", None), bool):
        return verdict
    if (status := status_of(error)) is not None:
        return status in _PASSING_STATUSES and getattr(error, "code", None) != "insufficient_quota"
    return isinstance(error, Exception) and not isinstance(error, _MISTAKES)


def _seconds(value: Any) -> float:
    """Reads a number of seconds or an HTTP date. Anything else is 0."""
    from email.utils import mktime_tz, parsedate_tz  # slow to import, and seldom needed

    try:
        date = parsedate_tz(value) if isinstance(value, str) else None
        seconds = mktime_tz(date) - time.time() if date else float(value)
    except (TypeError, ValueError, OverflowError):
        return 0.0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0.0


def _requested_pause(error: object) -> float:
    if pause := _seconds(getattr(error, "retry_after", None)):
        return pause
    headers: Any = getattr(error, "headers", None) or getattr(getattr(error, "response", None), "headers", None)
    fields = {str(name).lower(): value for name, value in headers.items()} if hasattr(headers, "items") else {}
    return _seconds(fields.get("retry-after-ms")) / 1000 or _seconds(fields.get("retry-after"))


def pause_after(error: BaseException) -> float | None:
    """None if the call is not to be repeated; otherwise the pause that was asked for, or 0."""
    return _requested_pause(error) if _may_pass(error) else None


def _refusal_by_status(outcome: object, status: int) -> tuple[int, float] | None:
    is_rate = status == 429 and getattr(outcome, "code", None) != "insufficient_quota"
    return (RATE if is_rate else BUSY, _requested_pause(outcome)) if is_rate or status in _BUSY_STATUSES else None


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
        return _refusal_by_status(outcome, status_of(outcome) or 0) if is_response else None
    errors = [outcome]
    for error in errors:
        if not isinstance(error, Exception) or getattr(error, "retryable", None) is False or len(errors) > _MOST_CAUSES:
            return None
        if _comes_of_crowding(error):
            return BUSY, _requested_pause(error)
        if (status := status_of(error)) and status != 500:  # some libraries give that to whatever they wrap
            return _refusal_by_status(error, status)
        errors += error.exceptions[:1] if isinstance(error, ExceptionGroup) else ()
        errors += filter(None, [error.__cause__ or error.__context__])
    return None
