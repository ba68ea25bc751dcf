"""What a call reads outside the program's objects: files, folders and environment variables.

A *fact* is a pair of a sort, such as "file", and a name. Its *stamp* is cheap to take, and tells within one process
whether it has changed. Its digest means the same in every process.
"""

import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from atonce._objects import digest, is_users, is_users_file
from atonce._objects.attributes import is_secret

Fact = tuple[str, str]

_LARGEST_HASHED = 1 << 28  # bytes; a larger file counts by its size and its time of change
_TICK, _COARSE_TICK = 50_000_000, 2_000_000_000  # nanoseconds within which two writes may get one time
_NOT_DATA = ("/dev/", "/proc/", "/sys/")
_READING_CODE = ("importlib", "inspect", "linecache", "pkgutil", "tokenize", "traceback", "zipimport")
_PASSING_ON = (
    "os",
    "_collections_abc",
    "collections",
    "collections.abc",
    "posixpath",
    "genericpath",
    "pathlib",
    "glob",
    "codecs",
    "atonce._requests.placeholders",
)
_SHELL_NOISE = frozenset({"_", "COLUMNS", "LINES", "OLDPWD", "PYTEST_CURRENT_TEST", "SHLVL"})
_WORD = re.compile(r"[^\s'\";|&<>()]+")

_digests: dict[str, tuple[Any, bytes]] = {}


@contextmanager
def _if_possible() -> Iterator[None]:
    """Passes over what the system refuses, but not over the TimeoutError of a signal's handler, which has no number."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
    except ValueError:  # no file has such a name
        pass


def _status(name: str) -> os.stat_result | None:
    with _if_possible():
        return os.stat(name)
    return None


def _contents(name: str) -> bytes:
    import hashlib

    with _if_possible(), open(name, "rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
    return b"unreadable"


def _file_stamp(name: str) -> tuple[Any, bytes | None]:
    """The file's status, with its contents if it was written so lately that a second write may not change that."""
    status = _status(name)
    if not status or not stat.S_ISREG(status.st_mode):
        return status and stat.S_IFMT(status.st_mode), None
    tick = _TICK if status.st_mtime_ns % 1_000_000_000 else _COARSE_TICK
    is_fresh = time.time_ns() - status.st_ctime_ns < tick and status.st_size <= _LARGEST_HASHED
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino), _contents(
        name
    ) if is_fresh else None


def _listing(name: str) -> list[str] | None:
    with _if_possible():
        return sorted(os.listdir(name))
    return None


def _presence(name: str) -> int | None:
    status = _status(name)
    return stat.S_IFMT(status.st_mode) if status else None


def _measures(name: str) -> tuple[int, int] | None:
    status = _status(name)
    return (status.st_size, status.st_mtime_ns) if status else None


def _variable(name: str) -> bytes | None:
    return os.environ._data.get(os.fsencode(name))  # type: ignore[attr-defined,no-any-return]


def _environment(_: str) -> list[tuple[str, bytes]]:
    named = ((os.fsdecode(name), value) for name, value in os.environ._data.copy().items())  # type: ignore[attr-defined]
    return sorted(each for each in named if each[0] not in _SHELL_NOISE and not is_secret(each[0]))


_STAMPS: dict[str, Callable[[str], Any]] = {
    "file": _file_stamp,
    "folder": _listing,
    "presence": _presence,
    "status": _measures,
    "environment variable": _variable,
    "environment": _environment,
}
SORTS = frozenset(_STAMPS)


def stamp_of(fact: Fact) -> Any:
    return _STAMPS[fact[0]](fact[1])


def holds(fact: Fact, stamp: Any) -> bool:
    if fact[0] != "file":
        return bool(stamp_of(fact) == stamp)
    now = _file_stamp(fact[1])
    # Equal contents are not enough: the call may have read the file while it was being written again.
    return bool(now[0] == stamp[0] and (stamp[1] is None or stamp[1] == (now[1] or _contents(fact[1]))))


def digest_of(fact: Fact, stamp: Any) -> bytes | None:
    """A digest of the fact as it was when `stamp` was taken, or None for a file that has changed since."""
    if fact[0] != "file":
        return digest(stamp)
    name, (status, contents) = fact[1], stamp
    if type(status) is not tuple or status[0] > _LARGEST_HASHED:
        return digest(status[:2] if type(status) is tuple else status)
    if contents is None and _digests.get(name, (None,))[0] != status:
        contents = _contents(name)
        if _file_stamp(name)[0] != status:
            return None
        _digests[name] = status, contents
    return contents or _digests[name][1]


def is_credential(fact: Fact) -> bool:
    """Whether it is an environment variable that holds a credential, which says who pays and not what is asked."""
    name = fact[1].upper()
    return fact[0] == "environment variable" and (
        (is_secret(name) and "_" in name) or name in ("HF_TOKEN", "GITHUB_TOKEN")
    )


def name_of(path: object) -> str | None:
    """The name of a file that may hold the program's data, without calling a `__fspath__` of the user's."""
    if is_users(type(path)) or not isinstance(path, str | bytes | os.PathLike):
        return None
    name = os.fsdecode(path)
    whole = os.path.abspath(name) if "\0" not in name else "/dev/"
    return None if whole.startswith(_NOT_DATA) or not is_users_file(whole) or "__pycache__" in whole else name


def files_among(words: Any) -> Iterator[str]:
    """The files that a command line or a call's arguments name. Another process, or code in C, may read those."""
    for word in _WORD.findall(words) if type(words) is str else words if type(words) in (list, tuple) else ():
        is_long_text = type(word) is str and (len(word) > 1024 or "\n" in word)
        if not is_long_text and (name := name_of(word)) and _presence(name) == stat.S_IFREG:
            yield name


def asker(frame: FrameType | None) -> str:
    """The module of the code that wants a file or a variable, past the standard functions that only fetch it."""
    while frame and str(frame.f_globals.get("__name__")).removesuffix("._local").removesuffix("._abc") in _PASSING_ON:
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")) if frame else ""


def is_plumbing(module: str, sort: str) -> bool:
    """Whether what this module reads decides no result: Python's search for source, proxies or temporary folders."""
    package = module.partition(".")[0]
    if package == "atonce" or package in _READING_CODE or package.startswith("_frozen_importlib"):
        return True
    return package in sys.stdlib_module_names and sort in ("environment", "environment variable")
