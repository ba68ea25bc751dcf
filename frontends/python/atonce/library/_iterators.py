"""Stand-ins for the functions that make iterators, and twins for the program's own, which go on from where those are.

`while True` is kept for what never ends, since the scout goes round such a loop only so often.
"""

import gc
import itertools
from collections.abc import Iterator
from typing import Any

from atonce.library._entries import native
from atonce.library._primitives import cursor, descending, fields, previous, running_argument, runs, unknown


def advance(iterator: Any, /) -> Any:
    return next(iterator)


def close(generator: Any, /) -> None:
    try:
        generator.throw(GeneratorExit)
    except (GeneratorExit, StopIteration):
        return


def by_index(sequence: Any, index: int = 0) -> Iterator[Any]:
    while index >= 0:
        try:
            item = sequence[index]
        except IndexError:
            return
        yield item
        index += 1


def until(function: Any, sentinel: Any) -> Iterator[Any]:
    while (item := function()) != sentinel:
        yield item


# Built-in iterators.


@native("inspects")
def _reduced(iterator: Any) -> Any:
    maker, arguments, *state = iterator.__reduce__()
    return maker, arguments, state[0] if state else None


@native("inspects")
def variables_of(generator: Any) -> dict[str, Any]:
    """The local variables of a library's generator that rests."""
    return dict(generator.gi_frame.f_locals)


@native("inspects")
def _parts(iterator: object) -> list[Any]:
    """What an iterator holds, in the order in which it shows that to the collector."""
    return [each for each in gc.get_referents(iterator) if each is not type(iterator)]


def of_sequence(iterator: Any) -> Any:
    maker, arguments, index = _reduced(iterator)
    if maker is reversed:
        return _backwards(arguments[0], -1 if index is None else index)
    return cursor(arguments[0], arguments[1] if len(arguments) > 1 else index or 0)


def of_indexed(iterator: Any) -> Any:
    """The twin of an iterator over an object that has `__getitem__` but no iterator of its own, such as an array."""
    _, (sequence,), index = _reduced(iterator)
    if type(sequence).__name__ == "ndarray":
        return (sequence[place] for place in range(index, len(sequence)))
    return by_index(sequence, index or 0)


def _backwards(sequence: Any, last: int) -> Iterator[Any]:
    for index in range(last, -1, -1):
        yield sequence[index]


def in_reverse(sequence: Any, /) -> Any:
    if isinstance(sequence, (list, tuple, str, range)) or not hasattr(type(sequence), "__reversed__"):
        return _backwards(sequence, len(sequence) - 1)
    return iter(list(sequence)[::-1]) if hasattr(type(sequence), "isdisjoint") else sequence.__reversed__()


def of_callable(iterator: Any) -> Any:
    function, sentinel = _reduced(iterator)[1]
    matches = fields(_scanner_of(function))
    return until(function, sentinel) if matches is None else _rest_of_matches(*matches)


@native("inspects")
def _scanner_of(function: Any) -> object:
    return function.__self__ if type(function).__name__.startswith("builtin_") else None


@native("reads")
def _rest_of_matches(pattern: Any, text: str, start: int, end: int) -> Any:
    # After an empty match, the scanner would not find that again.
    return pattern.finditer(text, start, end) if not pattern.fullmatch("") else NotImplemented


def enumerated(iterable: Any, start: Any = 0) -> Any:
    return _enumerating(iter(iterable), start)


def _enumerating(source: Any, index: Any) -> Iterator[Any]:
    for item in source:
        yield index, item
        index += 1


def of_enumerate(iterator: Any) -> Any:
    return _enumerating(*_reduced(iterator)[1])


def zipped(*iterables: Any, strict: Any = False) -> Any:
    return _zipping([iter(each) for each in iterables])


def _zipping(sources: Any) -> Iterator[Any]:
    if descending():  # the sources before the one that is running have given their items
        items = []
        for source in sources:
            last = previous(source) if descending() else None
            for item in last or source:
                items.append(item)
                break
            else:
                return
        yield (*items,)
    others = sources[1:]
    for first in sources[0] if sources else ():
        items = [first]
        for source in others:
            for item in source:
                items.append(item)
                break
            else:
                return
        yield (*items,)


def of_zip(iterator: Any) -> Any:
    return _zipping(_reduced(iterator)[1])


def _last_items(function: Any, sources: Any) -> Any:
    """The arguments that `function` was given if it is running now; None if a source is running instead."""
    if not descending():
        return None
    items = [previous(source) for source in sources]
    if all([each is not None for each in items]):  # noqa: C419
        return [each[0] for each in items]
    return [unknown() for _ in sources] if runs(function) else None


def mapped(function: Any, /, *iterables: Any) -> Any:
    return _mapping(function, [iter(each) for each in iterables])


def _mapping(function: Any, sources: Any) -> Iterator[Any]:
    if arguments := _last_items(function, sources):
        yield function(*arguments)
    if len(sources) == 1:
        for item in sources[0]:
            yield function(item)
    else:
        for items in _zipping(sources):
            yield function(*items)


def of_map(iterator: Any) -> Any:
    arguments = _reduced(iterator)[1]
    return _mapping(arguments[0], arguments[1:])


def filtered(function: Any, iterable: Any, /) -> Any:
    return _filtering(function, iter(iterable))


def _filtering(function: Any, source: Any) -> Iterator[Any]:
    if (arguments := _last_items(function, [source])) and function(*arguments):
        yield arguments[0]
    for item in source:
        if item if function is None else function(item):
            yield item


def of_filter(iterator: Any) -> Any:
    return _filtering(*_reduced(iterator)[1])


# itertools.


def accumulated(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    source = iter(iterable)
    for total in source if initial is None else [initial]:
        yield total
        for item in source:
            total = total + item if func is None else func(total, item)
            yield total
        return


def batched(iterable: Any, n: int, *, strict: bool = False) -> Iterator[Any]:
    batch = []
    for item in iterable:
        batch.append(item)
        if len(batch) == n:
            yield (*batch,)
            batch = []
    if batch:
        yield (*batch,)


def of_batched(iterator: Any) -> Any:
    source, size = fields(iterator)
    return _unless_running(batched(source or (), size))


def _unless_running(iterator: Any) -> Iterator[Any]:
    """Goes on with an iterator that keeps items on the C stack while it asks its source for more."""
    yield from list(iterator) if descending() else iterator


def chained(*iterables: Any) -> Any:
    return flattened(iterables)


def flattened(iterables: Any, /) -> Iterator[Any]:
    for iterable in iterables:
        yield from iterable


def of_chain(iterator: Any) -> Iterator[Any]:
    sources, active = fields(iterator)
    if active is not None:
        yield from active
    if sources is not None:
        yield from flattened(sources)


def compressed(data: Any, selectors: Any) -> Any:
    return (item for item, selector in zip(data, selectors, strict=False) if selector)


def counted(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def of_count(iterator: Any) -> Any:
    small, large, step = fields(iterator)
    return counted(small if large is None else large, step)


def cycled(iterable: Any, /, saved: Any = ()) -> Iterator[Any]:
    saved = list(saved)
    for item in iterable:
        saved.append(item)
        yield item
    while True:
        if not saved:
            return
        yield from saved


def of_cycle(iterator: Any) -> Any:
    source, saved, index = fields(iterator)
    return cycled(saved[index:], saved[:index]) if source is None else cycled(source, saved)


def dropped_while(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and predicate(item)
        if not is_dropping:
            yield item


def taken_while(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def filtered_out(predicate: Any, iterable: Any, /) -> Any:
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


def grouped(iterable: Any, key: Any = None) -> Any:
    return _Groups(iter(iterable), key).groups()


class _Groups:
    """The state that `groupby` shares with its groups."""

    def __init__(self, source: Any, key: Any) -> None:
        self.source = source
        self.key = key
        self.target: tuple[Any, ...] = ()  # the key of the latest group
        self.held: tuple[Any, ...] = ()  # the key and the item that have been read and not given out

    def hold(self) -> bool:
        if not self.held:
            for item in self.source:
                self.held = item if self.key is None else self.key(item), item
                break
        return bool(self.held)

    def groups(self) -> Iterator[Any]:
        while self.hold():
            if self.target and self.held[0] == self.target[0]:
                self.held = ()
            else:
                self.target = self.held[:1]
                yield self.target[0], self.group(self.target)

    def group(self, target: tuple[Any, ...]) -> Iterator[Any]:
        while self.target is target and self.hold() and self.held[0] == target[0]:
            item, self.held = self.held[1], ()
            yield item

    def __iter__(self) -> Any:
        return self.groups()


def of_groups(iterator: Any) -> Any:
    source, key, target, held_key, held = fields(iterator)
    groups = _Groups(source, key)
    groups.target = () if target is None else (target,)
    groups.held = () if held is None else (held_key, held)
    return groups


def of_group(iterator: Any) -> Any:
    groups, key = _parts(iterator)
    return groups.group(groups.target) if groups.target and groups.target[0] is key else iter(())


def paired(iterable: Any, /, last: tuple[Any, ...] = ()) -> Iterator[Any]:
    for item in iterable:
        if last:
            yield last[0], item
        last = (item,)


def of_pairwise(iterator: Any) -> Any:
    source, last = fields(iterator)
    return paired(source or (), () if last is None else (last,))


def repeated(object: Any, times: Any = None) -> Iterator[Any]:
    if times is None:
        while True:
            yield object
    for _ in range(times):
        yield object


def of_repeat(iterator: Any) -> Any:
    item, times = fields(iterator)
    return repeated(item, None if times < 0 else times)


@native("reads")
def _choices(function: Any, sizes: tuple[int, ...], numbers: Any, options: Any, last: Any = None) -> Any:
    """The indices that `function` chooses from pools of those sizes, after the choice `last`."""
    choices = getattr(itertools, function)(*map(range, sizes), *numbers, **options)
    return choices if last is None else (each for each in choices if each > last)


def _choosing(pools: Any, choices: Any) -> Iterator[Any]:
    for indices in choices:
        yield (*[pools[place % len(pools)][index] for place, index in enumerate(indices)],)


def selected(function: Any, /, *arguments: Any, **options: Any) -> Any:
    count = len(arguments) if function is itertools.product else 1
    pools = [list(each) for each in arguments[:count]]
    return _choosing(pools, _choices(function.__name__, (*[len(pool) for pool in pools],), arguments[count:], options))


def of_product(iterator: Any) -> Any:
    pools, last, has_ended = fields(iterator)
    return _choosing(pools, () if has_ended else _choices("product", (*[len(pool) for pool in pools],), (), {}, last))


def of_selection(iterator: Any) -> Any:
    pool, last, size, has_ended = fields(iterator)
    return _choosing([pool], () if has_ended else _choices(type(iterator).__name__, (len(pool),), (size,), {}, last))


def sliced(iterable: Any, /, *bounds: Any) -> Any:
    part = slice(*bounds)
    return _slicing(iter(iterable), part.start or 0, part.stop, part.step or 1, 0)


def _slicing(source: Any, wanted: Any, stop: Any, step: Any, taken: Any) -> Iterator[Any]:
    if stop is not None and taken >= max(stop, wanted):
        return
    for item in source:
        taken += 1
        if taken > wanted:
            wanted = wanted + step if stop is None or wanted + step < stop else stop
            yield item
        if stop is not None and taken >= stop and taken >= wanted:
            return


def of_slice(iterator: Any) -> Any:
    source, wanted, stop, step, taken = fields(iterator)
    return _slicing(source or (), wanted, None if stop < 0 else stop, step, taken)


def starmapped(function: Any, iterable: Any, /) -> Iterator[Any]:
    if descending() and (runs(function) or previous(iterable)):
        yield function(*running_argument(0))
    for arguments in iterable:
        yield function(*arguments)


def of_starmap(iterator: Any) -> Any:
    source, function = _parts(iterator)
    return starmapped(function, source)


def zipped_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    sources = [iter(each) for each in iterables]
    found = 1
    while found:
        items, found = [], 0
        for source in sources:
            for item in source:
                items.append(item)
                found += 1
                break
            else:
                items.append(fillvalue)
        if found:
            yield (*items,)


def of_zip_longest(iterator: Any) -> Any:
    sources, fill = fields(iterator)
    return _unless_running(zipped_longest(*_without_gaps(sources), fillvalue=fill))


@native("inspects")
def _without_gaps(sources: tuple[Any, ...]) -> Any:
    """The sources of a `zip_longest`, or NotImplemented if one has ended, which leaves a hole in the tuple."""
    present = gc.get_referents(sources)
    return present[::-1] if len(present) == len(sources) else NotImplemented
