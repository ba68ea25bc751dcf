"""`explain`, `tune`, `--share` and Ctrl-C say why a Python function is not shared."""

import re
import signal
import subprocess

import pytest

from support.paths import COMMAND
from support.process import started

FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n"
NOISY = """\
def note(n):
    print(end="")
def fib(n):
    note(n)
    return n if n < 2 else fib(n - 1) + fib(n - 2)
"""
COUNTING = """\
calls = 0
def fib(n):
    global calls
    calls += 1
    return n if n < 2 else fib(n - 1) + fib(n - 2)
"""


def test_explain_reports_a_shared_function_apart_from_the_output(atonce, write):
    done = atonce("explain", write("a.py", FIB + "print(fib(90))"), "-s", "auto")
    assert done.stderr == "2880067194370816120\n"
    assert done.stdout.splitlines()[3].endswith("a.py:1  yes")
    assert "not shared" not in done.stdout and "annotated" not in done.stdout


def test_explain_stops_a_program_that_never_ends_even_in_a_thread(atonce, write):
    source = COUNTING + "import threading\nthreading.Thread(target=fib, args=[90]).start()"
    report = atonce("explain", write("a.py", source), "-s", "auto").stdout
    assert "was stopped after" in report
    assert "a.py:4: 'fib' is not shared: " in report and "| calls += 1" in report


@pytest.mark.parametrize("flags", ["-s auto", "-s memo", "-s ultimate", "--schedule dataflow -s auto"])
def test_explain_names_the_line_in_the_function_that_is_called(atonce, write, flags):
    report = atonce("explain", write("a.py", NOISY + "fib(16)"), *flags.split()).stdout
    assert re.search("a.py:2: 'fib' is not shared: it (calls|uses) print", report)


def test_explain_says_when_no_call_repeats(atonce, write):
    source = (
        "def nodes(n, depth):\n    return depth and nodes(2 * n, depth - 1) + nodes(2 * n + 1, depth - 1)\nnodes(1, 12)"
    )
    report = atonce("explain", write("a.py", source), "-s", "auto").stdout
    assert "a.py:1: 'nodes' is not shared: its calls were not seen to repeat" in report


def test_explain_reports_on_a_program_that_fails_and_on_its_calls(atonce, write):
    source = FIB + "import atonce\natonce.unordered(lambda n: n)(fib(30)) / 0"
    done = atonce("explain", write("a.py", source), "-s", "auto", status=1)
    assert "ZeroDivisionError" in done.stderr
    assert "fib" in done.stdout and "Critical path" in done.stdout


@pytest.mark.parametrize("flags", ["--share fib", "-s memo --share fib", "-s partial --share fib:1"])
@pytest.mark.parametrize(("source", "line"), [(NOISY, 2), (COUNTING, 4)], ids=["prints", "counts"])
def test_a_share_that_cannot_apply_says_so_once(atonce, write, flags, source, line):
    done = atonce("run", write("a.py", source + "print(fib(12))"), *flags.split())
    assert done.stdout == "144\n"
    assert done.stderr.count(f"a.py:{line}: RuntimeWarning: --share fib cannot apply: it ") == 1


def test_an_interrupted_long_run_points_to_explain(write):
    source = "import time\nwhile time.process_time() < 1: pass\nprint(flush=True)\nwhile True: time.sleep(0.01)"
    path = write("a b.py", source)
    command = COMMAND, "run", path, "-s", "memo", "--", "7"
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read().endswith(f"atonce explain '{path}' -s memo -- 7\n")


def test_tune_prints_flags_under_which_the_program_ends(atonce, write):
    path = write("a.py", FIB + "import sys\nprint(fib(int(sys.argv[1]) + int(input())))")
    report = atonce("tune", path, "--", 80, stdin="10").stdout
    assert "--schedule ahead" in next(line for line in report.splitlines() if "did not end" in line)
    flags = report.splitlines()[-1].split()
    assert atonce("run", path, *flags, "--", 80, stdin="10").stdout == "2880067194370816120\n"


def test_tune_makes_no_external_call_and_shows_a_failure(atonce, write, tmp_path):
    paid = tmp_path / "paid"
    source = f"import atonce\n@atonce.unordered\ndef ask(): open({str(paid)!r}, 'w')\nask()"
    assert "external calls" in atonce("tune", write("a.py", source), status=2).stderr
    assert not paid.exists()
    assert "ZeroDivisionError" in atonce("tune", write("b.py", "1 / 0"), status=1).stderr
