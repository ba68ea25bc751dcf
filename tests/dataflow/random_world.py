"""What random programs call. Its slow calls end in an order that their arguments decide."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from atonce import readonly, sequential, unordered

__all__ = ["Pair", "Sealed", "box", "log", "measure", "noted", "peek", "post", "risky", "slow"]


class Box:
    value = 0

    def add(self, number):
        self.value = (self.value + number) % 50
        return self.value


class Pair(NamedTuple):
    left: int
    right: int

    def total(self):
        return self.left + self.right


@dataclass(frozen=True)
class Sealed:
    number: int

    @property
    def twice(self):
        return 2 * self.number


box, log, posted = Box(), [], []


def reset():
    box.value = 0
    log.clear()
    posted.clear()


def pause(value):
    time.sleep(hash((value,)) % 3 * 0.0002)


@unordered
def slow(value):
    pause(value)
    return value


@unordered
def risky(number):
    pause(number)
    if number % 7 == 6:
        raise LookupError(number)
    return number


@unordered
def measure(sequence):
    pause(len(sequence))
    return sum(sequence)


@readonly
def peek(number):
    pause(number)
    return number + len(posted) + box.value


@sequential
def post(number):
    posted.append(number)
    return len(posted)


def noted(number):
    try:  # keeps it out of the fragment
        return number
    finally:
        log.append(f"noted {number}")
