"""Stand-ins for what goes through folders. The scout lists a folder itself, unless the program may change it first."""

import os
import stat
from collections.abc import Iterator
from typing import Any

from atonce.library._entries import native
from atonce.library._files import may_change
from atonce.library._iterators import variables_of
from atonce.library._primitives import unknown, unknown_code


@native("reads")
def _entries_in(folder: Any) -> list[os.DirEntry[Any]]:
    return list(os.scandir(folder))


@native("reads")
def _kind_of_entry(question: str, entry: Any, follows_links: Any) -> Any:
    """Answers a question such as `is_dir` about a `DirEntry`, without asking the entry, which would cache that.

    Returns whether the answer depends on a link's target, and the answer.
    """
    try:
        mode = os.lstat(entry.path).st_mode
    except OSError:  # the entry remembers what it was
        return NotImplemented
    if stat.S_ISLNK(mode) and follows_links and question != "is_symlink":
        return True, os.path.isdir(entry.path) if question == "is_dir" else os.path.isfile(entry.path)
    return False, {"is_dir": stat.S_ISDIR, "is_file": stat.S_ISREG, "is_symlink": stat.S_ISLNK}[question](mode)


def ask_entry(method: Any, entry: Any, /, *, follow_symlinks: Any = True) -> Any:
    has_target, answer = _kind_of_entry(method.__name__, entry, follow_symlinks)
    return unknown() if has_target and may_change(entry) else answer


class Listing:
    def __init__(self, entries: Any) -> None:
        self.entries = iter(entries)

    def __iter__(self) -> Any:
        return self.entries

    def __next__(self) -> Any:
        return next(self.entries)

    def __enter__(self) -> Any:
        return self

    def __exit__(self, *arguments: Any) -> None:
        pass

    close = __exit__


def scan(path: Any = ".") -> Any:
    return unknown() if may_change(path) else Listing(_entries_in(path))


@native("reads")
def _first_step(folder: Any) -> Any:
    return next(os.walk(folder), None)


@native("reads")
def _is_link(path: Any) -> bool:
    return os.path.islink(path)


def _walking(folder: Any, follows_links: Any) -> Iterator[Any]:
    if may_change(folder):
        yield from unknown()
    elif step := _first_step(folder):
        yield step
        yield from _walking_below(step[0], step[1], follows_links)


def _walking_below(folder: Any, names: Any, follows_links: Any) -> Iterator[Any]:
    for name in names:
        path = os.path.join(folder, name)
        if follows_links or not _is_link(path):
            yield from _walking(path, follows_links)


def walk(top: Any, topdown: Any = True, onerror: Any = None, followlinks: Any = False) -> Any:
    return _walking(top, followlinks) if topdown and onerror is None else unknown_code(onerror)


def of_walk(generator: Any, inner: Any) -> Iterator[Any]:
    """Goes on with an `os.walk`. Python 3.11 walks by recursion, and later ones keep a stack of the folders to come."""
    state = variables_of(generator)
    top, follows_links = state["top"], state["followlinks"]
    if "dirs" not in state or not state["topdown"] or state["onerror"] is not None:
        yield from unknown() if "dirs" in state else walk(top, state["topdown"], state["onerror"], follows_links)
    elif inner is None:
        yield from _walking_below(top, state["dirs"], follows_links)
        for folder in state.get("stack", [])[::-1]:
            yield from _walking(folder, follows_links)
    else:
        yield from inner
        yield from _walking_below(top, state["dirs"][state["dirs"].index(state["dirname"]) + 1 :], follows_links)
