"""Runs: `@opportunistic`, `with Run()`, and their options."""

from __future__ import annotations

import atexit
import os
import sys
from _thread import allocate_lock
from collections.abc import AsyncGenerator, Callable, Coroutine, Generator, Iterable, Mapping
from functools import partial, update_wrapper
from types import CodeType, CoroutineType, GeneratorType
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack, get_args, overload

from atonce import _engine
from atonce._annotations import ASYNC_GENERATOR, COROUTINE, GENERATOR, Function, code_flags
from atonce._limits import LimitReached, whole_number
from atonce._shutdown import flush_files

if TYPE_CHECKING:
    from atonce._spending import Spending

Schedule = Literal["ahead", "dataflow", "sequential"]
NewRun = Callable[[], _engine.Run]

atexit.register(flush_files)


class RunOptions(TypedDict, total=False):
    schedule: Schedule | None
    strategy: str | None
    share: str | Iterable[str] | None
    store: str | os.PathLike[str] | None
    resume: bool
    trace: str | os.PathLike[str] | None
    max_calls: int | None
    catalog: bool | None
    max_tokens: int | None
    max_cost: float | None


def _schedule_for(strategy: str, share: Iterable[str]) -> Schedule:
    """The schedule that a strategy needs.

    Only the graph machine can leave an argument unknown, as `auto` does with the positions that `share` leaves out.
    """
    shares_whole_calls = strategy == "memo" or (strategy == "auto" and not any(":" in item for item in share))
    return "ahead" if shares_whole_calls else "dataflow"


class Plan:
    """Checked options, from which runs are started. The runs of one plan write one trace."""

    def __init__(self, options: RunOptions, program: str) -> None:
        for name in options.keys() - RunOptions.__optional_keys__:
            raise TypeError(f"a run has no option {name!r}; it has {', '.join(RunOptions.__annotations__)}")
        share = options.get("share") or ()
        self._share = (share,) if isinstance(share, str) else tuple(share)
        self._strategy = options.get("strategy") or ("auto" if self._share else None)
        self._schedule = options.get("schedule") or (
            _schedule_for(self._strategy, self._share) if self._strategy else None
        )
        if self._schedule not in (None, *get_args(Schedule)):
            raise ValueError(f"there is no schedule {self._schedule!r}; use one of {', '.join(get_args(Schedule))}")
        if self._strategy and self._schedule == "ahead" != _schedule_for(self._strategy, self._share):
            raise ValueError(
                "this strategy needs the dataflow schedule: under ahead, CPython runs the program, and only whole "
                "calls are shared, by auto or memo"
            )
        if options.get("resume") and options.get("store") is None:
            raise ValueError("resume needs a store to resume from")
        if (max_calls := options.get("max_calls")) is not None:
            max_calls = whole_number("max_calls", max_calls, 0)
        if not isinstance(catalog := options.get("catalog"), bool | None):
            raise TypeError(f"catalog must be True or False, not {catalog!r}")
        self._max_calls = max_calls
        if (max_tokens := options.get("max_tokens")) is not None:
            whole_number("max_tokens", max_tokens, 0)
        if (max_cost := options.get("max_cost")) is not None and not (
            isinstance(max_cost, int | float) and max_cost >= 0
        ):
            raise ValueError(f"max_cost must be a number of dollars from 0, not {max_cost!r}")
        self._is_checked = False
        self._options = options
        self._program = program
        self._trace: object = None
        self._lock = allocate_lock()

    def check_share(self, code: CodeType, namespace: Mapping[str, object]) -> None:
        """Checks, once, that the functions to be shared are among those of `code` or `namespace`."""
        if not self._is_checked and (self._share or self._strategy == "partial"):
            from atonce._share import check_share

            check_share(self._share, code, namespace)
        self._is_checked = True

    def start_for(self, function: Any) -> _engine.Run:
        if hasattr(function, "__globals__"):
            self.check_share(function.__code__, function.__globals__)
        return self.start(continuing=True, spending=self.new_spending())

    def _open_store(self, continuing: bool) -> object:
        if (path := self._options.get("store")) is None:
            return None
        from atonce._store import open_store

        return open_store(os.fspath(path), bool(self._options.get("resume")), continuing)

    def new_spending(self, limit_error: type[BaseException] = LimitReached, *, always: bool = False) -> Spending | None:
        """Tokens are counted only for a run that bounds or records them, because that means watching HTTP clients."""
        options = self._options
        if not always and all(options.get(name) is None for name in ("max_tokens", "max_cost", "trace")):
            return None
        from atonce._spending import Spending

        return Spending(options.get("max_tokens"), options.get("max_cost"), limit_error)

    def start(self, *, continuing: bool = False, **settings: Any) -> _engine.Run:
        """Starts a run. If `continuing`, the store goes on numbering equal calls from where earlier runs stopped."""
        store = self._open_store(continuing)
        with self._lock:
            if not self._trace and (path := self._options.get("trace")) is not None:
                self._trace = _engine.open_trace(os.fsencode(path), os.fsencode(self._program), self._schedule)
        return _engine.Run(
            schedule=self._schedule,
            strategy=self._strategy,
            share=self._share,
            store=store,
            trace=self._trace,
            max_calls=self._max_calls,
            catalog=self._options.get("catalog"),
            **settings,
        )


class Run:
    """Covers the annotated calls of a `with` block. Its cap, counters and trace cover the runs inside it too."""

    __module__ = "atonce"

    def __init__(self, **options: Unpack[RunOptions]) -> None:
        self._plan = Plan(options, sys._getframe(1).f_code.co_filename)
        self._run: _engine.Run | None = None
        self._spending: Spending | None = None
        self._token: Any = None

    def __enter__(self) -> Self:
        if self._token:
            raise RuntimeError("this Run is under way already; make another")
        caller = sys._getframe(1)
        self._plan.check_share(caller.f_code, caller.f_globals)
        self._spending = self._plan.new_spending()
        self._run = self._plan.start(spending=self._spending)
        self._token = _engine.current.set(self._run.scope(caller.f_back))
        return self

    def __exit__(self, *exception: object) -> None:
        token, self._token = self._token, None
        if token and self._run:
            _leave(token)
            self._run.close()

    @property
    def stats(self) -> dict[str, Any]:
        """The counters so far."""
        import json

        if not self._run:
            raise RuntimeError("this Run has not begun; use it in a with statement")
        counters: dict[str, Any] = json.loads(counters_json(self._run, self._spending))
        return counters


def counters_json(run: _engine.Run, spending: Spending | None) -> str:
    """The counters, with the tokens by model if there are any."""
    counters = run.counters_json()
    if not (tokens := spending and spending.by_model()):
        return counters
    import json

    return f'{counters[:-1]}, "tokens": {json.dumps(tokens)}}}'


def _leave(token: Any) -> None:
    try:
        _engine.current.reset(token)
    except ValueError:  # a generator was finished in another context; a scope that is closed counts for nothing
        return


async def _cover_coroutine(body: Coroutine[Any, Any, Any], new_run: NewRun) -> Any:
    run = new_run()
    token = _engine.current.set(run.scope(sys._getframe()))
    try:
        return await body
    finally:
        _leave(token)
        run.close()


def _cover_generator(body: Generator[Any, Any, Any], new_run: NewRun) -> Generator[Any, Any, Any]:
    run = new_run()
    scope = run.scope(sys._getframe())
    step: Callable[[], Any] = body.__next__
    try:
        while True:
            token = _engine.current.set(scope)
            try:
                items = [step()]
            except StopIteration as end:
                return end.value
            finally:
                _leave(token)
            try:
                step = partial(body.send, (yield items.pop()))
            except BaseException as thrown:
                step = partial(body.throw, thrown)
    finally:
        run.close()


async def _cover_async_generator(body: AsyncGenerator[Any, Any], new_run: NewRun) -> AsyncGenerator[Any, Any]:
    run = new_run()
    scope = run.scope(sys._getframe())
    step = body.asend(None)
    try:
        while True:
            token = _engine.current.set(scope)
            try:
                items = [await step]
            except StopAsyncIteration:
                return
            finally:
                _leave(token)
            try:
                step = body.asend((yield items.pop()))
            except BaseException as thrown:
                step = body.athrow(thrown)
    finally:
        run.close()


def _cover(body: Any, new_run: NewRun | None) -> Any:
    """Keeps a run open for as long as a coroutine or generator lives."""
    covered: Any
    if isinstance(body, GeneratorType):
        covered = _cover_generator(body, new_run or _engine.Run)
    elif isinstance(body, CoroutineType):
        covered = _cover_coroutine(body, new_run or _engine.Run)
    elif isinstance(body, AsyncGenerator):
        covered = _cover_async_generator(body, new_run or _engine.Run)
    else:
        return body
    covered.__qualname__ = getattr(body, "__qualname__", covered.__qualname__)
    return covered


def _wrap(function: Any, plan: Plan | None) -> Any:
    if isinstance(function, staticmethod | classmethod):
        return type(function)(_wrap(function.__func__, plan))
    if not callable(function) or isinstance(function, type):
        raise TypeError(f"opportunistic takes a function, not {function!r}; give options by name")
    cover = _cover if code_flags(function) & (GENERATOR | COROUTINE | ASYNC_GENERATOR) else None
    wrapper = _engine.Opportunistic(function, partial(plan.start_for, function) if plan else None, cover)
    return update_wrapper(wrapper, function, updated=())


@overload
def opportunistic(function: Function, /, **options: Unpack[RunOptions]) -> Function: ...
@overload
def opportunistic(**options: Unpack[RunOptions]) -> Callable[[Function], Function]: ...
def opportunistic(function: Any = None, /, **options: Unpack[RunOptions]) -> Any:
    """Makes the annotated calls of a function, and of the functions that it calls, as early as their promises allow.

    Each call of the function is a run. Without options, a call that is made inside a run belongs to that run.
    """
    plan = Plan(options, sys._getframe(1).f_code.co_filename) if options else None
    return partial(_wrap, plan=plan) if function is None else _wrap(function, plan)
