"""What Python 3.15 has added to the language, under each way of running a program."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.version_info < (3, 15), reason="the syntax is new")

FLAGS = ["--schedule ahead", "--schedule dataflow", "-s auto", "-s ultimate"]
PRELUDE = """\
import sys, threading, time
from atonce import unordered

@unordered
def slow(value):
    time.sleep(0.005)
    return value
"""
STARS = """
def flatten(rows):
    return [*row for row in rows], list(*row for row in rows), tuple(*row for row in rows)
def unite(sets):
    return list({*each for each in sets})
def merge(dicts):
    return {**each for each in dicts}
def fetch(rows):
    return [*slow(row) for row in rows], {**slow({row: 1}) for row in rows}, {*slow(row) for row in rows}
print(flatten(((1, 2), (), "ab")), unite(({64, 32, 8, 0}, {16, 24})), merge(({1: 2, 3: 4}, {1: 5})))
print(fetch(((1, 2), (3,), (4, 5))))
for wrong in (flatten, merge):
    try:
        wrong((1,))
    except TypeError as error:
        print(error)
"""
LAZY = """
lazy import noisy
lazy from noisier import VALUE
def double(n):
    return 2 * noisy.VALUE * n
def main():
    print(slow("before"))
    print(slow(double(3)), slow(VALUE), slow(noisy.later.VALUE))
main()
"""
FROZEN = """
def total(table, n):
    return table["a"] if n == 0 else total(table, n - 1) + total(table, n - 1)
held = frozendict(a=[1])
print(total(frozendict(a=1), 8), total(frozendict(a=2), 8), len(total(held, 8)), slow(held))
held["a"].append(2)
print(len(total(held, 8)), slow(held))
"""


@pytest.mark.parametrize("flags", FLAGS)
@pytest.mark.parametrize("source", [STARS, LAZY, FROZEN], ids=["stars", "lazy", "frozendict"])
def test_as_cpython(atonce, python, write, source, flags):
    write("noisy.py", "print('noisy')\nlazy import noisiest as later\nVALUE = 7\n")
    write("noisier.py", "print('noisier')\nVALUE = 8\n")
    write("noisiest.py", "print('noisiest')\nVALUE = 9\n")
    path = write("script.py", PRELUDE + source)
    assert atonce("run", path, *flags.split()).stdout == python(path).stdout


@pytest.mark.parametrize("schedule", ["ahead", "dataflow"])
def test_the_calls_of_a_starred_comprehension_overlap(atonce, write, schedule):
    source = """
barrier = threading.Barrier(3, timeout=30)
@unordered
def pair(n):
    barrier.wait()
    return n, n
print([*pair(n) for n in (1, 2, 3)])
"""
    assert atonce("run", write("script.py", PRELUDE + source), "--schedule", schedule).stdout == "[1, 1, 2, 2, 3, 3]\n"
