"""The example automata do what their tables' comments say, with sharing and without."""

import random
import re

import pytest

from support.paths import EXAMPLES

SHARING = EXAMPLES / "sharing"
PARTIAL = ["-s", "partial", "--share", "sim:1,2,3,4"]


def words(tape):
    return f"cut at {len(tape) + 1}" if re.fullmatch("(a|aa|aba)*", tape) else "uncut at 1"


def unique(tape):
    places = [place for place, letter in enumerate(tape, 1) if tape.count(letter) == 1]
    return f"unique at {places[0]}" if places else f"none at {len(tape) + 1}"


def tree(tape):
    # Depth-first order is the alphabetical order of the places in binary.
    places = sorted((place for place, letter in enumerate(tape, 1) if letter == "c"), key=bin)
    return f"found at {places[0]}" if places else "absent at 1"


def bits(tape):
    return f"{['even', 'odd'][len(tape).bit_count() % 2]} at 0"


def hanoi(tape):
    def moves(discs, start, spare, end):
        if discs == 0:
            return []
        return [*moves(discs - 1, start, end, spare), start + end, *moves(discs - 1, spare, start, end)]

    return f"up{moves(len(tape), *'ABC').count('AB') % 2} at 0"


@pytest.mark.parametrize(
    ("answer", "letters"), [(words, "aaab"), (unique, "aaaab"), (tree, "aabbc"), (bits, "a"), (hanoi, "a")]
)
def test_an_automaton_agrees_with_python(atonce, answer, letters):
    table = (SHARING / "automata" / f"{answer.__name__}.txt").read_text()
    chance = random.Random(1)
    for length in range(11):
        tape = "".join(chance.choices(letters, k=length))
        flags = PARTIAL if length % 2 else []
        assert atonce("run", SHARING / "pda.hs", *flags, stdin=f"{table}{tape}\n").stdout.strip() == answer(tape), tape
