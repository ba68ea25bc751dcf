"""`atonce repl`, from a pipe and at a terminal."""

import re

import pytest

from support.paths import COMMAND, ROOT
from support.process import run
from support.terminal import Terminal

PROGRAMS = ROOT / "tests/cli/programs"
FIB = PROGRAMS / "fib.hs"


@pytest.fixture
def answers(atonce):
    def converse(*lines, words=(), status=0):
        done = atonce("repl", *words, stdin="\n".join([":stats", *lines]), status=status)
        return done.stdout.splitlines() if status == 0 else (done.stdout.splitlines(), done.stderr)

    return converse


@pytest.fixture
def session(tmp_path):
    return lambda: Terminal(COMMAND, "repl", FIB, "-s", "lazy", env={"XDG_STATE_HOME": str(tmp_path), "NO_COLOR": "1"})


def test_rules_last_from_line_to_line(atonce):
    printed = atonce("repl", FIB, stdin=":strategy memo\nfib 50\nfib 50\n").stdout
    first, second = map(int, re.findall(r"^12586269025\n\(steps (\d+)", printed, re.MULTILINE))
    assert second < 10 < first


def test_the_rules_so_far_are_listed(answers):
    before, _, *after = answers(":rules", "fib 10", ":rules fib", words=[FIB, "-s", "memo"])
    assert before.startswith("No rule")
    assert any(line.endswith("  fib 10 = 55") for line in after)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["double x = 2 * x", "let y = 4", "double y"], ["8"]),
        (["f 0 = 1; f n = n * f (n - 1)", "f 5", "f _ = 0", "f 5"], ["120", "0"]),
        (["a <+> b = a + b", "a <-> b = a - b", "a <+> b = a * b", "2 <+> 3 <-> 1"], ["5"]),
        (["data T = A", "data U = B", "data T = C", "(B, C)"], ["(B,C)"]),
        (["let x = 2 in x", "1 == 1", '"a = b"', "[y | let y = 3]"], ["2", "True", '"a = b"', "[3]"]),
        (["let z = let x = 2 in x", "sign n | n >= 0 = 1 | otherwise = -1", "sign z"], ["1"]),
        (["f :: Int -> Int", "f 0 = 1", "--then", "f n = n", "f m = 2 * m", "(f 0, f 4)"], ["(1,8)"]),
        (["f :: Int -> Int; f x = x + 1", "f 1"], ["2"]),
        (["len [] = 0", "len (_:xs) = 0", "len (_:xs) = 1 + len xs", 'len "abc"'], ["3"]),
        (["f x | x > 0 = 1", "f x = 2", "f 1", "f x = 3", "f 1"], ["1", "3"]),
        (["f 0 = 1", "", "f n = 2", "f 0", "data T = A", "data T a = B a", "B 1"], ["2", "B 1"]),
        (["a <+> b = 0", "(<+>) a b = a - b", "infixr 5 <+>", "5 <+> 2 <+> 1"], ["4"]),
        (
            ["f _ = 0", ":{", "-- a", "f :: a", "f n", "  | n > 0 = y", "  where y = 2", "", "f _ = 3", ":}", "f 1"],
            ["2"],
        ),
    ],
)
def test_definitions(answers, lines, expected):
    assert answers(*lines) == expected


def test_a_mistake_loses_nothing(answers):
    lines = ["x = 1", "x = oops", ":load missing.hs", ":strategy partial", ":laod", ":set colour 1", "head []"]
    lines += ["fib n = 0", ":rules fob"]
    printed, errors = answers(*lines, "fib 10 + x", words=[FIB], status=1)
    assert printed == ["56"]
    for reason in ["oops", "cannot read missing.hs", "--share", "did you mean ':load'", "'colour'", "head"]:
        assert reason in errors
    assert "'fib' is defined in" in errors and "no function 'fob'" in errors


def test_a_step_limit_holds_for_each_line(answers):
    lines = [":set max-steps 5000", "fib 30", *["fib 12"] * 9, ":unset max-steps", "fib 20"]
    printed, errors = answers(*lines, words=[FIB, "-s", "lazy"], status=1)
    assert printed == ["144"] * 9 + ["6765"]
    assert errors.count("\n") == 1


def test_another_program_is_loaded(answers):
    lines = [":main", f":l {PROGRAMS / 'peano.rec'}", "plus(d0, s(d0))", ":quit", "d0"]
    assert answers(*lines, words=[FIB]) == ["610", "s(d0)"]


def test_compare_sees_the_definitions_and_leaves_the_input(answers):
    *table, last = answers("g n = fib n + 1", ":compare g 10", "2", words=[FIB])
    assert {line.split()[1] for line in table[1:]} == {"56"}
    assert last == "2"


def test_python_is_refused():
    assert "not a Python one" in run(COMMAND, "repl", PROGRAMS / "shout.py", status=2).stderr


def test_tab_completes_directives_strategies_and_names(session):
    with session() as terminal:
        terminal.expect_editor("lazy> ")
        terminal.type(":stra\tult\t\n")
        terminal.expect_editor("ultimate> ")
        terminal.type("rever\t [fib 20, 1]\n")
        terminal.expect_editor(r"(?s)\[1,6765\].*ultimate> ")
        terminal.type('map fromEnum "λé\x7fü"\n')
        terminal.expect(r"\[955,252\]")


def test_history_outlives_the_session(session):
    for keys in ["fib 20\n", "\033[A\n"]:
        with session() as terminal:
            terminal.expect_editor("lazy> ")
            terminal.type(keys)
            terminal.expect_editor(r"(?s)6765.*lazy> ")
            terminal.type(":quit\n" if "\033" in keys else "\x04")
            assert terminal.finish()[0] == 0


def test_ctrl_c_stops_a_line_and_not_the_session(session):
    with session() as terminal:
        terminal.expect_editor("lazy> ")
        terminal.type("fib 90\n")
        terminal.expect("Ctrl-C stops")
        terminal.type("\x03")
        terminal.expect_editor(r"(?s)interrupted \(steps.*lazy> ")
        terminal.type("half a line")
        terminal.expect("half a line")
        terminal.type("\x03")
        terminal.expect_editor("lazy> ")
        terminal.type("fib 20\n")
        terminal.expect("6765")


def test_pasted_lines_are_taken_one_by_one(session):
    with session() as terminal:
        terminal.expect_editor("lazy> ")
        terminal.type("fac 0 = 1\rfac n = n * fac (n - 1)\rfac 5\r:{\rg n\r\t| n > 0 = fac n\r:}\rg 6\r")
        terminal.expect(r"(?s)\n120\r.*\n720\r")


def test_a_line_may_be_typed_while_another_runs(session):
    with session() as terminal:
        terminal.expect_editor("lazy> ")
        terminal.type("interact ((\"name?\" ++) . takeWhile (/= '\\n'))\n")
        terminal.expect(r"\nname\?")
        terminal.type('me\nmap fromEnum "λé\x7fü"\n')
        terminal.expect(r"\[955,252\]")


def test_ctrl_c_drops_a_block(session):
    with session() as terminal:
        terminal.expect_editor("lazy> ")
        terminal.type(":{\n")
        terminal.expect_editor(r"\| ")
        terminal.type("\x03")
        terminal.expect_editor(r"(?s)dropped.*lazy> ")
        terminal.type("fib 20\n")
        terminal.expect("6765")
