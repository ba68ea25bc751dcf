"""Whole scripts under `ahead`: ten in different styles, the example applications, and what ends a script."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.paths import COMMAND, EXAMPLES, ROOT
from support.process import started

pytestmark = pytest.mark.long

STYLES = Path(__file__).parent / "programs/styles"
UNEDITED = ("--unordered", "sdk.complete", "--unordered", "sdk.Completions.create")


@pytest.fixture(autouse=True)
def with_support(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=":")


@pytest.mark.parametrize("script", sorted(STYLES.glob("[0-9]*.py")), ids=lambda path: path.stem)
def test_an_unedited_script_overlaps_its_calls(script, atonce, python, tmp_path):
    widths = script.read_text().partition("\n")[0].removeprefix("# rounds:")
    expected = python(script, cwd=tmp_path)
    found = atonce("run", script, *UNEDITED, cwd=tmp_path, env={"ROUNDS": f"[{widths}]"})
    assert (found.stdout, found.stderr) == (expected.stdout, expected.stderr)


@pytest.mark.parametrize(
    "script",
    sorted(set((EXAMPLES / "applications").glob("*.py")) - {EXAMPLES / "applications/model.py"}),
    ids=lambda path: path.stem,
)
def test_an_application_makes_exactly_its_calls(script, atonce):
    runs = [
        atonce("run", script, "--schedule", schedule, "--stats", "-", env={"MODEL_LATENCY": latency})
        for schedule, latency in (("sequential", 0), ("ahead", 0.01))
    ]
    assert runs[0].stdout == runs[1].stdout
    assert json.loads(runs[0].stderr)["calls"] == json.loads(runs[1].stderr)["calls"]


def test_explain_names_the_test_that_guards_a_break(atonce, write):
    source = """import time, atonce
ask = atonce.unordered(lambda shelf: time.sleep(0.02) or shelf == "C")
for shelf in "ABCDE":
    answer = ask(shelf)
    if answer:
        break
"""
    report = atonce("explain", write("first.py", source))
    assert "first.py:5: an undecided branch" in report.stdout


MANY = """import atexit, os, sys, threading, time, atonce

free = threading.Event()
pause = atonce.unordered(time.sleep)

@atonce.unordered(limit=2)
def ask(number):
    os.write(1, b"began\\n")
    if number >= FIRST_HELD:
        free.wait()
    return number

@atexit.register
def let_the_queue_run():
    free.set()
    time.sleep(0.02)

def main():
    for number in range(1000):
        ENDING

main()
"""


def many(write, first_held, ending):
    """The calls from `first_held` on do not end until the program has, so only two of them begin while it runs."""
    return write("many.py", MANY.replace("FIRST_HELD", str(first_held)).replace("ENDING", ending))


@pytest.mark.parametrize(("ending", "status"), [("1 / (3 - ask(number))", 1), ("ask(number) == 3 and sys.exit(4)", 4)])
def test_queued_calls_are_dropped_when_the_program_ends(atonce, python, write, ending, status):
    script = many(write, 4, ending)
    done = atonce("run", script, status=status)
    assert done.stdout.count("began") <= 6
    assert done.stderr == python(script, status=status).stderr


def test_queued_calls_are_dropped_when_a_handler_leaves_their_loop(atonce, write):
    # No scan foresees the pauses. The first that outlasts the scout's rest brings on the scan that drops the calls.
    ending = """try: 1 / (3 - ask(number))
        except ZeroDivisionError: break
    for _ in range(10): pause(0.02 + 0 * time.time())
    free.set()
    time.sleep(0.02)"""
    assert atonce("run", many(write, 4, ending)).stdout.count("began") <= 6


def test_the_cap_on_calls_holds(atonce, write):
    assert atonce("run", many(write, 1000, "ask(number)"), "--max-calls", 7, status=3).stdout.count("began") == 7


def test_an_endless_loop_is_not_run_far_ahead(atonce, write):
    source = "import time, atonce\nask = atonce.unordered(str)\nwhile True:\n    ask(1)\n    1 / (time.time() < 0)\n"
    done = atonce("run", write("endless.py", source), "--stats", "-", status=1)
    assert json.loads(done.stderr.splitlines()[-1])["calls"] <= 130


@pytest.mark.races("Ctrl-C is sent while the scout may or may not be scanning")
def test_control_c_ends_the_wait(write):
    script = many(write, 0, "ask(number)")
    with started([COMMAND, "run", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == process.stdout.readline() == b"began\n"
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=120)
    assert not output
    assert errors.endswith(b"KeyboardInterrupt\n")


def test_code_without_source_runs_in_order(python):
    source = "import atonce\nwith atonce.Run() as run: print([atonce.unordered(str)(n) for n in (1, 2)])\n"
    done = python("-", stdin=source + "print(run.stats['fallbacks'] > 0)")
    assert done.stdout == "['1', '2']\nTrue\n"


def test_under_pytest(python, write, tmp_path):
    source = """import atonce
from support import rounds

@atonce.opportunistic
def test_answers():
    rounds.gate = rounds.Gate([3])
    for word in "abc":
        assert word in rounds.ask(word)
    assert not rounds.gate.stall
"""
    inner = write("test_inner.py", source)
    python("-m", "pytest", "-p", "no:cacheprovider", inner, cwd=tmp_path, env={"PYTEST_ADDOPTS": None})


def test_in_a_notebook(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    cells = [
        "import atonce\nfrom support import rounds\nrounds.gate = rounds.Gate([3, 3])",
        "def twice(word):\n    return rounds.ask(word * 2)\n\n@atonce.opportunistic\ndef main():\n"
        "    return [twice(word) for word in 'abc']",
        "print(main())\nwith atonce.Run():\n    for word in 'xyz':\n        print(twice(word))\n"
        "print(rounds.gate.stall)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.execute(notebook, cwd=tmp_path, startup_timeout=240)
    shown = "".join(output.get("text", "") for output in notebook.cells[-1].outputs)
    assert shown == "['<aa>', '<bb>', '<cc>']\n<xx>\n<yy>\n<zz>\nNone\n"


def test_an_audit_hook_sees_nothing_of_the_scout(atonce, write, tmp_path):
    source = """import sys, atonce
ask, opened = atonce.unordered(str), []
sys.addaudithook(lambda event, arguments: event == "open" and arguments[0] == "data" and opened.append(1))
ask(1)
print(ask(open("data").read()), len(opened))
"""
    write("data", "text")
    assert atonce("run", write("audited.py", source), cwd=tmp_path).stdout == "text 1\n"


def test_an_import_hook_holds_nothing_back(python, write):
    source = """import sys, atonce
from support import rounds

class Finder:
    def find_spec(self, *arguments):
        return None

sys.meta_path.insert(0, Finder())
rounds.gate = rounds.Gate([3])
with atonce.Run():
    for number, word in enumerate("abc"):
        print(rounds.ask(f"{number} {word}".format()))
print(rounds.gate.stall)
"""
    assert python(write("hooked.py", source)).stdout.endswith("None\n")
