"""`atonce rules`."""

import re

import pytest

from support.paths import ROOT

PROGRAMS = ROOT / "tests/cli/programs"
FIB = PROGRAMS / "fib.hs"


def table(printed):
    """Each rule's text, with its level, uses and steps saved."""
    rows = re.findall(r"^ *(\d+) +(\d+) +([\d.e+]+)  (.*)$", printed, re.MULTILINE)
    return {text: (int(level), int(uses), float(saved)) for level, uses, saved, text in rows}


def test_the_output_comes_first_and_then_each_rule_at_its_level(atonce):
    printed = atonce("rules", FIB, "-s", "memo", "-e", "fib 12").stdout
    assert printed.startswith("144\n\n")
    rules = table(printed)
    assert list(rules)[:4] == ["fib 0 = 0", "fib 1 = 1", "fib 2 = 1", "fib 3 = 2"]
    assert (rules["fib 10 = 55"][:2], rules["fib 12 = 144"]) == ((10, 1), (12, 0, 0))
    assert "13 of 13 rules shown" in printed


def test_what_a_use_saves_is_what_lazy_evaluation_takes(atonce):
    lazy, nothing = (
        int(re.search(r'"steps": ?(\d+)', atonce("run", FIB, "-s", "lazy", "-e", text, "--stats", "-").stderr)[1])
        for text in ["fib 10", "55"]
    )
    saved = table(atonce("rules", FIB, "-s", "memo", "-e", "fib 12").stdout)["fib 10 = 55"][2]
    assert saved == pytest.approx(lazy - nothing, rel=0.01)


def test_a_dynamic_argument_stays_a_variable(atonce, write):
    program = write("a.hs", "skip 0 xs = xs\nskip n xs = skip (n - 1) (tail xs)\nmain = print (skip 1 [1, 2])")
    assert any(
        text.startswith("skip 1 xs = ")
        for text in table(atonce("rules", program, "-s", "partial", "--share", "skip:1").stdout)
    )


def test_rec_rules_are_written_as_rec(atonce):
    assert any(
        re.match(r"plus\(.*\) -> ", text)
        for text in table(atonce("rules", PROGRAMS / "peano.rec", "-s", "ultimate").stdout)
    )


def test_top_gives_those_that_saved_the_most(atonce):
    rules = table(atonce("rules", FIB, "-s", "memo", "-e", "fib 12", "--top", "2").stdout)
    assert list(rules) == ["fib 10 = 55", "fib 9 = 34"]


def test_all_adds_the_rules_that_lead_to_others(atonce):
    few, many = (table(atonce("rules", FIB, "-s", "ultimate", *more).stdout) for more in [[], ["--all"]])
    assert few.keys() < many.keys()


def test_one_function_may_be_chosen(atonce, write):
    program = write("a.hs", "f n = g n + 1\ng n = n * 2\nmain = print (f 3)")
    assert list(table(atonce("rules", program, "-s", "memo", "--function", "g").stdout)) == ["g 3 = 6"]
    done = atonce("rules", FIB, "--function", "fob", status=2)
    assert (done.stdout, "did you mean 'fib'?" in done.stderr) == ("", True)


def test_a_run_that_is_stopped_lists_its_rules_too(atonce):
    done = atonce("rules", FIB, "-s", "memo", "-e", "map fib [1 ..]", "--max-steps", "2000", status=3)
    assert "fib 5 = 5" in table(done.stdout)


def test_no_rules_come_with_advice(atonce):
    assert atonce("rules", FIB, "-s", "lazy").stdout.startswith("610\n\nNo rule was derived. -s memo")


def test_an_error_in_the_source_lists_nothing(atonce):
    assert atonce("rules", FIB, "-e", "fob 1", status=2).stdout == ""


def test_python_functions_have_rules_too(atonce, write):
    script = write("fib.py", "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n\nprint(fib(12))\n")
    printed = atonce("rules", script, "-s", "memo", "--top", "1").stdout
    assert printed.startswith("144\n")
    assert [re.findall(r"\d+", text) for text in table(printed)] == [["10", "55"]]
