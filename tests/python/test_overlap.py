"""The call layer when calls are started early. A barrier lets calls end only if they overlap."""

import asyncio
import contextvars
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from atonce import Limit, LimitReached, Run, opportunistic, pure, readonly, sequential, unordered

PATIENCE = 30
tenant = contextvars.ContextVar("tenant")
schedules = pytest.mark.parametrize("schedule", ["ahead", "dataflow"])


@opportunistic
def each(function, items):
    return [function(item) for item in items]


def meeting(count):
    barrier = threading.Barrier(count, timeout=PATIENCE)

    def meet(item):
        barrier.wait()
        return item

    return meet


@schedules
def test_calls_fill_their_limit_and_no_more(schedule):
    inside, peaks, meet = [], [], meeting(4)

    @unordered(limit=4)
    def work(item):
        inside.append(item)
        peaks.append(len(inside))
        meet(item)
        inside.remove(item)
        return item

    with Run(schedule=schedule):
        results = each(work, tuple(range(12)))
    assert results == list(range(12)) and max(peaks) == 4


@schedules
def test_coroutines_overlap_on_the_long_lived_loop(schedule):
    barrier = asyncio.Barrier(3)

    @unordered(timeout=PATIENCE)
    async def meet(item):
        await barrier.wait()
        return item

    with Run(schedule=schedule):
        results = each(meet, "abc")
    assert results == ["a", "b", "c"]


@schedules
def test_calls_overlap_on_an_executor(schedule):
    with ThreadPoolExecutor(3) as pool:
        work = unordered(executor=pool)(meeting(3))
        with Run(schedule=schedule):
            results = each(work, "abc")
    assert results == ["a", "b", "c"]


@schedules
def test_equal_pure_calls_in_flight_are_made_once(schedule):
    work = pure(meeting(2))
    with Run(schedule=schedule) as run:
        results = each(work, "aaab")
    assert results == ["a", "a", "a", "b"] and (run.stats["calls"], run.stats["calls_shared"]) == (2, 2)


@schedules
def test_early_calls_have_the_callers_context_variables(schedule):
    meet = meeting(3)
    work = unordered(lambda item: meet(item) + tenant.get())
    tenant.set("!")
    with Run(schedule=schedule):
        results = each(work, "abc")
    assert results == ["a!", "b!", "c!"]


def test_a_write_to_one_resource_does_not_hold_back_a_read_of_another():
    meet = meeting(2)
    send, load = sequential(on="mail")(meet), readonly(on="disk")(meet)

    @opportunistic
    def main():
        return send("a"), load("b")

    assert main() == ("a", "b")


@schedules
def test_after_a_failure_the_queue_is_dropped_and_the_waste_is_traced(schedule, tmp_path):
    begun, release, meet = [], threading.Event(), meeting(3)

    @unordered(limit=Limit(3))
    def work(item):
        begun.append(meet(item) if item < 3 else item)
        if item == 0:
            raise KeyError(item)
        release.wait(PATIENCE)

    with pytest.raises(KeyError), Run(schedule=schedule, trace=tmp_path / "t.jsonl") as run:
        each(work, tuple(range(100)))
    release.set()
    calls = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()[1:-1]]
    assert len(begun) <= run.stats["calls"] == len(calls) <= 4  # it may fail before the program waits for it
    assert sum(call["wasted"] for call in calls) == run.stats["calls_wasted"] == len(calls) - 1 >= 2


@pytest.mark.parametrize("tidily", [True, False])
def test_a_task_that_fails_leaves_no_call_queued_and_no_place_taken(tidily):
    begun, barrier, loop = [], asyncio.Barrier(2), asyncio.new_event_loop()

    @unordered(limit=2)
    async def ask(item):
        begun.append(item)
        if item in "ab":
            await barrier.wait()
        elif item != "?":
            await asyncio.Event().wait()
        return item

    async def check(items):
        for item in items:
            int(await ask(item), 16)

    with Run():
        with pytest.raises(ValueError):
            (asyncio.run if tidily else loop.run_until_complete)(check("?123456789"))
        asyncio.run(asyncio.wait_for(check("ab"), PATIENCE))  # these need both places
    assert begun[:2] == ["?", "1"] and "3" not in begun
    loop.run_until_complete(cancel_the_rest())
    loop.close()


async def cancel_the_rest():
    tasks = asyncio.all_tasks() - {asyncio.current_task()}
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@schedules
def test_the_cap_holds_for_early_calls(schedule):
    made = []
    work = unordered(lambda item: made.append(item))
    with pytest.raises(LimitReached), Run(schedule=schedule, max_calls=5):
        each(work, tuple(range(100)))
    assert sorted(made) == [0, 1, 2, 3, 4]
