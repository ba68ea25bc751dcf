"""Readers (see `readers.py`) for arrays and data frames. They import nothing: an object's library is already loaded."""

import sys
from typing import Any

Parts = tuple[object, ...]

_LARGEST_SNAPSHOT = 1 << 30  # bytes; a snapshot keeps only the hash of a larger array
_LARGEST_COPY = 1 << 24  # bytes; an early call is given a larger array itself


def of_buffer(value: Any) -> Parts:
    view = memoryview(value)
    data = view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()
    if view.nbytes > _LARGEST_SNAPSHOT:
        import hashlib

        data = hashlib.sha256(data).digest()
    return view.format, view.shape, data


def of_array(value: Any) -> Parts:
    numpy = sys.modules["numpy"]
    array = numpy.ndarray.view(value, numpy.ndarray) if issubclass(type(value), numpy.ndarray) else numpy.asarray(value)
    form = array.dtype.str if array.dtype.names is None else str(array.dtype), array.shape
    if array.dtype.hasobject:
        return *form, tuple(array.ravel().tolist())
    if not array.nbytes:
        return form
    return *form, of_buffer(numpy.ascontiguousarray(array).reshape(-1).view("u1"))[-1]


def of_tensor(value: Any) -> Parts:
    return of_array(sys.modules["torch"].Tensor.numpy(value, force=True))


def _of_column(values: Any) -> Parts:
    """Reads the array in which pandas keeps a column."""
    if issubclass(type(values), sys.modules["numpy"].ndarray):
        return of_array(values)
    if type(values).__module__.partition(".")[0] != "pandas":
        raise TypeError("the array is of an extension's type")
    name = str(values.dtype)
    if name == "category":
        return name, values.dtype.ordered, *of_index(values.dtype.categories), *of_array(values._ndarray)
    if hasattr(values, "_pa_array"):  # it never changes: a write replaces it
        return name, values._pa_array
    if hasattr(values, "_mask"):
        return name, *of_array(values._data[~values._mask]), *of_array(values._mask)
    if hasattr(values, "_left"):
        return name, *_of_column(values._left), *_of_column(values._right)
    return name, *of_array(values._ndarray)


def of_index(index: Any) -> Parts:
    names = tuple(index.names)
    if hasattr(index, "_range"):
        return names, index.start, index.stop, index.step
    if hasattr(index, "_codes"):
        levels = [part for level in index._levels for part in of_index(level)]
        return names, *levels, *(part for codes in index._codes for part in of_array(codes))
    return names, getattr(index, "freqstr", None), *_of_column(index._data)


def of_series(series: Any) -> Parts:
    manager = series._mgr
    return series._name, series._attrs, *of_index(manager.axes[0]), *_of_column(manager.blocks[0].values)


def of_frame(frame: Any) -> Parts:
    """Reads a data frame column by column, because pandas regroups its blocks as it pleases."""
    manager = frame._mgr
    columns = {
        place: block.iget(row) for block in manager.blocks for row, place in enumerate(block.mgr_locs.as_array.tolist())
    }
    contents = [part for place in sorted(columns) for part in _of_column(columns[place])]
    return frame._attrs, *of_index(manager.axes[0]), *of_index(manager.axes[1]), *contents


def of_polars(value: Any) -> Parts:
    return ((value.to_frame() if hasattr(value, "to_frame") else value).serialize(),)


def arrow_text(value: Any) -> str:
    """Stands for one of pyarrow's arrays or tables, which never change."""
    return repr((str(value.schema if hasattr(value, "schema") else value.type), value.to_pylist()))


def copy_of_array(value: Any) -> object:
    """The copy that an early call runs on, so that it does not see later writes. A large array is not copied."""
    package = type(value).__module__.partition(".")[0]
    if package == "pandas":
        return value.copy() if value.size * 8 <= _LARGEST_COPY else value
    if package == "polars":
        return value.clone()
    if package == "array":
        return value[:]
    is_copied = type(value) is getattr(sys.modules.get("numpy"), "ndarray", None) and value.nbytes <= _LARGEST_COPY
    if not is_copied:
        return value
    copy = value.copy(order="K")
    copy.flags.writeable = value.flags.writeable
    return copy
