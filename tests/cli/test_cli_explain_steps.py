"""`atonce explain` on .hs and .rec programs, and `--share`s that cannot apply. Each cure is tested by following it."""

import json
import re
from typing import NamedTuple

import pytest

FIB = "fib 0 = 1\nfib 1 = 1\nfib n = fib (n - 1) + fib (n - 2)\nmain = print (fib 24)\n"


class Case(NamedTuple):
    """A program, what explain says of it, and the replacements that follow the advice."""

    source: str
    said: list[str]
    cure: dict[str, str]
    name: str = "a.hs"
    flags: tuple[str, ...] = ()


CASES = {
    "accumulator": Case(
        """
best [] _ got = got
best (w : ws) room got
  | w > room = best ws room got
  | otherwise = max (best ws room got) (best ws (room - w) $! got + 3 ^ length ws)
main = print (best [1 + i `mod` 3 | i <- [1 .. 17]] 25 0)
""",
        ["a.hs:2: 'best' is ", "accumulator", "argument 3 ('got')", "Take that argument out"],
        {
            "_ got = got": "_ = 0",
            " room got": " room",
            "(best ws (room - w) $! got +": "(best ws (room - w) +",
            "25 0": "25",
        },
    ),
    "one argument differs": Case(
        f"""REC-SPEC Walks
SORTS
  Nat Trail
CONS
  z : -> Nat
  s : Nat -> Nat
  start : -> Trail
  left : Trail -> Trail
  right : Trail -> Trail
OPNS
  max : Nat Nat -> Nat
  walk : Nat Trail -> Nat
VARS
  M N : Nat
  A : Trail
RULES
  max(z, N) -> N
  max(s(M), z) -> s(M)
  max(s(M), s(N)) -> s(max(M, N))
  walk(z, A) -> z
  walk(s(N), left(A)) -> max(walk(N, left(left(A))), s(walk(N, right(left(A)))))
  walk(s(N), right(A)) -> max(walk(N, left(right(A))), walk(N, right(right(A))))
EVAL
  walk({"s(" * 18}z{")" * 18}, left(start))
END-SPEC
""",
        ["a.rec:20: 'walk' is not shared", "Without argument 2 ('A')", "pass that part alone"],
        {"(left(A))": "(start)", "(right(A))": "(start)"},
        "a.rec",
    ),
    "rebuilt array": Case(
        """
import Data.Array
ways table | n < 2 = 1
           | otherwise = ways (table // [(0, n - 1)]) + ways (table // [(0, n - 2)])
  where n = table ! 0
main = print (ways (listArray (0, 1) [20, 0]))
""",
        ["a.hs:3: 'ways' is not shared", "argument 1 ('table') holds an array", "pass a list"],
        {
            "listArray (0, 1) ": "",
            "! 0": "!! 0",
            "table // [(0, n - 1)]": "[n - 1, 0]",
            "table // [(0, n - 2)]": "[n - 2, 0]",
        },
    ),
    "infinite argument": Case(
        """
ways list | n < 2 = 1
          | otherwise = ways [n - 1 ..] + ways [n - 2 ..]
  where n = head list
main = print (ways [23 ..])
""",
        ["a.hs:2: 'ways' is not shared", "argument 1 ('list')", "Pass what it is built from"],
        {
            "ways list": "ways k",
            "[n - 1 ..]": "(n - 1)",
            "[n - 2 ..]": "(n - 2)",
            "[23 ..]": "23",
            "head list": "head [k ..]",
        },
    ),
    "lazy fields": Case(
        """
data Cell = Cell Bool Int Int
ways (Cell _ x y) | x == 0 || y == 0 = 1
                  | otherwise = ways (Cell True (pred x) (abs y)) + ways (Cell True (abs x) (pred y))
main = print (ways (Cell True 9 9))
""",
        ["a.hs:3: 'ways' is not shared", "Make fields 2, 3 of 'Cell' at a.hs:2 strict"],
        {"Int Int": "!Int !Int"},
        flags=("-s", "memo"),
    ),
    "prelude": Case(
        """
total n = length [i | i <- [1 .. 3000], i < sum [1 .. 200 + i `mod` 3]]
main = print (total 0)
""",
        ["a.hs:2: 'total'", "prelude's 'sum", "through a function of your own"],
        {"sum [1 .. 200 + i `mod` 3]]": "triangle (200 + i `mod` 3)]\ntriangle n = sum [1 .. n]"},
    ),
    "given function": Case(
        """
ways n = if n < 2 then 1 else sum (map ways [n - 1, n - 2])
main = putStrLn (if ways 22 > 0 then "many" else llm "why?")
""",
        ["a.hs:2: 'ways' is not shared", "applies a function that it is given", "Call the function by its name"],
        {"sum (map ways [n - 1, n - 2])": "sum [ways k | k <- [n - 1, n - 2]]"},
    ),
    "external call": Case(
        """
ways n | n < -5 = length (llm "why?")
       | otherwise = if n < 2 then 1 else ways (n - 1) + ways (n - 2)
main = print (ways 22)
""",
        ["a.hs:2: 'ways' is not shared", "may make an external call", "Move the work"],
        {"ways n |": "asked n |", "= if n < 2": "= ways n\nways n = if n < 2", "print (ways": "print (asked"},
    ),
}


@pytest.fixture
def measured(atonce, write):
    """Returns a program's output and its steps."""

    def start(name, source, *flags):
        done = atonce("run", write(name, source), *flags, "--no-optimize", "--stats", "-")
        return done.stdout, json.loads(done.stderr)["steps"]

    return start


@pytest.fixture
def explain(atonce, write):
    """Returns the explanation, on one line."""

    def start(source, *flags, name="a.hs", **more):
        path = write(name, source)
        return " ".join(atonce("explain", name, *flags, cwd=path.parent, **more).stdout.split())

    return start


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_following_the_advice_saves_most_steps(explain, measured, case):
    shown = explain(case.source, *case.flags, name=case.name)
    assert [words for words in case.said if words not in shown] == [], shown
    cured = case.source
    for old, new in case.cure.items():
        cured = cured.replace(old, new)
    (output, before), (same, after) = (measured(case.name, source, *case.flags) for source in (case.source, cured))
    assert same == output
    assert after < before / 4


def test_another_strategy_is_named_once_it_is_seen_to_do_better(explain, measured):
    shown = explain(FIB, "-s", "lazy")
    assert "100% 'fib' a.hs:1 no: the strategy misses its repeats" in shown
    steps = re.search(r"Try -s auto: with it the program ended in ([\d,]+) steps", shown)[1]
    assert measured("a.hs", FIB, "-s", "auto")[1] == int(steps.replace(",", ""))


def test_a_shared_function_needs_no_advice(explain):
    shown = explain(FIB)
    assert "'fib' a.hs:1 yes: rules answered" in shown
    assert "not shared" not in shown


def test_steps_are_counted_exactly_and_local_functions_have_their_own_lines(explain, measured):
    source = "total n = go n 0\n where\n  go 0 s = s\n  go k s = go (k - 1) $! s + k\nmain = print (total 50000)"
    shown = explain(source, "-s", "lazy")
    assert f"took {measured('a.hs', source, '-s', 'lazy')[1]:,} steps" in shown
    assert "150,001 100% 'go' a.hs:3 no: its calls do not repeat" in shown


def test_a_list_comprehension_counts_for_the_function_in_which_it_stands(explain):
    source = "total n = go n\n where\n  go k = sum [i * i | i <- [1 .. k]]\nmain = print (total 50000)"
    assert "100% 'go' a.hs:3" in explain(source)


def test_an_expression_needs_no_file(atonce):
    assert "the prelude's 'sum" in atonce("explain", "-e", "sum [1 .. 100000]").stdout


def test_the_programs_output_goes_to_standard_error_and_its_input_is_read_once(atonce, write):
    path = write("a.hs", FIB.replace("print (fib 24)", "interact (show . fib . length)"))
    done = atonce("explain", path, "-s", "lazy", stdin="x" * 24)
    assert done.stderr == "75025\n"
    assert "Try -s auto" in done.stdout


def test_an_endless_run_is_stopped(explain):
    shown = explain("spin n = n `seq` spin (n + 1)\nmain = print (spin 0)")
    assert "was stopped after" in shown
    assert "a.hs:1: 'spin' is not shared: its calls do not repeat" in shown


@pytest.mark.parametrize(("flags", "status"), [(["-e", "fib 20 `div` 0"], 1), (["--max-steps", "5000"], 3)])
def test_a_run_that_fails_is_explained_as_far_as_it_came(explain, flags, status):
    assert "'fib' a.hs:1 no" in explain(FIB, "-s", "lazy", *flags, status=status)


@pytest.mark.parametrize(
    ("more", "flags", "message"),
    [
        ("", "-s lazy --share fib", "the strategy 'lazy' derives no rules"),
        ("", "-s memo --share fib:1", "the positions have no effect"),
        ("other x = x", "-s partial --share other", "never called"),
        ("ask x = llm x", "-s partial --share ask", "'ask' may make an external call"),
        (
            "ask x = llm x\ntwice f = f . f $ 1",
            "-s partial --share twice",
            "'twice' applies a function that it is given",
        ),
        ("up n = if n > 200 then 0 else up (n + 1)", "-s partial --share up -e up(0)", "no rule answered a call"),
    ],
)
def test_a_share_that_cannot_apply_says_so(atonce, write, more, flags, message):
    done = atonce("run", write("a.hs", FIB + more), *flags.split())
    assert message in done.stderr
    assert done.stderr.count("--share") == 1


def test_a_share_that_applies_says_nothing(atonce, write):
    assert atonce("run", write("a.hs", FIB), "-s", "partial", "--share", "fib").stderr == ""


def test_tune_says_where_a_made_name_comes_from(atonce, write):
    source = "ways = \\n -> if n < 2 then 1 else ways (n - 1) + ways (n - 2)"
    shown = atonce("tune", write("a.hs", source), "-e", "ways 5").stdout
    assert re.search(r"Share the lambda at \S*a.hs:1, in 'ways', which --share calls 'lambda'", shown)
