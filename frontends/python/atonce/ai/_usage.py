"""Token counts, as servers report them."""

import threading
from dataclasses import dataclass
from typing import Any, Self

from atonce._requests.replies import split_total


@dataclass(frozen=True)
class Usage:
    """Subtract two to see what a part of a program used."""

    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def total_tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __add__(self, other: Self) -> Self:
        return self._plus(other, 1)

    def __sub__(self, other: Self) -> Self:
        return self._plus(other, -1)

    def _plus(self, other: Self, times: int) -> Self:
        return type(self)(
            self.requests + times * other.requests,
            self.prompt_tokens + times * other.prompt_tokens,
            self.completion_tokens + times * other.completion_tokens,
        )


_lock = threading.Lock()
_total = Usage()


def usage() -> Usage:
    """What the model calls of this process have used so far. Answers from a store use nothing."""
    return _total


def record_usage(reported: Any) -> Usage:
    """Adds one request with a reply's `usage` member, which may be missing or malformed, and returns its part."""
    global _total
    names = "prompt_tokens", "completion_tokens", "total_tokens"
    counts = [reported.get(name) if isinstance(reported, dict) else 0 for name in names]
    used = Usage(1, *split_total(*(count if isinstance(count, int) and 0 < count < 2**32 else 0 for count in counts)))
    with _lock:
        _total += used
    return used
