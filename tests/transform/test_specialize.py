"""atonce specialize, as a user runs it. random_test.c checks that residual programs agree with their sources."""

import json
import shutil

import pytest

from support.paths import EXAMPLES
from support.process import run

FOLDER = EXAMPLES / "transform"

ODDITIES = """\
{-# LANGUAGE ScopedTypeVariables #-}
module Main (main) where {
import Prelude hiding (lookup);
import Data.Array (Array, array, (!));
import qualified Data.List as L;
infixr 5 +++, :+;
data Row = Int :+ Row | End deriving Show; data Box = Box !Int deriving Show;
newtype Name = Name String deriving Show;
(+++) :: Row -> Row -> Row;
End +++ r = r; (x :+ q) +++ r = x :+ q +++ r;
lookup k = k + low; (low, high) = (1, 9);
squares :: Array Int Int;
squares = array (0, 5) [(i, i * i) | i <- [0 .. 5]];
scaled :: [Int] -> Integer -> Integer;
scaled xs y = fromIntegral (length xs) * y;
unbox (Box n) = n; rename (Name s) t = Name (s ++ t);
main = print high }
"""
ODD_EXPRESSION = (
    '(squares ! i, (1 :+ 2 :+ End) +++ row, scaled [i] 3, unbox (Box i), rename (Name "a") "", '
    "Prelude.lookup i [(3, lookup 1)], L.sort [i, high])"
)
ODD_ANSWER = '(9,1 :+ (2 :+ End),3,3,Name "a",Just 2,[3,9])\n'


@pytest.fixture
def specialize(atonce, tmp_path):
    def call(path, expression, *flags):
        residual = tmp_path / "residual.hs"
        notes = atonce("specialize", path, "-e", expression, "-o", residual, *flags).stderr
        return residual, notes

    return call


@pytest.fixture
def lazily(atonce):
    def call(path, expression):
        done = atonce("run", path, "-s", "lazy", "-e", expression, "--stats", "-")
        return done.stdout, json.loads(done.stderr)["steps"]

    return call


def test_ackermann_at_two_has_a_function_for_each_level(specialize, lazily):
    residual, notes = specialize(FOLDER / "ack.hs", "ack 2 n")
    assert "ack_2 0 = 3\nack_2 n = ack_1 (ack_2 (n - 1))\n" in residual.read_text()
    assert "ack_1 0 = 2\nack_1 n = ack_1 (n - 1) + 1\n" in residual.read_text()
    assert notes == ""
    assert lazily(residual, "residual 10")[0] == "23\n"


@pytest.mark.parametrize("source", [None, "power 0 _ = 1\npower n x = x * power (n - 1) x\n"])
def test_power_13_takes_at_most_half_the_steps(specialize, lazily, write, source):
    path = write("power.hs", source) if source else FOLDER / "power.hs"
    residual, _ = specialize(path, "power 13 x")
    answer, before = lazily(path, "power 13 2")
    same, after = lazily(residual, "residual 2")
    assert answer == same == "8192\n"
    assert after <= before / 2


@pytest.mark.parametrize(
    ("path", "call", "text"),
    [
        (FOLDER / "matcher.hs", "occurs {} text", "(replicate 3000 'a')"),
        (
            EXAMPLES / "sharing" / "match.hs",
            "slide head {0} (blank {0}) 0 text end 0 0",
            "(listArray (0, 3100) (repeat 'a')) 3000",
        ),
    ],
)
def test_the_residual_matchers_steps_do_not_grow_with_the_pattern(specialize, lazily, path, call, text):
    before, after = [], []
    for length in (3, 24):
        expression = call.format(f'"{"a" * length}b"')
        residual, _ = specialize(path, expression, "--max-versions", "200")
        answer, steps = lazily(path, f"(\\text {'end ' * (' end ' in call)}-> {expression}) {text}")
        before.append(steps)
        same, steps = lazily(residual, f"residual {text}")
        after.append(steps)
        assert answer == same
    assert before[1] > 2 * before[0]
    assert after[1] <= 1.02 * after[0]


@pytest.mark.parametrize("program", ["factorial", "squares"])
def test_an_interpreter_becomes_its_program(specialize, lazily, program):
    residual, _ = specialize(FOLDER / "interpreter.hs", f"run {program} n", "--max-steps", "1e4")
    code = [line for line in residual.read_text().splitlines() if not line.startswith(("--", "data", "type", "main"))]
    assert not any(word in line for line in code for word in ("Assign", "While", "Name", '"'))
    answer, before = lazily(FOLDER / "interpreter.hs", f"run {program} 20")
    same, after = lazily(residual, "residual 20")
    assert answer == same
    assert after < before / 10


@pytest.mark.parametrize(
    ("source", "expression", "note", "call", "answer"),
    [
        ("f [] n = n\nf (_:r) n = f r (n + 1)", "f xs 0", "argument 2 of 'f', which keeps growing (0; 1;", '"ab"', "2"),
        ("f [] a = a\nf (x:r) a = f r (x : a)", "f xs []", "argument 2 of 'f', which keeps growing", '"ab"', '"ba"'),
        ("f 0 k = k 1\nf n k = f (n - 1) (k . (* n))", "f n id", "argument 2 of 'f'", "4", "24"),
        ("f 0 x = x\nf n x = f (n - 1) (x * x)", "f n 2", "argument 2 of 'f', which keeps growing", "3", "256"),
        ("f n x = x : f (n + 1) x", "take k (f 0 x)", "argument 1 of 'f', which keeps growing", "2 7", "[7,7]"),
        ("f n = f (n + 1)", "b || f 0", "a call of 'f'", "True", "True"),
    ],
)
def test_it_ends_and_says_what_it_generalised(specialize, lazily, write, source, expression, note, call, answer):
    residual, notes = specialize(write("a.hs", source), expression, "--max-versions", "100", "--max-steps", "1e5")
    assert f"atonce: generalised {note}" in notes
    assert residual.read_text().startswith("-- Generalised")
    assert lazily(residual, f"residual {call}")[0] == answer + "\n"


def test_an_argument_that_is_used_twice_is_computed_once(specialize, lazily, write):
    residual, _ = specialize(write("a.hs", "f 0 x = x\nf n x = f (n - 1) (x + x)"), "f 50 x")
    answer, steps = lazily(residual, "residual 1")
    assert answer == f"{2**50}\n"
    assert steps < 70


def test_an_error_is_left_for_the_run_that_meets_it(atonce, specialize, write):
    residual, _ = specialize(write("a.hs", 'f n b = if b then error ("bad " ++ show n) else n'), "f 3 b")
    assert atonce("run", residual, "-e", "residual False").stdout == "3\n"
    assert "bad 3" in atonce("run", residual, "-e", "residual True", status=1).stderr


def test_no_external_call_is_made_or_lost(specialize, write):
    residual, _ = specialize(write("a.hs", "ask n = llm (show n)\nboth x = ask 1 ++ x ++ ask 1"), "both x")
    assert residual.read_text().count("llm ") == 2


def test_declarations_and_imports_are_carried_over(atonce, specialize, write):
    residual, _ = specialize(write("a.hs", ODDITIES), ODD_EXPRESSION, "--main", "print (residual 3 End)")
    assert atonce("run", residual).stdout == ODD_ANSWER
    assert "listArray (0, 5) [0, 1, 4, 9, 16, 25]" in residual.read_text()


@pytest.mark.skipif(not shutil.which("runghc"), reason="needs GHC")
@pytest.mark.parametrize(
    ("source", "expression", "action", "answer"),
    [
        (ODDITIES, ODD_EXPRESSION, "print (residual 3 End)", ODD_ANSWER),
        ((FOLDER / "matcher.hs").read_text(), 'occurs "abab" t', 'print (residual "aabab")', "True\n"),
        ((FOLDER / "interpreter.hs").read_text(), "run factorial n", "print (residual 5, run squares 3)", "(120,14)\n"),
    ],
    ids=["oddities", "matcher", "interpreter"],
)
def test_ghc_runs_the_residual_program(specialize, write, source, expression, action, answer):
    residual, _ = specialize(write("a.hs", source), expression, "--main", action)
    assert run("runghc", residual).stdout == answer


def test_surprising_names_are_noted(specialize, write):
    source = write("a.hs", "residual n = n + 1\npower n x = x ^ n\n")
    notes = specialize(source, "pwer 2 (f x)")[1]
    assert notes.splitlines() == [
        "atonce: named the new function 'residual_2', since the source has a 'residual'",
        "atonce: took 'pwer' for an unknown function, though the program has 'power'",
    ]


def test_wrong_use_is_explained(atonce, write):
    path = FOLDER / "ack.hs"
    assert "needs an expression" in atonce("specialize", path, status=2).stderr
    assert "not closed" in atonce("specialize", path, "-e", "ack (2 n", status=2).stderr
    assert "'residul'" in atonce("specialize", path, "-e", "ack 2 n", "--main", "print residul", status=2).stderr
    assert "cannot replace" in atonce("specialize", path, "-e", "f main", "--main", "print 1", status=2).stderr
    assert "needs a .hs program" in atonce("specialize", write("a.py", "x = 1"), "-e", "f x", status=2).stderr
