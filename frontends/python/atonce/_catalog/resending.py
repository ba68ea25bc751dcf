"""Sends a request again where it stands, if running ahead was to blame for its refusal.

This serves a function of the catalog that is called inside another call, so that the rest of that call is not repeated
and never sees the refusal. It is also for a request that stays in program order while early calls crowd its server.
"""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from atonce import _engine

if TYPE_CHECKING:
    from atonce._catalog.entries import CatalogEntry

_TURNED_AWAY = (429, 503, 529)  # the statuses which say that nothing was done with the request


class Resender:
    """Repeats one call of an entry. `around` is the annotated call that it is part of, if any."""

    def __init__(
        self, entry: "CatalogEntry", around: _engine.Call | None, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> None:
        self._entry, self._around, self._arguments, self._keywords = entry, around, arguments, keywords
        self._sender = _engine.Sender(entry.annotated, around)
        self._is_to_send = False

    def _pauses_after(self, outcome: Any, raised: bool) -> Iterator[float]:
        """Decides whether the request is sent again, and yields the pauses that come first."""
        self._is_to_send = False
        if not raised and not self._entry.returns_refusals:
            return
        from atonce._catalog.inspection import UsesProvider
        from atonce._retry import refusal_in, status_of

        if not (refusal := refusal_in(outcome)):
            return
        objection = self._entry.objection(self._arguments, self._keywords, True)
        if objection and not (objection is UsesProvider and status_of(outcome) in _TURNED_AWAY):
            return
        if self._sender.step_back(*refusal):
            while (seconds := self._sender.pause()) > 0:
                yield seconds
            self._is_to_send = seconds == 0

    def waits_after(self, outcome: object, raised: bool) -> bool:
        """Waits after a refusal, and returns whether to send the request again.

        calls/catalog.c does the sending, so that no frame of atonce's shows in a traceback.
        """
        try:
            for seconds in self._pauses_after(outcome, raised):
                time.sleep(seconds)
            return self._is_to_send
        finally:
            if not self._is_to_send:
                self._sender.end()

    async def _waits_after_async(self, outcome: object, raised: bool) -> bool:
        for seconds in self._pauses_after(outcome, raised):
            import asyncio  # here, because most programs never load it

            await asyncio.sleep(seconds)
        return self._is_to_send

    async def awaited(self) -> Any:
        """Makes the call of an `async def`, and repeats it after each refusal that running ahead caused."""
        self._sender = _engine.Sender(self._entry.annotated, self._around)  # it may be awaited long after it was made
        try:
            while True:
                try:
                    result = await self._entry.function(*self._arguments, **self._keywords)
                except Exception as error:
                    if not await self._waits_after_async(error, True):
                        raise
                else:
                    if not await self._waits_after_async(result, False):
                        return result
        finally:
            self._sender.end()
