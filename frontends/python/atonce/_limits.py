"""Bounds on calls: in flight, in a minute, and in all."""

from atonce import _engine

DEFAULT_IN_FLIGHT = 64
_LARGEST = 2**31 - 1


class LimitReached(RuntimeError):
    """The run has made all the calls, taken all the steps, or spent all that it may."""

    __module__ = "atonce"


class Unsendable(BaseException):
    """Ends a call that may not send its request. A library would take an `Exception` for a reason to retry."""


def whole_number(name: str, value: object, least: int, most: int = 2**63) -> int:
    """Checks that an option is a whole number of at least `least`, and returns it, cut down to `most`."""
    if not isinstance(value, int) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    return min(value, most)


def check_timeout(timeout: object) -> None:
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise ValueError(f"timeout must be a number of seconds above 0, not {timeout!r}")


class Limit:
    """A limit that several functions can share, across runs and threads. None sets no bound."""

    __module__ = "atonce"

    def __init__(
        self,
        in_flight: int | None = DEFAULT_IN_FLIGHT,
        calls_per_minute: int | None = None,
        tokens_per_minute: int | None = None,
    ) -> None:
        self._bounds = {
            "in_flight": in_flight,
            "calls_per_minute": calls_per_minute,
            "tokens_per_minute": tokens_per_minute,
        }
        checked = [None if bound is None else whole_number(name, bound, 1) for name, bound in self._bounds.items()]
        self._throttle = _engine.Throttle(*checked)

    @property
    def in_flight(self) -> int | None:
        return self._bounds["in_flight"]

    @property
    def calls_per_minute(self) -> int | None:
        return self._bounds["calls_per_minute"]

    @property
    def tokens_per_minute(self) -> int | None:
        return self._bounds["tokens_per_minute"]

    def __repr__(self) -> str:
        return f"Limit({', '.join(f'{name}={bound}' for name, bound in self._bounds.items())})"

    def __reduce__(self) -> tuple[type["Limit"], tuple[int | None, ...]]:
        return Limit, tuple(self._bounds.values())


def count_tokens(count: int) -> None:
    """Inside an annotated call, counts tokens against its limit and those of the calls around it."""
    count = whole_number("count", count, 0, _LARGEST)
    if call := _engine.running_call():
        call.count_tokens(count)
        if _engine.spending_here():
            from atonce._spending import count_directly

            count_directly(call, count)


def _member(holder: object, name: str) -> object:
    return holder.get(name) if isinstance(holder, dict) else getattr(holder, name, None)


def reported_tokens(result: object) -> int:
    """The tokens in a result's `usage`, as the providers' libraries spell them."""
    usage = _member(result, "usage")
    for names in (["total_tokens"], ["input_tokens", "output_tokens"], ["prompt_tokens", "completion_tokens"]):
        counts = [count for name in names if isinstance(count := _member(usage, name), int) and count > 0]
        if counts:
            return min(sum(counts), _LARGEST)
    return 0
