"""Stand-ins for the built-in containers and the functions over them.

A stand-in takes no item for a sentinel, since the scout may not know an item's value though it knows that there is one.
"""

import gc
import sys
from collections import Counter, OrderedDict, defaultdict
from typing import Any

from atonce.library._entries import native
from atonce.library._lookup import shape_of
from atonce.library._primitives import (
    descending,
    finish,
    is_certain,
    is_known,
    running_argument,
    runs,
    unknown,
    unknown_code,
)

_MOST_ADDED = 5000

# Dicts and sets.


def get(table: Any, key: Any, default: Any = None, /) -> Any:
    return table[key] if key in table else default  # noqa: SIM401


def get_or_default(table: Any, key: Any, default: Any = None) -> Any:
    try:
        return table[key]
    except KeyError:
        return default


def has_key(table: Any, key: Any) -> Any:
    try:
        value = table[key]
    except KeyError:
        return False
    return True if is_known(value) else unknown(value)


def get_item(container: Any, key: Any, /) -> Any:
    return container[key] if has_plain_items(container) else unknown(container)


def contains(table: Any, key: Any, /) -> Any:
    return key in table if has_plain_items(table) else unknown()


def reverse_keys(table: Any, /) -> Any:
    return reversed(list(table))


def set_item(table: Any, key: Any, value: Any, /) -> None:
    if has_plain_items(table):
        table[key] = value
    else:
        unknown_code(table, value)


@native("inspects")
def has_plain_items(container: object) -> bool:
    """Whether the scout knows its items, which it does not in a subclass that changes how they are read or written."""
    return shape_of(type(container)) in ("dict", "list", "tuple", "value")


def size(table: Any, /) -> Any:
    return len(table) if has_plain_items(table) else unknown()


def iterate(table: Any, /) -> Any:
    return iter(table) if has_plain_items(table) else unknown(table)


def fill(items: Any, source: Any = (), /) -> None:
    list.clear(items)
    list.extend(items, source)


def pop(table: Any, key: Any, /, *default: Any) -> Any:
    if key not in table and default:
        return default[0]
    if key not in table:
        raise KeyError(key)
    value = table[key]
    del table[key]
    return value


def set_default(table: Any, key: Any, default: Any = None, /) -> Any:
    if key not in table:
        table[key] = default
    return table[key]


def make_missing(table: Any, key: Any, /) -> Any:
    if table.default_factory is None:
        raise KeyError(key)
    table[key] = value = table.default_factory()
    return value


def update(table: Any, other: Any = (), /, **entries: Any) -> None:
    if not is_known(other):
        table[other] = other
    elif hasattr(type(other), "keys"):
        for key in other.keys():  # noqa: SIM118
            table[key] = other[key]
    else:
        for key, value in other:
            table[key] = value
    for key in entries:
        table[key] = entries[key]


def initialize(table: Any, /, *arguments: Any, **entries: Any) -> None:
    if has_plain_items(table):
        update(table, *arguments, **entries)
    else:
        unknown_code(table, arguments, entries)


@native("inspects")
def of_proxy(proxy: object) -> Any:
    """The mapping that a read-only proxy shows."""
    return gc.get_referents(proxy)[0]


def _filled(table: Any, arguments: tuple[Any, ...], entries: dict[str, Any]) -> Any:
    is_partial = descending()
    update(table, *arguments, **entries)
    return unknown(table) if is_partial else table


def new_dict(*arguments: Any, **entries: Any) -> Any:
    return _filled({}, arguments, entries)


@native("holds")
def _empty(kind: Any, *arguments: object) -> Any:
    return kind(*arguments)


def new_ordered_dict(*arguments: Any, **entries: Any) -> Any:
    return _filled(_empty(OrderedDict), arguments, entries)


def new_default_dict(factory: Any = None, /, *arguments: Any, **entries: Any) -> Any:
    return _filled(_empty(defaultdict, factory), arguments, entries)


def new_counter(*arguments: Any, **counts: Any) -> Any:
    return Counter(*[each if hasattr(each, "keys") else list(each) for each in arguments], **counts)


def from_keys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}  # noqa: C420


@native("changes arranges")
def _merge(members: set[object], other: Any) -> None:
    members.update(other)


def add_all(members: Any, /, *others: Any) -> None:
    for other in others:
        # A set makes room for all of another's members first, which decides the order of its own.
        is_table = is_known(other) and type(other) in (set, frozenset, dict)
        if is_table and is_certain(members) and is_certain(other):
            _merge(members, other)
            continue
        for member in other:
            members.add(member)


def is_disjoint(members: Any, items: Any, /) -> Any:
    return not any(item in members for item in items)


def is_superset(members: Any, items: Any, /) -> Any:
    return all(item in members for item in items)


def intersect(members: Any, /, *others: Any) -> Any:
    """Stands for `set.intersection`, which reads an iterable no further once it has found all its own members."""
    for other in others:
        found = set()
        for item in other:
            if item in members:
                found.add(item)
                if len(found) == len(members):
                    break
        members = type(members)(found)
    return members


def is_subset(members: Any, items: Any, /) -> Any:
    return len(intersect(members, items if sys.version_info >= (3, 12) else list(items))) == len(members)


def remove_member(members: Any, member: Any, /) -> None:
    if member not in members:
        raise KeyError(member)
    members.discard(member)


def new_set(items: Any, /) -> Any:
    return set(list(items))  # noqa: C414


def new_frozenset(items: Any, /) -> Any:
    return frozenset(list(items))


def hashed(value: Any, /) -> Any:
    return unknown()


# Sequences.


@native("arranges")
def _as_tuple(items: list[object]) -> tuple[object, ...]:
    return tuple(items)


def new_tuple(items: Any = (), /) -> Any:
    return _as_tuple(list(items))


@native("changes holds")
def _insert(items: list[object], index: int, item: object) -> None:
    items.insert(index, item)


def insert(items: Any, index: Any, item: Any, /) -> None:
    if is_known(index):
        _insert(items, index, item)
    else:
        items[index] = item


@native("changes arranges")
def _set_place(items: list[object], key: Any, held: tuple[Any]) -> None:
    items[key] = held[0]


def set_place(items: Any, key: Any, value: Any, /) -> None:
    _set_place(items, key, (list(value) if type(key) is slice else value,))


def is_among(wanted: Any, items: Any) -> Any:
    return any(item == wanted for item in items)


def any_of(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def sum_quickly(items: Any, /, start: Any = 0) -> Any:
    """Calls `sum`, but refuses many sequences: adding them takes quadratic time, and nothing can interrupt it."""
    return NotImplemented if isinstance(start, (list, tuple)) and len(items) > _MOST_ADDED else sum(items, start)


def total(items: Any, /, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


# Order.


def _is_alike(one: Any, other: Any) -> bool:
    if type(one) is type(other) is tuple:
        return len(one) == len(other) and all(map(_is_alike, one, other))
    return one is other or (type(one) is type(other) and type(one) in (int, str) and bool(one == other))


@native("inspects")
def items_from(container: Any, candidates: tuple[object, ...]) -> list[object] | None:
    """The items of a container from the last that is one of the candidates, which are tried from the back."""
    if type(container).__module__ not in ("builtins", "collections") or not hasattr(type(container), "__len__"):
        return None
    items = list(container)
    places = (i for wanted in candidates[::-1] for i in reversed(range(len(items))) if _is_alike(items[i], wanted))
    return next((items[place:] for place in places), None)


def running_arguments() -> Any:
    return running_argument(0) + running_argument(1) + running_argument(2)


def _finish_keys(items: Any, key: Any, is_lazy: bool) -> Any:
    """Goes on with a sort or a search whose items or keys CPython is computing. The earlier ones cannot be seen."""
    rest = items_from(items, running_arguments())
    if rest is None and is_lazy and runs(key):
        key(*running_argument(0))
    if rest is None and not (is_lazy or not runs(key)):
        return finish()
    for item in items if rest is None else rest:
        if key is not None and (is_lazy or rest is not None):
            key(item)
    return finish() if descending() else unknown(items)


@native("compares")
def _order_of(keys: list[Any], reverse: bool) -> list[int]:
    return sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)


def in_order(items: Any, /, *, key: Any = None, reverse: Any = False) -> Any:
    if descending():
        return _finish_keys(items, key, False)
    items = list(items)
    order = _order_of(items if key is None else [key(item) for item in items], reverse)
    return [items[order[place]] for place, _ in enumerate(items)]


def sort(items: Any, /, *, key: Any = None, reverse: Any = False) -> None:
    items[:] = sorted(items, key=key, reverse=reverse)


def largest(count: Any, items: Any, key: Any = None) -> Any:
    return _finish_keys(items, key, True) if descending() else in_order(items, key=key, reverse=True)[:count]


def smallest(count: Any, items: Any, key: Any = None) -> Any:
    return _finish_keys(items, key, True) if descending() else in_order(items, key=key)[:count]


def _extreme(arguments: tuple[Any, ...], options: dict[str, Any], reverse: bool) -> Any:
    items = arguments[0] if len(arguments) == 1 else arguments
    if descending():
        return _finish_keys(items, options.get("key"), True)
    items = in_order(items, key=options.get("key"), reverse=reverse)
    if items:
        return items[0]
    if "default" in options:
        return options["default"]
    raise ValueError("the sequence is empty")


def least(*arguments: Any, **options: Any) -> Any:
    return _extreme(arguments, options, False)


def greatest(*arguments: Any, **options: Any) -> Any:
    return _extreme(arguments, options, True)
