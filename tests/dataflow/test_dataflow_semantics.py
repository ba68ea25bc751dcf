"""The dataflow schedule does what CPython does."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from support.paths import COMMAND
from support.process import started

COMPARE = Path(__file__).with_name("compare_random.py")
PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.py"))


@pytest.mark.long
def test_random_programs_with_effects(python):
    totals = json.loads(python(COMPARE, 0, 120, "effects").stdout)
    assert min(totals["returned"], totals["raised"], totals["calls"]) > 10


@pytest.mark.long
def test_random_pure_programs_under_every_strategy(python):
    totals = json.loads(python(COMPARE, 0, 40, "pure").stdout)
    assert min(totals["returned"], totals["raised"], totals["hits"]) > 5


@pytest.mark.parametrize("flags", [("--schedule", "dataflow"), ("-s", "ultimate")], ids=["plain", "ultimate"])
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_program(atonce, python, program, flags):
    assert atonce("run", program, *flags).stdout == python(program).stdout != ""


def test_an_uncaught_exception_is_reported_as_by_cpython(script, python):
    source = """
        def divide(pair):
            return [slow(pair[0]) // n for n in pair]
        print(slow("before"))
        print("text"
              .join(divide((1, 0))))
        print("after")
    """
    done = script(source, status=1)
    expected = python(done.path, status=1)
    assert (done.stdout, done.stderr) == (expected.stdout, expected.stderr)


@pytest.mark.parametrize(
    ("body", "construct"),
    [
        ("try: return slow(1)\n    finally: pass", "'try'"),
        ("with threading.Lock(): return slow(1)", "'with'"),
        ("import math; return slow(1)", "'import'"),
        ("class Local: pass\n    return slow(1)", "'class'"),
        ("return slow(len(locals()) + 1)", "locals()"),
        ("yield slow(1)", "'yield'"),
    ],
)
def test_a_function_outside_the_fragment_runs_with_one_warning(script, body, construct):
    done = script(f"def outside():\n    {body}  # here\nprint([bool(outside()) for _ in range(3)])\n")
    line = done.path.read_text().splitlines().index("def outside():") + 2
    warning = (
        f"script.py:{line}: FallbackWarning: outside() runs in CPython as one sequential call: it uses {construct}"
    )
    assert done.stdout == "[True, True, True]\n"
    assert done.stderr.count("FallbackWarning") == done.stats["fallbacks"] == 1
    assert warning in done.stderr


def test_a_function_without_source_runs_in_order(script):
    source = """
        import types
        code = compile("lambda: 7", "lost.py", "eval").co_consts[0]
        print(opportunistic(types.FunctionType(code, {}))())
    """
    done = script(source)
    assert (done.stdout, done.stats["fallbacks"]) == ("7\n", 1)
    assert "its source cannot be found" in done.stderr


def test_only_the_offending_statement_of_a_script_falls_back(script):
    source = """
        meet = unordered(meeting(2))
        if __name__ == "__main__":
            for n in range(3):
                try:
                    if n == 1:
                        break
                finally:
                    print(n)
            print(meet(n), meet(2))
    """
    done = script(source)
    assert (done.stdout, done.stats["fallbacks"]) == ("0\n1\n1 2\n", 1)
    assert "this statement runs in CPython" in done.stderr


def test_a_rebinding_that_cannot_be_seen_is_reported(script):
    source = """
        import operator
        LIMIT = 1
        def main():
            operator.setitem(main.__globals__, "LIMIT", slow(2))
            print(LIMIT)
        main()
    """
    done = script(source, status=1)
    assert done.stdout == ""
    assert "'LIMIT' was read early and then rebound" in done.stderr


@pytest.mark.parametrize("endless", ["while True: pass", "print(7 ** 7 ** 77)", "print(sum(range(10 ** 15)))"])
def test_what_follows_a_failure_cannot_hang_it(script, endless):
    done = script(f"fail = unordered(lambda: 1 // 0)\ndef main():\n    fail()\n    {endless}\nmain()\n", status=1)
    assert "ZeroDivisionError" in done.stderr


def test_a_call_sees_the_context_variables_of_its_place(as_cpython):
    source = """
        from contextvars import ContextVar
        user = ContextVar("user", default="nobody")
        ask = unordered(lambda: user.get())
        def main():
            before = ask()
            token = user.set(slow("ada"))
            during = ask()
            user.reset(token)
            return before, during, ask()
        print(main())
    """
    as_cpython(source)


def test_a_long_loop_behind_a_call_is_finished(as_cpython):
    as_cpython("def main():\n    t = slow(1)\n    for n in range(60000):\n        t += n\n    return t\nprint(main())")


@pytest.mark.long
def test_a_long_function_is_compiled(as_cpython):
    lines = [f"    a += slow(1) if a == {n} else {n}\n" for n in range(700)]
    as_cpython("".join(["def main(a):\n", *lines, "    a = a ^ 5\n" * 5000, "    return a\nprint(main(0))\n"]))


def test_an_empty_script_is_compiled(atonce, write):
    assert atonce("run", write("empty.py", ""), "--schedule", "dataflow").stderr == ""


def test_a_chain_that_is_too_long_runs_in_cpython(script):
    done = script(f"print(slow(0), {'not sys or ' * 2100}slow(7))\n")
    assert (done.stdout, done.stats["fallbacks"]) == ("0 7\n", 1)
    assert "a chain of more than 2000 conditions or cases" in done.stderr


def test_pure_calls_and_their_callers_share_the_limit_on_steps(script):
    source = """
        def count(n):
            while n: n -= 1
        while True:
            count(3)
    """
    assert 50000 <= script(source, "--max-steps", 50000, "-s", "lazy", status=3).stats["steps"] < 54200


@pytest.mark.parametrize("flags", [(), ("-s", "lazy")])
def test_the_limit_on_steps(script, flags):
    done = script("def spin(n):\n    while n: n += 1\nspin(1)\n", "--max-steps", 50000, *flags, status=3)
    assert "limit of 50000 steps" in done.stderr
    assert 50000 <= done.stats["steps"] < 50100


@pytest.mark.races("Ctrl-C may come before the program waits")
@pytest.mark.parametrize("flags", [("--schedule", "dataflow"), ("-s", "auto")])
def test_an_interrupt_stops_a_loop(write, flags):
    path = write("spin.py", "def spin(n):\n    while n: pass\nprint('ready', flush=True)\nspin(1)\n")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with started([COMMAND, "run", path, *flags], **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
