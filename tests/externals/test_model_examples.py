"""examples/models, with a server that answers only calls that overlap. scripts/try-real-model gives them a real one."""

import pytest

from support.paths import EXAMPLES
from support.provider import together

MODELS = EXAMPLES / "models"


def test_summarize(atonce, provider):
    provider.plan(*[together(3)] * 3)
    lines = atonce("run", MODELS / "summarize.py").stdout.splitlines()
    assert [line.split(": ")[1].split()[0] for line in lines[:3]] == ["A", "ELECTRIC", "SHIPS"]
    assert lines[3].startswith("GIVE ONE TITLE")
    assert lines[-1] == "40 tokens used"


def test_search(atonce, provider):
    provider.plan(*[together(5)] * 5)
    assert atonce("run", MODELS / "search.py").stdout.startswith("When does the ferry leave? THE ")
    assert len(provider.requests) == 7


def test_with_openai(atonce, provider):
    pytest.importorskip("openai")
    provider.usual = together(4)
    lines = atonce("run", MODELS / "with_openai.py").stdout.splitlines()
    assert len(lines) == 4
    assert lines[3].startswith("Peru - WHAT IS THE CAPITAL OF PERU?")


def test_debate(atonce, provider):
    provider.plan(*[together(3)] * 3)
    lines = atonce("run", MODELS / "debate.hs").stdout.splitlines()
    assert lines[1].startswith("YOU ARE A CYCLIST")
    assert lines[3].startswith("SUM UP")
    assert len(provider.requests) == 4
