"""Help, the version, and what the command says to wrong usage."""

import re
import shlex
import shutil

import pytest

from support.paths import BUILD, COMMAND, ROOT
from support.process import run
from support.terminal import Terminal

FIB = ROOT / "tests/cli/programs/fib.hs"
COMMANDS = ["run", "compare", "rules", "tune", "specialize", "transform", "show", "check", "explain", "report"]
COMMANDS += ["tabulate", "store", "repl"]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_is_listed_and_its_help_has_an_example(atonce, command):
    assert re.search(rf"^  {command} ", atonce("--help").stdout, re.MULTILINE)
    text = atonce(command, "--help").stdout
    assert text.startswith(f"Usage: atonce {command} ")
    assert text == atonce("help", command).stdout == atonce(command, "-h").stdout

    described, examples = re.split(r"\nExamples?:\n", text)
    assert f"  atonce {command} " in examples
    for example in re.findall(rf"^  atonce {command} (.*?)(?: -- .*| [|>].*)?$", examples, re.MULTILINE):
        for word in shlex.split(example):
            assert not re.match(r"--?\w", word) or re.search(rf" {word}\b", described)


def test_version_is_the_projects(atonce):
    version = re.search(r"version: '(.*?)'", (ROOT / "meson.build").read_text())[1]
    assert atonce("--version").stdout == f"atonce {version}\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "a command is needed"),
        (["rnu", FIB], "did you mean 'run'?"),
        ([FIB], f"did you mean 'atonce run {FIB}'?"),
        (["run"], "run needs FILE"),
        (["run", FIB, "extra"], "'extra' is one operand too many"),
        (["run", FIB, "--max-step=3"], "did you mean --max-steps?"),
        (["run", FIB, "-x"], "run has no option -x"),
        (["run", FIB, "-e"], "missing argument for -e"),
        (["run", FIB, "-s", "eager"], "fully-lazy"),
        (["run", FIB, "--depth", "-1"], "--depth takes a whole number"),
        (["run", FIB, "--max-steps", "1.5"], "--max-steps takes a whole number"),
        (["run", FIB, "--max-steps", ""], "--max-steps takes a whole number"),
        (["run", FIB, "--max-memory", "lots"], "--max-memory takes a size"),
        (["run", FIB, "--schedule", "ahaed"], "did you mean 'ahead'?"),
        (["run", FIB, "--schedule", "ahead"], "--schedule is for Python"),
        (["run", FIB, "--language", "rec", "--", "a"], "arguments after -- are for Haskell and Python"),
        (["run", FIB, "--resume"], "--resume needs the --store"),
        (["run", FIB, "--trace", "-"], "--trace needs a file"),
        (["run", FIB, "--trace", "new", "--stats", "./new"], "it is the trace"),
        (["run", FIB, "--trace", "new", "--store", "new"], "it is the store"),
        (["run", FIB, "-s", "partial"], "--share"),
        (["run", FIB, "--share", "fob"], "fib"),
        (["run", FIB, "--stats", "/no/such/folder/stats.json"], "cannot write /no/such/folder/stats.json"),
        (["run", "missing.hs"], "cannot read missing.hs: No such file"),
        (["run", "missing.py"], "cannot read missing.py: No such file"),
        (["run", ROOT], "Is a directory"),
        (["run", ROOT / "meson.build"], "cannot tell the language"),
    ],
)
def test_wrong_usage_is_status_2_with_a_reason(atonce, words, message):
    done = atonce(*words, status=2)
    assert message in done.stderr
    assert done.stdout == ""


INPUTS = {
    "a.hs": "f x = x\nmain = print (f 1)",
    "a.py": "import helper",
    "helper.py": "print(1)",
    "steps": "define g x = f x",
    "data": "",
    "step-0000.dot": "main = print 1",
}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("run a.py --stats a.py", "the input"),
        ("run a.py --trace ./a.py", "the input"),
        ("run a.py --trace data -- data", "the input"),
        ("run a.py --store data -- data", "the input"),
        ("run a.hs --stats data < data", "the input"),
        ("run a.py --trace helper.py", "a source file"),
        ("compare a.py --sizes 1,2 --plot helper.py", "a source file"),
        ("transform a.hs steps -o steps", "the input"),
        ("transform a.hs - -o steps < steps", "the input"),
        ("specialize - -e 'f 1' -o a.hs < a.hs", "the input"),
        ("tabulate a.hs f 0..1 -o a.hs", "the input"),
        ("show step-0000.dot --language hs --as dot --steps 1 -o .", "the input"),
    ],
)
def test_no_output_destroys_an_input(write, tmp_path, line, reason):
    files = {write(name, text): text for name, text in INPUTS.items()}
    assert f"it is {reason}" in run("sh", "-c", f'"$0" {line}', COMMAND, cwd=tmp_path, status=2).stderr
    assert {path: path.read_text() for path in files} == files


@pytest.mark.parametrize("output", ["f", "old.hs"])
def test_a_derived_program_replaces_any_other_file(atonce, write, tmp_path, output):
    old = write(output, "")
    atonce("tabulate", write("a.hs", INPUTS["a.hs"]), "f", "0..1", "-o", output, cwd=tmp_path)
    assert "main" in old.read_text()


@pytest.mark.parametrize("size", ["8M", "8m", "8MB", "8MiB", "0.0078125G", "8192K", "8388608"])
def test_sizes_are_read_as_people_write_them(atonce, size):
    hog = "let xs = [1 ..] in length xs + head xs"
    assert "8.0" in atonce("run", "-e", hog, "--max-memory", size, status=3).stderr


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_obeys_the_terminal(variables, coloured):
    with Terminal(COMMAND, "run", "-e", "nothing", env=variables) as terminal:
        status, shown = terminal.finish()
    assert (status, "\033[" in shown) == (2, coloured)


def test_a_pipe_gets_no_colour(atonce):
    assert "\033" not in atonce("run", "-e", "nothing", status=2).stderr + atonce("--help").stdout


@pytest.mark.parametrize(
    ("line", "completions"),
    [
        ("atonce co", ["compare"]),
        ("atonce run --max-s", ["--max-steps"]),
        ("atonce run -s f", ["fully-lazy"]),
        ("atonce compare x.hs --format ", ["table", "csv", "json"]),
        ("atonce compare --schedule a", ["ahead"]),
        ("atonce run --strategy = m", ["memo"]),
        ("atonce store ", ["info", "prune", "copy"]),
        ("atonce run fi", []),
    ],
)
def test_bash_completion(line, completions):
    script = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _atonce atonce "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    assert run("bash", "-c", script, "bash", BUILD / "atonce.bash", *line.split(" ")).stdout.split() == completions


@pytest.mark.skipif(not shutil.which("man"), reason="needs man")
def test_the_manual_page_renders_without_warnings():
    done = run("man", "--warnings", "--local-file", BUILD / "atonce.1", env={"MANWIDTH": "100", "LD_PRELOAD": None})
    assert done.stderr == ""
    assert all(f"atonce {command} " in done.stdout for command in COMMANDS)
