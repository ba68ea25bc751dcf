"""atonce tune, and the experiment on the bounds of speedup."""

import json

import pytest

from support.paths import EXAMPLES

SHARING = EXAMPLES / "sharing"


def flags(atonce, *words, **options):
    return atonce("tune", *words, **options).stdout.splitlines()[-1]


@pytest.mark.parametrize("name", ["pda_doubling.hs", "pda_substring.hs"])
def test_it_finds_cooks_construction(atonce, name):
    report = atonce("tune", SHARING / name).stdout
    assert report.endswith("\n-s partial --share sim:1,2,3,4\n")
    assert "Dynamic, since rules for their values gain nothing: 5 (rest)." in report


def test_it_finds_the_matchers_static_arguments(atonce):
    query = "search leftToRight (replicate 6 'a' ++ \"b\") (const 'a') 300"
    assert flags(atonce, SHARING / "matcher.hs", "-e", query) == "-s partial --share learn:1,2,3,4,5"


def test_whole_calls_are_enough_for_fibonacci(atonce):
    assert flags(atonce, SHARING / "fib.hs", "-e", "fib n") == "-s memo --share fib"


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
    small, large = (
        json.loads(atonce("run", source, "-e", f"work {n}", *chosen, "--stats", "-").stderr)["steps"] for n in (20, 200)
    )
    assert large < 10 * small


def test_a_query_that_fails_or_never_ends_is_reported(atonce, write):
    source = write("a.hs", "f n = f (n + 1)\n")
    assert "boom" in atonce("tune", source, "-e", 'error "boom"', status=1).stderr
    assert "smaller input" in atonce("tune", source, "-e", "f 0", "--max-steps", "1e4", status=3).stderr
