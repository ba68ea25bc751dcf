"""Programs under `auto` and `memo`, while CPython runs them. Those of one file run in one process."""

import json
import sys
from functools import cache
from pathlib import Path

import pytest
from under_strategies import programs_in

from support.process import run

HERE = Path(__file__).parent
STRATEGIES = ("auto", "memo")


@cache
def outcomes(file, *strategies):
    return json.loads(run(sys.executable, HERE / "under_strategies.py", HERE / file, *strategies).stdout)


@pytest.mark.parametrize("name", programs_in(HERE / "shared.txt"))
def test_it_finds_the_90th_fibonacci_number(name):
    for outcome in outcomes("shared.txt", *STRATEGIES)[name].values():
        assert outcome["output"] == "2880067194370816120\n", outcome["causes"]


@pytest.mark.parametrize("name", programs_in(HERE / "same.txt"))
def test_it_prints_what_cpython_does(name):
    found = outcomes("same.txt", "none", *STRATEGIES)[name]
    assert "Error" not in found["none"]["output"] or "exception" in name
    for strategy in STRATEGIES:
        assert found[strategy]["output"] == found["none"]["output"], strategy


@pytest.mark.parametrize("cause", programs_in(HERE / "refused.txt"))
def test_the_cause_is_known_with_its_line(cause):
    outcome = outcomes("refused.txt", "memo")[cause]["memo"]
    assert (outcome["hits"], outcome["causes"]) == (0, {"f": cause})
