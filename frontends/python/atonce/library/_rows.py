"""Stand-ins and twins for the rows of `datasets`, polars and SQLAlchemy. They read only what is in memory."""

import sys
from collections.abc import Iterator
from typing import Any

from atonce.library._entries import native
from atonce.library._iterators import variables_of
from atonce.library._primitives import descending, finish, is_known, unknown, unknown_code

_BATCH = 64  # rows that are converted at a time
_MOST_CELLS = 2_000_000


def _are_plain(arguments: Any) -> bool:
    return all(type(each) in (str, int, bool, slice, range, type(None)) for each in arguments)


# datasets.


def _is_plain_dataset(dataset: Any) -> bool:
    """Whether the scout may read a dataset's rows.

    It may not if the dataset has a format, which may be a function of the user's, or a column such as an image, which
    is decoded from a file or fetched.
    """
    decodes = dataset._info.features._column_requires_decoding
    return dataset._format_type is None and not any(decodes.values())


@native("inspects")
def _ask_dataset(method: Any, data: Any, state: object, *arguments: Any) -> Any:
    dataset = data
    while type(dataset).__name__ == "Column":
        dataset = dataset.source
    if not _are_plain(arguments) or not _is_plain_dataset(dataset):
        return NotImplemented
    spans = [range(len(dataset))[each] if type(each) is slice else each for each in arguments]
    is_huge = any(type(each) is range and len(each) * dataset.num_columns > _MOST_CELLS for each in spans)
    return NotImplemented if is_huge else method(data, *arguments)


def _state_of(data: Any) -> Any:
    """Reads a dataset, or that of a column, only to get an unknown if the scout has passed code that may change it."""
    return _state_of(data.source) if type(data).__name__ == "Column" else data._format_type


def read_dataset(method: Any, data: Any, /, *arguments: Any) -> Any:
    return _ask_dataset(method, data, _state_of(data), *arguments)


@native("inspects")
def _batch_of(dataset: Any, state: object, first: int) -> Any:
    if not _is_plain_dataset(dataset):
        return NotImplemented
    columns = dataset[first : first + _BATCH]
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def examples(dataset: Any, first: Any = 0) -> Iterator[Any]:
    for start in range(first, len(dataset), _BATCH):
        yield from _batch_of(dataset, _state_of(dataset), start)


def _addresses(array: Any) -> list[int | None]:
    return [each and each.address for each in array.buffers()]


@native("inspects")
def _start_of(part: Any, dataset: Any) -> Any:
    """The number of the first row of a slice of a dataset's table, which is found by the memory that they share."""
    piece = next(each for each in part.column(0).chunks if len(each))
    addresses, passed, places = _addresses(piece), 0, []
    for chunk in dataset._data.table.column(0).chunks:
        if 0 <= piece.offset - chunk.offset < len(chunk) and _addresses(chunk) == addresses:
            places.append(passed + piece.offset - chunk.offset)
        passed += len(chunk)
    return places[0] if len(places) == 1 else NotImplemented


def of_examples(generator: Any, places: Any) -> Any:
    variables = variables_of(generator)
    dataset = variables["self"]
    if places is None:
        return examples(dataset)
    start = _start_of(variables["pa_subtable"], dataset) if "pa_subtable" in variables else 0
    return examples(dataset, start + variables["i"] + 1)


def column_values(column: Any, source: Any = None) -> Iterator[Any]:
    for example in column.source if source is None else source:
        yield example[column.column_name]


def of_column(generator: Any, source: Any) -> Any:
    return column_values(variables_of(generator)["self"], source)


@native("inspects")
def _running_map() -> Any:
    """The dataset and the function of the only `map` under way, the row that it is at, and how it passes a row."""
    frame: Any = sys._getframe()
    found: dict[str, list[Any]] = {"Dataset._map_single": [], "Dataset._map_single.<locals>.apply_function": []}
    while frame := frame.f_back:
        if frame.f_code.co_qualname in found:
            found[frame.f_code.co_qualname].append(dict(frame.f_locals))
    if any(len(each) != 1 for each in found.values()):
        return None
    (whole,), (row,) = found.values()
    if whole["batched"] or whole["with_rank"] or whole["offset"] or type(row["indices"]) is not int:
        return None
    names = ("shard", "function", "input_columns", "with_indices", "fn_kwargs")
    return row["indices"], *[whole[name] for name in names]


def mapped(dataset: Any, /, *arguments: Any, **options: Any) -> Any:
    """A `map` that is yet to begin may be answered from the library's cache, so only one under way is followed."""
    if not descending():
        return unknown_code(arguments, options)
    running = _running_map()
    finish()
    if running is None:
        return unknown_code(arguments, options)
    place, dataset, function, columns, with_indices, keywords = running
    for index, example in enumerate(examples(dataset, place + 1), place + 1):
        given = [example] if columns is None else [example[name] for name in columns]
        function(*given, *[index] if with_indices else [], **keywords)
    return unknown()


# polars.


@native("inspects")
def _ask_polars(method: Any, table: Any, state: object, *arguments: Any, **options: Any) -> Any:
    parts = [part for each in (*arguments, *options.values()) for part in (each if type(each) is tuple else (each,))]
    is_frame = type(table).__name__ == "DataFrame"
    copies_all = method.__name__ in ("rows", "to_dicts", "to_list")
    if not _are_plain(parts) or (copies_all and len(table) * (table.width if is_frame else 1) > _MOST_CELLS):
        return NotImplemented
    return method(table, *arguments, **options)


def read_polars(method: Any, table: Any, /, *arguments: Any, **options: Any) -> Any:
    state = table._df if type(table).__name__ == "DataFrame" else table._s  # unknown if the table may have changed
    if not all(is_known(each) for each in options.values()):
        return unknown(*options.values())
    return _ask_polars(method, table, state, *arguments, **options)


def polars_rows(frame: Any, *, named: Any = False, buffer_size: Any = None, first: Any = 0) -> Iterator[Any]:
    for start in range(first, len(frame), _BATCH):
        yield from frame.slice(start, _BATCH).rows(named=named)


def of_polars_rows(generator: Any, rows: Any) -> Iterator[Any]:
    variables = variables_of(generator)
    frame, named, first = variables["self"], variables["named"], 0
    if "offset" in variables:
        for row in rows:
            yield dict(zip(variables["columns"], row, strict=True)) if named else row
        first = variables["offset"] + variables["buffer_size"]
    elif rows is not None:
        first = variables["i"] + 1
    yield from polars_rows(frame, named=named, first=first)


def polars_items(series: Any, first: Any = 0) -> Iterator[Any]:
    for place in range(first, len(series)):
        yield series[place]


def of_polars_items(generator: Any, items: Any) -> Iterator[Any]:
    variables, first = variables_of(generator), 0
    if "offset" in variables:
        yield from items
        first = variables["offset"] + variables["buffer_size"]
    elif items is not None:
        first = variables["idx"] + 1
    yield from polars_items(variables["self"], first)


# SQLAlchemy.


def get_mapped(attribute: Any, instance: Any, owner: Any = None) -> Any:
    """Reads a mapped attribute. One that is not loaded is unknown, since only the program may make its query."""
    if instance is None:
        return attribute
    if attribute.impl.supports_population and attribute.key in instance.__dict__:
        return instance.__dict__[attribute.key]
    return unknown(instance)


@native("inspects")
def _is_plain_column(attribute: Any) -> bool:
    """Whether setting the attribute only stores the value. A validator or a relationship may do more."""
    return type(attribute.impl).__name__.lstrip("_") == "ScalarAttributeImpl" and not attribute.impl.dispatch.set


def set_mapped(attribute: Any, instance: Any, value: Any) -> None:
    if _is_plain_column(attribute):
        instance.__dict__[attribute.key] = value
    else:
        unknown_code(instance, value)


@native("inspects")
def _parts_of(row: Any) -> tuple[Any, Any, bool]:
    is_mapping = type(row).__name__ == "RowMapping"
    names = row._parent._key_to_index
    values = tuple(row._data)
    return values, {name: values[place] for name, place in names.items() if type(name) is str}, is_mapping


class Row:
    """The twin of a row of a result, or of its view as a mapping."""

    def __init__(self, real: Any) -> None:
        self._values, self._mapping, self._is_mapping = _parts_of(real)

    def __getitem__(self, key: Any) -> Any:
        if self._is_mapping:
            return self._mapping[key] if type(key) is str and key in self._mapping else unknown(self._values)
        return self._values[key]

    def __iter__(self) -> Any:
        return unknown() if self._is_mapping else iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __getattr__(self, name: str) -> Any:
        is_column = not self._is_mapping and name in self._mapping
        return self._mapping[name] if is_column else unknown(self._values)
