"""Tokens by model in `--stats`, `explain` and the report."""

import json

import pytest

from atonce._spending.usage import Usage, usage_in
from support.provider import completion, refusal, sending, together

# The provider's replies name the model "m", and count 7 tokens in and 3 out.
ASK = """\
import json, os, urllib.request
import atonce
def post(prompt):
    body = json.dumps({"model": "small", "messages": [{"role": "user", "content": prompt}]}).encode()
    with urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body) as reply:
        return json.load(reply)["choices"][0]["message"]["content"]
ask = atonce.unordered(lambda prompt: post(prompt))
"""

# Stands in for genai-prices: a token costs a cent on its way in and a dime on its way out.
PRICES = """\
from types import SimpleNamespace as Usage
def calc_price(usage, model, provider_api_url=None):
    if model != "m":
        raise LookupError(model)
    return Usage(total_price=usage.input_tokens / 100 + usage.output_tokens / 10)
"""


def events(*documents):
    return b"".join(b"data: %s\n\n" % json.dumps(each).encode() for each in documents)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (
            {
                "model": "a",
                "usage": {"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}},
            },
            Usage("a", 9, 2, 4),
        ),
        ({"usage": {"input_tokens": 1, "output_tokens": 2, "cache_read_input_tokens": 30}}, Usage("asked", 31, 2, 30)),
        (
            {
                "modelVersion": "g",
                "usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 1, "totalTokenCount": 9},
            },
            Usage("g", 5, 4),
        ),
        ({"model": "o", "prompt_eval_count": 3, "eval_count": 4}, Usage("o", 3, 4)),
        ({"usage": {"total_tokens": 8}}, Usage("asked", 8, 0)),
        (
            events(
                {"message": {"model": "c", "usage": {"input_tokens": 6, "output_tokens": 1}}},
                {"usage": {"output_tokens": 5}},
            ),
            Usage("c", 6, 5),
        ),
        (events({"response": {"model": "r", "usage": {"input_tokens": 6, "output_tokens": 2}}}), Usage("r", 6, 2)),
        ({"usage": {"prompt_tokens": "7", "completion_tokens": -1}}, None),
        (b"\xff\x00 tokens", None),
        (b"[" * 100_000, None),
    ],
    ids=["openai", "anthropic", "gemini", "ollama", "total", "stream", "responses", "malformed", "binary", "deep"],
)
def test_each_providers_counts_are_read(reply, expected):
    assert usage_in(reply if isinstance(reply, bytes) else json.dumps(reply).encode(), "asked") == expected


@pytest.fixture
def tokens(atonce, write, tmp_path, provider):
    write("prices/genai_prices.py", "raise ImportError")

    def run(body, *flags, status=0):
        script = write("prices/a.py", ASK + body)
        atonce("run", script, "--stats", tmp_path / "stats.json", *flags, status=status)
        return json.loads((tmp_path / "stats.json").read_text()).get("tokens")

    return run


def test_every_request_counts_whoever_sends_it(tokens):
    body = "ask('a'); post('b')\nfrom atonce import ai\nai.chat('c'); ai.stream('d', model='m').text"
    assert tokens(body) == {"m": {"requests": 4, "input": 28, "output": 12, "saved": 0, "wasted": 0, "unreported": 0}}


def test_a_run_without_requests_has_no_tokens(tokens):
    assert tokens("") is None


def test_a_refused_request_is_free_and_a_reply_without_counts_is_unreported(tokens, provider):
    provider.plan(refusal(400), sending(completion("a") | {"usage": None}))
    found = tokens("try: post('a')\nexcept OSError: post('b')")
    assert found == {"small": {"requests": 1, "input": 0, "output": 0, "saved": 0, "wasted": 0, "unreported": 1}}


def test_equal_calls_and_the_store_save_tokens(tokens, tmp_path):
    body = "same = atonce.pure(lambda prompt: post(prompt))\nsame('a'); same('a'); ask('b')"
    assert tokens(body, "--store", tmp_path / "s.db")["m"].items() >= {"requests": 2, "saved": 10}.items()
    assert tokens(body, "--store", tmp_path / "s.db", "--resume")["m"].items() >= {"requests": 0, "saved": 30}.items()


WASTING = """\
import threading
others = threading.Semaphore(0)
@atonce.unordered
def fussy(prompt):
    post(prompt)
    others.release()
    if prompt == "a":
        for _ in "abc": others.acquire()
        raise ValueError
for prompt in "abc": fussy(prompt)
"""


def test_wasted_tokens_and_dollars_reach_the_counters_explain_and_the_report(tokens, atonce, write, provider, tmp_path):
    write("prices/genai_prices.py", PRICES)
    provider.usual = together(3)
    found = tokens(WASTING, "--trace", tmp_path / "t.jsonl", status=1)["m"]
    assert (found["wasted"], found["dollars"], found["dollars_wasted"]) == (20, 1.11, 0.74)
    shown = [line.split() for line in atonce("explain", tmp_path / "t.jsonl").stdout.splitlines()]
    assert ["m", "3", "21", "9", "0", "20", "$1.11", "$0.7400"] in shown
    assert '["m","3","21","9","0","20","$1.11","$0.7400"]' in atonce("report", tmp_path / "t.jsonl").stdout


def test_the_runs_of_one_trace_are_added_up(python, atonce, write, provider, tmp_path):
    body = "main = atonce.opportunistic(lambda: ask('a'), trace='t.jsonl')\nmain(); main()"
    python(write("a.py", ASK + body), cwd=tmp_path)
    assert "m 2 14 6 0 0" in " ".join(atonce("explain", tmp_path / "t.jsonl").stdout.split())


@pytest.mark.parametrize(
    ("member", "status"), [('"tokens": 5', 0), ('"tokens": [{"input": -1}]', 2), ('"slow": [1]', 2)]
)
def test_a_malformed_last_line_is_passed_over_or_refused(atonce, write, member, status):
    atonce("explain", write("t.jsonl", f'{{"atonce_trace": 1}}\n{{"end": true, {member}}}\n'), status=status)


def test_real_prices_need_no_network():
    pytest.importorskip("genai_prices")
    from atonce._spending.prices import dollars

    assert dollars(Usage("gpt-4o-mini-2024-07-18", 10**6, 10**6), "http://127.0.0.1/v1") == 0.75
    assert dollars(Usage("my-own-model", 1, 1), "http://127.0.0.1/v1") is None
