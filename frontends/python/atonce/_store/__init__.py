"""A run's store, as the call layer sees it. Trouble with a store never fails a call: it costs a warning."""

import atexit
import gc
import os
import sys
import threading
import time
import warnings
from contextlib import suppress
from typing import Any
from weakref import ref

from atonce import _engine
from atonce._signals import let_through
from atonce._store import values
from atonce._store.keys import Key, Keys

_EXIT_SECONDS = 60

# The entries whose calls may still bring an answer, by id. One that Ctrl-C took from its call dies unsettled.
_unsettled: "dict[int, ref[Entry]]" = {}
os.register_at_fork(after_in_child=_unsettled.clear)


def _settles_within(seconds: float) -> bool:
    if _unsettled:
        gc.collect()
    until = time.monotonic() + seconds
    while any(entry() for entry in _unsettled.copy().values()):
        if time.monotonic() >= until:
            return False
        time.sleep(0.01)
    return True


@atexit.register
def _wait_for_answers() -> None:
    """Calls in flight have been paid for, so the process waits for them, unless it was interrupted."""
    with suppress(KeyboardInterrupt):
        if not isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not _settles_within(1):
            print("atonce: waiting to store the answers that are in flight; Ctrl-C gives them up", file=sys.stderr)
            _settles_within(_EXIT_SECONDS)


class Store:
    def __init__(self, results: _engine.Results) -> None:
        self._results: _engine.Results | None = results
        self._keys = Keys()
        self._warned: set[tuple[str, str]] = set()
        self._lock = threading.Lock()

    def entry(self, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> "Entry | None":
        """The place of one call of an annotated function. Equal calls are numbered in the order they are asked for."""
        if not (results := self._results):
            return None
        try:
            key = self._keys.of_call(function, arguments, keywords or {})
        except Exception as error:
            let_through(error)
            self.warn(
                function.name, "key", f"calls of {function.name} are not stored, for an argument or setting: {error}"
            )
            return None
        return Entry(self, results, key)

    def close(self) -> None:
        """Calls that are still in flight keep the file open, so that their answers are not lost."""
        self._results = None

    def warn(self, subject: str, topic: str, message: str) -> None:
        with self._lock:
            if (subject, topic) in self._warned:
                return
            self._warned.add((subject, topic))
        try:
            warnings.warn_explicit(message, RuntimeWarning, "atonce", 0)
        except RuntimeWarning:  # where warnings are errors, raising would lose the answer
            print(f"atonce: {message}", file=sys.stderr)


class Entry:
    """Either `found`, with its `value`, or waiting for one `save` or `release`."""

    def __init__(self, store: Store, results: _engine.Results, key: Key) -> None:
        self._store = store
        self._key = key
        self.found = False
        self.value: Any = None
        self._occurrence, stored, problem = results.find(key)
        if problem:
            store.warn("", "read", f"{problem}; calls are made again")
        if stored is not None:
            self._load(stored)
        self._results = None if self.found else results
        if not self.found:
            _unsettled[id(self)] = ref(self)

    def _load(self, stored: bytes) -> None:
        try:
            self.value = values.decode(stored)
            self.found = True
        except Exception as error:
            let_through(error)
            name = self._key.function
            self._store.warn(name, "load", f"a stored result of {name} cannot be used, so it is called again: {error}")

    def save(self, result: Any) -> None:
        if values.is_stream(result):
            result._when_ended(lambda whole: self._keep(result) if whole else self.release())
        else:
            self._keep(result)

    def _settle(self) -> _engine.Results | None:
        """None if that has been done, or if this is a forked child's copy of an entry that the parent will settle."""
        results, self._results = self._results, None
        return results if id(self) in _unsettled else None

    def release(self) -> None:
        if results := self._settle():
            results.release(self._key, self._occurrence)
        _unsettled.pop(id(self), None)

    def _keep(self, result: Any) -> None:
        encoded = self._encode(result) if self._results else None  # first, so that Ctrl-C in it leaves a second try
        results = self._settle()
        try:
            if results and encoded is not None:
                results.keep(self._key, self._occurrence, encoded)
        except OSError as error:
            self._store.warn("", "write", f"{error}; the run goes on, but its results may not be kept")
        finally:
            _unsettled.pop(id(self), None)

    def _encode(self, result: Any) -> bytes | None:
        secret = os.fsencode(os.environ.get("OPENAI_API_KEY", "").strip())
        try:
            encoded = values.encode(result)
            if len(secret) < _engine.SHORTEST_KEY or secret not in encoded:
                return encoded
            problem = "it holds the value of OPENAI_API_KEY"
        except Exception as error:
            let_through(error)
            problem = str(error)
        name = self._key.function
        self._store.warn(name, "save", f"a result of {name} cannot be stored: {problem}")
        return None


def settle(entry: Entry, *result: Any) -> None:
    """Saves the call's result, or without one gives its place back. A second call changes nothing."""
    if result:
        entry.save(*result)
    else:
        entry.release()


def open_store(path: str, resume: bool, continuing: bool) -> Store:
    """If `continuing`, equal calls are numbered on from those of the other continuing runs of this process."""
    return Store(_engine.Results(path, resume, continuing))
