"""What atonce imports for itself is none of the program's business."""

import pytest

WORK = """
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
def with_a_class():
    class Inner: pass
    return [ask(n) for n in range(3)]
with_a_class(), fib(15)
"""
ASK = "import atonce, time\nask = atonce.unordered(lambda n: time.sleep(0.01) or n)\n"
FLAGS = ["--schedule ahead", "--schedule dataflow", "-s auto", "-s ultimate"]


@pytest.mark.parametrize("flags", FLAGS)
def test_a_replaced_import_function_sees_only_the_programs_imports(atonce, write, flags):
    spy = """
import builtins
real, seen = builtins.__import__, []
def spy(name, *rest, **named):
    seen.append(name)
    return real(name, *rest, **named)
builtins.__import__ = spy
"""
    path = write("script.py", ASK + spy + WORK + "import os\nprint(seen, builtins.__import__ is spy)\n")
    assert atonce("run", path, *flags.split()).stdout == "['os'] True\n"


@pytest.mark.parametrize("flags", FLAGS)
def test_files_with_the_names_of_standard_modules_are_the_programs_alone(atonce, write, flags):
    for name in ("ast", "json", "token", "dis", "typing", "inspect"):
        write(f"{name}.py", f"print('my {name}')\n")
    path = write("script.py", "import token, typing\n" + ASK + WORK + "import ast\n")
    done = atonce("run", path, *flags.split(), "--stats", "-")
    assert done.stdout == "my token\nmy typing\nmy ast\n"
    assert '"calls": 3' in done.stderr.replace('":3', '": 3')
