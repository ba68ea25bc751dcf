"""What a store tells the user. Each thing is said once."""

import sys
import warnings
from contextlib import suppress

_CONSEQUENCES = {"read": "; calls are made again", "write": "; the run goes on, but its results may not be kept"}


class Messages:
    def __init__(self) -> None:
        self._said: dict[tuple[str, str], object] = {}

    def _is_new(self, subject: str, topic: str) -> bool:
        mine = object()  # `setdefault` is atomic, so no lock is needed
        return self._said.setdefault((subject, topic), mine) is mine

    def say(self, subject: str, topic: str, message: str) -> None:
        if self._is_new(subject, topic):
            _print(message)

    def warn(self, subject: str, topic: str, message: str) -> None:
        if not self._is_new(subject, topic):
            return
        try:
            warnings.warn_explicit(message, RuntimeWarning, "atonce", 0)
        except RuntimeWarning:  # where warnings are errors, raising would lose the answer
            _print(message)

    def report(self, topic: str, message: str) -> None:
        """For the engine's trouble with the store. A notice says where answers have gone, so no filter may hide it."""
        if topic == "notice":
            self.say(message, topic, message)
        else:
            self.warn("", topic, message + _CONSEQUENCES[topic])


def _print(message: str) -> None:
    with suppress(OSError, ValueError):  # the program has closed it
        if sys.stderr:
            print(f"atonce: {message}", file=sys.stderr)
