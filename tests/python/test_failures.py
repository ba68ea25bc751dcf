"""Timeouts, retries and caps."""

import asyncio
import email.utils
import threading
import time
import types

import pytest

from atonce import Limit, LimitReached, Run, count_tokens, unordered
from atonce._limits import reported_tokens
from atonce._retry import pause_after


def failure(kind=Exception, **attributes):
    error = kind("no")
    vars(error).update(attributes)
    return error


def reply(status, **headers):
    return types.SimpleNamespace(
        status_code=status, headers={name.replace("_", "-"): headers[name] for name in headers}
    )


@pytest.mark.parametrize(
    ("error", "pause"),
    [
        (ConnectionResetError(), 0),
        (failure(status_code=503), 0),
        (failure(status=429, retry_after=2), 2),
        (failure(response=reply(429, Retry_After="7")), 7),
        (failure(response=reply(429, retry_after_ms="250", retry_after="1")), 0.25),
        (failure(response=reply(429, retry_after="soon")), 0),
        (failure(response=reply(429, retry_after="inf")), 0),
        (failure(response=reply(429, retry_after="1 Jan 99999999999 00:00 GMT")), 0),
        (failure(code=400), None),
        (failure(response=reply(401)), None),
        (failure(status_code=429, code="insufficient_quota"), None),
        (failure(status_code=500, retryable=False), None),
        (failure(TypeError, retryable=True), 0),
        (TypeError(), None),
        (SystemExit(), None),
    ],
)
def test_which_failures_are_tried_again(error, pause):
    assert pause_after(error) == pause


def test_retry_after_may_be_a_date():
    date = email.utils.formatdate(time.time() + 1000, usegmt=True)
    assert 900 < pause_after(failure(response=reply(503, retry_after=date))) <= 1000


@pytest.mark.parametrize("schedule", ["ahead", "sequential"])
def test_retries_obey_the_server_and_count_as_one_call(schedule):
    times = []

    @unordered(retries=2)
    def busy():
        times.append(time.monotonic())
        if len(times) < 3:
            raise failure(status_code=429, retry_after=0.05)
        return "at last"

    with Run(schedule=schedule) as run:
        assert busy() == "at last"
    assert times[1] - times[0] >= 0.05 and times[2] - times[1] >= 0.05 and run.stats["calls"] == 1


@pytest.mark.parametrize(("status", "attempts"), [(500, 3), (400, 1)])
def test_the_last_failure_is_raised_as_itself(status, attempts):
    errors = []

    @unordered(retries=2)
    def broken():
        errors.append(failure(LookupError, status_code=status, retry_after=0.001))
        raise errors[-1]

    with Run(), pytest.raises(LookupError) as raised:
        broken()
    assert raised.value is errors[-1] and len(errors) == attempts


def test_a_timeout_leaves_a_thread_behind_and_frees_its_place():
    release = threading.Event()
    wait = unordered(timeout=0.05, limit=1)(lambda: release.wait())
    with Run():
        for _ in range(2):
            with pytest.raises(TimeoutError, match=r"gave no answer in 0\.05 s"):
                wait()
    release.set()


def test_a_timeout_cancels_a_coroutine_and_is_retried():
    cancelled = threading.Event()

    @unordered(timeout=0.1, retries=100)  # any attempt may be too slow
    async def stuck_once():
        try:
            await asyncio.sleep(0 if cancelled.is_set() else 1000)
        except asyncio.CancelledError:
            cancelled.set()
            raise
        return "second"

    with Run():
        assert stuck_once() == "second"


def test_max_calls_caps_a_run_and_the_runs_inside_it():
    made = []
    call = unordered(lambda: made.append(1))
    with Run(max_calls=3), Run(max_calls=10), pytest.raises(LimitReached, match="was not called"):
        for _ in range(5):
            call()
    assert len(made) == 3


def test_a_call_inside_another_runs_in_place_and_needs_no_room():
    limit = Limit(1)
    inner = unordered(limit=limit)(threading.get_ident)
    outer = unordered(limit=limit)(lambda: (threading.get_ident(), inner()))
    with Run():
        first, second = outer()
    assert first == second


def test_a_run_inside_a_call_needs_no_room_either():
    @unordered(limit=1)
    def depth(n):
        with Run():
            return n and 1 + depth(n - 1)

    with Run():
        assert depth(3) == 3


@pytest.mark.parametrize(
    ("limit", "work"),
    [
        (Limit(calls_per_minute=1), lambda: None),
        (Limit(tokens_per_minute=100), lambda: count_tokens(80)),
        (Limit(tokens_per_minute=100), lambda: {"usage": {"total_tokens": 80}}),
    ],
)
def test_a_spent_allowance_holds_back_every_function_that_shares_it(limit, work):
    made = []

    @unordered(limit=limit)
    async def other():
        made.append(1)

    async def main():
        await asyncio.wait_for(other(), 0.05)

    with Run():
        unordered(limit=limit)(work)()
        with pytest.raises(TimeoutError):
            asyncio.run(main())
    assert made == []


def count_and_fail():
    count_tokens(10)
    raise KeyError


@pytest.mark.parametrize("before", ["nested", "failed"])
def test_the_tokens_of_nested_and_failed_calls_do_not_close_a_limit_that_has_room(before):
    limit = Limit(tokens_per_minute=1000)
    spend = unordered(limit=limit)(lambda: count_tokens(10))

    @unordered(limit=limit)
    async def other():
        pass

    async def is_made_at_once():
        task = asyncio.create_task(other())
        await asyncio.sleep(0)
        return task.done()

    with Run(schedule="sequential"):
        if before == "nested":
            unordered(lambda: [spend() for _ in range(60)])()
        else:
            pytest.raises(KeyError, unordered(limit=limit)(count_and_fail))
        assert [asyncio.run(is_made_at_once()) for _ in range(2)] == [True, True]


def test_tokens_are_read_as_providers_report_them():
    usage = types.SimpleNamespace(input_tokens=3, output_tokens=4)
    assert reported_tokens(types.SimpleNamespace(usage=usage)) == 7
    assert reported_tokens("text") == reported_tokens({"usage": {"total_tokens": "many"}}) == 0
