import datetime
import decimal
import enum
import sys
from dataclasses import dataclass
from typing import NamedTuple

from atonce import pure

GREETING = "hello"


class Colour(enum.Enum):
    RED = 1


class Point(NamedTuple):
    x: int


@dataclass
class Note:
    text: str


def greet(name):
    return f"{GREETING} {name}"


@pure(version=3)
def everything(note):
    print("called", file=sys.stderr)
    plain = [None, True, False, -(2**70), 0.5, b"\xff", (1,), {2}, frozenset({3}), {"a": []}]
    return plain, Colour.RED, Point(1), Note(greet(note.text)), datetime.date(2020, 1, 2), decimal.Decimal("1.10")


print(everything(Note("you")))
