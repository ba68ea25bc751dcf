"""The grammar of typed programs, and derived instances. Each .out file in syntax/ is what `runghc` 9.0 prints."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "syntax"
PROGRAMS = sorted(FOLDER.glob("*hs"))
REFUSALS = [
    line.split("  ==>  ")
    for line in (FOLDER / "refusals.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("--")
]


@pytest.mark.parametrize("strategy", ["lazy", "ultimate"])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_prints_what_ghc_prints(atonce, program, strategy):
    done = atonce("run", program, "-s", strategy)
    assert (done.stdout, done.stderr) == (program.with_suffix(".out").read_text(encoding="utf-8"), "")


@pytest.mark.parametrize(("program", "message"), REFUSALS)
def test_a_refusal_says_where_and_why(atonce, program, message):
    """If the program can run without types, the refusal is in a note, and then it fails for having no `main`."""
    done = atonce("run", "-", stdin=program.replace("↵", "\n") + "\n", status=2)
    assert f"<stdin>:{message}" in done.stderr.splitlines()[0]


@pytest.mark.parametrize("name", ["marked.lhs", "typeset.lhs", "conditionals.hs"])
def test_text_that_is_prepared_may_come_from_windows(atonce, write, name):
    program = FOLDER / name
    path = write(name.upper(), "\ufeff" + program.read_text().rstrip().replace("\n", "\r\n"))
    assert atonce("run", path).stdout == program.with_suffix(".out").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Prose.\n\n> main = print (1 +)\n  \n> f = )\n", "5:7: expected an expression"),
        ("> main = do\n    print 1\n", "2:1: this line touches the program"),
        ("Prose.\n> main = print 1\n", "1:1: this line touches the program"),
        ("Prose.\n\\begin{code}\nmain = print 1\n", "2:1: this \\begin{code} has no \\end{code}"),
        ("main = print 1\n", "1:1: there is no 'main'"),
    ],
)
def test_a_literate_programs_error_has_its_place_as_written(atonce, write, text, message):
    assert f"a.lhs:{message}" in atonce("run", write("a.lhs", text), status=2).stderr


def test_a_literate_program_may_have_conditionals(atonce, write):
    text = "> {-# LANGUAGE CPP #-}\n#if 0\n> main = print 1\n#else\n> main = print 2\n#endif\n"
    assert atonce("run", write("a.lhs", text)).stdout == "2\n"


def test_an_expression_needs_no_pragma(atonce, write):
    expression = r"map (\case (!n, _) -> if | n > 1 -> 'a' | otherwise -> 'b') (map (,()) [1, 2])"
    assert atonce("run", write("a.hs", ""), "-e", expression).stdout == '"ba"\n'


def test_macros_that_double_are_refused(atonce):
    macros = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(60))
    done = atonce("run", "-", stdin="{-# LANGUAGE CPP #-}\n" + macros + "x = M60\n", status=2)
    assert "62:1: the macros of this file stand for more than 8 MB" in done.stderr


@pytest.mark.parametrize(
    ("start", "level"),
    [
        ("class C a\nx :: ", "a -> "),
        ("class C a\nx :: ", "["),
        ("class C a\nx = r ", "{a = 1} "),
        ("class C a\nx = ", "C {a = "),
        ("{-# LANGUAGE MultiWayIf #-}\nx = ", "if | "),
        ("{-# LANGUAGE CPP #-}\n#if ", "("),
    ],
)
def test_deep_nesting_is_refused(atonce, start, level):
    assert "nested more than 2000 deep" in atonce("run", "-", stdin=start + level * 10_000, status=2).stderr


def test_a_type_of_many_constructors_derives_its_instances(atonce):
    plain = " | ".join(f"A{i}" for i in range(1000))
    full = " | ".join(f"B{i} Int" for i in range(1000))
    program = (
        f"data A = {plain} deriving (Eq, Ord, Show, Read, Enum, Bounded)\n"
        f"data B = {full} deriving (Eq, Ord, Show)\n"
        'main = print (succ (read "A998") == (maxBound :: A), length [A5 ..], max (B998 2) (B999 1))\n'
    )
    assert atonce("run", "-", stdin=program).stdout == "(True,995,B999 1)\n"


def test_a_record_of_the_most_fields_derives_its_instances(atonce):
    fields = ", ".join(f"f{i}" for i in range(250))
    program = (
        "import Data.Ix\n"
        f"data R = R {{{fields} :: Bool}} deriving (Eq, Ord, Show, Read, Bounded, Ix)\n"
        "r = minBound {f249 = True}\n"
        "main = print (read (show r) == r, r > minBound, index (minBound, r) r, length (range (minBound, r)))\n"
    )
    assert atonce("run", "-", stdin=program).stdout == "(True,True,1,2)\n"
