"""Fixtures for the tests of the dataflow schedule."""

import json
from textwrap import dedent
from types import SimpleNamespace

import pytest

PRELUDE = """\
import sys, threading, time
from atonce import Run, opportunistic, pure, readonly, sequential, unordered

@unordered
def slow(value):
    time.sleep(0.005)
    return value

def meeting(count):
    barrier = threading.Barrier(count, timeout=30)
    def meet(value, *ignored):
        barrier.wait()
        return value
    return meet
"""


@pytest.fixture
def script(atonce, write, tmp_path):
    """Runs a script under the dataflow schedule, after a prelude. The result has `stdout`, `stderr` and `stats`.

    In the prelude, `slow` returns its argument, and so does `meeting(n)`'s function once n calls are in it together.
    """

    def run(source, *flags, status=0):
        stats = tmp_path / "stats.json"
        path = write("script.py", PRELUDE + dedent(source))
        done = atonce("run", path, "--schedule", "dataflow", "--stats", stats, *flags, status=status)
        counters = json.loads(stats.read_text()) if stats.exists() else None
        return SimpleNamespace(stdout=done.stdout, stderr=done.stderr, stats=counters, path=path)

    return run


@pytest.fixture
def as_cpython(script, python):
    """Runs a script in both ways, and checks that it prints the same."""

    def run(source, *flags):
        done = script(source, *flags)
        assert done.stdout == python(done.path).stdout
        assert done.stdout
        return done

    return run
