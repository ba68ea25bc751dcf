"""The numbers of equal unordered calls, whose results are samples.

Calls begin and end in any order, but a resumed run must give each the sample that it had. So a call holds some number
until the program uses it, and then exchanges that for the lowest which no used call has.
"""

import os
from threading import RLock
from weakref import WeakSet

from atonce._engine import Results
from atonce._store.keys import Key

lock = RLock()  # over every number that a call of this process holds
_all: "WeakSet[Held]" = WeakSet()


def _forget_parents_calls() -> None:
    for held in _all:
        held.samples.clear()
        held.reserved.clear()
    lock.release()


os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=_forget_parents_calls)


class Held:
    """The numbers of a run's calls that the program has yet to use, by their key's digest and then by number."""

    def __init__(self) -> None:
        self.samples: dict[bytes, dict[int, Sample]] = {}
        self.reserved: dict[bytes, dict[int, object]] = {}  # those of replies, with the call that each is meant for
        _all.add(self)


class Sample:
    """A number that one call holds."""

    def __init__(self, file: Results, held: Held, key: Key, number: int) -> None:
        self.key = key
        self.number = number
        self._file = file
        self._samples = held.samples
        self._samples.setdefault(key.digest, {})[number] = self

    @classmethod
    def take(cls, file: Results, held: Held, key: Key, vacant: bool) -> "Sample | None":
        """The lowest free number; if `vacant`, the lowest that has no entry either."""
        with lock:
            passed = []
            while (number := file.take(key.digest)) is not None and vacant and file.next_number(key, number) == number:
                passed.append(number)
            for each in passed:
                file.give_back(key.digest, each)
            return None if number is None else cls(file, held, key, number)

    def get(self) -> bytes | None:
        with lock:
            return self._file.get(self.key, self.number)

    def is_one_of_several(self) -> bool:
        return is_one_of_several(self._file, self.key, self.number)

    def _leave(self) -> bool:
        """False if it has left already."""
        equals = self._samples.get(self.key.digest, {})
        if equals.get(self.number) is not self:
            return False
        del equals[self.number]
        if not equals:
            del self._samples[self.key.digest]
        return True

    def give_back(self) -> None:
        with lock:
            if self._leave():
                self._file.give_back(self.key.digest, self.number)

    def commit(self) -> None:
        file, digest = self._file, self.key.digest
        with lock:
            if not self._leave():
                return
            equals = self._samples.get(digest, {})
            lowest = min(self.number, min(equals, default=self.number))
            if (free := file.take_lower(digest, lowest)) is not None:
                if file.swap(self.key, self.number, free):
                    self.number, free = free, self.number
                file.give_back(digest, free)
            elif lowest < self.number and file.swap(self.key, self.number, lowest):
                other = equals[self.number] = equals.pop(lowest)
                other.number, self.number = self.number, lowest


def is_one_of_several(file: Results, key: Key, number: int) -> bool:
    return file.next_number(key, 0) != number or file.next_number(key, number + 1) is not None
