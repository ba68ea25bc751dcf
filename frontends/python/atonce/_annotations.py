"""The four annotations, `sequential`, `readonly`, `unordered` and `pure`, and their options."""

from __future__ import annotations

# `threading` takes the thread that first imports it for the main one, and waits for that thread at exit. So it is
# imported here, before a worker can be the first.
import threading  # noqa: F401
from collections.abc import Callable
from functools import partial, update_wrapper
from types import FunctionType, MethodType
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar, Unpack, get_args, overload

from atonce import _catalog, _engine
from atonce._limits import DEFAULT_IN_FLIGHT, Limit, check_timeout, whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor

Function = TypeVar("Function", bound=Callable[..., Any])
Annotation = Literal["sequential", "readonly", "unordered", "pure"]

GENERATOR, COROUTINE, ASYNC_GENERATOR = 0x20, 0x80, 0x200  # inspect's CO_ flags; importing that module is slow
_RUNS_A_COROUTINE = frozenset({"run", "run_until_complete", "run_coroutine_threadsafe", "run_sync"})
_MOST_RETRIES = 2**31
_MOST_WRAPPERS = 100


class Options(TypedDict, total=False):
    limit: int | Limit
    timeout: float | None
    retries: int
    executor: Executor | None
    version: str | int | None
    on: str | None


def code_flags(function: Any) -> int:
    """The flags of the code whose result `function` returns, through methods, partials and decorators."""
    for _ in range(_MOST_WRAPPERS):
        if isinstance(function, MethodType):
            function = function.__func__
        elif isinstance(function, partial):
            function = function.func
        elif not isinstance(function, FunctionType):
            function = getattr(function, "__wrapped__", None) or type(function).__call__
            if not isinstance(function, FunctionType | MethodType | partial):
                break
        elif (
            function.__code__.co_flags & (GENERATOR | COROUTINE | ASYNC_GENERATOR)
            or _RUNS_A_COROUTINE.intersection(function.__code__.co_names)
            or not code_flags(vars(function).get("__wrapped__")) & COROUTINE
        ):
            return function.__code__.co_flags
        else:
            return COROUTINE
    return 0


def _name_of(function: Any) -> str:
    while isinstance(function, partial):
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function)
    module = getattr(named, "__module__", None)
    return f"{module}.{named.__qualname__}" if module else str(named.__qualname__)


def check_options(annotation: str, options: Options) -> None:
    if annotation not in get_args(Annotation):
        raise ValueError(f"there is no annotation {annotation!r}; use one of {', '.join(get_args(Annotation))}")
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"{annotation} has no option {name!r}; it has {', '.join(Options.__annotations__)}")
    if not isinstance(limit := options.get("limit", 1), Limit):
        whole_number("limit", limit, 1)
    whole_number("retries", options.get("retries", 0), 0)
    check_timeout(options.get("timeout"))
    if (executor := options.get("executor")) is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    if (resource := options.get("on")) is not None:
        if annotation not in ("sequential", "readonly"):
            raise TypeError(f"on= is for sequential and readonly functions: {annotation} ones touch no resource")
        if not isinstance(resource, str) or not resource:
            raise TypeError(f"on must be the name of a resource, not {resource!r}")


def configure(function: _engine.Annotated, annotation: str, options: Options) -> None:
    """Gives an annotated function its annotation and its options, which must have been checked."""
    limit = options.get("limit", DEFAULT_IN_FLIGHT)
    throttle = (limit if isinstance(limit, Limit) else Limit(limit))._throttle
    timeout, retries = options.get("timeout") or 0, min(options.get("retries", 0), _MOST_RETRIES)
    if options.get("executor") is not None:
        # A pool may fork while the scout is importing, and its child would then hang on an import of its own.
        __import__("atonce._executors")
    _engine.configure(function, options.get("on"), throttle, timeout, retries, options.get("executor"))
    function.annotation = annotation
    function.version = options.get("version")


def without_catalog(function: Any) -> Any:
    """The function or method as it would be if the catalog had not annotated it."""
    if type(function) is MethodType and (inner := without_catalog(function.__func__)) is not function.__func__:
        return MethodType(inner, function.__self__)
    return function.__wrapped__ if type(function) is _engine.Annotated and function._entry else function


def annotated_copy(function: Any, annotation: str, options: Options) -> _engine.Annotated:
    annotated = _engine.Annotated(function, _name_of(function), bool(code_flags(function) & COROUTINE))
    update_wrapper(annotated, function, updated=())
    configure(annotated, annotation, options)
    return annotated


def wrap(function: Any, annotation: str, options: Options) -> Any:
    """A new annotated function. The options have been checked."""
    if isinstance(function, staticmethod | classmethod):
        return type(function)(wrap(function.__func__, annotation, options))
    if not callable(function):
        raise TypeError(f"{annotation} takes a function, not {function!r}; give options by name, as in limit=8")
    if type(function) is _engine.Annotated:
        function = function.__wrapped__
    annotated = annotated_copy(without_catalog(function), annotation, options)
    if package := _catalog.package_of(annotated.name):
        _catalog.taken_over[annotated.name] = package
    return annotated


class Decorator:
    """An annotation, to be used bare or with options."""

    def __init__(self, annotation: Annotation, promise: str) -> None:
        self._annotation = annotation
        self.__doc__ = promise

    @overload
    def __call__(self, function: Function, /, **options: Unpack[Options]) -> Function: ...
    @overload
    def __call__(self, /, **options: Unpack[Options]) -> Callable[[Function], Function]: ...
    def __call__(self, function: Any = None, /, **options: Unpack[Options]) -> Any:
        check_options(self._annotation, options)
        decorate = partial(wrap, annotation=self._annotation, options=options)
        return decorate if function is None else decorate(function)

    def __repr__(self) -> str:
        return f"atonce.{self._annotation}"


sequential = Decorator(
    "sequential",
    "Promises nothing: calls are made in program order. With on=NAME, they touch only that resource.",
)
readonly = Decorator(
    "readonly",
    "Promises that the function changes nothing and is safe on any thread. Calls overlap with other reads.",
)
unordered = Decorator(
    "unordered",
    """Promises that it does not matter when the function runs, that it changes no argument, and that it is safe on any
    thread. A call starts as soon as its arguments are known. Equal calls are all made.""",
)
pure = Decorator(
    "pure",
    """Promises what `unordered` does, and that equal arguments give equal results. Equal calls are made once in a run,
    and each caller gets its own copy of the result.""",
)
