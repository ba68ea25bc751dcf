"""Small programs, each run in order and ahead: the outcomes are equal, and the calls overlap as the program says."""

from pathlib import Path

import pytest

from support.rounds import cases_in, check, load

PROGRAMS = Path(__file__).parent / "programs"
PACKAGES = ("backoff", "numpy", "pydantic", "tenacity", "tqdm")
CASES = [case for name in ("hosts", "language", "libraries", "safety") for case in cases_in(PROGRAMS / f"{name}.py")]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_case(case):
    check(case)


@pytest.mark.parametrize("package", PACKAGES)
def test_package(package):
    pytest.importorskip(package)
    check(getattr(load(PROGRAMS / "packages.py"), f"with_{package}"))


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_process_overlaps_its_calls():
    assert load(PROGRAMS / "hosts.py").fork_and_wait() == 0
