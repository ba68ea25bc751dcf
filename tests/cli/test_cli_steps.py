"""`atonce show --as steps` and `:step`."""

import re

import pytest

from support.paths import ROOT

PROGRAMS = ROOT / "tests/cli/programs"
LECTURE = PROGRAMS / "lecture.hs"
STRATEGIES = ["name", "lazy", "fully-lazy", "memo", "partial", "ultimate", "auto"]
REASON = re.compile(r"^ *\d+ = \{ (.*) \}\n", re.MULTILINE)
DERIVED = re.compile(r"^ +\{ derived, level (\d+): (.*) \}\n", re.MULTILINE)


@pytest.fixture
def steps(atonce):
    def show(expression, *flags, program=LECTURE, **options):
        return atonce("show", program, "--as", "steps", *(["-e", expression] if expression else []), *flags, **options)

    return show


def terms(done):
    text = re.sub(r"^(Done|Stopped) .*\n", "", DERIVED.sub("", done.stdout), flags=re.MULTILINE)
    return [" ".join(term.split()) for term in REASON.split(text)[::2]]


def reasons(done):
    return REASON.findall(done.stdout)


def test_name_repeats_what_lazy_shares(steps):
    assert terms(steps("square (1 + 2)")) == ["square (1 + 2)", "x * x where x = 1 + 2", "3 * 3", "9"]
    assert terms(steps("square (1 + 2)", "-s", "name"))[1:3] == ["(1 + 2) * (1 + 2)", "3 * (1 + 2)"]
    assert terms(steps("fib 3", "-s", "name"))[2:4] == [
        "fib 2 + fib (3 - 2)",
        "fib (3 - 1 - 1) + fib (3 - 1 - 2) + fib (3 - 2)",
    ]


@pytest.mark.parametrize("strategy", ["memo", "ultimate"])
def test_the_rules_and_levels_are_those_of_a_run(atonce, steps, strategy):
    done = steps("fib 4", "-s", strategy)
    listed = atonce("rules", LECTURE, "-e", "fib 4", "-s", strategy).stdout
    assert sorted(DERIVED.findall(done.stdout)) == sorted(
        re.findall(r"^ +(\d) .*  (fib \d = \d)$", listed, re.MULTILINE)
    )
    assert [reason for reason in reasons(done) if "level 0" not in reason] == [
        "level 1: fib 1 = 1",
        "level 2: fib 2 = 1",
    ]


def test_a_rule_with_a_variable_is_one_step(steps):
    done = steps("power 1 3 + power 1 4", "-s", "partial", "--share", "power:1")
    assert terms(done)[reasons(done).index("level 1: power 1 x = x * power 0 x") + 1] == "3 + 4 * power 0 4"


def test_full_laziness_computes_a_free_expression_once(steps):
    expression = "let f = \\x -> square 3 + x in f 1 + f 2"
    counts = [reasons(steps(expression, "-s", name)).count("level 0: square x = x * x") for name in STRATEGIES[1:3]]
    assert counts == [2, 1]


def test_auto_shows_the_rows_that_it_uses(steps):
    assert (
        "a row in the table of fib"
        in steps("fib 200", "-s", "auto", "--steps", "3000..3100", "--max-nodes", "1").stdout
    )


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_last_term_is_the_value(atonce, steps, strategy):
    expression = (
        "(sign 0, scaled 2 [1, 2], sorted [2, 3, 1], take 4 fibs, area (Box 2 (1 + 2)), size, show (Box 1 2),"
        " foldr (\\x y -> x - y) 0 (filter odd [1 .. 4]), let (a, b) = span even [2, 3] in b ++ a)"
    )
    done = steps(
        expression, "-s", strategy, "--steps", "9000..9000", *["--share", "scaled:1"] * (strategy == "partial")
    )
    assert terms(done)[-1].replace(" ", "") == atonce("run", LECTURE, "-e", expression).stdout.strip().replace(" ", "")


@pytest.mark.parametrize(
    ("expression", "step", "term"),
    [
        ("sign 1", 1, 'if 1 < 0 then "minus" else if 1 == 0 then "zero" else "plus"'),
        ("scaled 2 [5]", 2, "2 * 5 : go []"),
        ('count "ab"', 1, '1 + count "b"'),
        ("case square 2 of { 4 -> 'y'; _ -> 'n' }", 1, "case 2 * 2 of 4 -> 'y' _ -> 'n'"),
        ("sorted [2, 1]", 1, "sorted [x | x <- [1], x < 2] ++ 2 : sorted [x | x <- [1], x >= 2]"),
        ("[a | (a, Just _) <- [(1, Just 2)]]", 0, "[a | (a, Just _) <- [(1, Just 2)]]"),
        ("(\\k -> map (\\x -> x + k)) 1 [2]", 1, "map (\\x -> x + 1) [2]"),
        ("(square . (+ 1)) 2", 1, "square ((+ 1) 2)"),
        ("ones", 1, "ones where ones = 1 : ones"),
        ("[1 ..]", 1, "1 : [1 + 1 ..]"),
        ("area (Box 2 3)", 0, "area (Box {width = 2, height = 3})"),
        ("[square 2] == [4]", 1, "[2 * 2] == [4]"),
        ("sum [square 2, 1]", 2, "sum [4, 1]"),
    ],
)
def test_terms_are_in_source_syntax(steps, expression, step, term):
    assert terms(steps(expression, "--steps", "3"))[step] == term


def test_a_hidden_name_is_written_with_its_module(atonce, steps):
    assert "Data.Map.size" in terms(steps("size"))[1]
    assert "size = Data.Map.size" in atonce("show", LECTURE, "--function", "size").stdout


def test_main_is_performed(steps):
    done = steps(None, stdin="Ada\n")
    assert re.findall("^output (.*)", done.stdout, re.MULTILINE) == ["Ada", "9"]
    assert "show (3 * 3)" in terms(done)
    assert not re.search(r"\b_\w|\w' |\bid\b", done.stdout)


def test_a_failure_follows_its_last_term(steps):
    done = steps("1 + head (tail [2])", status=1)
    assert terms(done)[-1] == "1 + head []"
    assert "empty list" in done.stderr
    assert "partial" in steps("partial Nothing + 1", status=1).stderr
    assert "depends on itself" in steps("let x = x + 1 in x", status=1).stderr


def test_a_deep_term_is_cut_around_its_redex(steps):
    done = steps("count (replicate 100000 0)", "--steps", "90000..90002")
    assert all("..." in term and "needed" in term and len(term) < 1500 for term in terms(done))
    assert any("count" in term for term in terms(done))


@pytest.mark.parametrize("expression", ["length ones", 'putStr (cycle "ab")'])
def test_endless_work_of_the_library_is_stopped(steps, expression):
    assert "Stopped after" in steps(expression).stdout


def test_rec_is_shown_in_its_own_syntax(steps):
    done = steps(None, program=PROGRAMS / "peano.rec")
    assert terms(done) == ["plus(s(d0),s(d0))", "s(plus(d0,s(d0)))", "s(s(d0))"]
    assert reasons(done)[0] == "level 0: plus(s(N),N1) -> s(plus(N,N1))"
    conditional = steps("gcd(s(s(z)),s(z))", program=ROOT / "tests/rec/programs/euclid.rec")
    assert terms(conditional)[0] == "gcd(X,s(z)) where X = s(s(z)) needed = below(s(z),X)"
    assert terms(conditional)[-2:] == ["gcd(s(z),s(z))", "s(z)"]


def test_prolog_shows_goals_clauses_and_replays(steps, write):
    program = write("a.pl", "edge(a, b).\nnext(X, Y) :- edge(X, Y).\n")
    done = steps("next(a, P), next(a, Q)", "-s", "memo", program=program)
    assert terms(done)[:3] == ["?- next(a, P)", "?- edge(a, P)", "?- next(a, Q)"]
    assert reasons(done)[:2] == ["level 0: next(X, Y) :- edge(X, Y).", "level 0: edge(a, b)."]
    assert reasons(done)[2].startswith("level 1: next(a,b).")
    assert "output P = b, Q = b\n" in done.stdout
    long = steps("numlist(1, 9999, _L), next(_L, _)", "--max-nodes", "3", program=program)
    assert terms(long)[0].startswith("?- next([1, 2|...], _")


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--steps", "5..2"], "A first"), (["--steps", "x"], "--steps"), (["--beside", "memo"], "--as html")],
)
def test_bad_options_are_refused(steps, flags, message):
    assert message in steps("1", *flags, status=2).stderr


def test_the_prompt_steps_on(atonce):
    lines = "twice x = x + x\n:type twice\n:step twice (fib 6)\n:step\n"
    output = atonce("repl", LECTURE, "-s", "lazy", stdin=lines).stdout
    assert "twice :: Num a => a -> a" in output
    numbers = [int(number) for number in re.findall(r"^ *(\d+) = ", output, re.MULTILINE)]
    assert numbers == list(range(1, 64))
    assert output.endswith("       16\nDone in 63 steps.\n")
