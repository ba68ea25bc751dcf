"""Failures that servers report in their own ways, and the pauses that they ask for, for every kind of client."""

import ctypes
import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from atonce import Run, unordered
from atonce._requests.former import holds_failed_generation
from support.paths import COMMAND
from support.process import run, started
from support.provider import FAILED, FAILED_EVENTS, Provider, completion, refusal, sending, streaming

SOON = {"Retry-After-Ms": 1}
LLM = 'main = putStr (llm "a")'


@pytest.fixture
def llm(atonce, write):
    return lambda *options, **settings: atonce("run", write("a.hs", LLM), *options, **settings)


@pytest.mark.parametrize("name", FAILED)
def test_a_failed_generation_raises_and_is_retried(ai, provider, llm, name):
    failed = sending(FAILED[name], headers=SOON)
    provider.plan(*[failed] * 3)
    for function in (ai.chat, ai.complete, ai.stream):
        with pytest.raises(ai.ReplyError, match="the server reports an error") as caught:
            function("a")
        assert caught.value.retryable
    ai.configure(retries=1)
    provider.plan(failed, provider.usual, failed)
    assert (ai.chat("a"), llm().stdout) == ("A #5", "A #7")


@pytest.mark.parametrize("name", FAILED_EVENTS)
def test_a_stream_that_fails_raises_after_its_pieces(ai, provider, name):
    provider.plan(streaming("half", FAILED_EVENTS[name]), streaming("", FAILED_EVENTS[name]))
    pieces = iter(ai.stream("a"))
    assert next(pieces) == "half"
    with pytest.raises(ai.ReplyError, match="the server reports an error.*(no slot|abort)"):
        next(pieces)
    with pytest.raises(ai.ReplyError) as caught:
        ai.stream("a")
    assert caught.value.retryable


@pytest.mark.parametrize(
    ("error", "kind", "status", "retryable"),
    [
        ({"code": 429}, "RateLimitError", 429, True),
        ({"code": "502"}, "ServerError", 502, True),
        ({"type": "overloaded_error"}, "ServerError", 529, True),
        ({"code": 402}, "StatusError", 402, False),
        ({"code": 401}, "AuthenticationError", 401, False),
        ({"code": 500, "type": "exceed_context_size_error"}, "ServerError", 500, False),
        ({"type": "insufficient_quota"}, "ReplyError", None, False),
    ],
)
def test_an_error_in_a_good_reply_counts_as_its_code(ai, provider, llm, error, kind, status, retryable):
    provider.plan(*[refusal(200, headers=SOON, **error)] * 3)
    for function in (ai.chat, ai.embed):
        with pytest.raises(getattr(ai, kind), match="reports an error.*: no") as caught:
            function("a")
        copy = pickle.loads(pickle.dumps(caught.value))
        assert isinstance(copy, ai.ReplyError)
        assert (copy.status_code, copy.retryable) == (status, retryable)
    assert llm(status=0 if retryable else 1).stdout == ("A #4" if retryable else "")


def test_a_stop_word_is_no_failure(ai, provider):
    reply = completion("fine")
    reply["choices"][0] |= {"stop_reason": "error", "error": None}
    provider.plan(sending(reply))
    assert ai.chat("a", stop=["error"]) == "fine"


def test_llm_stores_no_failed_generation(provider, llm, tmp_path):
    options = "--store", tmp_path / "answers.db", "--resume"
    provider.plan(*[sending(FAILED["abort"], headers=SOON)] * 4)
    assert "finish_reason is abort" in llm(*options, status=1).stderr
    assert llm(*options).stdout == "A #5"


def test_a_result_of_the_first_release_shows_a_failed_generation(ai):
    kind = pytest.importorskip("openai.types.chat").ChatCompletion
    for name in ("abort", "choice"):
        assert holds_failed_generation(FAILED[name]) and holds_failed_generation([kind.construct(**FAILED[name])])
    assert holds_failed_generation(ai.Stream._replay(["half"], "error"))
    good = [completion("a"), kind.construct(**completion("a")), ai.Stream._replay(["a"], "stop"), {"error": "a word"}]
    assert not holds_failed_generation(good)


GEMINI = [{"error": {"code": 429, "message": "quota", "details": [{"@type": "Help"}, {"retryDelay": "0.001s"}]}}]


def test_geminis_pause_is_read(ai, provider):
    provider.plan(sending(GEMINI, 429))
    with pytest.raises(ai.RateLimitError, match="status 429: quota") as caught:
        ai.chat("a")
    assert caught.value.retry_after == 0.001


@pytest.mark.parametrize(
    ("failure", "is_retried"),
    [
        (sending(GEMINI, 429), True),
        (refusal(400, headers={"X-Should-Retry": "true", **SOON}), True),
        (refusal(500, headers={"X-Should-Retry": "false"}), False),
        (refusal(429, code="credit_balance_exhausted"), False),
        (refusal(429, headers={"Retry-After": 301}), False),
        (sending(json.dumps(GEMINI).replace("0.001s", "3600s").encode(), 429), False),
    ],
    ids=range(6),
)
def test_every_client_gets_the_same_verdict(ai, provider, llm, failure, is_retried):
    openai = pytest.importorskip("openai")
    client = openai.OpenAI(max_retries=0)

    @unordered(retries=1)
    def with_sdk():
        return client.chat.completions.create(model="m", messages=[{"role": "user", "content": "a"}])

    ai.configure(retries=1)
    for call in (with_sdk, lambda: ai.chat("a"), llm):
        provider.requests.clear()
        provider.plan(failure)
        with Run(schedule="sequential"):
            if is_retried:
                call()
            elif call is llm:
                llm(status=1)
            else:
                pytest.raises((ai.StatusError, openai.APIStatusError), call)
        assert len(provider.requests) == 1 + is_retried


@pytest.mark.parametrize(("name", "text"), [("a.hs", LLM), ("a.py", "from atonce import ai\nai.chat('a')")])
def test_a_pause_is_announced_and_one_that_is_too_long_fails(atonce, provider, write, name, text):
    provider.plan(refusal(429, headers={"Retry-After": 86400}), refusal(429, headers={"Retry-After": 300}))
    said = atonce("run", write(name, text), status=1).stderr
    assert "a pause of 86400 s; the most that a call waits is 300 s" in said
    with started([COMMAND, "run", write(name, text)], stderr=subprocess.PIPE) as process:
        assert process.stderr.readline() == b"atonce: waiting 300 s, as a server asks, before trying again\n"
        process.kill()
    assert len(provider.requests) == 2


@pytest.mark.parametrize(("status", "retryable"), [(403, False), (407, False), (503, True)])
def test_a_proxys_refusal_is_not_the_servers(python, provider, status, retryable):
    program = """
from atonce import ai
ai.configure(retries=0)
try:
    ai.chat("a")
except ai.NetworkError as error:
    print(error.retryable, error.status_code, error)
"""
    with Provider() as proxy:
        proxy.usual = sending(b"denied", status)
        env = {"https_proxy": proxy.root, "no_proxy": None, "NO_PROXY": None}
        said = python("-c", program, env=env | {"OPENAI_BASE_URL": provider.url.replace("http", "https")}).stdout
    assert said.startswith(f"{retryable} None ")
    assert f"the proxy refused to connect to the server, with status {status}" in said
    assert ([request.method for request in proxy.requests], provider.requests) == (["CONNECT"], [])


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="preloads a library that it compiles")
def test_a_stuck_name_look_up_holds_up_no_other_request_and_no_exit(python, tmp_path):
    program = """
import os
from atonce import _engine, ai
stuck = _engine.start_request("GET", "http://stuck.test/", None, ((), 600, 1, False))
pipe = os.open(os.environ["RESOLVER_PIPE"], os.O_WRONLY)  # returns once the look-up has begun
stuck.cancel()
print(stuck.next_event(), ai.chat("a"))
"""
    about = ctypes.CDLL("libcurl.so.4").curl_version
    about.restype = ctypes.c_char_p
    if [int(part) for part in about().split(b"/")[1].split(b".")[:2]] < [7, 87] or b"c-ares" in about():
        pytest.skip("this libcurl waits for its look-ups, or makes them by itself")
    resolver = tmp_path / "resolver.so"
    run(
        "cc", "-shared", "-fPIC", Path(__file__).with_name("stuck_resolver.c"), "-o", resolver, env={"LD_PRELOAD": None}
    )
    os.mkfifo(tmp_path / "pipe")
    env = {"LD_PRELOAD": f"{os.environ.get('LD_PRELOAD', '')} {resolver}", "RESOLVER_PIPE": tmp_path / "pipe"}
    assert python("-c", program, env=env).stdout == "None A #1\n"
