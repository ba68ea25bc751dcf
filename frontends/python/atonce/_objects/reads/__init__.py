"""Finds what a call reads, for the store, for merging pure calls, and for starting and claiming early ones.

A *place* (places.py) is a route to a value, such as `args.model`. A *sheet* (sheet.py) lists the places that one
function or argument leads to, with their values; it comes from following the code's `Usage` through real objects. A
*reading* (reading.py) gathers the sheets of all the code that one call runs, with *facts* about files and the
environment (outside.py) and the settings of libraries (libraries.py). A reading *holds* while all of that is unchanged,
which history.py decides. record.py puts a reading in a form for the store, and outlook.py tells the schedules what a
call may read before it is made.
"""

from types import CodeType, FunctionType
from typing import Any

from atonce._objects import code_digest, is_users
from atonce._objects.reads import history, libraries, places
from atonce._objects.reads.outlook import Outlook
from atonce._objects.reads.reading import Reading, keyed
from atonce._objects.reads.record import (
    NotYet,
    Record,
    Unstorable,
    describe,
    existing,
    foresee,
    question,
    record_of,
    retraced,
    stem,
    values_now,
)
from atonce._objects.reads.sheet import Mode

__all__ = [
    "Attempt",
    "NotYet",
    "Outlook",
    "Record",
    "Unstorable",
    "code_names",
    "describe",
    "existing",
    "foresee",
    "question",
    "retraced",
    "stem",
    "values_now",
]


class Attempt(Reading):
    """The reading of one attempt at a call."""

    _existing: list[object] | None = None

    def record(self) -> Record:
        """Raises Unstorable if the call cannot be known again by what it read."""
        record, self._existing = record_of(self)
        return record

    @property
    def existing(self) -> list[object]:
        """The objects that the call read as a whole, so that they or their parts may be in its result."""
        if self._existing is not None:
            return self._existing
        return [place.value for sheet in self.sheets for place in sheet.read if place.is_whole]

    def forget_arguments(self) -> None:
        self._existing = None
        super().forget_arguments()

    @property
    def code(self) -> dict[str, bytes]:
        """The digests of the user's code that ran, by name."""
        return _digests_by_name(self.ran)


def _digests_by_name(codes: dict[CodeType, dict[str, Any]]) -> dict[str, bytes]:
    return {f"{names.get('__name__')}.{code.co_qualname}": code_digest(code) for code, names in codes.items()}


def code_names(function: object) -> dict[str, bytes]:
    """As `Attempt.code`, for a call that is not run: only the function's own."""
    inner = places.unwrapped(function)
    return _digests_by_name(
        {inner.__code__: inner.__globals__} if type(inner) is FunctionType and is_users(inner) else {}
    )


def begin(
    function: object,
    arguments: tuple[Any, ...],
    keywords: dict[str, Any] | None,
    has_objects: bool,
    is_stored: bool,
    outer: Reading | None,
) -> Attempt:
    """Begins the reading of an attempt. If its run lies inside another call, `outer` is that call's reading."""
    attempt = Attempt(function)
    attempt.outer = outer
    attempt.begin(arguments, keywords, has_objects)
    if is_stored:
        attempt.name_files(arguments, keywords)
    return attempt


def of_arguments(function: object, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> Reading:
    """What a call that shares another's result would have read of its own arguments."""
    reading = Reading(function, Mode.FORESEEN)
    for key, value in keyed(arguments, keywords):
        reading.take_argument(key, value)
    reading.take_news()
    return reading


def suits_context(reading: Reading) -> bool:
    return all(history.suits_context(sheet) for sheet in reading.sheets if sheet.contextual)


def reads_outside(reading: Reading) -> bool:
    return bool(reading.facts)


finish, holds, is_repeatable = Reading.finish, Reading.holds, Reading.is_repeatable


def check_in_use() -> None:
    """Checks the sheets of the running calls. It is called as the program begins or ends a wait for a call."""
    for sheet in list(history.in_use):
        history.holds(sheet)
    libraries.check()


def forget() -> None:
    """Lets go of the program's objects, once the outermost run has ended."""
    history.forget()
    places.forget()
