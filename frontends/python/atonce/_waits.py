"""For `atonce explain`: finds where a script waits, by looking at its main thread from another one.

A thread that has used no processor time between two looks is waiting. If that is not for an annotated call, the place
is a *slow call*. If it is, the outermost function of the user's that is called again and again around it is the one
that *handles an item*. Either is given by a name that `--unordered` takes.
"""

import dis
import os
import sys
import time
from _thread import get_ident, get_native_id, start_new_thread
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from atonce import _engine
from atonce._annotations import ASYNC_GENERATOR, GENERATOR
from atonce._objects.owners import is_users_file

_INTERVAL_SECONDS = 0.004
_MOST_BUSY = 0.05  # of the time between two looks
_LEAST_SECONDS, _LEAST_PART = 0.1, 0.05  # for a slow call to be listed
_MOST_LISTED = 8
_STATUS_BYTES = 64  # enough for a thread's number, name and state
# A wait inside one of these is for an import, or for work that goes on elsewhere in the process.
_NO_CALLS = ("importlib", "threading", "queue", "concurrent", "multiprocessing", "asyncio", "atonce", "getpass")
_STORES = {"STORE_GLOBAL", "STORE_SUBSCR", "DELETE_SUBSCR", "DELETE_ATTR"}

Step = tuple[CodeType, str, int]  # a frame's code, module and line. No frame is kept, so its variables die on time.


def _under_its_name(code: CodeType, module: str) -> object:
    found: Any = sys.modules.get(module)
    for name in code.co_qualname.split("."):
        found = vars(found).get(name) if issubclass(type(found), type | ModuleType) else None
    return found.__func__ if type(found) in (staticmethod, classmethod) else found


def _name_of(code: CodeType, module: str) -> str | None:
    """The name by which `--unordered` finds a function, if it is a plain function or method and is not annotated."""
    path = code.co_qualname.split(".")
    if not all(map(str.isidentifier, path)) or code.co_flags & (GENERATOR | ASYNC_GENERATOR):
        return None
    if path[-1].startswith("__") and path[-1] != "__call__":
        return None
    found = _under_its_name(code, module)
    is_wrapper = type(found).__module__ == "functools" and type(found).__name__ == "_lru_cache_wrapper"
    return f"{module}.{code.co_qualname}" if type(found) is FunctionType or is_wrapper else None


def _changes_others(code: CodeType) -> bool:
    """Whether a function seems to change something that it did not make: a global, an argument or a part of one."""
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    is_others = False  # the latest variable that was loaded
    for instruction in dis.get_instructions(code):
        operation, name = instruction.opname, instruction.argval
        if operation.startswith(("LOAD_FAST", "LOAD_GLOBAL", "LOAD_DEREF")):
            names = name if isinstance(name, tuple) else (name,)
            is_others = operation == "LOAD_GLOBAL" or names[-1] in (*arguments, *code.co_freevars)
        calls_changer = operation in ("LOAD_METHOD", "LOAD_ATTR") and name in _engine.CHANGING_METHODS
        sets_outer = operation == "STORE_DEREF" and name in code.co_freevars
        if operation in _STORES or sets_outer or (is_others and (calls_changer or operation == "STORE_ATTR")):
            return True
    return False


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _awaiting_frames(frames: list[FrameType]) -> list[FrameType]:
    """If the thread is idle in an event loop that has one task: the frames of that task, outermost first."""
    turn = next((each for each in frames if each.f_code.co_qualname == "BaseEventLoop._run_once"), None)
    if not turn or frames[-1].f_globals.get("__name__") != "selectors":
        return []
    tasks = sys.modules["asyncio"].all_tasks(turn.f_locals["self"])
    body: Any = tasks.pop().get_coro() if len(tasks) == 1 else None
    found = []
    while frame := getattr(body, "cr_frame", None):
        found.append(frame)
        body = body.cr_await
    return found


class Waits:
    """Watches the thread that makes it, until `findings` is called."""

    def __init__(self) -> None:
        self._thread = get_ident()
        self._clock = time.pthread_getcpuclockid(self._thread)
        self._status = os.open(f"/proc/self/task/{get_native_id()}/stat", os.O_RDONLY)  # once: hooks see each opening
        self._began = time.monotonic()
        self._is_over = False
        self._slow: dict[tuple[Step, ...], float] = {}  # seconds, by the stack from the user's innermost frame on
        self._around_calls: set[tuple[Step, ...]] = set()  # the user's frames during waits for annotated calls
        self._calls: Counter[CodeType] = Counter()  # of a function, those that were seen to wait
        start_new_thread(self._watch, ())

    def _watch(self) -> None:
        then, used = time.monotonic(), time.clock_gettime(self._clock)
        while not self._is_over:
            time.sleep(_INTERVAL_SECONDS)
            now, has_used = time.monotonic(), time.clock_gettime(self._clock)
            if has_used - used < _MOST_BUSY * min(now - then, _INTERVAL_SECONDS) and self._is_asleep():
                self._look(now - then)
            then, used = now, has_used

    def _is_asleep(self) -> bool:
        """Whether the thread is not ready to run. On a busy machine, one that is may get no processor time either."""
        with suppress(OSError):  # the program may close every descriptor
            return not os.pread(self._status, _STATUS_BYTES, 0).rpartition(b")")[2].startswith(b" R")
        return True

    def _look(self, seconds: float) -> None:
        is_for_call = _engine.current_wait() != 0
        frames = list(_outwards(sys._current_frames().get(self._thread)))[::-1]
        frames = _awaiting_frames(frames) or frames
        stack = [(each.f_code, str(each.f_globals.get("__name__")), each.f_lineno or 0) for each in frames]
        main = vars(sys.modules["__main__"])
        users = [i for i, each in enumerate(frames) if each.f_globals is main or is_users_file(each.f_code.co_filename)]
        if not users:
            return
        for frame in (frames[i] for i in users):
            # This flag does nothing to a frame that is not traced, so it can mark one that has been counted.
            if frame.f_trace_lines and frame.f_trace is None and frame.f_code.co_name != "<module>":
                frame.f_trace_lines = False
                self._calls[frame.f_code] += 1
        if is_for_call:
            self._around_calls.add(tuple(stack[i] for i in users))
            return
        if any(type(_under_its_name(code, module)) is _engine.Annotated for code, module, _ in stack):
            return  # a sequential call, which runs on this thread
        inner = tuple(stack[users[-1] : users[-1] + 4])
        callees = [module.lstrip("_").partition(".")[0] for _, module, _ in inner[1:2]]
        is_import = any("importlib" in module for _, module, _ in stack[users[-1] :])
        is_sleep = len(inner) == 2 and inner[1][0].co_name == "sleep"
        if not is_import and (is_sleep or not set(callees) & set(_NO_CALLS)):
            key = (inner[0], *((code, module, 0) for code, module, _ in inner[1:] if not is_sleep))
            self._slow[key] = self._slow.get(key, 0) + seconds

    def _slow_call(self, stack: tuple[Step, ...]) -> tuple[str, str, int] | None:
        """The name to annotate, which may be empty, and the place."""
        (code, module, line), *inner = stack
        if not inner and {"input", "stdin"} & set(code.co_names):
            return None
        own = _name_of(code, module) if self._calls[code] > 1 else None
        if own and not _changes_others(code):
            return own, code.co_filename, code.co_firstlineno
        library = next(filter(None, (_name_of(each, where) for each, where, _ in inner)), None)
        return library or "", code.co_filename, line

    def _slow_calls(self) -> list[dict[str, object]]:
        totals: dict[tuple[str, str, int], float] = {}
        for stack, seconds in list(self._slow.items()):
            if found := self._slow_call(stack):
                totals[found] = totals.get(found, 0) + seconds
        least = max(_LEAST_SECONDS, _LEAST_PART * (time.monotonic() - self._began))
        ranked = sorted((each for each in totals.items() if each[1] >= least), key=lambda each: -each[1])
        return [
            {"function": name or None, "file": file, "line": line, "seconds": round(seconds, 6)}
            for (name, file, line), seconds in ranked[:_MOST_LISTED]
        ]

    def _item_handlers(self) -> list[dict[str, object]]:
        """A row for each function that was seen to run inside one that handles an item."""
        rows = {}
        for stack in list(self._around_calls):
            for i, (code, module, _) in enumerate(stack):
                name = _name_of(code, module) if self._calls[code] > 1 else None
                if name and not any(_changes_others(each) for each, _, _ in stack[i:]):
                    rows.update({each: name for each, _, _ in stack[i:]})
                    break
        return [
            {"function": name, "file": code.co_filename, "line": code.co_firstlineno, "last": _last_line(code)}
            for code, name in rows.items()
        ]

    def findings(self) -> dict[str, object]:
        """Stops watching, and returns what was found, for the last line of the trace."""
        self._is_over = True
        return {"slow": self._slow_calls(), "handlers": self._item_handlers()}


def _last_line(code: CodeType) -> int:
    return max((line for _, _, line in code.co_lines() if line), default=code.co_firstlineno)
