"""Which failed tests CI runs again."""

import re

import pytest

from support.paths import ROOT

pytestmark = pytest.mark.long

TESTS = """
import os, sys, pytest
from pathlib import Path
from support.process import run

def first_time(name):
    return not Path(name).exists() and not Path(name).touch()

def test_unmarked():
    assert not first_time("unmarked")

@pytest.mark.races("a thread")
def test_marked():
    assert not first_time("marked")

@pytest.mark.races("a thread")
def test_crashed_program():
    assert not first_time("program") or run("sh", "-c", "exit 139", status=None).stdout

@pytest.mark.races("a thread")
def test_sanitizer():
    assert not first_time("sanitizer") or run("sh", "-c", "echo a.c:1: runtime error: overflow >&2").stdout

@pytest.mark.races("a thread")
def test_crashed_worker():
    if first_time("worker"):
        os._exit(1)
"""


@pytest.fixture
def run_pytest(python, write, tmp_path):
    def execute(tests, *options, status):
        arguments = ["-m", "pytest", "-p", "support.races", write("test_it.py", tests), *options]
        env = {"PYTHONPATH": ROOT / "tests", "PYTEST_ADDOPTS": "", "ATONCE_RERUNS": tmp_path / "reruns.txt"}
        return python(*arguments, cwd=tmp_path, env=env, status=status)

    return execute


def test_only_a_marked_test_that_met_no_crash_runs_again(run_pytest, tmp_path):
    pytest.importorskip("pytest_rerunfailures")
    pytest.importorskip("xdist")
    shown = run_pytest(TESTS, "--rerun-races", "-n1", "-rf", status=1).stdout
    failed = set(re.findall(r"FAILED test_it.py::test_(\w+)", shown))
    assert failed == {"unmarked", "crashed_program", "sanitizer", "crashed_worker"}
    assert "1 passed" in shown and (tmp_path / "reruns.txt").read_text() == "test_it.py::test_marked\n"


def test_the_mark_needs_a_reason(run_pytest):
    tests = "import pytest\n@pytest.mark.races\ndef test_it(): pass"
    assert "say what the test races" in run_pytest(tests, status=4).stderr
