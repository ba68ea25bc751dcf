"""The dataflow schedule's cost per operation against CPython's.

    PYTHONPATH=build/python python3 -m bench.dataflow.operations

Each loop is timed by this thread's processor time, at the best of five runs: in CPython; under the schedule with no
call outstanding; behind an outstanding call, so that every operation is queued; and as a pure function under `lazy`.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bench.measure import row

from atonce import Run, opportunistic, unordered

TURNS = 5000
RUNS = 5
Loop = Callable[[int], object]


def arithmetic(turns: int) -> object:
    total = 0
    for n in range(turns):
        total = (total + n * n) % 1009
    return total


def branches(turns: int) -> object:
    total = 0
    for n in range(turns):
        if n % 3 == 0:
            total += 1
        elif n % 3 == 1:
            total -= 2
    return total


def add(a: int, b: int) -> int:
    return a + b


def calls(turns: int) -> object:
    total = 0
    for n in range(turns):
        total = add(total, n)
    return total


def strings(turns: int) -> object:
    total = 0
    for n in range(turns):
        total += len(f"item {n}".upper())
    return total


def lists(turns: int) -> object:
    items = []
    for n in range(turns):
        items.append(n)
    return len(items)


@dataclass(frozen=True)
class Point:
    x: int
    y: int


def instances(turns: int) -> object:
    total = 0
    for n in range(turns):
        total += Point(n, total).x
    return total


def library_calls(turns: int) -> object:
    for _ in range(turns):
        threading.get_ident()
    return turns


@unordered
def outstanding() -> None:
    time.sleep(0.1)


def behind_a_call(loop: Loop, turns: int) -> object:
    outstanding()
    return loop(turns)


def nanoseconds(loop: Loop) -> float:
    """For one turn."""
    best = float("inf")
    for _ in range(RUNS):
        start = time.thread_time()
        loop(TURNS)
        best = min(best, time.thread_time() - start)
    return best / TURNS * 1e9


def main() -> None:
    """Print the nanoseconds of a turn, and how many times CPython's they are."""
    row("loop", "steps a turn", "CPython", "at the head", "queued", "pure")
    for loop in arithmetic, branches, calls, strings, lists, instances, library_calls:
        with Run(schedule="dataflow") as run:
            opportunistic(loop)(TURNS)
        plain = nanoseconds(loop)
        compiled: list[Loop] = [
            opportunistic(loop, schedule="dataflow"),
            partial(opportunistic(behind_a_call, schedule="dataflow"), loop),
            opportunistic(loop, strategy="lazy"),
        ]
        cells = [f"{(cost := nanoseconds(each)):.0f} ({cost / plain:.1f}x)" for each in compiled]
        row(loop.__name__, run.stats["steps"] // TURNS, f"{plain:.0f}", *cells)


if __name__ == "__main__":
    main()
