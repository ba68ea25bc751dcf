"""Stand-ins for what wraps a function or an iterable: functools, retries and progress bars."""

import gc
import sys
from typing import Any

from atonce.library._code import package_of
from atonce.library._containers import items_from, running_arguments
from atonce.library._entries import native
from atonce.library._lookup import hooks_of, shape_of
from atonce.library._output import output, write_to
from atonce.library._primitives import descending, effect, finish, unknown, unknown_code


def first_argument(first: Any, /, *others: Any, **options: Any) -> Any:
    return first


def nothing(*arguments: Any, **options: Any) -> None:
    pass


def no_context(*arguments: Any, **options: Any) -> Any:
    return sys.modules["contextlib"].nullcontext()


def keep_wrapper(*arguments: Any, **options: Any) -> Any:
    return first_argument


def call_partial(partial: Any, /, *arguments: Any, **keywords: Any) -> Any:
    if not keywords:
        return partial.func(*partial.args, *arguments, **partial.keywords)
    return partial.func(*partial.args, *arguments, **{**partial.keywords, **keywords})


def fold(function: Any, items: Any, /, *initial: Any) -> Any:
    if descending():
        items = items_from(items, running_arguments())
        if not items:
            return finish()
        initial = (unknown(),)
    source = iter(items)
    for result in initial or source:
        for item in source:
            result = function(result, item)
        return result
    raise TypeError("reduce() of empty iterable with no initial value")


@native("inspects")
def _is_librarys_own(function: object, kind: type) -> bool:
    """Whether a cached property belongs to a library's object, such as a client.

    What it caches, such as a group of the client's methods, is of use to a call only if it is the very same object.
    """
    return package_of(function) is not None and shape_of(kind) != "record"


def get_cached(descriptor: Any, instance: Any, owner: Any = None) -> Any:
    if instance is None:
        return descriptor
    if _is_librarys_own(descriptor.func, type(instance)):
        return unknown()
    instance.__dict__[descriptor.attrname] = value = descriptor.func(instance)
    return value


@native("inspects")
def _implementation(wrapper: Any, kind: type) -> Any:
    """The function that `singledispatch` chooses. It refuses abstract classes, which could run the user's code."""
    registry = wrapper.registry
    if any(type(each) is not type for each in registry) or kind.__module__.startswith("atonce"):
        return NotImplemented
    return next(registry[each] for each in kind.__mro__ if each in registry)


def dispatch(wrapper: Any, first: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return _implementation(wrapper, type(first))(first, *arguments, **keywords)


class Cache:
    """Stands for `lru_cache`, except that it forgets nothing."""

    def __init__(self, function: Any, results: Any) -> None:
        self.__wrapped__ = function
        self.results = results

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        key = (arguments, *keywords.items())
        if descending() or key not in self.results:
            self.results[key] = result = self.__wrapped__(*arguments, **keywords)
            return result
        return self.results[key]

    def cache_clear(self) -> None:
        self.results = {}


def _cache_key(key: Any) -> object:
    items = key if type(key) is tuple else (key,)
    mark = next((place for place, item in enumerate(items) if type(item) is object), len(items))
    return (items[:mark], *zip(items[mark + 1 :: 2], items[mark + 2 :: 2], strict=True))


def _hashes_plainly(key: Any) -> bool:
    if type(key) in (tuple, frozenset):
        return all(map(_hashes_plainly, key))
    return type(key) in (str, int) or not hooks_of(type(key)) & {"__hash__", "__eq__"}


@native("inspects")
def _cached_results(wrapper: Any) -> Any:
    parameters = wrapper.cache_parameters()
    parts = gc.get_referents(wrapper)
    table = next((each for each in parts if type(each) is dict and each is not vars(wrapper)), None)
    if parameters["typed"] or parameters["maxsize"] == 0:
        return NotImplemented
    if parameters["maxsize"] is None and table is not None:
        pairs = list(table.items())
    else:  # after its type, the wrapper shows the collector each entry's key, result and type
        count = wrapper.cache_info().currsize
        pairs = list(zip(parts[1 : 3 * count : 3], parts[2 : 3 * count + 1 : 3], strict=True))
    if not all(_hashes_plainly(key) for key, _ in pairs):
        return NotImplemented
    return {_cache_key(key): result for key, result in pairs}, wrapper.__wrapped__


def of_cache(wrapper: Any) -> Any:
    results, function = _cached_results(wrapper)
    return Cache(function, results)


def cache(maxsize: Any = 128, typed: Any = False) -> Any:
    return Cache(maxsize, {}) if callable(maxsize) else lambda function: Cache(function, {})


@native("inspects")
def _retries_results(wrapper: Any) -> bool:
    policies = [getattr(vars(wrapper).get("retry"), "retry", None)]
    policies += getattr(policies[0], "retries", ())
    return any("result" in type(policy).__name__ for policy in policies)


def call_retried(wrapper: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """The first attempt is certain. Any other is left to the program, which knows how long to wait."""
    try:
        result = wrapper.__wrapped__(*arguments, **keywords)
    except Exception:
        return unknown_code(*arguments, keywords)
    return unknown(result) if _retries_results(wrapper) else result


async def await_retried(wrapper: Any, /, *arguments: Any, **keywords: Any) -> Any:
    try:
        result = await wrapper.__wrapped__(*arguments, **keywords)
    except Exception:
        return unknown_code(*arguments, keywords)
    return unknown(result) if _retries_results(wrapper) else result


async def sleep_awaited(delay: Any, result: Any = None) -> Any:
    effect()
    return result


class ProgressBar:
    def __init__(self, iterable: Any = None, *arguments: Any, **options: Any) -> None:
        self.iterable = iterable
        if options.get("file") is not None:
            write_to(options["file"])

    def __iter__(self) -> Any:
        return iter(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *arguments: Any, **options: Any) -> None:
        pass

    def write(self, *arguments: Any, **options: Any) -> None:
        output(*arguments, **options)

    close = refresh = reset = update = __exit__
    set_description = set_description_str = set_postfix = set_postfix_str = __exit__


@native("inspects")
def _iterable_of(bar: Any) -> tuple[object]:
    return (vars(bar).get("iterable"),)


def of_progress_bar(bar: Any) -> Any:
    return ProgressBar(_iterable_of(bar)[0])


def progress_range(*bounds: Any, **options: Any) -> Any:
    return ProgressBar(range(*bounds))


def tracked(sequence: Any, *arguments: Any, **options: Any) -> Any:
    return iter(sequence)


def tracked_by(progress: Any, sequence: Any, *arguments: Any, **options: Any) -> Any:
    return iter(sequence)
