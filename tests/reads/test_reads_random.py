"""Generated programs read their settings by many routes. One thing changes, and plain CPython says what must follow."""

import json
import os
import random

import pytest
from settings_programs import ROUTES, UNRELATED, Program

pytestmark = pytest.mark.long

SEED = int(os.environ.get("ATONCE_TEST_SEED", "1"))
ROUTES_IN_A_PROGRAM = 6


def dealt(names):
    """Deals the routes out to programs, so that every seed tries each."""
    names = random.Random(SEED).sample(names, len(names))
    return [names[start : start + ROUTES_IN_A_PROGRAM] for start in range(0, len(names), ROUTES_IN_A_PROGRAM)]


@pytest.fixture
def compare(atonce, python, tmp_path):
    """Runs a program in plain CPython and under atonce, which must print the same. Returns the counters."""

    def run(program, *flags):
        def place():
            return {"cwd": tmp_path, "env": {**program.save(tmp_path), "PYTHONDONTWRITEBYTECODE": 1}}

        expected = python("program.py", **place()).stdout
        found = atonce("run", "program.py", "--stats", "stats.json", *flags, **place())
        assert found.stdout == expected, program.source()
        assert "not stored" not in found.stderr and "Traceback" not in found.stderr, found.stderr
        return {**json.loads((tmp_path / "stats.json").read_text()), "said": found.stderr}

    return run


def choose(routes):
    chance = random.Random(f"{SEED} {routes}")
    schedule = chance.choice(["ahead", "ahead", "sequential", "dataflow"])
    return chance, Program(routes, chance.choice(["pure", "unordered"])), ["--schedule", schedule]


@pytest.mark.parametrize("routes", dealt(list(ROUTES)), ids=", ".join)
def test_a_change_between_runs_is_paid_for_and_an_unrelated_edit_is_not(compare, routes):
    chance, program, flags = choose(routes)
    flags += ["--store", "answers.db", "--resume"]
    assert compare(program, *flags)["calls"] == 3

    program.extra = "".join(chance.sample(UNRELATED, 3))
    again = compare(program, *flags)
    assert again["calls"] == 0, again["said"]

    for route in routes:
        program.values[route] = "b"
        edited = compare(program, *flags)
        assert edited["calls"] == 3 and edited["said"].count("changed") == 1, (route, edited["said"])

    program.values = {}
    again = compare(program, *flags)
    assert again["calls"] == 0, again["said"]


@pytest.mark.parametrize("routes", dealt([name for name, route in ROUTES.items() if route.change]), ids=", ".join)
def test_a_change_during_a_run_reaches_every_later_call(compare, routes):
    chance, program, flags = choose(routes)
    for is_hidden in (True, False):
        program.changes = dict.fromkeys(chance.sample(routes, len(routes)), is_hidden)
        compare(program, *flags if flags[1] == "dataflow" else [])
        compare(program, *flags, "--store", "answers.db", "--resume")
