"""A server that refuses calls because others have been started early never makes the program fail."""

import pytest

from support.models import Models, Plan
from support.provider import answer, refusal

SCRIPT = """
import json, os, urllib.request

def ask(text):
    body = json.dumps({"messages": [{"role": "user", "content": text}]}).encode()
    with urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body) as reply:
        return json.load(reply)["choices"][0]["message"]["content"]

for n in range(16):
    print(ask(f"question {n}").partition(" #")[0])
"""
NAMED = ("--unordered", "__main__.ask")


@pytest.mark.parametrize("status", [429, 503, 0], ids=["rate", "busy", "hung up"])
@pytest.mark.parametrize("schedule", ["ahead", "dataflow"])
def test_a_server_that_refuses_a_fifth_request(atonce, python, write, status, schedule):
    script = write("a.py", SCRIPT)
    with Models() as server:
        expected = python(script, env=server.environment()).stdout
        asked = server.asked
        server.begin(Plan(rounds=[4], latency=0.1, capacity=4, status=status))
        assert atonce("run", script, *NAMED, "--schedule", schedule, env=server.environment()).stdout == expected
    assert sorted(server.asked) == sorted(asked)
    assert server.most_in_flight == 4 and server.refused > 0


def test_an_allowance_that_early_calls_have_used_up_is_waited_for(atonce, write, provider):
    provider.plan(*[answer] * 8, *[refusal(429, headers={"retry-after-ms": 20})] * 9)
    assert atonce("run", write("a.py", SCRIPT), *NAMED).stdout == "".join(f"QUESTION {n}\n" for n in range(16))


@pytest.mark.parametrize("status", [400, 429, 503])
def test_a_call_that_would_fail_in_order_still_fails(atonce, write, provider, status):
    provider.usual = lambda exchange: (refusal(status) if exchange.prompt == "question 2" else answer)(exchange)
    done = atonce("run", write("a.py", SCRIPT), *NAMED, status=1)
    assert done.stdout == "QUESTION 0\nQUESTION 1\n" and f"HTTP Error {status}" in done.stderr
    assert status != 400 or provider.prompts.count("question 2") == 1


def test_a_server_that_is_down_fails_the_first_call_without_a_storm(atonce, write, provider):
    provider.usual = refusal(503)
    assert atonce("run", write("a.py", SCRIPT.replace("16", "1000")), *NAMED, status=1).stdout == ""
    assert len(provider.requests) < 500


def test_the_limit_of_the_command_line(atonce, write):
    with Models() as server:
        server.begin(Plan(rounds=[3], latency=0.01))
        atonce("run", write("a.py", SCRIPT), *NAMED, "--limit", 3, env=server.environment())
    assert server.most_in_flight == 3


def test_the_retries_of_the_command_line(atonce, write, provider):
    script = write("a.py", SCRIPT.replace("16", "1"))
    provider.plan(refusal(500), refusal(500, headers={"retry-after-ms": 1}))
    atonce("run", script, *NAMED, status=1)
    assert atonce("run", script, *NAMED, "--retries", 1).stdout == "QUESTION 0\n"


@pytest.mark.parametrize("flag", ["--limit", "--calls-per-minute", "--tokens-per-minute"])
def test_a_bound_of_zero_is_refused(atonce, write, flag):
    assert f"{flag} must be at least 1" in atonce("run", write("a.py", ""), flag, 0, status=2).stderr
