"""Waiting for the thread or process that is making an equal pure call. rules/store/claim.h says for how long."""

from collections.abc import Callable

from atonce import _engine

_PAUSE = _engine.CLAIM_PAUSE_MILLISECONDS / 1000


def wait(claim: _engine.Claim) -> None:
    while not claim.may_go_ahead():
        claim.pause()


def running_loop() -> object:
    import asyncio

    return asyncio.get_running_loop()


async def poll(is_ready: Callable[[], bool]) -> None:
    import asyncio

    while not is_ready():
        await asyncio.sleep(_PAUSE)
