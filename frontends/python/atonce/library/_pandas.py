"""Twins for pandas. pandas itself reads the program's tables; a twin remembers what the scout pretended to write."""

import gc
import sys
from collections.abc import Iterator
from operator import length_hint
from typing import Any

from atonce.library._containers import items_from
from atonce.library._entries import member_of, native
from atonce.library._iterators import variables_of
from atonce.library._primitives import descending, finish, note_change, running_argument, unknown, unknown_code

_PROPERTIES = ("columns", "empty", "index", "name", "shape", "size")
_READERS = ("head", "items", "itertuples", "keys", "tail", "to_dict", "to_list", "tolist")
_CHANGERS = ("insert", "pipe", "pop", "update")
_MOST_CELLS = 2_000_000


@native("inspects")
def _sort_of(value: object) -> str | None:
    pandas = sys.modules["pandas"]
    sorts = {pandas.DataFrame: "frame", pandas.Series: "series", pandas.Index: "index"}
    return next((sorts[each] for each in type(value).__mro__ if each in sorts), None)


@native("inspects")
def _has_label(labels_of: Any, axis: str, label: object) -> bool:
    return type(label) in (str, int) and label in getattr(labels_of, axis)


@native("inspects")
def _is_method(table: object, name: str) -> bool | None:
    """Whether the table's class has a method of this name; None if it has no such name at all."""
    member = member_of(type(table), name)
    return None if member is None else callable(member) and not isinstance(member, type)


@native("inspects")
def _attribute(table: object, name: str) -> Any:
    return getattr(table, name)


@native("inspects")
def _ask(table: Any, name: str, *arguments: object, **options: object) -> Any:
    """Calls a method, unless an argument is more than a label, a position or a slice, or it would copy a huge table."""
    parts = [part for each in (*arguments, *options.values()) for part in (each if type(each) is tuple else (each,))]
    if any(type(each) not in (str, int, bool, slice, type(None)) for each in parts):
        return NotImplemented
    if name not in ("__contains__", "__getitem__", "__len__", "head", "tail") and table.size > _MOST_CELLS:
        return NotImplemented
    answer = getattr(table, name)(*arguments, **options)
    return iter(list(answer)) if hasattr(type(answer), "__next__") else answer


@native("inspects")
def _row(frame: Any, values: Any, place: int) -> Any:
    return sys.modules["pandas"].Series(values[place], index=frame.columns[: values.shape[1]], name=frame.index[place])


class Table:
    """The twin of a frame, a series or an index. `written` labels columns of a frame, or items of a series.

    While `_written` is empty, an annotated call is given `_real` in its place (ahead/overlay/settle.c).
    """

    def __init__(self, real: Any, written: Any = (), whole: Any = None) -> None:
        self._real, self._whole, self._sort = real, whole, _sort_of(real)
        self._written = set(written)
        self._cells: set[Any] = set()  # a column that is in `_written` and not in `_replaced` is written only in these
        self._replaced = set(written)

    def _part(self, value: Any, written: Any = ()) -> Any:
        return Table(value, written, self) if _sort_of(value) else value

    def _lose(self, *arguments: Any, **options: Any) -> Any:
        return unknown_code(self, arguments, options)

    def _unforeseen(self, *arguments: Any) -> Any:
        return unknown()

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _unforeseen
    __delitem__ = __iadd__ = __isub__ = __imul__ = __itruediv__ = __iand__ = __ior__ = _lose

    def _has(self, label: Any) -> Any:
        return _has_label(self._real, "columns" if self._sort == "frame" else "index", label)

    def __contains__(self, label: Any) -> Any:
        return label in self._written or _ask(self._real, "__contains__", label)

    def __len__(self) -> Any:
        return unknown() if self._written and self._sort == "series" else _ask(self._real, "__len__")

    def __iter__(self) -> Any:
        return unknown() if self._written else _ask(self._real, "__iter__")

    def __getitem__(self, key: Any) -> Any:
        if self._sort == "index" or (type(key) is slice and (self._sort == "frame" or not self._written)):
            return self._part(_ask(self._real, "__getitem__", key), self._written)
        if self._has(key) and key not in self._written:
            return self._part(_ask(self._real, "__getitem__", key))
        return unknown()

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(key) is not str or self._whole is not None:  # a part may be a view
            self._lose()
        else:
            note_change(self._real)
            self._written.add(key)
            self._replaced.add(key)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            object.__setattr__(self, name, value)
        else:
            self._lose()

    def __getattr__(self, name: str) -> Any:
        is_method = _is_method(self._real, name)
        if is_method is None:
            return self[name]
        if is_method:
            return lambda *arguments, **options: self._call(name, arguments, options)
        if name in ("at", "iat", "iloc", "loc"):
            return Indexer(self, name)
        if name == "name" or (name == "index" and self._sort == "frame") or (name in _PROPERTIES and not self._written):
            return self._part(_attribute(self._real, name))
        return unknown(self)

    def _call(self, name: str, arguments: Any, options: Any) -> Any:
        if name in _CHANGERS or "inplace" in options:
            return self._lose(*arguments, **options)
        if name in _READERS and not self._written:
            return self._part(_ask(self._real, name, *arguments, **options))
        return unknown_code(arguments, options)

    def iterrows(self) -> Any:
        return self._rows_from(0)

    def _rows_from(self, first: Any) -> Any:
        return _rows(self._real, _ask(self._real, "to_numpy"), first, set(self._written))

    def apply(self, func: Any, *arguments: Any, **options: Any) -> Any:
        extra = options.get("args", ())
        is_by_row = self._sort == "frame" and options.get("axis") in (1, "columns")
        is_plain = not options.keys() - {"args", "axis", "engine"} and options.get("engine") in (None, "python")
        if arguments or not is_plain or not (is_by_row or _is_plain_series(self._real)):
            return unknown_code(func, arguments, options)
        items = self._rows_to_come() if is_by_row else self._items_to_come()
        return _finished(unknown([func(item, *extra) for item in items]))

    def _rows_to_come(self) -> Any:
        """The rows from the one that the running function was given; none if that row cannot be told."""
        first = _place_of(self._real, *running_argument(0)) if descending() else 0
        return () if first is None else (row for _, row in self._rows_from(first))

    def _items_to_come(self) -> Any:
        items = unknown() if self._written else _ask(self._real, "tolist")
        return items_from(items, running_argument(0)) or () if descending() else items

    def map(self, func: Any, *arguments: Any, **options: Any) -> Any:
        if self._sort == "series" and callable(func) and not arguments and not options:
            return self.apply(func)
        return unknown_code(func, arguments, options)

    progress_apply, progress_map = apply, map  # tqdm adds these


class Indexer:
    """The twin of a table's `at`, `iat`, `loc` or `iloc`."""

    def __init__(self, table: Any, name: str) -> None:
        self.table, self.real, self.is_by_label = table, _attribute(table._real, name), name in ("at", "loc")

    def _is_cell(self, key: Any) -> Any:
        is_pair = self.is_by_label and self.table._sort == "frame" and type(key) is tuple and len(key) == 2
        return is_pair and type(key[1]) is str and _has_label(self.table._real, "index", key[0])

    def __getitem__(self, key: Any) -> Any:
        table = self.table
        if self._is_cell(key):
            is_stale = key[1] in table._replaced or key in table._cells or not table._has(key[1])
        else:
            is_stale = table._written and (type(key) is tuple or table._sort == "series")
        if is_stale:
            return unknown()
        return table._part(_ask(self.real, "__getitem__", key), () if type(key) is tuple else table._written)

    def __setitem__(self, key: Any, value: Any) -> None:
        table = self.table
        if self._is_cell(key) and table._whole is None:
            note_change(table._real)
            table._written.add(key[1])
            table._cells.add(key)
        else:
            table._lose()


def _rows(frame: Any, values: Any, first: int, written: Any) -> Iterator[Any]:
    for place in range(first, len(values)):
        row = _row(frame, values, place)
        yield _attribute(row, "name"), Table(row, written)


@native("inspects")
def _is_plain_series(series: Any) -> bool:
    """Whether it is a series, but not one of categories, which applies a function to each category instead."""
    return _sort_of(series) == "series" and series.dtype.name != "category"


@native("inspects")
def _place_of(frame: Any, row: Any = None) -> Any:
    is_row = _sort_of(row) == "series" and frame.index.is_unique and row.name in frame.index
    return frame.index.get_loc(row.name) if is_row else None


@native("inspects")
def _changed_options(method: Any, arguments: Any, options: Any) -> Any:
    """The options of a call that differ from the method's defaults, by name."""
    code = method.__code__
    names = code.co_varnames[2 : code.co_argcount]
    defaults = dict(zip(names[::-1], method.__defaults__[::-1], strict=False)) | (method.__kwdefaults__ or {})
    given = dict(zip(names, arguments, strict=False)) | options
    return {name: value for name, value in given.items() if name not in defaults or value is not defaults[name]}


def resume_apply(method: Any, table: Any, func: Any, /, *arguments: Any, **options: Any) -> Any:
    return _finished(getattr(table, method.__name__)(func, **_changed_options(method, arguments, options)))


def resume_with_progress(table: Any, func: Any, /, *arguments: Any, **options: Any) -> Any:
    return _finished(table.apply(func, *arguments, **options) if _sort_of(table) else unknown_code(table, func))


def _finished(result: Any) -> Any:
    """Lets the function end, if it is still under way."""
    return unknown(finish()) if descending() else result


@native("inspects")
def _values_of(pairs: Any) -> tuple[Any, int]:
    """The array whose rows `iterrows` is pairing with the index, and how many it has taken."""
    _, (values,), taken = pairs.__reduce__()[1][1].__reduce__()
    return values, taken


def of_rows(generator: Any, pairs: Any) -> Any:
    frame = variables_of(generator)["self"]
    return frame.iterrows() if pairs is None else _rows(frame, *_values_of(pairs), ())


def of_array(generator: Any, places: Any) -> Iterator[Any]:
    array = variables_of(generator)["self"]
    for place in range(_ask(array, "__len__")) if places is None else places:
        yield _ask(array, "__getitem__", place)


def _holdings(generator: object) -> tuple[object, list[Any]]:
    """The object in which a generator written in Cython has its variables, and the objects among those."""
    scope = next((each for each in gc.get_referents(generator) if "_scope_" in type(each).__name__), None)
    return scope, gc.get_referents(scope)


def _place_in_chunk(scope: object, chunk: Any) -> int | None:
    """How far a Cython generator's loop over `chunk` has got, or None.

    The counter is a C integer, so it is read from memory. It is trusted only if the generator's variables are exactly
    the chunk, the counter twice and the chunk's length twice.
    """
    import ctypes

    words = memoryview(ctypes.string_at(id(scope), type(scope).__basicsize__)).cast("q").tolist()[2:]
    place = min(words, default=0)
    return place if sorted(words) == sorted([place, place, len(chunk), len(chunk), id(chunk)]) else None


@native("inspects")
def _taken_from(items: object, column: Any) -> Any:
    """How many items pyarrow's iterator over a column has given. It goes through the chunks, and the items of each."""
    chunks_left = place = None
    for scope, held in (_holdings(each) for each in _holdings(items)[1] if type(each) is type(items)):
        for each in held:
            if type(each) is type(iter(range(0))):
                chunks_left = length_hint(each)
            elif isinstance(each, sys.modules["pyarrow"].Array):
                place = _place_in_chunk(scope, each)
    if chunks_left is None or place is None:
        return NotImplemented
    return sum(map(len, column.chunks[: column.num_chunks - chunks_left - 1])) + place + 1


def of_arrow_array(generator: Any, items: Any) -> Iterator[Any]:
    array = variables_of(generator)["self"]
    first = 0 if items is None else _taken_from(items, _attribute(array, "_pa_array"))
    for place in range(first, _ask(array, "__len__")):
        yield _ask(array, "__getitem__", place)
