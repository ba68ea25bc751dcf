"""`atonce run -m` and `%load_ext atonce`."""

import sys
from pathlib import Path

import pytest

SURROUNDINGS = """\
import sys
from . import helper
print(__name__, __package__, __spec__.name, __file__, vars().get('__cached__'), sys.argv, sys.path[0], helper.ARGUMENTS)
"""


@pytest.mark.parametrize("name", ["tool", "tool.main"])
def test_a_module_sees_what_it_does_under_python(atonce, python, write, tmp_path, name):
    write("tool/__init__.py", "from . import helper")
    write("tool/helper.py", "import sys\nARGUMENTS = list(sys.argv)")
    write("tool/__main__.py", SURROUNDINGS)
    write("tool/main.py", SURROUNDINGS)
    assert atonce("run", "-m", name, "--", "-x", cwd=tmp_path).stdout == python("-m", name, "-x", cwd=tmp_path).stdout


def test_a_modules_calls_overlap(atonce, write, tmp_path):
    source = "import threading\nall_here = threading.Barrier(3, timeout=60)\ndef ask(n): all_here.wait(); return n\n"
    write("tool/main.py", source + "print([ask(n) for n in range(3)])")
    assert atonce("run", "-m", "tool.main", "--unordered", "tool.main.ask", cwd=tmp_path).stdout == "[0, 1, 2]\n"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.main", "there is no module 'absent.main'"),
        ("tool", "without a __main__"),
        ("a.py", "leave -m out"),
        (".a", "takes a name such as"),
        ("sys", "not written in Python"),
        ("a", "a.py:1:"),
    ],
)
def test_what_cannot_be_run_is_refused(atonce, write, tmp_path, name, message):
    write("tool/__init__.py", "")
    write("a.py", "def")
    assert message in atonce("run", "-m", name, cwd=tmp_path, status=2).stderr


CELLS = [
    "%load_ext atonce",
    "import atonce\nfrom support import rounds\nrounds.gate = rounds.Gate([3, 4, 2, 2])\nask = rounds.ask",
    "for word in 'abc':\n    print(ask(word))",
    "first = ask('d')\ndef twice(word):\n    return ask(word * 2)\n"
    "rest = [twice(word) for word in 'ef']\nfirst, rest, ask('g')",
    "import asyncio\nawait asyncio.sleep(0)\nprint(ask('h'))\nask('i');",
    "from __future__ import annotations\n[ask(word) for word in 'jk']",
    "kept = 1\n1 / 0\nkept = 2",
    "%unload_ext atonce",
    "kept, rounds.gate.stall, len(rounds.gate.calls), [name for name in dir() if 'atonce' in name]",
]


def test_each_cell_is_a_run(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=":")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    nbclient.execute(notebook, cwd=tmp_path, startup_timeout=240, allow_errors=True)
    shown = [
        "".join(each.get("text") or each.get("ename") or each["data"]["text/plain"] for each in cell.outputs)
        for cell in notebook.cells[2:]
    ]
    assert shown == [
        "<a>\n<b>\n<c>\n",
        "('<d>', ['<ee>', '<ff>'], '<g>')",
        "<h>\n",
        "['<j>', '<k>']",
        "ZeroDivisionError",
        "",
        "(1, None, 11, ['atonce'])",
    ]
