"""atonce tabulate."""

import json

import pytest

from support.paths import EXAMPLES

FIB = EXAMPLES / "sharing" / "fib.hs"
CHOOSE = EXAMPLES / "transform" / "choose.hs"


def run_counting(atonce, *words):
    done = atonce("run", *words, "--stats", "-")
    return done.stdout, json.loads(done.stderr)["steps"]


def test_the_program_has_the_table_before_its_own_equations(atonce, write):
    done = atonce("tabulate", FIB, "fib", "0..25", "-e", "fib 23")
    assert "fib 25 = 121393\nfib n = fib (n - 1) + fib (n - 2)\n" in done.stdout
    assert "Derived 26 rules for 'fib', up to level 25" in done.stderr
    assert done.stderr.endswith("'fib 23' needs 24 of them; 2 were never used:\n  fib 24\n  fib 25\n")
    answer, steps = run_counting(atonce, write("table.hs", done.stdout), "-s", "lazy", "-e", "fib 27")
    assert answer == "317811\n"
    assert steps < 30


def test_overtabulation_is_reported(atonce):
    report = atonce("tabulate", CHOOSE, "choose", "0..6", "0..6", "--all").stderr
    assert "'main' needs 14 of them; 35 were never used" in report
    assert "  choose 6 3\n" in report
    assert "  choose 5 1\n" not in report


@pytest.mark.parametrize("strategy", ["memo", "ultimate", "auto"])
def test_a_later_run_finds_the_rules_in_the_store(atonce, tmp_path, strategy):
    store = tmp_path / "rules.db"
    assert "Derived 41 rules" in atonce("tabulate", FIB, "fib", "0..40", "--store", store).stdout
    answer, steps = run_counting(atonce, FIB, "-s", strategy, "-e", "fib 40", "--store", store)
    assert answer == "165580141\n"
    assert steps < 10


def test_the_table_evaluates_only_what_the_function_does(atonce, write):
    source = write("a.hs", "data S = L | R\nf a s c = case s of { L -> 0; R -> 6 `div` a }\n")
    done = atonce("tabulate", source, "f", "0..2", "L,R", '"ab"')
    assert "fails in 2 of the calls" in done.stderr
    table = write("table.hs", done.stdout)
    assert atonce("run", table, "-e", "(f undefined L undefined, f 2 R undefined, f 6 R 'z')").stdout == "(0,3,1)\n"
    assert "divide by zero" in atonce("run", table, "-e", "f 0 R 'a'", status=1).stderr


def test_an_equation_goes_only_if_the_table_makes_its_tests(atonce, write):
    text = atonce("tabulate", write("a.hs", "f _ 0 = 7\nf 0 1 = 8\nf _ _ = 9\n"), "f", "0..1", "0..1").stdout
    assert text.count("7") == 1
    assert "first" in atonce("run", write("table.hs", text), "-e", 'f (error "first") 5', status=1).stderr


def test_a_result_that_cannot_be_written_is_left_out(atonce, write):
    done = atonce("tabulate", write("a.hs", "f 0 = [1]\nf n = [n ..]\n"), "f", "0..2")
    assert "left out 2 of the rules" in done.stderr
    assert atonce("run", write("table.hs", done.stdout), "-e", "f 0 ++ take 2 (f 2)").stdout == "[1,2,3]\n"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["fib", "0..3", "0..3"], 2, "'fib' takes 1 argument"),
        (["fob", "0..3"], 2, "did you mean 'fib'?"),
        (["main", "0..3"], 2, "'main' takes 0 arguments"),
        (["fib", "3..0"], 2, "'3..0' has no values"),
        (["fib", "[[1]]"], 2, "'[[1]]' is not a range"),
        (["fib", "0.."], 2, "has more than 1000000 values"),
        (["fib", "[-1]", "--max-steps", "1000"], 3, "in 'fib (-1)': stopped at the limit"),
    ],
)
def test_wrong_use_is_explained(atonce, words, status, message):
    assert message in atonce("tabulate", FIB, *words, status=status).stderr
