"""Random values of every kind that a snapshot goes through, and one random change to each.

As a script, it prints the digests of the values of the first seeds: random_values.py COUNT
"""

import enum
import random
import sys
from array import array
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from fractions import Fraction
from functools import partial
from pathlib import PurePosixPath
from types import SimpleNamespace

from atonce._objects import digest

Pair = namedtuple("Pair", "left right")


class Tone(enum.Enum):
    DRY = 1
    WARM = 2


@dataclass
class Note:
    body: object


class Holder:
    def __init__(self, item):
        self.item = item

    def show(self):
        return super().__repr__()


class Slotted:
    __slots__ = ("item",)

    def __init__(self, item):
        self.item = item


class Tagged(list):
    pass


LEAVES = [
    *(None, True, False, 0, 1, -1, 2**70, 0.0, -0.0, 1.0, float("nan"), 1j, "", "a", "é", "😀", "a" * 600, b"", b"a"),
    *(Tone.DRY, Tone.WARM, date(2020, 1, 2), datetime(2020, 1, 2, tzinfo=UTC), Decimal("1.0"), Fraction(1, 3)),
    *(PurePosixPath("a"), range(3), int, len),
]
NEW = "something new"


class Maker:
    """`changes` gets a function for each change that could be made to what `value` has returned."""

    def __init__(self, seed):
        self._chance = random.Random(seed)
        self._finished = []
        self.changes = []

    def value(self, depth=4):
        if depth == 0 or self._chance.random() < 0.15:
            return self._chance.choice(LEAVES)
        if self._finished and self._chance.random() < 0.1:
            return self._chance.choice(self._finished)
        makers = [self._sequence, self._table, self._set, self._instance, self._frozen, self._code, self._buffer]
        self._finished.append(self._chance.choice(makers)(depth - 1))
        return self._finished[-1]

    def _items(self, depth):
        return [self.value(depth) for _ in range(self._chance.randint(1, 3))]

    def _sequence(self, depth):
        items = self._chance.choice([list, deque, Tagged])(self._items(depth))
        if self._chance.random() < 0.2:
            items.append(items)
        self.changes += [items.pop, partial(items.append, None), partial(items.__setitem__, 0, NEW)]
        return items

    def _table(self, depth):
        kind = self._chance.choice([dict, OrderedDict, Counter, partial(defaultdict, list)])
        table = kind(dict(zip("abc", self._items(depth), strict=False)))
        for key in range(self._chance.choice([1, 1, 100])):
            table[key] = key
        self.changes += [table.popitem, partial(table.__setitem__, "a", NEW), partial(table.__setitem__, NEW, None)]
        moved = (
            partial(table.move_to_end, "a") if kind is OrderedDict else lambda: table.setdefault("a", table.pop("a"))
        )
        self.changes.append(moved)
        return table

    def _set(self, _):
        members = {*self._chance.sample(["ant", "bee", "cat", "dog", ("a", "b"), Tone.DRY, Tone.WARM, Holder], 5)}
        self.changes += [members.pop, partial(members.add, NEW)]
        return members

    def _instance(self, depth):
        kind, name = self._chance.choice([(Note, "body"), (Holder, "item"), (Slotted, "item"), (SimpleNamespace, "x")])
        instance = kind(**{name: self.value(depth)})
        self.changes += [partial(setattr, instance, name, NEW), partial(delattr, instance, name)]
        return instance.show if kind is Holder and self._chance.random() < 0.3 else instance

    def _frozen(self, depth):
        return self._chance.choice([Pair, lambda *parts: parts, partial(partial, print)])(
            self.value(depth), self.value(depth)
        )

    def _code(self, depth):
        captured = self.value(depth)

        def function(given=self.value(depth)):  # noqa: B008
            return captured, given

        kind = type("Made", (), {"setting": self.value(depth), "method": function})
        self.changes += [
            partial(setattr, function.__closure__[0], "cell_contents", NEW),
            partial(setattr, function, "__defaults__", (NEW,)),
            partial(setattr, function, "__code__", (lambda given: (given, captured)).__code__),
            partial(setattr, function, "note", NEW),
            partial(setattr, kind, "setting", NEW),
        ]
        return kind() if self._chance.random() < 0.5 else kind

    def _buffer(self, _):
        data = self._chance.choice([bytearray, partial(array, "i")])([1, 2, 3])
        self.changes += [partial(data.__setitem__, 1, 9), partial(data.append, 0)]
        return data


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        print(digest([Maker(seed).value()]).hex())
