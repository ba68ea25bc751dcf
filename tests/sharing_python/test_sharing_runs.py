"""Sharing in CPython, as the command and the decorator offer it."""

import json
import re
from textwrap import dedent

import pytest

FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
FIB_90 = "2880067194370816120\n"


@pytest.fixture
def script(atonce, write):
    def run(source, *flags, command="run", status=0):
        return atonce(command, write("script.py", FIB + dedent(source)), *flags, status=status)

    return run


def test_rules_are_listed_with_levels_uses_and_savings(script):
    source = """
        def cut(prices, name):
            return [name] if not prices else cut(prices[1:], name)
        fib(4), cut([1.5], "a")
    """
    assert [" ".join(line.split()) for line in script(source, "-s", "memo", command="rules").stdout.splitlines()] == [
        "",
        "level uses saved rule",
        "1 1 0 fib 1 = 1",
        "1 0 0 fib 0 = 0",
        "2 1 2 fib 2 = 1",
        "3 0 0 fib 3 = 2",
        "4 0 0 fib 4 = 3",
        "1 0 0 cut [] 'a' = ['a']",
        "2 0 0 cut [1.5] 'a' = ['a']",
        "",
        "7 of 7 rules shown; the run took 9 steps and saved about 2.",
    ]


def test_compare_counts_rules_and_levels(script):
    (row,) = json.loads(script("print(fib(30))", "-s", "memo", "--format", "json", command="compare").stdout)
    assert (row["schedule"], row["steps"], row["rules"], row["levels"]) == ("ahead", 59, 31, 30)


def test_max_rules_bounds_the_rules_that_are_kept(script):
    printed = script("print(fib(40))", "-s", "memo", "--max-rules", 8, command="rules").stdout
    assert printed.startswith("102334155\n")
    assert 0 < int(re.search(r"of (\d+) rules shown", printed)[1]) <= 8


def test_rules_are_dropped_when_memory_runs_short(python):
    source = """
        import tracemalloc
        from atonce import _engine
        def padded(n):
            return f"{n:1000}"
        run = _engine.Run(strategy="memo", bounds={"max_memory": 4_000_000})
        tracemalloc.start()
        print(sum(len(padded(n)) for n in range(20_000)), tracemalloc.get_traced_memory()[1] < 10_000_000)
    """
    assert python("-c", dedent(source)).stdout == "20000000 True\n"


def test_rules_last_while_the_list_is_unchanged(script):
    source = """
        prices = list(range(100))
        def best(n):
            return prices[n] + (n and max(best(n - 1), best(n // 2)))
        best(99), best(99), best(50)
        prices[0] = 1
        best(99)
    """
    assert json.loads(script(source, "-s", "memo", "--stats", "-").stderr)["rules"] == 200


@pytest.mark.parametrize(
    "loop",
    [
        "for r in range(N):\n    for c in range(N):\n        out[r][c] = walk(r, c)",
        "def main():\n    return max(walk(r, c) for r in range(N) for c in range(N))\nmain()",
        "found = []\nwhile len(found) < N * N:\n    found.append(walk(*divmod(len(found), N)))",
    ],
)
def test_a_loop_of_outer_calls_does_not_pay_for_a_check_each(script, loop):
    """With a check for each call, the function would be given up, and would start again with no rules."""
    source = """
        N = 100
        grid, out = [[1] * 30 * N for _ in range(N)], [[0] * N for _ in range(N)]
        def walk(r, c):
            return grid[r][c] + (r and walk(r - 1, c))
    """
    counters = json.loads(script(dedent(source) + loop, "-s", "memo", "--stats", "-").stderr)
    assert counters["hits"] == 9_900


def test_the_limit_of_steps_stops_a_function_that_is_not_shared(script):
    source = "def other(n):\n    return n and other(n - 1) + other(n - 1)\nprint(fib(90))\nother(90)"
    done = script(source, "--share", "fib", "--max-steps", 1000, status=3)
    assert (done.stdout, "limit of 1000 steps" in done.stderr) == (FIB_90, True)


@pytest.mark.parametrize("loop", ["def spin(n):\n    while n: n += 1\nspin(1)", "while True:\n    fib\n    len('')"])
def test_the_limit_of_steps_stops_a_loop_that_calls_nothing(script, loop):
    assert "limit of 1000 steps" in script(loop, "-s", "auto", "--max-steps", 1000, status=3).stderr


def test_annotated_calls_overlap_and_see_changes(script, tmp_path):
    source = """
        import threading
        from atonce import pure, unordered
        barrier, OFFSET = threading.Barrier(3, timeout=30), 0
        @unordered
        def meet(n):
            barrier.wait()
            return n
        def shifted(n):
            return n + OFFSET
        @pure
        def ask(n):
            return shifted(n)
        a, b, c = meet(20), meet(30), meet(40)
        print(fib(a + b + c))
        shifted(1), ask(1)
        OFFSET = 5
        print(ask(1))
    """
    assert script(source, "-s", "memo").stdout == FIB_90 + "6\n"


def test_a_decorated_function_without_source_recurses_in_one_run(python):
    source = f"import atonce\n@atonce.opportunistic(strategy='auto')\n{FIB}print(fib(90))\nprint(fib(90))"
    assert python("-c", source).stdout == FIB_90 * 2


def test_a_fork_during_a_rest_is_not_warned_of(script):
    source = """
        import os, warnings
        warnings.simplefilter("error")
        sum(map(lambda n: n, range(50_000)))
        child = os.fork()
        child and os.waitpid(child, 0)
        print(fib(90), flush=True)
        child or os._exit(0)
    """
    done = script(source, "-s", "auto")
    assert (done.stdout, done.stderr) == (FIB_90 * 2, "")
