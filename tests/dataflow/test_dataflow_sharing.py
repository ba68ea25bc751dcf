"""The strategies on pure Python functions."""

import json
from random import Random
from textwrap import dedent

import pytest

from support.paths import EXAMPLES

FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
FIB_90 = "2880067194370816120\n"


@pytest.fixture
def example(atonce):
    """Runs an example, and returns its output and its steps."""

    def run(name, *words, stdin=""):
        done = atonce("run", EXAMPLES / "sharing" / name, "--stats", "-", *words, stdin=stdin)
        return done.stdout, json.loads(done.stderr)["steps"]

    return run


@pytest.mark.parametrize("flags", ["-s auto", "-s memo", "-s ultimate", "-s partial --share fib:1", "--share fib"])
def test_fib_90(example, flags):
    printed, steps = example("fib.py", *flags.split(), "--", 90)
    assert printed == FIB_90
    assert steps < 10000


@pytest.mark.parametrize("strategy", ["auto", "ultimate"])
def test_a_nan_among_the_data_does_not_stop_sharing(script, strategy):
    source = """
        def best(data, i):
            if i >= len(data):
                return 0
            return max(best(data, i + 1), (data[i] if data[i] == data[i] else 0) + best(data, i + 2))
        print(best((1.0,) * 59 + (float("nan"),), 0))
    """
    assert script(source, "-s", strategy, "--max-steps", "1e6").stdout == "30.0\n"


def test_fib_is_exponential_when_lazy(example):
    assert example("fib.py", "-s", "lazy", "--", 20)[1] > 10 * example("fib.py", "-s", "lazy", "--", 15)[1]


@pytest.mark.parametrize(("automaton", "answer"), [("doubling", "up 1\n"), ("substring", "found\n")])
def test_the_pda_is_linear_under_partial(example, python, automaton, answer):
    flags = "-s", "partial", "--share", "simulate:1,2,3,4,5", "--", automaton
    (small, few), (large, many) = example("pda.py", *flags, 100), example("pda.py", *flags, 1000)
    assert small == large == answer == python(EXAMPLES / "sharing" / "pda.py", automaton, 8).stdout
    assert many < 11 * few


def test_a_recursive_pda_is_linear_too(script):
    source = """
        def sim(tape, q, i, top, rest):
            if q < 5:
                if tape[i] == ">":
                    return sim(tape, 5 + (q + 1) % 5, i, top, rest)
                return sim(tape, q, i + 1, "L", (top, rest))
            if top == "L":
                return sim(tape, q - 5, i, "R", rest)
            return sim(tape, q, i - 1, rest[0], rest[1]) if top == "R" else q - 5
        print(sim("a" * int(sys.argv[1]) + ">", 0, 0, "$", None))
    """
    small, large = (script(source, "-s", "partial", "--share", "sim:1,2,3,4", "--", n) for n in (101, 1003))
    assert (small.stdout, large.stdout) == ("2\n", "3\n")
    assert large.stats["steps"] < 11 * small.stats["steps"]


def test_a_letter_costs_the_matcher_the_same_for_any_pattern(example):
    def steps(length, *flags):
        printed, count = example("kmp.py", *flags, "--", "a" * length + "b", stdin="a" * 3000 + "b")
        assert printed == f"{3000 - length}\n"
        return count

    assert steps(16, "-s", "lazy") > 2 * steps(4, "-s", "lazy")
    assert steps(16, "-s", "partial", "--share", "advance") < 1.2 * steps(4, "-s", "partial", "--share", "advance")


def test_the_matcher_finds_what_find_does(example):
    text = "".join(Random(1).choices("ab", k=400))
    for pattern in text[300:312], text[-9:], "abc":
        assert example("kmp.py", "-s", "ultimate", "--", pattern, stdin=text)[0] == f"{text.find(pattern)}\n"


def test_the_automaton_is_listed(atonce):
    flags = "-s", "partial", "--share", "advance", "--", "abac"
    assert (
        "advance 'abac' 3 'b' = 2\n" in atonce("rules", EXAMPLES / "sharing" / "kmp.py", *flags, stdin="ababac").stdout
    )


@pytest.mark.parametrize("options", ["strategy='auto'", "strategy='partial', share='fib:1'"])
def test_the_decorator(python, write, options):
    source = f"from atonce import opportunistic\n@opportunistic({options})\n{FIB}print(fib(90))\n"
    assert python(write("decorated.py", source)).stdout == FIB_90


SHARED = {
    "closure": "def outer(base):\n    def go(n):\n        return base if n < 2 else go(n - 1) + go(n - 2)\n"
    "    return go(89)\nprint(outer(1) * (outer(2) == 2 * outer(1)))",
    "generator": "def f(n):\n    return n if n < 2 else sum(f(n - k) for k in (1, 2))\nprint(f(90))",
    "keywords": "def f(n, *, one=1):\n    return n * one if n < 2 else f(n=n - 1) + f(n - 2, one=one)\nprint(f(90))",
    "strings": "def f(s):\n    return len(s) if s in ('', 'x') else f(s[1:]) + f(s.replace('x', '', 2))\n"
    "print(f('x' * 90))",
    "a list that is read": "def f(n, start):\n    return start[n] if n < 2 else "
    "f(n - 1, start) + f(n - 2, start)\nprint(f(90, [0, 1]))",
    "lists that are made": "def f(xs):\n    return len(xs) if len(xs) < 2 else f(xs[1:]) + f(xs[2:])\n"
    "print(f(list(range(90))))",
    "built-ins as keys": "SIZES = {1: 1, 2: 2}\ndef f(n):\n    near, far = sorted(SIZES, key=SIZES.get)\n"
    "    return n if n < 2 else f(n - near) + f(n - max(near, far, key=abs))\nprint(f(90))",
    "iterators that are consumed": "def f(n):\n    a, b = reversed((2, 1))\n    steps = dict(zip((a, b), 'xy'))\n"
    "    return n if n < 2 else sum(f(n - k) for _, k in enumerate(steps))\nprint(f(90))",
    "a function as an argument": "def step(f, n):\n    return n if n < 2 else f(f, n - 1) + f(f, n - 2)\n"
    "print(step(step, 90))",
    "a branch that raises": "import math\ndef f(n):\n    if n < 0:\n        raise ValueError(f'{n} < 0')\n"
    "    return math.floor(n * 1.0) if n < 2 else f(n - 1) + f(n - 2)\nprint(f(90))",
    "behind a call": f"{FIB}def main():\n    slow(0)\n    print(fib(slow(45) * 2))\nmain()",
    "ahead of a call": f"{FIB}def main():\n    slow(0)\n    print(fib(90))\nmain()",
}


@pytest.mark.parametrize("shape", SHARED)
def test_shared(script, shape):
    assert script(SHARED[shape], "-s", "auto", "--max-steps", 1000000).stdout == FIB_90


# Each defines f, for which f(90) is the 90th Fibonacci number.
STYLES = {
    "appends": """
        def f(n):
            options = []
            for k in (1, 2):
                if n >= 2:
                    options.append(f(n - k))
            return sum(options) if options else n
    """,
    "returns a list": """
        def upto(n):
            if n < 2:
                return [0, 1][: n + 1]
            result = upto(n - 1)
            result.append(result[-1] + upto(n - 2)[-1])
            return result
        def f(n):
            print(end="")
            return upto(n)[-1]
    """,
    "returns a cost and a path": """
        def best(n):
            if n < 2:
                return n, [n]
            (a, path), (b, _) = best(n - 1), best(n - 2)
            return a + b, path + [n]
        def f(n):
            print(end="")
            return best(n)[0]
    """,
    "fills a row": """
        def f(n):
            if n < 2:
                return n
            row = [0] * 3
            for j in range(1, 3):
                row[j] += row[j - 1] + f(n - j)
            return row[-1]
    """,
    "counts in a dict": """
        def f(n):
            counts = {}
            for k in (1, 2) * (n > 1):
                counts[k % 1] = counts.get(0, 0) + f(n - k)
            return counts.pop(0, n)
    """,
    "passes a set on": """
        def f(n, seen=()):
            seen = set(seen)
            seen.add(n % 2)
            return n if n < 2 else f(n - 1, seen) + f(n - 2, seen)
    """,
    "extends in place": """
        def f(n):
            parts = [n] if n < 2 else []
            parts = list(parts)
            while n > 1 and len(parts) < 2:
                parts += [f(n - 1 - len(parts))]
            return sum(parts)
    """,
    "a lambda as key": """
        def f(n):
            return n if n < 3 and n != 2 else f(max((n - 2, n - 1), key=lambda m: (f(m), m))) + f(n - 2)
    """,
    "a function as key": """
        def f(n):
            if n < 2:
                return n
            moves = [n - 1, n - 2]
            moves.sort(key=f)
            return f(min((m for m in moves), key=f)) + f(moves[1])
    """,
    "inner functions": """
        def f(n):
            def down(k: int, by=1) -> int:
                return back(k - by) if k else 0
            def back(k):
                return f(n - 1 - k) + down(k)
            return n if n < 2 else down(2)
    """,
    "a method": """
        class Solution:
            def climb(self, n: int) -> int:
                return n if self.is_small(n) else self.climb(n - 1) + self.climb(n - 2)
            @staticmethod
            def is_small(n):
                return n < 2
        f = Solution().climb
    """,
    "a linked list": """
        class Node:
            def __init__(self, rest):
                self.rest = rest
        def ways(node):
            return 1 if not node or node.rest is None else ways(node.rest) + ways(node.rest.rest)
        def f(n):
            node = None
            for _ in range(n - 1):
                node = Node(node)
            return ways(node)
    """,
    "a named tuple": """
        from typing import NamedTuple
        class At(NamedTuple):
            n: int
            def ways(self):
                return self.n if self.n < 2 else At(self.n - 1).ways() + At(n=self[0] - 2).ways()
        def f(n):
            return At(n).ways()
    """,
    "a frozen dataclass": """
        from dataclasses import dataclass
        @dataclass(frozen=True, slots=True)
        class State:
            n: int
            name: str = "s"
            @property
            def is_final(self):
                return self in (State(0), State(1))
        def ways(state):
            return state.n if state.is_final else ways(State(state.n - 1)) + ways(State(state.n - 2))
        f = lambda n: ways(State(n))
    """,
    "an enum": """
        from enum import Enum
        class Step(Enum):
            SHORT, LONG = 1, 2
        def f(n, last=Step.SHORT):
            return n if n < 2 or last not in (Step.SHORT, Step.LONG) else sum(f(n - s.value, s) for s in Step)
    """,
}


@pytest.mark.parametrize("style", STYLES)
def test_shared_as_people_write_it(script, style):
    runs = "for name in 'auto', 'memo', 'ultimate':\n    print(opportunistic(strategy=name)(lambda: f(90))())"
    assert script(dedent(STYLES[style]) + runs, "--max-steps", 3000000).stdout == FIB_90 * 3


def test_keys_are_computed_once_by_name(script):
    source = "def f(n):\n    return max((1, 2), key=lambda x: x * n)\nprint(f(-1))"
    done = script(source, "-s", "name")
    assert (done.stdout, done.stats["steps"] < 1000) == ("1\n", True)


def test_what_an_inner_function_captures_is_static(script):
    source = """
        def outer(small):
            def go(n):
                return n if n < small else go(n - 1) + go(n - 2)
            return go(90)
        print(outer(2))
    """
    assert script(source, "-s", "partial", "--share", "go:1", "--max-steps", 100000).stdout == FIB_90


UNSHARED = {
    "prints": "print(n)",
    "calls an external": "slow(n)",
    "changes a list": "seen.append(n)",
    "changes a list in place": "log = seen; log += [n]",
    "has a built-in change a list": "min((n,), key=seen.append)",
    "changes a list by another name": "log = max([seen]); log.append(n)",
    "changes a list in a lambda": "max((n,), key=lambda item: not seen.append(item))",
    "counts": "global count; count += 1",
    "reads a clock": "time.monotonic()",
    "reads an object": "n + threading.main_thread().daemon",
}


@pytest.mark.parametrize("effect", UNSHARED)
def test_a_function_with_effects_is_not_shared(as_cpython, effect):
    source = f"seen, count = [], 0\ndef f(n):\n    {UNSHARED[effect]}\n    return n if n < 2 else f(n - 1) + f(n - 2)\n"
    assert as_cpython(source + "print(f(7), seen, count)", "-s", "ultimate").stats["hits"] == 0


@pytest.mark.parametrize("strategy", ["lazy", "auto", "memo"])
def test_the_recursion_limit_holds_where_nothing_is_shared(as_cpython, strategy):
    source = """
        def endless(n): return endless(n)
        def deep(n): return n and 1 + deep(n - 1)
        sys.setrecursionlimit(200)
        for function, n in (endless, 0), (deep, 150), (deep, 5000), (deep, 5000), (deep, 100):
            try:
                print(opportunistic(function)(n))
            except RecursionError:
                print("too deep")
    """
    as_cpython(source, "-s", strategy)


def test_values_are_not_hoarded_where_sharing_does_not_pay(script):
    source = """
        import tracemalloc
        def pad(n):
            for width in range(n):
                text = "x" * (5000 + width)
            return len(text)
        tracemalloc.start()
        print(pad(20000), tracemalloc.get_traced_memory()[1] < 100e6)
    """
    assert script(source, "-s", "auto").stdout == "24999 True\n"


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("-s partial", "needs --share NAME:POSITIONS"),
        ("-s memo --share fob", "the functions are slow, meeting, meet, fib; did you mean 'fib'?"),
        ("-s partial --share fib:2", "'2' is not a position of 'fib'; positions go from 1 to 1"),
        ("-s partial --share fib:", "'' is not a position"),
    ],
)
def test_a_wrong_share_is_a_usage_error(script, flags, complaint):
    done = script(FIB + "print('ran')", *flags.split(), status=2)
    assert complaint in done.stderr
    assert done.stdout == ""


def test_a_wrong_share_in_a_decorator_raises(script):
    done = script(f"@opportunistic(share='fob')\n{FIB}fib(3)", status=1)
    assert "ValueError: --share fob: there is no function 'fob'" in done.stderr
