"""A second run of a Haskell program reuses the rules that the first derived."""

import json

import pytest

from support.postgres import query

PROGRAM = """
fib n = if n < 2 then base n else fib (n - 1) + fib (n - 2)
base n = n
unrelated = 1
main = print (fib 80)
"""


@pytest.fixture
def cost(stored_run):
    def execute(program, strategy, printed="23416728348467685\n"):
        done = stored_run(program, "-s", strategy, "--stats", "-", name="fib.hs")
        assert done.stdout == printed
        return json.loads(done.stderr.splitlines()[-1])

    return execute


@pytest.mark.parametrize("strategy", ["memo", "ultimate", "auto"])
def test_a_second_run_takes_a_few_steps_even_after_an_unrelated_edit(cost, strategy):
    first = cost(PROGRAM, strategy)
    assert first["rules"] > 60
    for program in (PROGRAM, "\n-- moved\n" + PROGRAM.replace("unrelated = 1", "unrelated = 2")):
        again = cost(program, strategy)
        assert again["rules"] < first["rules"] / 10
        assert again["steps"] < first["steps"] / 10


def test_an_edit_of_a_callee_drops_its_callers_rules(cost):
    cost(PROGRAM, "memo")
    cost(PROGRAM.replace("base n = n", "base n = 0"), "memo", printed="0\n")


def test_rules_are_kept_when_a_limit_stops_the_run(stored_run, cost):
    stored_run(PROGRAM, "-s", "memo", "--max-steps", 350, name="fib.hs", status=3)
    assert 0 < cost(PROGRAM, "memo")["rules"] < 70


def test_damaged_rules_are_derived_again(stored_run, cost, store):
    cost(PROGRAM, "memo")
    query(store, "UPDATE entries SET value = substr(value, 2)")
    assert "is damaged" in stored_run(PROGRAM, "-s", "memo", name="fib.hs").stderr
    assert cost(PROGRAM, "memo")["rules"] <= 2


def test_answers_in_flight_when_a_program_fails_are_kept(stored_run, provider):
    program = 'main = putStr (take 1 (llm "a")) >> putStr (if null (llm "b") then "" else {}) >> putStr (llm "c")'
    stored_run(program.format('error "stop"'), name="calls.hs", status=1)
    assert stored_run(program.format('"B"'), "--resume", name="calls.hs").stdout.startswith("ABC")
    assert sorted(provider.prompts) == ["a", "b", "c"]
