"""On a CPython that is not supported, programs run in order with one warning. The free-threaded build is one."""

import sysconfig

import pytest

pytestmark = pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="needs free-threaded CPython")

PROGRAM = """
import atonce
log = []
@atonce.unordered
def ask(word):
    log.append(word)
    return word.upper()
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
@atonce.opportunistic
def both():
    return [ask(word) for word in "ab"]
for word in "xy":
    print(ask(word), log)
print(both(), both(), fib(15))
"""
PRINTED = "X ['x']\nY ['x', 'y']\n['A', 'B'] ['A', 'B'] 610\n"


@pytest.mark.parametrize(
    "flags", ["", "--schedule dataflow", "--schedule sequential", "-s auto", "-s memo", "-s ultimate", "--store s.db"]
)
def test_every_schedule_runs_in_order_with_one_warning(atonce, write, tmp_path, flags):
    done = atonce("run", write("a.py", PROGRAM), *flags.split(), cwd=tmp_path)
    assert done.stdout == PRINTED
    assert done.stderr.count("RuntimeWarning: atonce supports") == 1, done.stderr


def test_so_does_the_package_without_the_command(python, write):
    done = python(write("a.py", PROGRAM))
    assert done.stdout == PRINTED
    assert done.stderr.count("RuntimeWarning: atonce supports") == 1, done.stderr
