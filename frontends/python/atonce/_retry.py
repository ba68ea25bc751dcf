"""Which failures are worth another attempt, and how long the server asked us to wait."""

import math
import time
from email.utils import mktime_tz, parsedate_tz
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


def _status(error: BaseException) -> int | None:
    for holder in (error, getattr(error, "response", None)):
        for name in ("status_code", "status", "code"):
            if isinstance(status := getattr(holder, name, None), int) and 400 <= status < 600:
                return status
    return None


def _may_pass(error: BaseException) -> bool:
    if isinstance(verdict := getattr(error, "retryable", None), bool):
        return verdict
    if (status := _status(error)) is not None:
        return status in _PASSING_STATUSES and getattr(error, "code", None) != "insufficient_quota"
    return isinstance(error, Exception) and not isinstance(error, _MISTAKES)


def _seconds(value: Any) -> float:
    """Reads a number of seconds or an HTTP date. Anything else is 0."""
    try:
        date = parsedate_tz(value) if isinstance(value, str) else None
        seconds = mktime_tz(date) - time.time() if date else float(value)
    except (TypeError, ValueError, OverflowError):
        return 0.0
    return seconds if math.isfinite(seconds) and seconds > 0 else 0.0


def _requested_pause(error: BaseException) -> float:
    if pause := _seconds(getattr(error, "retry_after", None)):
        return pause
    headers: Any = getattr(error, "headers", None) or getattr(getattr(error, "response", None), "headers", None)
    fields = {str(name).lower(): value for name, value in headers.items()} if hasattr(headers, "items") else {}
    return _seconds(fields.get("retry-after-ms")) / 1000 or _seconds(fields.get("retry-after"))


def pause_after(error: BaseException) -> float | None:
    """None if the call is not to be repeated; otherwise the pause that was asked for, or 0."""
    return _requested_pause(error) if _may_pass(error) else None
