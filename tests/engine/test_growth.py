"""How steps and work grow with the input under each strategy, and that sharing does not hold on to a stream."""

import json
from pathlib import Path

import pytest

from support.paths import SANITIZED

CASES = Path(__file__).parent / "cases"
ROWS = json.loads((CASES / "growth.json").read_text())


@pytest.fixture
def counters(atonce):
    def run(file, size, *flags):
        done = atonce("run", CASES / file, "-e", f"bench {size}", "--stats", "-", *flags)
        return {**json.loads(done.stderr), "printed": done.stdout.strip()}

    return run


@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join([row["file"], *row["flags"]]))
def test_growth(counters, row):
    small, large = (counters(row["file"], row[size], *row["flags"]) for size in ("small", "large"))
    assert (small["printed"], large["printed"]) == (row["expect_small"], row["expect_large"])
    assert large["steps"] / small["steps"] >= row.get("growth_at_least", 0)
    if "growth_at_most" in row:
        assert large["steps"] / small["steps"] <= row["growth_at_most"]
        assert (large["steps"] + large["work"]) / (small["steps"] + small["work"]) <= max(row["growth_at_most"], 4)


# Lazily it takes 47 * size * size steps. The largest holds enough live data to be mistaken for a leak.
@pytest.mark.parametrize("size", [500, 2000, 10000])
def test_auto_makes_the_substring_automaton_linear(counters, size):
    assert counters("pda_substring.hs", size)["steps"] <= 18000 * size


def test_auto_is_steady_on_the_matcher(counters):
    steps = [counters("match_kmp.hs", size)["steps"] for size in (4, 8, 16, 32, 64)]
    assert max(steps) <= 4 * min(steps)


@pytest.mark.parametrize("file", ["match_kmp.hs", "match_bm.hs"])
@pytest.mark.parametrize("size", [16, 32, 64])
def test_auto_shares_the_matcher(counters, file, size):
    assert counters(file, size)["steps"] < 0.7 * counters(file, size, "-s", "lazy")["steps"]


def test_auto_does_little_where_nothing_pays(counters):
    spent = counters("long_residual.hs", 500000)
    assert spent["work"] < spent["steps"] / 10


STREAMS = """
warm n = if n == 0 then 0 else 1 + warm (n - 1)
evens xs = length (filter even xs)
total sum [] = sum
total sum (x : xs) = let more = sum + x in more `seq` total more xs
main = print (warm 1000) >> print (evens [1 .. 3000000]) >> print (total 0 [1 .. 1000000])
"""


@pytest.mark.skipif(SANITIZED, reason="the sanitizer's padding keeps stale pointers on the stack")
@pytest.mark.parametrize("strategy", ["lazy", "memo", "ultimate", "auto"])
def test_a_stream_runs_in_bounded_memory(atonce, write, strategy):
    done = atonce("run", write("streams.hs", STREAMS), "-s", strategy, "--max-memory", "64M")
    assert done.stdout.split() == ["1000", "1500000", "500000500000"]
