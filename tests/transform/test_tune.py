"""atonce tune, and the experiment on the bounds of speedup."""

import csv
import json

import pytest

from support.paths import EXAMPLES

SHARING = EXAMPLES / "sharing"


def flags(atonce, *words, **options):
    return atonce("tune", *words, **options).stdout.splitlines()[-1]


def steps(atonce, *words, **options):
    return json.loads(atonce("run", *words, "--max-steps", "1e7", "--stats", "-", **options).stderr)["steps"]


@pytest.mark.parametrize(
    ("name", "tape", "size"),
    [("doubling", lambda n: "0" * n, 12), ("substring", lambda n: "a" * 2 * n + "#" + "a" * n + "b", 60)],
)
def test_it_makes_an_automaton_linear(atonce, name, tape, size):
    table = (SHARING / "automata" / f"{name}.txt").read_text()
    chosen = flags(atonce, SHARING / "pda.hs", stdin=table + tape(size)).split()
    small, large = (steps(atonce, SHARING / "pda.hs", *chosen, stdin=table + tape(n)) for n in (300, 3000))
    assert large < 11 * small


def test_it_explains_which_arguments_are_static(atonce):
    report = atonce("tune", EXAMPLES / "transform" / "stack.hs").stdout
    assert "Static, since the gain needs them: 1 (depth)" in report
    assert "Dynamic, since rules for their values gain nothing: 2 (stack)." in report
    assert report.endswith("\n-s partial --share visit:1\n")


def test_it_finds_the_matchers_static_arguments(atonce):
    text = "a" * 12 + "b\n" + "a" * 2000
    assert flags(atonce, SHARING / "match.hs", stdin=text) == "-s partial --share learn:1,2,3,4,5"


def test_whole_calls_are_enough_for_fibonacci(atonce):
    assert flags(atonce, SHARING / "fib.hs", "-e", "fib n") == "-s memo --share fib"


def test_a_local_function_is_named_with_its_owner(atonce, write):
    source = write("a.hs", "ways k = go k where go n = if n < 2 then 1 else go (n - 1) + go (n - 2)\n")
    assert "Share 'go', in 'ways': " in atonce("tune", source, "-e", "ways 2").stdout


def test_nothing_is_shared_where_nothing_repeats(atonce, write):
    source = write("a.hs", "count n [] = n\ncount n (_ : r) = count (n + 1) r\nmain = interact (show . count 0)\n")
    assert flags(atonce, source, stdin="x" * 5000) == "-s lazy"


def test_a_gain_that_grows_beats_one_that_is_larger_on_the_given_input(atonce, write):
    source = write(
        "a.hs",
        "slow k = length [1 .. 200 + k]\n"
        "tree n = if n < 2 then 1 else tree (n - 1) + tree (n - 2)\n"
        "work n = sum [slow 0 | _ <- [1 .. 20]] + tree n\n",
    )
    chosen = flags(atonce, source, "-e", "work 3").split()
    small, large = (steps(atonce, source, "-e", f"work {n}", *chosen) for n in (20, 200))
    assert large < 10 * small


def test_a_query_that_fails_or_never_ends_is_reported(atonce, write):
    source = write("a.hs", "f n = f (n + 1)\n")
    assert "boom" in atonce("tune", source, "-e", 'error "boom"', status=1).stderr
    assert "smaller input" in atonce("tune", source, "-e", "f 0", "--max-steps", "1e4", status=3).stderr


def test_bounded_levels_gain_a_constant_and_more_levels_more(atonce):
    sweep = ["-s", "memo", "-e", "fib n", "--sizes", "18,22", "--sweep", "max-level=2,4,6", "--format", "csv"]
    rows = csv.DictReader(atonce("compare", SHARING / "fib.hs", *sweep).stdout.splitlines())
    gains = [float(row["gain"]) for row in rows]
    small, large = gains[0::2], gains[1::2]
    assert large == pytest.approx(small, rel=0.05)
    assert large[2] > 2 * large[1] > 4 * large[0]
