"""Limits, timeouts and retries, as a provider sees them."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from atonce import Limit, Run, opportunistic, unordered
from support.provider import PATIENCE, Exchange, answer, completion, refusal, sending, silence, together


class Gauge:
    """A reply that is held until `count` are in flight and a moment longer, and notes the most that there were."""

    def __init__(self, count):
        self.most = self._now = 0
        self._lock = threading.Lock()
        self._reply = together(count, self._leave)

    def __call__(self, exchange):
        with self._lock:
            self._now += 1
            self.most = max(self.most, self._now)
        self._reply(exchange)

    def _leave(self, exchange):
        time.sleep(0.05)
        with self._lock:
            self._now -= 1
        answer(exchange)


def test_chat_and_embed_share_one_limit(ai, provider):
    @opportunistic
    def both(texts):
        return [(ai.chat(text), ai.embed(text)) for text in texts]

    ai.configure(limit=3)
    provider.usual = gauge = Gauge(3)
    assert len(both("abcdef")) == 6
    assert gauge.most == 3


def test_the_limit_holds_for_plain_threads_too(ai, provider):
    ai.configure(limit=2)
    provider.usual = gauge = Gauge(2)
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(ai.chat, "abcdef"))) == 6
    assert gauge.most == 2


def test_a_stream_keeps_its_place_until_it_ends(ai, provider):
    def slowly(exchange):
        exchange.begin_events()
        exchange.send_piece("first")
        time.sleep(0.2)
        exchange.send_piece(f", with {len(provider.requests)} in flight")
        exchange.end_events()

    ai.configure(limit=1)
    provider.plan(slowly)
    stream = ai.stream("a")
    assert ai.chat("b") == "B #2"
    assert stream.text == "first, with 1 in flight"


@pytest.mark.parametrize("rate", ["calls_per_minute=3", "tokens_per_minute=30"])
def test_a_rate_holds_back_the_calls_beyond_it(python, provider, write, rate):
    program = f"""
import os, threading
from atonce import Limit, ai
ai.configure(limit=Limit({rate}))
ai.chat("a"), ai.stream("b").text, ai.chat("c")
threading.Timer(0.5, os._exit, [7]).start()
ai.chat("d")
os._exit(0)
"""
    python(write("rate.py", program), status=7)
    assert provider.prompts == ["a", "b", "c"]


SOON = {"Retry-After-Ms": 1}


@pytest.mark.parametrize(
    "failure",
    [*(refusal(status, headers=SOON) for status in (408, 425, 429, 500, 503)), Exchange.hang_up],
    ids=range(6),
)
def test_a_passing_failure_is_retried(ai, provider, failure):
    ai.configure(retries=1)
    provider.plan(failure)
    assert ai.chat("a") == "A #2"


@pytest.mark.parametrize("schedule", ["sequential", "ahead", "dataflow"])
def test_a_retry_asks_only_for_the_answers_that_are_missing(ai, provider, schedule):
    @opportunistic(schedule=schedule)
    def sample():
        return ai.chat("a", n=3)

    ai.configure(retries=1)
    provider.plan(sending(completion("first")), refusal(503, headers=SOON))
    assert sample() == ["first", "A #3", "A #3.1"]
    assert [request.json["n"] for request in provider.requests] == [3, 2, 2]


def test_a_retry_embeds_only_the_batches_that_are_missing(ai, provider):
    ai.configure(retries=1)
    provider.plan(answer, refusal(503, headers=SOON))
    assert [vector[0] for vector in ai.embed(["a" * n for n in range(600)])] == list(range(600))
    assert [len(batch[0]) for batch in provider.prompts] == [0, 256, 256, 512]


@pytest.mark.parametrize("retries", [0, 1])
def test_calls_inside_one_call_keep_their_answers_apart(ai, retries):
    @unordered
    def twice():
        return ai.chat("a"), ai.chat("b")

    ai.configure(retries=retries)
    with Run():
        assert twice() == ("A #1", "B #2")


def test_a_request_that_timed_out_is_retried(ai, provider):
    ai.configure(retries=100, timeout=0.2)  # any attempt may be too slow
    provider.plan(silence)
    assert ai.chat("a") in [f"A #{number}" for number in range(2, 102)]


@pytest.mark.parametrize(
    "failure",
    [
        *map(refusal, [400, 401, 403, 404, 413, 422, 501]),
        refusal(429, type="insufficient_quota"),
        refusal(429, code="credit_balance_exhausted"),
        refusal(500, headers={"X-Should-Retry": "false"}),
        sending(b"not JSON"),
    ],
    ids=range(11),
)
def test_a_request_that_is_simply_wrong_is_not_repeated(ai, provider, failure):
    ai.configure(retries=3)
    provider.plan(failure)
    with pytest.raises(ai.Error):
        ai.chat("a")
    assert len(provider.requests) == 1


def test_retries_run_out_with_the_last_failure(ai, provider):
    ai.configure(retries=2)
    provider.plan(*[refusal(500, headers=SOON)] * 2, refusal(503, "still down"))
    with pytest.raises(ai.ServerError, match="still down"):
        ai.chat("a")
    assert len(provider.requests) == 3


def test_retry_after_is_obeyed(ai, provider):
    ai.configure(retries=1)
    provider.plan(refusal(429, headers={"Retry-After": 1}))
    assert ai.chat("a") == "A #2"
    assert provider.requests[1].time - provider.requests[0].time >= 1


@pytest.mark.parametrize(
    ("headers", "least", "most"),
    [
        (lambda: {"Retry-After": 7}, 7, 7),
        (lambda: {"Retry-After": 7, "Retry-After-Ms": 6500}, 6.5, 6.5),
        (lambda: {"Retry-After": formatdate(time.time() + 100, usegmt=True)}, 100 - PATIENCE, 100),
        (lambda: {"Retry-After": formatdate(1, usegmt=True)}, 0, 0),
    ],
)
def test_retry_after_is_seconds_or_a_date(ai, provider, headers, least, most):
    provider.plan(refusal(429, headers=headers()))
    with pytest.raises(ai.RateLimitError) as caught:
        ai.chat("a")
    assert least <= caught.value.retry_after <= most


def test_a_stream_is_retried_only_before_its_first_piece(ai, provider):
    def broken(exchange):
        exchange.begin_events()
        exchange.send_piece("first")
        exchange.hang_up()

    ai.configure(retries=3)
    provider.plan(refusal(503, headers=SOON), broken)
    with pytest.raises(ai.NetworkError):
        list(ai.stream("a"))
    assert len(provider.requests) == 2


def test_a_users_function_has_its_own_limit_timeout_and_retries(ai, provider):
    @unordered(limit=Limit(2), timeout=0.2, retries=100)  # any attempt may be too slow
    def llm(prompt):
        return ai.chat(prompt)

    provider.plan(silence)
    with Run(schedule="sequential"):
        assert llm("a") in [f"A #{number}" for number in range(2, 102)]
        provider.usual = refusal(400)
        with pytest.raises(ai.StatusError):
            llm("b")


def test_the_openai_packages_errors_are_understood(provider):
    openai = pytest.importorskip("openai")
    client = openai.OpenAI(max_retries=0)

    @unordered(retries=3)
    def llm(prompt):
        return client.chat.completions.create(model="m", messages=[{"role": "user", "content": prompt}])

    provider.plan(refusal(429, headers={"Retry-After": 1}), answer, refusal(400))
    with Run(schedule="sequential"):
        assert llm("a").choices[0].message.content == "A #2"
        with pytest.raises(openai.BadRequestError):
            llm("b")
    assert provider.prompts == ["a", "a", "b"]
    assert provider.requests[1].time - provider.requests[0].time >= 1
