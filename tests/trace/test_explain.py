"""`atonce explain`."""

import re
from pathlib import Path
from textwrap import indent

import pytest

KEPT = Path(__file__).parent / "cases/version-1.jsonl"


def holdups(shown):
    return re.findall(r"^(\S+:\d+): (.*) held back", shown, re.MULTILINE)


def test_the_times_and_the_places_costliest_first(atonce):
    shown = atonce("explain", KEPT).stdout
    assert re.match(r"In order +1.260 s.*\nTaken +1.300 s.*\nCritical path +1.220 s +7 calls\n", shown)
    assert holdups(shown)[:5] == [
        ("shop.py:10", "a true dependency"),
        ("shop.py:14", "a limit"),
        ("shop.py:20", "an undecided branch"),
        ("shop.py:23", "unknown code"),
        ("shop.py:17", "an effect"),
    ]
    assert "Nothing is known of what mailer.format" in shown


def test_time_in_the_queue_alone_is_not_taken_for_a_limit(atonce, write):
    text = re.sub(r', "wait": {"cause": "limit".*?}', "", KEPT.read_text())
    assert "a limit" not in atonce("explain", write("t.jsonl", text)).stdout


def test_escapes_in_a_trace_do_not_reach_the_terminal(atonce, write):
    text = KEPT.read_text().replace("shop", "\\u001b]0;x\\u0007").replace("mailer", "\x9b2J\u202e")
    assert atonce("explain", write("t.jsonl", text)).stdout.replace("\n", "").isprintable()


def test_a_program_without_annotations_is_told_so_and_its_output_kept_apart(atonce, write):
    done = atonce("explain", write("a.py", "print('mine')"))
    assert "No annotated call" in done.stdout and (done.stderr, "mine" in done.stdout) == ("mine\n", False)


def test_a_program_that_fails_is_explained_as_far_as_it_came(atonce, write):
    done = atonce("explain", write("a.py", "import atonce\natonce.unordered(abs)(1)\n1 / 0"), status=1)
    assert "1 call made" in done.stdout and "ZeroDivisionError" in done.stderr


def test_options_for_a_run_are_refused_with_a_trace(atonce):
    assert "nothing is run" in atonce("explain", KEPT, "--schedule", "dataflow", status=2).stderr


def test_the_advice_for_a_haskell_program_is_not_about_python(atonce, write, provider):
    shown = atonce("explain", write("a.hs", 'main = putStr (llm (llm "a"))')).stdout
    assert "needed an earlier result" in " ".join(shown.split()) and "@opportunistic" not in shown


# No call ends before the program's last line has been seen ahead, so all that stands before it has been too.
WATCHED = """\
import threading, time
from atonce import unordered
seen = threading.Event()
@unordered(limit=2)
def llm(x): seen.wait(); time.sleep(0.05); return x
@unordered
def last(): seen.set()
def main():
{}
    last()
main()
"""
FIRST_MATCH = """\
for shelf in "AB":
    answer = llm(shelf)
    print(answer)
    if answer == "B":
        break"""


@pytest.mark.parametrize(
    ("body", "place", "cause"),
    [
        (FIRST_MATCH, "a.py:12", "an undecided branch"),
        ("first = llm('a')\nsecond = llm(first + 'b')", "a.py:9", "a true dependency"),
        ("for step in llm('a').split():\n    llm(step)", "a.py:9", "a true dependency"),
        ("draft = llm('a')\nif draft != 'good':\n    llm(draft)", "a.py:9", "a true dependency"),
        ("answers = [llm(n) for n in range(4)]", "a.py:9", "a limit"),
        ("llm('a')\nprompt = time.process_time()\nllm(prompt)", "a.py:10", "unknown code"),
    ],
    ids=["branch", "dependency", "loop over a result", "guarded dependency", "limit", "unknown"],
)
def test_each_cause_is_named_at_its_line(atonce, write, tmp_path, body, place, cause):
    lines = write("a.py", WATCHED.format(indent(body, "    "))).read_text().splitlines()
    shown = atonce("explain", "a.py", cwd=tmp_path).stdout
    assert (place, cause) in holdups(shown) and lines[int(place[5:]) - 1].strip() in shown
