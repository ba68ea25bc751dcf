"""Streams take constant space, wherever the heap lies and also while the other half of a lazy pair waits."""

import pytest

from support.paths import COMMAND, SANITIZED
from support.process import run

PROGRAM = """
import Data.List

data Halves = Halves [Int] [Int]

own p (x : xs) | p x = (x : front, back) where (front, back) = own p xs
own _ xs = ([], xs)

halves n (x : xs) | n > 0 = let Halves front back = halves (n - 1) xs in Halves (x : front) back
halves _ xs = Halves [] xs

first (Halves front _) = front
second (Halves _ back) = back

projected n (x : xs) | n > 0 = let pair = projected (n - 1) xs in (x : fst pair, snd pair)
projected _ xs = ([], xs)

nested n (x : xs) | n > 0 = let (front, (back, end)) = nested (n - 1) xs in (x : front, (back, end))
nested _ xs = ([], (xs, [0]))

irrefutable = foldr (\\x ~(small, large) -> if x > 0 then (x : small, large) else (small, x : large)) ([], [])

n = 400000
"""
STREAMS = {
    "span": "let (xs, ys) = span (< n) [1 .. n] in length (xs ++ ys)",
    "break": "let (xs, ys) = break (== n) [1 .. n] in length (xs ++ map negate ys)",
    "splitAt": "let (xs, ys) = splitAt (n - 1) [1 .. n] in length xs + length ys",
    "partition": "let (xs, ys) = partition (< n) [1 .. n] in length xs + length ys",
    "group": "sum (map length (group (replicate (n - 1) 1 ++ [2])))",
    "lines": "sum (map length (lines (replicate (n - 1) 'a' ++ \"\\nb\")))",
    "concat of lines": "length (concat (lines (replicate (n - 1) 'a' ++ \"\\nb\")))",
    "words": "sum (map length (words (replicate (n - 1) 'a' ++ \" b\")))",
    "own": "let (xs, ys) = own (< n) [1 .. n] in length xs + length (reverse ys)",
    "data": "let Halves xs ys = halves (n - 1) [1 .. n] in length xs + length ys",
    "accessors": "let both = halves (n - 1) [1 .. n] in length (first both ++ second both)",
    "fst and snd": "let { pair = projected (n - 1) [1 .. n]; ys = snd pair } in length (fst pair) + length ys",
    "nested": "let (xs, (ys, zs)) = nested (n - 2) [2 .. n] in length xs + length ys + length zs",
    "irrefutable": "let (xs, ys) = irrefutable ([2 .. n] ++ [0]) in length xs + length ys",
}


@pytest.fixture
def value(atonce, write):
    path = write("pairs.hs", PROGRAM)
    return lambda expression, *flags, **more: atonce("run", path, "-e", expression, *flags, **more)


@pytest.mark.parametrize("strategy", ["lazy", "auto"])
@pytest.mark.parametrize("name", STREAMS)
def test_the_consumed_half_is_let_go(value, name, strategy):
    assert value(STREAMS[name], "-s", strategy, "--max-memory", "12M").stdout == "400000\n"


def test_lines_words_and_parts_are_whole_at_the_ends_of_their_stretches(value):
    check = """and [ lines (a ++ "\\n" ++ a) == [a, a] && lines (a ++ "\\n") == [a] && lines a == [a]
                     && words (a ++ "  " ++ a) == [a, a] && words (a ++ " ") == [a]
                     && and [splitAt k a == (take k a, drop k a) | k <- [1023, 1024, 1025, 2048, 2049, 10 ^ 20]]
                   | size <- [255, 256, 257, 512, 1024, 1025, 2049], let a = take size (cycle "abc") ]"""
    assert value(check).stdout == "True\n"


def test_a_selector_of_a_pair_that_holds_it_gets_the_field(value):
    assert value("let { pair = (1 : b, 2 : a); (a, b) = pair } in (take 3 a, take 3 b)").stdout == "([1,2,1],[2,1,2])\n"


@pytest.mark.parametrize(("binding", "message"), [("id (b, a)", "itself"), ("id [n, n]", "match")])
def test_a_selector_that_cannot_be_settled_still_fails(value, binding, message):
    expression = f"let {{ pair = {binding}; (a, b) = pair }} in pair `seq` sum [1 .. 10000] + a + b"
    assert message in value(expression, status=1).stderr


@pytest.mark.skipif(SANITIZED, reason="the sanitizers lay out memory in their own way")
def test_a_heap_across_a_multiple_of_4_gb_holds_no_stream():
    # Without random addresses the heap lies a little below the room that is left for the stack.
    placed = ["bash", "-c", 'ulimit -s "$0" && exec setarch -R "$@"']
    if run(*placed, str(4 << 20), "true", status=None).returncode != 0:
        pytest.skip("this system does not let a process choose its layout")
    for megabytes in range(4096 - 24, 4096 - 8):
        done = run(*placed, str(megabytes << 10), COMMAND, "run", "-e", "sum [1 .. 600000]", "--max-memory", "12M")
        assert done.stdout == "180000300000\n"
