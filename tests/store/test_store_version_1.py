"""A store that release 0.1 wrote. Every later release must open it and use all of it, so it is never written again."""

import shutil
import sys
from pathlib import Path

import pytest

KEPT = Path(__file__).parent / "programs" / "version-1"


@pytest.fixture
def resume(atonce, provider, store):
    """The server's URL is part of the keys, so it is fixed, and the test's own server stands in as its proxy."""
    shutil.copy(KEPT / "answers.db", store)
    env = {
        "OPENAI_BASE_URL": "http://127.0.0.1:8080/v1",
        "http_proxy": provider.root,
        "no_proxy": None,
        "NO_PROXY": None,
    }

    def execute(name, *options):
        done = atonce("run", KEPT / name, "--store", store, "--resume", *options, env=env)
        assert done.stdout == (KEPT / name).with_suffix(".out").read_text()
        assert not provider.requests

    return execute


def test_model_calls(resume):
    resume("models.py")


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="a function's key holds its bytecode")
def test_a_users_function(resume):
    resume("functions.py")


def test_rules_and_the_calls_of_a_haskell_program(resume):
    resume("rules.hs", "-s", "memo", "--max-steps", 500)


def test_info(atonce, resume, store):
    assert "format version 1, 10 entries" in atonce("store", "info", store).stdout
