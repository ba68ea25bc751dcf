"""Calls on a `concurrent.futures.Executor`, and the pickling that one in another process needs."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, wait
from contextvars import copy_context
from operator import getitem
from traceback import walk_tb
from typing import Any

from atonce import _engine
from atonce._loop import call_and_wait

_POLL_SECONDS = 0.05


def _invoke(function: Any, is_async: bool, arguments: tuple[Any, ...], keywords: dict[str, Any], _tag: bytes) -> Any:
    result = (function.__wrapped__ if type(function) is _engine.Annotated else function)(*arguments, **keywords)
    return call_and_wait(lambda: result, (), None) if is_async else result


def _is_lost_result(error: BaseException) -> bool:
    """Whether Dask raised this because a worker died just after its result was fetched.

    Dask's executor then tries to raise that result as an exception. What comes of that, mostly a TypeError, looks like
    a mistake that is not worth a retry. Unlike an exception from the function, it has no frame but the executor's.
    """
    modules = {frame.f_globals.get("__name__") for frame, _ in walk_tb(error.__traceback__)}
    return isinstance(error, TypeError | ValueError | AttributeError) and modules == {"distributed.cfexecutor"}


def call_on(
    executor: Executor, function: _engine.Annotated, arguments: tuple[Any, ...], keywords: dict[str, Any] | None
) -> Any:
    """Makes a call on the executor and waits for it. A call that nobody needs any more is taken out of the queue."""
    tag = os.urandom(16)  # Dask would merge equal jobs
    job: tuple[Any, ...] = (_invoke, function, function.is_async, arguments, keywords or {}, tag)
    if isinstance(executor, ThreadPoolExecutor):
        job = (copy_context().run, *job)
    future = executor.submit(*job)
    call = _engine.running_call()
    while not future.done() and not wait([future], _POLL_SECONDS).done:
        if call and not call.is_needed() and future.cancel():
            raise CancelledError
    if (error := future.exception()) and _is_lost_result(error):
        raise ConnectionError("a Dask worker was lost as it handed over the result") from error
    return future.result()


def _is_found_by_name(wrapper: Any) -> bool:
    found: object = sys.modules.get(getattr(wrapper, "__module__", ""))
    for name in getattr(wrapper, "__qualname__", "").split("."):
        found = getattr(found, name, None)
    return found is wrapper


def reduce(wrapper: Any) -> str | tuple[Callable[..., Any], tuple[Any, ...]]:
    """Pickles an annotated or opportunistic function as a function would be: by name, or else as the one inside it."""
    pickler = sys._getframe().f_back
    sends_main_by_value = pickler is not None and "cloudpickle" in pickler.f_globals.get("__name__", "")
    if _is_found_by_name(wrapper) and not (sends_main_by_value and wrapper.__module__ == "__main__"):
        return str(wrapper.__qualname__)
    return getitem, ((wrapper.__wrapped__,), 0)
