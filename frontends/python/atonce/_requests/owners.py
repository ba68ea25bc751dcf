"""Finds the call that a request belongs to, also on a thread that the call has started or given a job to."""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial, wraps
from types import ModuleType
from typing import Any

from atonce import _engine

# The call for which this thread works, where the call's own context variables did not come along.
_employer: ContextVar[_engine.Call | None] = ContextVar("atonce_employer", default=None)


def owners() -> list[_engine.Call]:
    """The watched calls that are running here, innermost first."""
    return [call for call in (_engine.running_call(), _employer.get()) if call and _engine.is_watched(call)]


def employer() -> _engine.Call | None:
    """The innermost call that is running here, whether or not it is watched."""
    return _engine.running_call() or _employer.get()


def _serves_a_pool(thread: threading.Thread) -> bool:
    return getattr(getattr(thread, "_target", None), "__module__", None) == "concurrent.futures.thread"


def may_serve_others() -> bool:
    """Whether this may be a thread that takes requests from a queue, so that nobody can tell whose they are."""
    thread = threading.current_thread()
    if _engine.current.get(None) or thread is threading.main_thread() or _serves_a_pool(thread):
        return False
    return thread.daemon or not owners()


def _work_for(call: _engine.Call, job: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
    token = _employer.set(call)
    try:
        return job(*arguments, **keywords)
    finally:
        _employer.reset(token)


def _watch_threads() -> None:
    original = threading.Thread.start

    @wraps(original)
    def start(thread: threading.Thread) -> None:
        if (call := employer()) and not _serves_a_pool(thread) and "run" not in vars(thread):

            def run() -> None:
                del vars(thread)["run"]
                _work_for(call, thread.run)

            vars(thread)["run"] = run
        original(thread)

    threading.Thread.start = start  # type: ignore[method-assign, assignment]


def _watch_pools(pool_type: Any) -> None:
    original = pool_type.submit

    @wraps(original)
    def submit(pool: Any, job: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        call = employer() if type(pool).__name__ != "InterpreterPoolExecutor" else None  # which pickles its jobs
        return original(pool, partial(_work_for, call, job) if call else job, *arguments, **keywords)

    pool_type.submit = submit


def watch(module: ModuleType) -> None:
    if module is threading:
        _watch_threads()
    else:
        _watch_pools(module.ThreadPoolExecutor)
