"""Waiting for the thread or process that is making an equal pure call. rules/store/claim.h says for how long."""

from atonce import _engine

_PAUSE = _engine.CLAIM_PAUSE_MILLISECONDS / 1000


def wait(claim: _engine.Claim) -> None:
    while not claim.may_go_ahead():
        claim.pause()


def running_loop() -> object:
    import asyncio

    return asyncio.get_running_loop()


async def wait_async(claim: _engine.Claim) -> None:
    import asyncio

    while not claim.may_go_ahead():
        await asyncio.sleep(_PAUSE)
