"""Instances that pure functions read and make, and classes whose code must be seen to run."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple


class Point(NamedTuple):
    x: int
    y: int = 0

    def moved(self, by):
        return Point(self.x + by, y=self.y)


@dataclass(frozen=True)
class Box:
    content: object

    @property
    def loud(self):
        print("property")
        return 1


@dataclass(frozen=True)
class Checked:
    size: int

    def __post_init__(self):
        print("made", self.size)


@dataclass(frozen=True)
class Bag:
    items: list = field(default_factory=list)


class Turn(Enum):
    LEFT, RIGHT = 1, 2


class Level(IntEnum):
    LOW, HIGH = 0, 1


class Loud:
    def __eq__(self, other):
        print("compared")
        return True


class Counter:
    step = 1

    def __init__(self):
        self.base, self.items = 1, [1]

    def total(self, n):
        return self.base + self.items[0] if n < 1 else self.total(n - 1) + self.total(n - 1) * self.step

    def own(self):
        return self.items

    def count_twice(self, items):
        return len(list(items)), len(list(items))


def points(p):
    return p == (1, 0), (1, 0) == p.moved(0), p.moved(1), p is p.moved(0), [*p], isinstance(p, Point), f"{p}"


def turns(turn):
    return turn is Turn.LEFT, turn.name, [each.value for each in Turn], {Turn.LEFT: 1}.get(turn), Level.HIGH + 1


def reads_property(box):
    return box.loud + box.loud


def formats_property(box):
    return [max([box], key="{0.loud}".format) for _ in range(2)]


def compares(box):
    return box == Box(1)


def makes(n):
    return Checked(n).size + Checked(n).size


def bags(n):
    return Bag(), Bag(), n


def boxes(n):
    return Box([n]), Box([n])


def is_same(box, other):
    return box is other, [box, other][1] is other, box in (other,)


def passes_an_iterator(counter):
    return counter.count_twice(zip("ab", "cd", strict=True))


def moved(n):
    return Point(n).moved(1)


counter = Counter()
for _ in range(2):
    print(points(Point(1)), turns(Turn.LEFT), turns(Turn.RIGHT))
    print(reads_property(Box(1)), formats_property(Box(1)), compares(Box(Loud())), compares(Box(1.0)), makes(2))
    print(bags(1)[0].items is bags(1)[1].items, is_same(Box(1), Box(1)), passes_an_iterator(counter))
    first, second = boxes(1)
    print(first.content is second.content, counter.own() is counter.items)
print(counter.total(12))
counter.base = 2
print(counter.total(12))
counter.items[0] = 5
print(counter.total(12))
Counter.step = 2
print(counter.total(12), moved(1))
Point.moved = lambda self, by: Point(by, by)
counter.total = lambda n: n
print(Counter.total(counter, 12), moved(1))
