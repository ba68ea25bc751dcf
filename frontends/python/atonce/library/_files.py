"""Stand-ins for files. The scout reads a regular file itself, unless the program may change it first."""

import codecs
import gc
import io
import os
import stat
import sys
from collections.abc import Iterator
from types import GeneratorType
from typing import Any

from atonce.library._entries import native
from atonce.library._output import is_console
from atonce.library._primitives import descending, effect, fields, files_changed, is_known, stop, unknown, unknown_code

_LARGEST_FILE = 32 << 20

# Only the scout's overlay ever has entries here.
_written: dict[str, bool] = {}
_holding: dict[str, bool] = {}  # the folders above those


@native("reads")
def _places(path: Any) -> Any:
    """The path, then each folder above it."""
    if isinstance(path, int):
        return NotImplemented
    places = [os.path.realpath(os.fsdecode(path))]
    while places[-1] != os.path.dirname(places[-1]):
        places.append(os.path.dirname(places[-1]))
    return places


def change_path(path: Any, /, *arguments: Any, **options: Any) -> Any:
    effect()
    places = _places(path)
    _written[places[0]] = True
    for folder in places[1:]:
        _holding[folder] = True
    return unknown()


@native("reads")
def _inside(source: Any, folder: Any) -> Any:
    """Where a file goes if the target turns out to be a folder. None if the source is a whole folder."""
    return None if os.path.isdir(source) else os.path.join(folder, os.path.basename(source))


def copy_path(src: Any, dst: Any, **options: Any) -> Any:
    inside = None if options or _places(src)[0] in _holding else _inside(src, dst)
    if inside is None:
        return unknown_code()
    change_path(inside)
    return change_path(dst)


def move_path(src: Any, dst: Any, **options: Any) -> Any:
    copy_path(src, dst, **options)
    return change_path(src)


def may_change(path: Any) -> Any:
    place = _places(path)[0]
    return files_changed() or place in _written or place in _holding


@native("reads")
def _look(function: tuple[Any], path: Any, arguments: Any, options: Any) -> Any:
    if function[0].__name__.startswith("read_") and not _is_small_file(os.stat(path)):
        return NotImplemented
    return function[0](path, *arguments, **options)


def observe(function: Any, path: Any = ".", /, *arguments: Any, **options: Any) -> Any:
    return unknown() if may_change(path) else _look((function,), path, arguments, options)


@native("reads")
def _fixed_part(pattern: Any) -> str:
    text = os.fsdecode(pattern)
    return os.path.dirname(text[: min((text.index(each) for each in "*?[" if each in text), default=len(text))]) or "."


def match_pattern(function: Any, pathname: Any, **options: Any) -> Any:
    if "root_dir" in options or may_change(_fixed_part(pathname)):
        return unknown()
    return _look((function,), pathname, (), options)


class Console:
    def __enter__(self) -> Any:
        return self

    def __exit__(self, *arguments: Any) -> None:
        pass

    flush = close = __exit__

    def write(self, text: Any) -> Any:
        return unknown()

    def writelines(self, lines: Any) -> None:
        self.write(list(lines))


class Writer(Console):
    def __init__(self, name: Any) -> None:
        self.name = name

    def __exit__(self, *arguments: Any) -> None:
        change_path(self.name)

    flush = close = seek = truncate = __exit__

    def write(self, text: Any) -> Any:
        return change_path(self.name)


class Reader(Console):
    def __init__(self, name: Any, lines: Any, nothing: Any) -> None:
        self.name = name
        self.lines = iter(lines)
        self.nothing = nothing

    def __iter__(self) -> Any:
        return self.lines

    def __next__(self) -> Any:
        return next(self.lines)

    def readline(self, size: int = -1) -> Any:
        return next(self.lines, self.nothing) if size < 0 else self.seek()

    def readlines(self) -> Any:
        return list(self.lines)

    def read(self, size: Any = -1) -> Any:
        return self.nothing.join(self.lines) if size is None or size < 0 else self.seek()

    def seek(self, *arguments: Any) -> Any:
        return unknown_code(self.lines)


def _is_small_file(status: os.stat_result) -> bool:
    return stat.S_ISREG(status.st_mode) and status.st_size <= _LARGEST_FILE


@native("reads")
def _lines_in(path: Any, mode: str, arguments: Any, options: Any) -> Any:
    if not _is_small_file(os.stat(path)):
        return NotImplemented
    with open(path, mode, *arguments, **options) as file:
        try:
            return file.readlines()
        except UnicodeError:  # the program gets some lines first
            return NotImplemented


def open_file(file: Any, mode: Any = "r", *arguments: Any, **options: Any) -> Any:
    if "r" not in mode or "+" in mode:
        change_path(file)
        return Writer(file)
    lines = unknown() if "opener" in options or may_change(file) else _lines_in(file, mode, arguments, options)
    return Reader(file, lines, b"" if "b" in mode else "")


def _rest_of_text(file: Any, content: bytes, position: int, unread: str) -> Any:
    """The lines from where a text file is. It does not say how it treats line ends, so that is found by trial."""
    for translates in (True, False):
        decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(file.encoding)(file.errors), translates)
        before = decoder.decode(content[:position])
        if before.endswith(unread):
            return io.StringIO(unread + decoder.decode(content[position:], True), newline="").readlines()
    return NotImplemented


@native("inspects")
def _state_of(file: Any, hidden: Any) -> Any:
    """Returns what the twin of an open file needs, or NotImplemented.

    That is its name, whether it is only read, the lines that are known to follow, whether more may follow them, and an
    empty text of its type.
    """
    is_text = type(file) is io.TextIOWrapper
    raw = getattr(file.buffer if is_text else file, "raw", None)
    if file.closed or type(raw) is not io.FileIO or (is_text and not hidden):
        return NotImplemented
    if file.writable():
        return raw.name, False, [], False, None
    unread = (hidden[0] or "")[hidden[1] :] if is_text else ""
    status = os.fstat(raw.fileno())
    if not _is_small_file(status):
        lines = [line for line in io.StringIO(unread, newline="") if line.endswith("\n")]
        return raw.name, True, lines, True, "" if is_text else b""
    content = os.pread(raw.fileno(), status.st_size, 0)
    if not is_text:
        return raw.name, True, io.BytesIO(content[file.tell() :]).readlines(), False, b""
    rest = _rest_of_text(file, content, file.buffer.tell(), unread)
    return rest if rest is NotImplemented else (raw.name, True, rest, False, "")


def of_file(file: Any) -> Any:
    if is_console(file):
        return Console()
    name, is_read, lines, goes_on, nothing = _state_of(file, fields(file))
    if goes_on:
        lines.extend(unknown())
    return Reader(name, lines, nothing) if is_read else Writer(name)


def lines_of(text: Any, /) -> Iterator[Any]:
    while line := text.readline():
        yield line


def dump(value: Any, file: Any, /, *arguments: Any, **options: Any) -> None:
    file.write(unknown())


def load_json(file: Any, /, **options: Any) -> Any:
    return sys.modules["json"].loads(file.read(), **options)


@native("reads")
def _rows_in(lines: list[str], dialect: Any, options: Any) -> Any:
    csv = sys.modules["_csv"]
    try:
        return list(csv.reader(lines, *dialect, **options))
    except csv.Error:  # the program gets some rows first
        return NotImplemented


def _reading_rows(lines: Any, dialect: Any, options: Any) -> Iterator[Any]:
    if descending():  # the reader may hold earlier lines of this row, where the scout cannot see them
        next(lines, None)
        stop()
    held = []
    for line in lines:
        held.append(line)
        rows = _rows_in([*held, ""], dialect, options)  # the empty line is a row of its own, unless a quote is open
        if len(rows) > 1:
            held = []
            yield rows[0]
    yield from _rows_in(held, dialect, options)


def read_rows(lines: Any, /, *dialect: Any, **options: Any) -> Any:
    """Stands for `csv.reader`. A generator may make calls for its lines, so it is read no further than needed."""
    is_lazy = is_known(lines) and type(lines) is GeneratorType
    return _reading_rows(lines, dialect, options) if is_lazy else iter(_rows_in(list(lines), dialect, options))


@native("inspects")
def _source_of(table: Any) -> tuple[Any, Any]:
    """A reader's iterator or a writer's `write`, and the dialect."""
    return gc.get_referents(table)[1], table.dialect


def of_csv_reader(reader: Any) -> Any:
    return read_rows(*_source_of(reader))


class RowWriter:
    def __init__(self, write: Any) -> None:
        self.write = write

    def writerow(self, row: Any) -> Any:
        list(row)
        return self.write(unknown())

    def writerows(self, rows: Any) -> None:
        for row in rows:
            self.writerow(row)


def write_rows(file: Any, /, *dialect: Any, **options: Any) -> Any:
    return RowWriter(file.write)


def of_csv_writer(writer: Any) -> Any:
    return RowWriter(_source_of(writer)[0])


@native("inspects")
def _variables(environment: Any) -> dict[str, str]:
    return dict(environment)


class Environment:
    def __init__(self, environment: Any) -> None:
        self.variables = _variables(environment)
        self.get, self.copy = self.variables.get, self.variables.copy
        self.keys, self.items = self.variables.keys, self.variables.items

    def __getitem__(self, name: str) -> str:
        return self.variables[name]

    def __contains__(self, name: str) -> bool:
        return name in self.variables

    def __setitem__(self, name: str, value: str) -> None:
        if self.variables.get(name) != value:
            stop()

    def setdefault(self, key: str, value: str) -> Any:
        return self.variables[key] if key in self.variables else stop()

    __delitem__ = pop = update = stop  # any call might depend on it
