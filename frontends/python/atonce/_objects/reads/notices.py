"""What Python's audit events, and the starts of some standard functions, tell of a running call.

They tell that it reads a file, a folder or an environment variable, or that it hands work to another thread.
"""

import os
import sys
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any, Protocol

from atonce._objects import is_users
from atonce._objects.reads import outside
from atonce._objects.reads import places as steps


class Reading(Protocol):
    def note_fact(self, fact: outside.Fact, frame: FrameType | None = None) -> None: ...
    def note_import(self, name: str) -> None: ...
    def spread(self) -> None: ...


def on_audit(reading: Reading, event: str, arguments: tuple[Any, ...], frame: FrameType | None) -> list[str]:
    """Notes what the event reads, and returns the files that it writes."""
    if outside.is_plumbing(outside.asker(frame), "file"):
        return []
    if event in ("os.system", "subprocess.Popen"):
        for file in outside.files_among(arguments[event != "os.system"]):
            reading.note_fact(("file", file), frame)
        return []
    name = outside.name_of("." if arguments[0] is None else arguments[event == "os.rename"])
    if name is None:
        return []
    if event in ("os.listdir", "os.scandir"):
        reading.note_fact(("folder", name), frame)
        return []
    flags = arguments[2] if event == "open" else os.O_RDWR if event == "sqlite3.connect" else os.O_WRONLY
    if flags & os.O_ACCMODE != os.O_WRONLY and not flags & os.O_TRUNC:
        reading.note_fact(("file", name), frame)
    if event == "sqlite3.connect":
        reading.note_fact(("status", f"{name}-wal"), frame)
        return [name, f"{name}-wal"]
    return [] if flags & os.O_ACCMODE == os.O_RDONLY else [name]


def _on_variable(reading: Reading, frame: FrameType) -> None:
    caller = frame.f_back
    is_iterating = caller and caller.f_code.co_name == "__iter__"
    if not is_iterating and not outside.is_plumbing(outside.asker(caller), "environment"):
        reading.note_fact(("environment variable", os.fsdecode(frame.f_locals["key"])), frame)


def _on_environment(reading: Reading, frame: FrameType) -> None:
    if not outside.is_plumbing(outside.asker(frame), "environment"):
        reading.note_fact(("environment", ""), frame)


def _on_path(sort: str) -> Callable[[Reading, FrameType], None]:
    def notice(reading: Reading, frame: FrameType) -> None:
        name = outside.name_of(frame.f_locals[frame.f_code.co_varnames[0]])
        is_direct = frame.f_back and frame.f_back.f_code.co_filename != frame.f_code.co_filename
        if name and is_direct and not outside.is_plumbing(outside.asker(frame), sort):
            reading.note_fact((sort, name), frame)

    return notice


def _on_import(reading: Reading, frame: FrameType) -> None:
    if frame.f_back and is_users(frame.f_back.f_globals) and type(name := frame.f_locals["name"]) is str:
        reading.note_import(name)


def _on_handing_over(work: str) -> Callable[[Reading, FrameType], None]:
    def notice(reading: Reading, frame: FrameType) -> None:
        function = frame.f_locals[work]
        function = steps.own(function, "_target") if work == "self" and not is_users(function) else function
        inner = steps.unwrapped(function)
        is_standard = type(inner) is FunctionType and str(inner.__module__).partition(".")[0] in sys.stdlib_module_names
        if function is not None and not is_standard:
            reading.spread()

    return notice


_PATHS = ("pathlib", "pathlib._local", "pathlib._abc")
BY_FUNCTION: dict[tuple[Any, str], Callable[[Reading, FrameType], None]] = {
    ("os", "_Environ.__getitem__"): _on_variable,
    ("os", "_Environ.__iter__"): _on_environment,
    ("importlib", "import_module"): _on_import,
    ("threading", "Thread.start"): _on_handing_over("self"),
    ("concurrent.futures.thread", "ThreadPoolExecutor.submit"): _on_handing_over("fn"),
    ("concurrent.futures.process", "ProcessPoolExecutor.submit"): _on_handing_over("fn"),
    ("asyncio.tasks", "run_coroutine_threadsafe"): _on_handing_over("coro"),
    ("multiprocessing.process", "BaseProcess.start"): _on_handing_over("self"),
    **{
        ("multiprocessing.pool", f"Pool.{name}"): _on_handing_over("func")
        for name in ("_map_async", "apply_async", "imap", "imap_unordered")
    },
    **{("genericpath", name): _on_path("presence") for name in ("exists", "isdir", "isfile")},
    **{("genericpath", name): _on_path("status") for name in ("getmtime", "getsize")},
    **{
        (module, f"{owner}.{name}"): _on_path("presence")
        for module in _PATHS
        for owner in ("Path", "PathBase")
        for name in ("exists", "is_dir", "is_file")
    },
    **{(module, "Path.stat"): _on_path("status") for module in _PATHS},
}
