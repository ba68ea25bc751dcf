"""The bridge to asyncio. An `async def` external runs on the loop that awaits it, or else on one long-lived loop."""

import asyncio
import atexit
import os
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context
from functools import partial
from inspect import isawaitable
from typing import Any

from atonce import _engine

Keywords = dict[str, Any] | None


class _SharedLoop:
    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()

    def get(self) -> asyncio.AbstractEventLoop:
        with self._lock:
            if not self.loop:
                loop = asyncio.new_event_loop()
                threading.Thread(
                    target=Context().run, args=(loop.run_forever,), name="atonce-loop", daemon=True
                ).start()
                self.loop = loop
            return self.loop


# The last is this process's own. A forked child keeps its parent's too, since closing that loop would remove the
# parent's descriptors from the poll set that they share.
_shared = [_SharedLoop()]
_tasks: set[asyncio.Task[None]] = set()  # a loop holds its tasks weakly
_attempts: dict[tuple[_engine.Call, int], asyncio.AbstractEventLoop] = {}  # those handed to a loop and not yet over
_latest_loop: asyncio.AbstractEventLoop | None = None  # the last on which a call was awaited
os.register_at_fork(after_in_child=lambda: _shared.append(_SharedLoop()))


def is_shared(loop: object) -> bool:
    return loop is _shared[-1].loop


async def _finished(result: Any) -> Any:
    return await result if isawaitable(result) else result


async def _attempt(call: _engine.Call, attempt: int) -> None:
    token = _engine.current.set(call)
    try:
        if waiting := call.stored_wait():
            await waiting
        result = call.invoke()
        if isawaitable(result):  # not through _finished, which would show in tracebacks
            result = await result
        if entry := call.function()._entry:
            await entry.rules.finish_async(call, result)
    except GeneratorExit:
        raise
    except BaseException as error:
        _engine.current.reset(token)
        call.end_attempt(attempt, None, error)
    else:
        _engine.current.reset(token)
        call.end_attempt(attempt, result, None)


def _task_ended(call: _engine.Call, attempt: int, task: asyncio.Task[None]) -> None:
    _tasks.discard(task)
    _attempts.pop((call, attempt), None)
    if task.cancelled():  # before its first step
        call.end_attempt(attempt, None, asyncio.CancelledError())


def _start_task(call: _engine.Call, attempt: int, contexts: list[Context]) -> None:
    if not contexts:
        return
    task = asyncio.Task(_attempt(call, attempt), name="atonce-call", context=contexts.pop())
    _tasks.add(task)
    task.add_done_callback(partial(_task_ended, call, attempt))
    call.set_task(task)
    if not call.is_needed():  # it was dropped or timed out while it waited for the loop
        task.cancel()


def begin(call: _engine.Call, attempt: int, contexts: list[Context], loop: asyncio.AbstractEventLoop | None) -> None:
    """Starts an attempt as a task on `loop`, or on the shared loop.

    The task takes the one context out of `contexts`, so a second `begin` after Ctrl-C does not make the call twice.
    """
    if contexts:
        _attempts[call, attempt] = loop = loop or _shared[-1].get()
        loop.call_soon_threadsafe(_start_task, call, attempt, contexts)


@atexit.register
def _end_stranded_attempts() -> None:
    """Ends the wasted calls on loops that have stopped, which would otherwise count against a limit for ever."""
    for (call, attempt), loop in _attempts.copy().items():
        if not loop.is_running() and not call.is_needed():
            _attempts.pop((call, attempt), None)
            call.end_attempt(attempt, None, asyncio.CancelledError())


def _tell(loop: asyncio.AbstractEventLoop, callback: Callable[[], object]) -> None:
    with suppress(RuntimeError):  # the loop has closed
        loop.call_soon_threadsafe(callback)


def cancel(task: asyncio.Task[None]) -> None:
    _tell(task.get_loop(), task.cancel)


def call_and_wait(function: Callable[..., Awaitable[Any]], arguments: tuple[Any, ...], keywords: Keywords) -> Any:
    return asyncio.run_coroutine_threadsafe(
        _finished(function(*arguments, **keywords or {})), _shared[-1].get()
    ).result()


async def awaited(
    function: _engine.Annotated, arguments: tuple[Any, ...], keywords: Keywords, at: tuple[str | None, int]
) -> Any:
    """What an `async def` gets when it calls an `async def` external inside a run."""
    global _latest_loop
    loop = asyncio._get_running_loop()
    if loop is not _latest_loop:
        _latest_loop = loop
        _end_stranded_attempts()
    call = _engine.reach(function, arguments, keywords, at) if loop else None  # another library may drive coroutines
    if loop and call:
        woken = asyncio.Event()
        try:
            while (attempt := call.poll(partial(_tell, loop, woken.set))) is not None:
                await (_attempt(call, attempt) if attempt else woken.wait())
                woken.clear()
        except BaseException:
            call.abandon()
            raise
        if not call.was_dropped():
            return call.take()
        call.abandon()
    return await _finished(function.__wrapped__(*arguments, **keywords or {}))
