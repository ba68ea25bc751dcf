"""`atonce compare`."""

import csv
import json
import os
import re
import signal
import subprocess
from xml.etree import ElementTree

import pytest

from support.paths import COMMAND, ROOT
from support.process import HANG_SECONDS, run
from support.terminal import Terminal

PROGRAMS = ROOT / "tests/cli/programs"
FIB = PROGRAMS / "fib.hs"
SVG = "{http://www.w3.org/2000/svg}"
PATIENT = ["--timeout", HANG_SECONDS]


@pytest.fixture
def rows(atonce):
    def compare(path, *words, **options):
        return json.loads(atonce("compare", path, "--format", "json", *PATIENT, *words, **options).stdout)

    return compare


def test_the_table_has_an_aligned_row_for_each_strategy(atonce):
    heading, *lines = atonce("compare", FIB, *PATIENT).stdout.splitlines()
    assert heading.split() == ["strategy", "result", "steps", "work", "rules", "levels", "gain", "time", "memory"]
    assert [line.split()[:2] for line in lines] == [
        [strategy, "610"] for strategy in ["name", "lazy", "fully-lazy", "memo", "ultimate", "auto"]
    ]
    assert {len(line) for line in lines} == {len(heading)}


def test_partial_joins_when_something_is_shared(rows):
    assert "partial" in [row["strategy"] for row in rows(FIB, "--share", "fib:1")]


def test_a_row_counts_what_a_run_counts(atonce, rows):
    for row in rows(FIB, "-s", "lazy,memo", "-s", "ultimate"):
        stats = json.loads(atonce("run", FIB, "-s", row["strategy"], "--stats", "-").stderr)
        del stats["seconds"]
        assert stats.items() <= row.items()
        assert row["memory"] > 1 << 20


def test_the_gain_estimates_the_ratio_to_lazy_evaluation(rows):
    lazy, memo = rows(FIB, "-s", "lazy,memo", "-e", "fib 20")
    assert (lazy["gain"], memo["gain"]) == (1, pytest.approx(lazy["steps"] / memo["steps"], rel=0.05))


def test_savings_past_all_floats_are_still_json(rows):
    assert 1e200 < rows(FIB, "-s", "memo", "-e", "fib 2000")[0]["saved"] < float("inf")


def test_csv_holds_what_json_holds(atonce, rows):
    words = ["-s", "lazy", "-e", '("a,b", fib 3)']
    [line] = csv.DictReader(atonce("compare", FIB, *words, *PATIENT, "--format", "csv").stdout.splitlines())
    [row] = rows(FIB, *words)
    assert list(line) == list(row)
    assert (line["result"], line["steps"]) == (row["result"], str(row["steps"]))
    assert row["result"] == '("a,b",2)'


def test_sizes_tell_an_exponential_from_a_line(rows):
    table = rows(FIB, "-s", "lazy,memo", "-e", "fib n", "--sizes", "12,16..24")
    assert [row["n"] for row in table] == [12, 16, 20, 24] * 2
    assert table[0]["growth"] == "1.62^n"
    assert float(table[-1]["growth"].removeprefix("n^")) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("""(n, length "n\\n", 'n', let n' = 1 in n' + n)""", "(7,2,'n',8)"),
        ('(\\n -> (n, "{n}")) {n}', '(7,"7")'),
    ],
)
def test_only_the_size_is_replaced(rows, expression, result):
    assert rows(FIB, "-s", "lazy", "-e", expression, "--sizes", "7")[0]["result"] == result


def test_a_sweep_sets_the_option(rows):
    low, high = rows(FIB, "-s", "memo", "--sweep", "max-level=100,2")
    assert (low["max-level"], high["max-level"]) == (2, 100)
    assert low["levels"] <= 2 < high["levels"]


def test_the_plot_has_a_point_for_each_row(atonce, tmp_path):
    words = ["-s", "lazy,memo", "-e", "fib n < 9 && True", "--sizes", "10,15,20", "--plot", tmp_path / "a.svg"]
    assert re.search(r"^lazy +1\.62\^n$", atonce("compare", FIB, *words, *PATIENT).stdout, re.MULTILINE)
    picture = ElementTree.parse(tmp_path / "a.svg")
    assert len(picture.findall(f"{SVG}circle")) == 6
    assert {"fib n < 9 && True", "lazy: 1.62^n"} <= {text.text for text in picture.iter(f"{SVG}text")}


def test_a_run_past_its_time_is_a_row_and_larger_sizes_are_skipped(rows):
    table = rows(FIB, "-s", "lazy", "-e", "fib n", "--sizes", "90,100", "--timeout", "0.2")
    assert [(row["outcome"], row["result"]) for row in table] == [("timeout", None), ("skipped", None)]


def test_a_run_past_a_limit_is_a_row(rows):
    table = rows(FIB, "-s", "lazy,memo", "-e", "fib 50", "--max-steps", "10000")
    assert [row["outcome"] for row in table] == ["limit", "done"]


def test_a_failure_is_a_row_with_its_message(atonce):
    printed = atonce("compare", FIB, "-s", "lazy,memo", "-e", 'error "oops"', *PATIENT, status=1).stdout
    assert printed.count("(failed)") == 2
    assert re.search(r"^lazy: .*oops", printed, re.MULTILINE)


def test_an_error_in_the_source_is_reported_once(atonce, write):
    done = atonce("compare", write("a.hs", "main = print x"), *PATIENT, status=2)
    assert (done.stdout, done.stderr.count("a.hs:1:14:")) == ("", 1)


def test_every_run_reads_the_same_input(rows, write):
    table = rows(write("a.hs", "main = interact (show . length)"), "-s", "lazy,auto", stdin="x" * 300_000)
    assert [row["result"] for row in table] == ["300000", "300000"]


def test_input_that_never_ends_is_not_waited_for():
    reader, writer = os.pipe()
    done = subprocess.run([COMMAND, "compare", FIB, "-s", "memo"], stdin=reader, timeout=HANG_SECONDS, check=False)
    os.close(reader)
    os.close(writer)
    assert done.returncode == 0


def test_the_program_may_come_on_standard_input(rows):
    assert [row["result"] for row in rows("-", "-s", "lazy,memo", stdin=FIB.read_text())] == ["610", "610"]


def test_the_program_may_come_from_a_pipe():
    done = run("bash", "-c", '"$0" compare <(cat "$1") -s lazy,memo', COMMAND, FIB)
    assert done.stdout.count(" 610 ") == 2


def test_rec_programs_are_compared_too(rows):
    assert {row["result"] for row in rows(PROGRAMS / "peano.rec")} == {"s(s(d0))"}


def test_python_is_compared_by_schedule(rows):
    table = rows(PROGRAMS / "shout.py", "--sizes", "2", "--", "{n}")
    assert [(row["schedule"], row["calls"], row["result"]) for row in table] == [
        (schedule, 2, "WORD 0\nWORD 1") for schedule in ["sequential", "dataflow", "ahead"]
    ]


def test_runs_that_print_different_things_are_pointed_out(atonce, write):
    script = write("a.py", "import os\nprint(os.getpid())")
    assert "did not all print the same" in atonce("compare", script, "--schedule", "sequential,ahead").stderr


@pytest.mark.races("Ctrl-C is typed while the program runs")
def test_ctrl_c_keeps_the_rows_so_far():
    with Terminal(COMMAND, "compare", FIB, "-s", "memo,lazy", "-e", "fib 90", *PATIENT) as terminal:
        terminal.expect("run 2 of 2")
        terminal.type("\x03")
        status, shown = terminal.finish()
    assert status == -signal.SIGINT
    assert "2880067194370816120" in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--sizes", "1,2"], "--sizes needs a place"),
        (["-e", "fib n", "--sizes", "1,,2"], "--sizes takes a whole number"),
        (["-e", "fib n", "--sizes", "1..1e9"], "at most 1000 numbers"),
        (["-e", "fib n", "--sizes", "5..1"], "ranges that rise"),
        (["--sweep", "dept=1"], "did you mean 'depth'?"),
        (["--sweep", "depth"], "as in depth=0,1,4"),
        (["--plot", "a.svg"], "--plot needs --sizes or --sweep"),
        (["--format", "xml"], "table, csv, json"),
        (["--timeout", "0"], "seconds above 0"),
        (["-s", "lazy,eager"], "eager"),
        (["--schedule", "ahead"], "is for Python"),
    ],
)
def test_wrong_usage(atonce, words, message):
    assert message in atonce("compare", FIB, *words, status=2).stderr
