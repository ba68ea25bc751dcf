"""The scout on what lies around model calls, with the real packages."""

import re
from pathlib import Path

import pytest

from support.provider import completion
from support.rounds import call, cases_in, check

pytestmark = pytest.mark.long

CASES = cases_in(Path(__file__).parent / "around" / "cases.py")
SWITCHES = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "LANGSMITH_TRACING": "false", "DO_NOT_TRACK": "1"}


def reply_in_rounds(exchange):
    call(repr(exchange.json["messages"]))
    exchange.send(completion(f"<{exchange.prompt}>"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_around(case, tmp_path, monkeypatch, provider):
    provider.usual = reply_in_rounds
    monkeypatch.chdir(tmp_path)
    for name, value in SWITCHES.items():
        monkeypatch.setenv(name, value)
    pytest.importorskip(re.match("with_((?:langchain_)?[a-z]+)", case.__name__)[1])
    check(case)
