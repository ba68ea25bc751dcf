"""A run's store."""

import os
from typing import Any

from atonce import _engine
from atonce._store.keys import Key
from atonce._store.labels import Labels
from atonce._store.lists import Lists
from atonce._store.messages import Messages
from atonce._store.samples import Held

# One program may be many short runs. They share what has been said and used, by their store's path or URL.
_continued: dict[str, tuple[Messages, set[bytes]]] = {}


class Store:
    def __init__(self, path: str, resume: bool, continuing: bool) -> None:
        """If `continuing`, equal calls are numbered on from those of the other continuing runs of this process."""
        self.resume = resume
        # `used` has the digests of this run's own results and receipts: to differ from those is no change.
        self.messages, self.used = (_continued if continuing else {}).setdefault(path, (Messages(), set()))
        self.warn = self.messages.warn
        self.file: _engine.Results | None = _engine.Results(path, resume, continuing, self.messages.report)
        self.lists = Lists()
        self.labels = Labels()
        self.held = Held()
        self.senders: set[str] = set()  # the functions that have sent requests to models
        self._has_former: dict[tuple[str, str], bool] = {}
        self._former_keys: Any = None

    def close(self) -> None:
        """Calls that are still in flight keep the file open, so that their answers are not lost."""
        file, self.file = self.file, None
        if file:
            file.wait()

    def secure_if_late(self, file: _engine.Results) -> None:
        """Nothing else waits for an answer that comes after the run's end to reach a server."""
        if not self.file:
            file.wait()

    def replays(self, kind: str) -> bool:
        return self.resume or kind == "pure"

    def may_hold(self, function: str, value: bytes) -> bool:
        secret = os.fsencode(os.environ.get("OPENAI_API_KEY", "").strip())
        if len(secret) < _engine.SHORTEST_KEY or secret not in value:
            return True
        self.refuse_result(function, "it holds the value of OPENAI_API_KEY")
        return False

    def refuse_calls(self, function: str, reason: object) -> None:
        self.warn(function, "key", f"calls of {function} are not stored: {reason}")

    def refuse_result(self, function: str, reason: object) -> None:
        self.warn(function, "save", f"a result of {function} cannot be stored: {reason}")

    def former_key(
        self, file: _engine.Results, owner: Key, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> Key | None:
        """The call's key in format 1, if its function has such entries."""
        if owner[:2] not in self._has_former:
            self._has_former[owner[:2]] = file.has_named(owner)
        if not self._has_former[owner[:2]]:
            return None
        from atonce._store import version1

        self._former_keys = self._former_keys or version1.keys.Keys()
        return version1.key_of(self._former_keys, function, arguments, keywords)
