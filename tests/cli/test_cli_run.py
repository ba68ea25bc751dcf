"""`atonce run`: how a program gets in, how its output gets out, and how a run ends."""

import json
import re
import signal
import subprocess
import sys

import pytest

from support.paths import COMMAND, PACKAGES, ROOT, SANITIZED
from support.process import run, started
from support.terminal import Terminal

PROGRAMS = ROOT / "tests/cli/programs"
FIB = PROGRAMS / "fib.hs"
SAMPLES = {
    "hs": ('größe = "λ→ü"\nmain = putStrLn größe\n', "λ→ü\n"),
    "rec": ((PROGRAMS / "peano.rec").read_text(), "s(s(d0))\n"),
    "py": ("import sys\nprint(6 * 7)\n", "42\n"),
}
ENDLESS = "let go n = if n < 0 then n else go (n + 1) in go 0"
COUNTERS = ["steps", "work", "rules", "hits", "levels", "calls", "calls_shared", "calls_wasted", "fallbacks"]
COUNTERS += ["saved", "seconds"]

each_language = pytest.mark.parametrize("language", SAMPLES)


@each_language
@pytest.mark.parametrize("name", ["a folder/my prögram.{}", "LOUD.{}", "no-extension"])
def test_a_file_may_have_any_name(atonce, write, language, name):
    source, output = SAMPLES[language]
    assert atonce("run", write(name.format(language.upper() if "LOUD" in name else language), source)).stdout == output


@each_language
@pytest.mark.parametrize("words", [["-"], ["/dev/stdin"], ["-", "--language", "{}"]])
def test_a_program_may_come_on_standard_input(atonce, language, words):
    source, output = SAMPLES[language]
    assert atonce("run", *(word.format(language) for word in words), stdin=source).stdout == output


@each_language
def test_a_program_may_come_from_a_pipe(language):
    source, output = SAMPLES[language]
    assert run("bash", "-c", '"$0" run <(cat)', COMMAND, stdin=source).stdout == output


def test_a_closed_standard_input_is_no_program():
    assert "cannot read standard input" in run("sh", "-c", '"$0" run - <&-', COMMAND, status=2).stderr


def test_an_endless_source_is_refused(atonce):
    assert "at most 64 MB" in atonce("run", "/dev/zero", "--language", "hs", status=2).stderr


@each_language
def test_a_file_saved_on_windows_runs_the_same(atonce, write, language):
    source, output = SAMPLES[language]
    assert atonce("run", write(f"a.{language}", "\ufeff" + source.rstrip().replace("\n", "\r\n"))).stdout == output


@pytest.mark.parametrize("locale", ["C", "POSIX", "de_DE.ISO-8859-1", "tr_TR.UTF-8"])
def test_the_locale_changes_nothing(atonce, write, locale):
    program = write("ü.hs", SAMPLES["hs"][0])
    done = atonce("run", program, "-e", "length größe", "--stats", "-", env={"LC_ALL": locale})
    assert done.stdout == "3\n"
    assert json.loads(done.stderr)["seconds"] >= 0


def test_text_that_is_not_utf8_is_named_as_such(atonce, write):
    assert "not UTF-8" in atonce("run", write("a.hs", "main = print 1 -- é".encode("latin-1")), status=2).stderr


def test_an_expression_needs_no_file(atonce):
    assert atonce("run", "-e", "-2 ^ 3").stdout == "-8\n"


def test_options_may_stand_on_either_side_of_the_file(atonce):
    assert atonce("run", "--strategy=memo", "-e", "fib 90", FIB, "--depth", "1").stdout == "2880067194370816120\n"


def test_the_program_reads_standard_input(atonce, write):
    assert atonce("run", write("a.hs", "main = interact reverse"), stdin="añb").stdout == "bña"


def test_stats_hold_every_counter(atonce, tmp_path):
    done = atonce("run", FIB, "--stats", tmp_path / "stats.json")
    assert (done.stdout, done.stderr) == ("610\n", "")
    assert list(json.loads((tmp_path / "stats.json").read_text())) == COUNTERS


def test_stats_are_written_when_a_limit_stops_the_run(atonce, tmp_path):
    done = atonce("run", "-e", ENDLESS, "--max-steps", "1e4", "--stats", tmp_path / "stats.json", status=3)
    assert "steps" in done.stderr
    assert json.loads((tmp_path / "stats.json").read_text())["steps"] in range(9_900, 10_100)


def test_output_comes_before_the_error_that_follows_it(write):
    program = write("a.hs", 'main = do\n  print 1\n  print (error "oops")')
    assert re.fullmatch(
        r"(?s)1\n.*oops.*", run("sh", "-c", '"$0" run --untyped "$1" 2>&1', COMMAND, program, status=1).stdout
    )


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("fast.hs", "main = mapM_ print [1 ..]"),
        ("fast.py", "import itertools\nfor n in itertools.count(1):\n    print(n)"),
    ],
)
def test_a_closed_pipe_ends_the_run_quietly(write, name, source):
    done = run("sh", "-c", '"$0" run "$1" | head -n 1', COMMAND, write(name, source))
    assert (done.stdout, done.stderr) == ("1\n", "")


def test_a_line_reaches_a_pipe_while_the_program_still_runs(write):
    program = write("a.hs", f"main = do\n  print 1\n  print ({ENDLESS})")
    with started([COMMAND, "run", program], stdout=subprocess.PIPE) as process:
        line = process.stdout.readline()
        process.kill()
    assert line == b"1\n"


def test_lost_output_is_a_failure():
    done = run("sh", "-c", '"$0" run "$1" >/dev/full', COMMAND, FIB, status=1)
    assert "cannot write the output: No space left" in done.stderr


@pytest.mark.skipif(SANITIZED, reason="the address sanitizer needs all the address space")
@pytest.mark.parametrize("flags", [[], ["--max-memory", "1T"]])
@pytest.mark.parametrize(
    "hog", ["let xs = [1 ..] in length xs + head xs", "foldr (+) 0 [1 ..]", "let f n = seq n (f (n * n)) in f (2 ^ 64)"]
)
def test_running_out_of_memory_is_status_3(hog, flags):
    done = run("sh", "-c", 'ulimit -v 120000; exec "$@"', "sh", COMMAND, "run", "-e", hog, *flags, status=3)
    assert "memory" in done.stderr


@pytest.mark.races("Ctrl-C is typed while the program runs")
def test_a_long_run_shows_progress_and_ctrl_c_gives_the_counters():
    with Terminal(COMMAND, "run", "-s", "lazy", "-e", ENDLESS) as terminal:
        terminal.expect(r"steps [\d,]+.*Ctrl-C stops")
        terminal.type("\x03")
        status, shown = terminal.finish()
    assert status == -signal.SIGINT
    assert re.search(r"interrupted \(steps [\d,]+, .* s\)", shown)


@pytest.mark.races("Ctrl-C is typed while the program runs")
def test_ctrl_c_stops_a_program_that_waits_for_input(write):
    with Terminal(COMMAND, "run", write("a.hs", 'main = interact ("name?" ++)')) as terminal:
        terminal.expect(r"name\?")
        terminal.type("\x03")
        assert terminal.finish()[0] == -signal.SIGINT


@pytest.mark.races("Ctrl-C is typed while the program runs")
def test_ctrl_c_gives_the_counters_of_a_python_program(write):
    script = write(
        "a.py", "import atonce, time\natonce.unordered(abs)(1)\nprint('ready')\nwhile True:\n    time.sleep(0.1)"
    )
    with Terminal(COMMAND, "run", script) as terminal:
        terminal.expect("ready")
        terminal.type("\x03")
        status, shown = terminal.finish()
    assert status == -signal.SIGINT
    assert re.search(r"(?s)KeyboardInterrupt.*interrupted \(.*calls 1, .* s\)", shown)


def test_the_limit_on_processor_time_ends_a_run():
    done = run("bash", "-c", 'ulimit -c 0; ulimit -St 1; exec "$@"', "-", COMMAND, "run", "-e", ENDLESS, status=None)
    assert done.returncode == -signal.SIGXCPU


@pytest.mark.parametrize("strategy", ["lazy", "auto"])
def test_python_keeps_its_handlers_of_the_collectors_signals(python, write, strategy):
    script = f"""
import atonce, signal

for number in (signal.SIGXCPU, signal.SIGPWR):
    signal.signal(number, lambda number, _: print(signal.Signals(number).name))

@atonce.opportunistic(strategy="{strategy}")
def double(n):
    return 2 * n

print(double(2))
signal.raise_signal(signal.SIGXCPU)
signal.raise_signal(signal.SIGPWR)
"""
    assert python(write("a.py", script)).stdout == "4\nSIGXCPU\nSIGPWR\n"


def test_python_gets_its_arguments_and_its_status_passes_through(atonce, write):
    script = write("a.py", "import sys\nprint(sys.argv[1:])\nsys.exit(7)")
    assert atonce("run", script, "--", "-h", "a=b", "--", "", status=7).stdout == "['-h', 'a=b', '--', '']\n"


def test_python_is_that_of_the_active_virtual_environment(atonce, write, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    script = write("a.py", "import sys, atonce\nprint(sys.prefix, atonce.__file__)")
    done = atonce("run", script, env={"VIRTUAL_ENV": tmp_path / "env", "ATONCE_PYTHON": None, "PYTHONPATH": None})
    assert done.stdout == f"{tmp_path / 'env'} {PACKAGES / 'atonce/__init__.py'}\n"


def test_files_in_the_current_folder_do_not_shadow_modules(atonce, write, tmp_path):
    for name in ("atonce.py", "functools.py"):
        write(name, "raise SystemExit(9)")
    assert atonce("run", write("elsewhere/a.py", "print(1)"), cwd=tmp_path, env={"PYTHONPATH": None}).stdout == "1\n"


def test_a_missing_interpreter_is_explained(atonce, write):
    done = atonce("run", write("a.py", ""), env={"ATONCE_PYTHON": "/no/python"}, status=2)
    assert "cannot start /no/python" in done.stderr
