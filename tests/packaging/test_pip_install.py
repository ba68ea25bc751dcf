"""Builds and installs the committed tree with pip, into new virtual environments outside the checkout. Needs PyPI."""

import sys

import pytest

from support.paths import ROOT
from support.process import run

pytestmark = pytest.mark.packaging

CLEAN = {"PYTHONPATH": None, "ATONCE_PYTHON": None, "VIRTUAL_ENV": None}
BUILD_SECONDS = 900

SCRIPT = """
import sys
import atonce

@atonce.unordered
def shout(word: str) -> str:
    return word.upper()

print([shout(word) for word in sys.argv[1:]], sys.prefix)
"""


def make_sdist(folder):
    run(sys.executable, "-m", "build", "--sdist", "--installer=uv", "--outdir", folder, ROOT, env=CLEAN)
    return next(folder.glob("*.tar.gz"))


@pytest.fixture(scope="module", params=["sdist", "git"])
def environment(request, tmp_path_factory):
    source = make_sdist(tmp_path_factory.mktemp("dist")) if request.param == "sdist" else f"git+{ROOT.as_uri()}"
    folder = tmp_path_factory.mktemp("an environment")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    run(*pip, "install", "--no-cache-dir", "--no-compile", source, env=CLEAN, timeout=BUILD_SECONDS)
    return folder


def test_the_command_runs_haskell(environment, write):
    program = write("sum.hs", "main = print (sum [1 .. 100])")
    assert run(environment / "bin/atonce", "run", program, env=CLEAN).stdout == "5050\n"


def test_the_command_runs_python_in_its_own_environment(environment, write):
    done = run(environment / "bin/atonce", "run", write("shout.py", SCRIPT), "--", "a", "b", env=CLEAN)
    assert done.stdout == f"['A', 'B'] {environment}\n"


def test_the_package_imports_without_the_command(environment, write):
    done = run(environment / "bin/python", write("shout.py", SCRIPT), "a", env=CLEAN)
    assert done.stdout == f"['A'] {environment}\n"


def test_the_package_is_typed(environment, write, tmp_path):
    write("shout.py", SCRIPT + "shout(1)\n")
    checker = [sys.executable, "-m", "mypy", "--strict", "--python-executable", environment / "bin/python"]
    report = run(*checker, "shout.py", status=1, cwd=tmp_path, env=CLEAN).stdout
    assert 'incompatible type "int"; expected "str"' in report
    assert "Found 1 error" in report
