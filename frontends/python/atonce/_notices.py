"""What a run says of itself: one line if it overlapped nothing or wasted many calls, and remarks for `explain`."""

import os
import time
from contextlib import suppress
from types import CodeType

from atonce import _catalog, _engine

_FEWEST_CALLS, _LEAST_MICROSECONDS = 3, 250_000  # below these, nobody has waited
_LEAST_IDLE_SECONDS = 1
_TOLERATED_WASTE = 0.1


def are_wanted() -> bool:
    """Whether notices are printed. `ATONCE_DISABLE` is read as schedules.c reads it."""
    return os.environ.get("ATONCE_NOTICES") != "0" and os.environ.get("ATONCE_DISABLE", "") in ("", "0")


def reads_input(code: CodeType) -> bool:
    """Whether a script's waits may be for its user."""
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return not {"input", "stdin", "getpass"}.isdisjoint(code.co_names) or any(map(reads_input, inner))


def idle_seconds() -> float:
    """A clock that stands still while the process runs, or waits for a processor."""
    idle = time.monotonic() - time.process_time()
    with suppress(OSError), open("/proc/self/schedstat", "rb") as counts:
        idle -= int(counts.read().split()[1]) / 1e9
    return idle


def remarks() -> list[str]:
    """Sentences on the catalog's entries that were skipped, and on the calls that it kept in order.

    Entries of one package that were skipped for one reason share a sentence.
    """
    groups: dict[tuple[str, str], list[str]] = {}
    for name, reason in _catalog.skipped().items():
        groups.setdefault((name.partition(".")[0], reason), []).append(name)
    skipped = []
    for (package, reason), (first, *rest) in groups.items():
        more = f", and {len(rest)} more for {package}, were" if rest else " was"
        skipped.append(f"The catalog's entry for {first}{more} skipped: {reason}.")
    return [
        *skipped,
        *(f"A call of {name} was made in order: {reason}." for name, reason in _catalog.kept_in_order().items()),
    ]


def notice_of(run: _engine.Run, idle: float = 0) -> str | None:
    """The line to print after a run, or None. `idle` is how many seconds the program slept or waited."""
    tally = run.tally()
    made, wasted = tally["made"], tally["wasted"]
    if wasted > _TOLERATED_WASTE * made:
        return f"{wasted:,} of {made:,} calls {'was' if wasted == 1 else 'were'} wasted: started early and never used"
    if not tally["overlapped"] and tally["free"] >= _FEWEST_CALLS and tally["microseconds"] >= _LEAST_MICROSECONDS:
        return f"nothing overlapped: {made:,} calls were made one at a time"
    if not made and not tally["shared"] and idle >= _LEAST_IDLE_SECONDS:
        return f"nothing overlapped: the program waited {idle:.1f} s, and made no annotated call"
    return None
