"""Small programs, each run in order and ahead: the outcomes are equal, and the calls overlap as the program says."""

from pathlib import Path

import pytest

import atonce
from support.rounds import cases_in, check, load

PROGRAMS = Path(__file__).parent / "programs"
PACKAGE_CASES = cases_in(PROGRAMS / "packages.py")
CASES = [
    case
    for name in ("hosts", "installed", "language", "libraries", "output", "safety", "unseen")
    for case in cases_in(PROGRAMS / f"{name}.py")
]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_case(case):
    check(case)


@pytest.mark.parametrize("case", PACKAGE_CASES, ids=lambda case: case.__name__)
def test_package(case):
    pytest.importorskip(case.__name__.split("_")[1])
    check(case)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_process_overlaps_its_calls():
    assert load(PROGRAMS / "hosts.py").fork_and_wait() == 0


def test_scouting_costs_a_few_steps_for_each_call(write):
    source = "def main(ask, count):\n    return [ask(ask(f'b {ask(n).strip()}') + 'c') for n in range(count)]\n"
    with atonce.Run() as run:
        load(write("stages.py", source)).main(atonce.unordered(str), 2000)
    assert (run.stats["calls"], run.stats["calls_wasted"]) == (6000, 0)
    assert run.stats["work"] <= 100 * 6000


READS_IN_A_RUN = """
import threading, atonce

together = threading.Barrier(3, timeout=60)

@atonce.readonly
def read(name):
    together.wait()
    return name

try:
    with atonce.Run():
        sizes = [len(read(name).split()[0]) for name in ["a", "bb", "ccc"]]
except IndexError:
    sizes = None
print(sizes)
"""


def test_a_run_is_no_handler_that_holds_reads_back(python, write):
    assert python(write("reads.py", READS_IN_A_RUN)).stdout == "[1, 2, 3]\n"


def test_a_stream_is_left_as_it_was_once_no_early_call_remains(atonce, write):
    """It has a process of its own, since a wasted call of another test keeps the streams wrapped while it lasts."""
    program = """
import atonce, sys, threading
meeting = threading.Barrier(3, timeout=60)
@atonce.unordered
def work(word):
    print(word)
    meeting.wait()
before = sorted(vars(sys.stdout))
for word in "abc":
    work(word)
print(sorted(vars(sys.stdout)) == before)
"""
    assert atonce("run", write("a.py", program)).stdout == "a\nb\nc\nTrue\n"
