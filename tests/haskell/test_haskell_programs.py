"""Whole programs print the bytes that GHC 9.0 prints: each .out file is `runghc NAME.hs < NAME.in`."""

import subprocess
from pathlib import Path

import pytest

from support.paths import COMMAND, ROOT
from support.process import started

HERE = Path(__file__).parent
PROGRAMS = sorted((HERE / "programs").glob("*.hs"))
STRATEGIES = ["lazy", "fully-lazy", "memo", "ultimate", "auto"]
FAILS = "⊥"


def rows(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [line.split("  ==>  ") for line in lines if line and not line.startswith("--")]


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_prints_what_ghc_prints(atonce, program, strategy):
    given = program.with_suffix(".in")
    done = atonce("run", program, "-s", strategy, stdin=given.read_bytes() if given.exists() else b"")
    assert done.stdout == program.with_suffix(".out").read_bytes()


@pytest.mark.parametrize("flags", [[], ["--untyped"]], ids=["typed", "untyped"])
def test_the_library_is_exactly_as_lazy_as_ghcs(atonce, write, flags):
    empty = write("empty.hs", "")
    differences = {}
    for expression, expected in rows("library.txt"):
        done = atonce("run", empty, "-e", expression, *flags, status=None)
        if (done.returncode == 1) != expected.endswith(FAILS):
            differences[expression] = done.stderr
        elif done.stdout.rstrip("\n") != expected.removesuffix(FAILS):
            differences[expression] = done.stdout
    assert differences == {}


@pytest.mark.parametrize(("program", "expected"), rows("errors.txt"))
def test_an_error_says_where_and_why(atonce, program, expected):
    status, message = expected.split(" ", 1)
    done = atonce("run", "-", "--untyped", stdin=program.replace("↵", "\n") + "\n", status=int(status))
    assert done.stderr.removeprefix("<stdin>:").removeprefix("atonce: ").startswith(message)


def test_an_error_shows_its_line_and_a_caret(atonce):
    done = atonce("run", "-", stdin="n = 1\nmain = print (lenght [n])\n", status=2)
    assert done.stderr.splitlines() == [
        "<stdin>:2:15: 'lenght' is not defined; did you mean 'length'?",
        "    2 | main = print (lenght [n])",
        "      |               ^",
    ]


def test_every_function_of_the_prelude_compiles(atonce):
    """A function is translated only when it is used, so a fault in one would show nowhere else."""
    text = "".join(path.read_text() for path in (ROOT / "frontends/haskell/prelude").glob("*.hs"))
    names = {line.split()[0] for line in text.splitlines() if line[:1] not in " -" and "::" not in line}
    names -= {"data", "newtype", "infix", "infixl", "infixr"}
    assert (
        atonce("run", "-", "--untyped", stdin=f"main = print (length [{', '.join(names)}])").stdout == f"{len(names)}\n"
    )


def test_output_before_a_failure_is_kept(atonce):
    done = atonce("run", "-", stdin='main = do\n  print 1\n  putStr ("ab" ++ error "no")\n  print 2', status=1)
    assert (done.stdout, done.stderr) == ("1\nab", "<stdin>:3:19: no\n")


def test_interact_answers_each_line_before_the_next(write):
    program = write("echo.hs", "main = interact (unlines . map reverse . lines)")
    with started([COMMAND, "run", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for line, answer in [("abc\n", "cba\n"), ("né\n", "én\n")]:
            process.stdin.write(line.encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == answer
    assert process.returncode == 0


def test_input_is_utf8_wherever_a_read_cuts_it(atonce, write):
    program = write("count.hs", "main = interact (show . length)")
    assert atonce("run", program, stdin="a中\0😀".encode() * 5000).stdout == b"20000"
    assert b"not UTF-8" in atonce("run", program, stdin=b"caf\xe9", status=1).stderr
