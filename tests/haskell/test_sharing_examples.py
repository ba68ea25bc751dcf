"""The .hs programs of examples/sharing: the commands in their comments, their answers, and their growth."""

import json
import os
import random
import re

import pytest

from support.paths import BUILD, EXAMPLES
from support.process import run

SHARING = EXAMPLES / "sharing"
PDA = ["-s", "partial", "--share", "sim:1,2,3,4"]
MATCHER = ["-s", "partial", "--share", "learn:1,2,3,4,5"]

# A pattern for the output of each command under "Try:", in order.
TRIED = {
    "fib": ["1346269", "1346269", "359579325206583560961765665172189099052367214309267232255589801"],
    "free_expression": ["25", "25", r"fully-lazy +\(25,13590150\)"],
    "a_n": ["16", "16", "1000"],
    "pda": ["found at 12", "palindrome at 7", "up1 at 1", "up1 at 1", "up1 at 1"],
    "match": ["found at 2970", "found at 2970", r"reading \d{4} of", r"reading \d{3} of", "learn .*abab"],
}


@pytest.mark.parametrize("name", [path.stem for path in sorted(SHARING.glob("*.hs"))])
def test_the_commands_to_try_work(name):
    block = re.search(r"-- Try:\n((?:--   .*\n)+)", (SHARING / f"{name}.hs").read_text())[1]
    commands = [line.removeprefix("--   ") for line in block.splitlines()]
    setup = commands.pop(0) if commands[0].startswith("cd ") else ""
    variables = {"PATH": f"{BUILD}:{os.environ['PATH']}"}
    for command, expected in zip(commands, TRIED[name], strict=True):
        assert re.search(expected, run("bash", "-ec", f"{setup}\n{command}", cwd=EXAMPLES.parent, env=variables).stdout)


@pytest.fixture
def example(atonce):
    """Returns an example's output and its count of steps."""

    def start(name, *flags, stdin=""):
        done = atonce("run", SHARING / f"{name}.hs", *flags, "--stats", "-", stdin=stdin)
        return done.stdout.strip(), json.loads(done.stderr)["steps"]

    return start


def on_tape(automaton, tape):
    return (SHARING / "automata" / f"{automaton}.txt").read_text() + tape + "\n"


@pytest.mark.parametrize("seed", range(8))
def test_answers_agree_with_python(example, seed):
    chance = random.Random(seed)
    text, wanted = ("".join(chance.choices("aabé", k=chance.randrange(most))) for most in (40, 5))
    longest = max(n for n in range(len(text) + 1) if text[:n] == text[:n][::-1])
    place = f"found at {text.index(wanted)}," if wanted in text else "not found"

    assert example("pda", *PDA, stdin=on_tape("doubling", text))[0] == f"up{pow(2, len(text), 3)} at 1"
    assert example("pda", *PDA, stdin=on_tape("palindrome", text))[0] == f"palindrome at {longest}"
    assert example("pda", stdin=on_tape("substring", f"{text}#{wanted}"))[0].startswith("found") == (wanted in text)
    for order in ("kmp", "boyerMoore"):
        assert example("match", *MATCHER, "-e", order, stdin=f"{wanted}\n{text}")[0].startswith(place)


@pytest.mark.parametrize("flags", [PDA, ["-s", "ultimate"]], ids=["partial", "ultimate"])
@pytest.mark.parametrize(
    ("automaton", "shape"), [("doubling", "{a}"), ("substring", "{a}{a}b#{a}b"), ("palindrome", "{a}b{a}{a}")]
)
def test_the_automata_are_linear(example, automaton, shape, flags):
    short, long = (example("pda", *flags, stdin=on_tape(automaton, shape.format(a="a" * n)))[1] for n in (200, 2000))
    assert long < 11 * short


TAPES = {"substring": "{a}{a}b#{a}b", "palindrome": "{a}b{a}{a}"}


@pytest.mark.parametrize("automaton", [path.stem for path in sorted((SHARING / "automata").glob("*.txt"))])
def test_auto_stays_near_partial_on_an_automaton(example, automaton):
    for n in (30, 200, 1100, 4000):
        tape = on_tape(automaton, TAPES.get(automaton, "{a}b").format(a="a" * n))
        (answer, best), (same, steps) = (example("pda", *flags, stdin=tape) for flags in (PDA, []))
        assert (same, steps <= 3 * best) == (answer, True), (n, steps, best)


@pytest.mark.parametrize("order", ["kmp", "boyerMoore"])
@pytest.mark.parametrize("length", [8, 40, 200])
def test_auto_stays_near_partial_on_a_matcher(example, order, length):
    for n in (1500, 7000, 40_000):
        text = f"{'a' * length}b\n{'a' * n}b"
        (answer, best), (same, steps) = (example("match", *flags, "-e", order, stdin=text) for flags in (MATCHER, []))
        assert answer.startswith(f"found at {n - length},")
        assert (same, steps <= 3 * best) == (answer, True), (n, steps, best)


def test_the_collectors_timing_does_not_change_the_steps_of_auto(example):
    tape = on_tape("substring", TAPES["substring"].format(a="a" * 8000))
    assert example("pda", stdin=tape) == example("pda", "--max-memory", "96M", stdin=tape)


@pytest.mark.parametrize("place", [16_440, 16_448, 16_449, 16_452, 32_896])
def test_a_match_is_found_across_the_edge_of_a_block(example, place):
    text = "wxyz\n" + "a" * (place - 1) + "wwxyz" + "a" * 20_000
    for order in ("kmp", "boyerMoore"):
        assert re.fullmatch(
            f"found at {place}, .* of {place + 20_004} letters", example("match", "-e", order, stdin=text)[0]
        )


def test_left_to_right_a_longer_pattern_costs_no_more(example):
    short, long = (example("match", *MATCHER, stdin=f"{'a' * n}b\n{'a' * 10_000}")[1] for n in (4, 64))
    assert long < 1.5 * short


def test_right_to_left_a_longer_pattern_costs_less(example):
    text = "cde" * 3000
    short, long = (example("match", *MATCHER, "-e", "boyerMoore", stdin=f"{'ab' * n}\n{text}")[1] for n in (1, 8))
    assert long < 0.7 * short


AS_SAVED = {
    "blank lines around": lambda text: f"\n \n{text}\n\t\n",
    "crlf": lambda text: f"{text}\n".replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: f"\N{BYTE ORDER MARK}{text}",
    "blanks at the ends": lambda text: text.replace("\n", " \t\n"),
    "no last newline": str.rstrip,
}


@pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)
def test_inputs_are_read_as_people_save_them(example, saved):
    assert example("pda", stdin=saved(on_tape("doubling", "abc")))[0] == "up2 at 1"
    assert example("match", stdin=saved("abab\naabab\nb\n"))[0].startswith("found at 1,")


def test_a_comment_may_follow_the_tape(example):
    assert example("pda", stdin=on_tape("doubling", "abc") + "-- three letters\n")[0] == "up2 at 1"


def test_crlf_does_not_move_a_match(example):
    assert example("match", stdin="ab\r\nx\r\nab\r\n")[0] == example("match", stdin="ab\nx\nab\n")[0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "give the table"),
        (
            "a any any b up keep\nx\n",
            "line 1 of the table: expected left, stay or right in the row: a any any b up keep",
        ),
        ("a any any b stay keep\n", "line 1 is a row of the table; give the tape"),
        (
            "-- b\n\na any any b stay keep\nc any any\nx\n",
            "line 4 of the table: expected six or seven columns in the row: c any any",
        ),
        ("a any any a stay pop\nx\n", "pops the last symbol"),
        ("a any any a left keep\nx\n", "out of range"),
        ("a any any b stay keep\nx>\n", "may not hold"),
    ],
)
def test_a_bad_automaton_is_explained(atonce, given, message):
    assert message in atonce("run", SHARING / "pda.hs", stdin=given, status=1).stderr
