"""`atonce check`. equivalence_test.c has the properties of the relation itself."""

import re
from pathlib import Path

import pytest

KEPT = Path(__file__).parent / "cases/version-1.jsonl"
LINES = KEPT.read_text().splitlines(keepends=True)


def swapped(i, j):
    lines = list(LINES)
    lines[i], lines[j] = lines[j], lines[i]
    return "".join(lines)


def without(i):
    return "".join(LINES[:i] + LINES[i + 1 :])


def altered(old, new):
    return "".join(LINES).replace(old, new)


@pytest.mark.parametrize("text", [swapped(4, 9), without(2), without(11)], ids=["unordered", "merged", "wasted"])
def test_what_the_annotations_allow_is_accepted_and_waste_is_listed_apart(atonce, write, text):
    shown = atonce("check", KEPT, write("b.jsonl", text)).stdout
    assert shown.startswith("Equivalent") and 'shop.py:25: unordered __main__.llm("Unused")' in shown


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        (swapped(6, 7), r"changed places.*shop.py:17: seq.*shop.py:18: read.*b.jsonl\n +shop.py:18.*shop.py:17"),
        (without(3), r'shop.py:11: unordered __main__.llm\("Name it", n=2\).*b.jsonl\n +no such call'),
        (altered('"fine"', '"poor"'), r'another outcome.*shop.py:21.* -> "fine".*shop.py:21.* -> "poor"'),
        (altered("Review it", "\\u001b[2J"), r'llm\("Review it"\).*llm\("\\u001b\[2J"\)'),
        (altered('0.87, "started": 0.87', '0.83, "started": 0.83'), r"started before.*shop.py:17.*shop.py:18"),
    ],
    ids=["order", "dropped", "result", "argument", "overlap"],
)
def test_a_difference_is_shown_as_a_pair_with_source_lines(atonce, write, text, pattern):
    shown = atonce("check", KEPT, write("b.jsonl", text), status=1).stdout
    assert re.search(pattern, shown, re.DOTALL) and "\x1b" not in shown


def test_long_values_are_shown_where_they_differ(atonce, write):
    first, second = (write(f"{word}.jsonl", altered("Review it", "é" * 5000 + word)) for word in ("left", "right"))
    shown = atonce("check", first, second, status=1).stdout
    assert 'éleft"' in shown and 'éright"' in shown and len(shown) < 1500


HEAD = """\
import itertools, os, random, sys, time
from atonce import pure, sequential, unordered
counter = itertools.count()
"""


def check(atonce, write, body, *flags, **options):
    return atonce("check", write("a.py", HEAD + body), *flags, **options)


def test_a_sound_program_is_accepted_with_the_same_input_and_arguments(atonce, write):
    body = "@unordered\ndef f(x): return x\nprint([f(word) for word in set(input().split() + sys.argv[1:])])"
    shown = check(atonce, write, body, "--runs", "2", "--", "g", stdin="a b c d e f\n").stdout
    assert shown.count("7 calls made") == 3 and "--shuffle 1" in shown and "Equivalent" in shown


def test_a_false_pure_is_caught(atonce, write):
    body = "@pure\ndef ticket(): return next(counter)\nprint(ticket(), ticket())"
    shown = check(atonce, write, body, status=1).stdout
    assert re.search(r"output differs on line 1.*0 1.*0 0", shown, re.DOTALL) and "a.py:6" in shown


def test_replay_pays_once_for_sampled_calls(atonce, write, tmp_path):
    body = """\
@unordered
def sample():
    with open("paid", "a") as bill:
        bill.write("x")
    return random.random()
print([sample() for _ in range(4)])
"""
    assert "4 replayed" in check(atonce, write, body, "--replay", cwd=tmp_path).stdout
    assert (tmp_path / "paid").read_text() == "xxxx"
    assert "--replay" in check(atonce, write, body, cwd=tmp_path, status=1).stdout


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("1 / 0", 1, "failed in each.*ZeroDivisionError"),
        ("os._exit(0)", 1, "ended abruptly"),
        ("sys.exit(5 * ('ATONCE_DISABLE' in os.environ))", 1, "end differently.*status 5.*status 0"),
        ("def", 2, r"a\.py:4:4"),
    ],
)
def test_a_program_that_fails(atonce, write, body, status, message):
    done = check(atonce, write, body, "--runs", "1", status=status)
    assert re.search(message, done.stdout + done.stderr, re.DOTALL)


def test_nothing_is_left_in_the_temporary_folder(atonce, write, tmp_path):
    (tmp_path / "tmp").mkdir()
    check(atonce, write, "pure(len)('a')", "--replay", "--runs", "1", env={"TMPDIR": tmp_path / "tmp"})
    assert list((tmp_path / "tmp").iterdir()) == []


def test_wrong_usage(atonce, write):
    assert "second trace" in atonce("check", KEPT, status=2).stderr
    assert "go after --" in atonce("check", "a.py", "word", status=2).stderr
    assert "nothing is run" in atonce("check", KEPT, KEPT, "--replay", status=2).stderr
    assert "Python program" in atonce("check", write("a.hs", "main = print 1"), status=2).stderr
    assert "cannot read" in atonce("check", KEPT, "absent.jsonl", status=2).stderr


def test_the_help_warns_of_effects(atonce):
    assert "effects happen again" in atonce("check", "--help").stdout


def test_an_unordered_function_that_depends_on_order_is_caught(atonce, write):
    body = "@unordered\ndef ticket(name): return next(counter)\nfor name in range(2): ticket(name)"
    shown = check(atonce, write, body, status=1).stdout
    assert "the same call has another outcome" in shown and shown.count("a.py:6: unordered __main__.ticket(") == 2
