"""Stand-ins for the clock. The scout foresees the date, which prompts often hold, and not the time of day."""

import re
import sys
import time
from typing import Any

from atonce.library._entries import native
from atonce.library._primitives import unknown

_DIRECTIVE = re.compile(r"%[-_0^]?(.?)")
_OF_THE_DATE = frozenset("aAbBCdDeFgGhjmuUVwWxyY%")


@native("reads")
def _shows_date_only(pattern: str) -> bool:
    return bool(pattern) and _OF_THE_DATE.issuperset(_DIRECTIVE.findall(pattern))


@native("reads")
def _text_of(pattern: str, *moment: Any) -> str:
    return time.strftime(pattern, *moment)


def formatted(pattern: Any, /, *moment: Any) -> Any:
    return _text_of(pattern, *moment) if moment or _shows_date_only(pattern) else unknown()


@native("reads")
def _today(zone: Any) -> Any:
    return sys.modules["datetime"].datetime.now(zone).date()


class Now:
    def __init__(self, zone: Any) -> None:
        self._date = date = _today(zone)
        self.year, self.month, self.day = date.year, date.month, date.day

    def date(self) -> Any:
        return self._date

    def strftime(self, format: Any) -> Any:
        return self._date.strftime(format) if _shows_date_only(format) else unknown()

    def isoformat(self, *arguments: Any, **options: Any) -> Any:
        return unknown()

    __format__ = strftime
    astimezone = replace = time = timestamp = isoformat
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __add__ = __sub__ = __rsub__ = isoformat


def now(tz: Any = None) -> Any:
    return Now(tz)
