"""Threads, event loops, executors and context variables."""

import asyncio
import contextvars
import inspect
import os
import threading
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

from atonce import Limit, Run, opportunistic, pure, sequential, unordered

PATIENCE = 60
tenant = contextvars.ContextVar("tenant")


@unordered
async def echo(value):
    await asyncio.sleep(0)
    return value


@unordered
async def which_loop():
    return asyncio.get_running_loop()


def test_plain_code_gets_results_from_one_long_lived_loop():
    first, second = (opportunistic(lambda: [which_loop()])() for _ in range(2))
    assert first == second and first[0].is_running()


def test_an_awaited_call_runs_on_the_loop_that_awaits_it():
    @opportunistic
    async def main():
        return await which_loop() is asyncio.get_running_loop()

    assert inspect.iscoroutinefunction(main) and asyncio.run(main())


@pytest.mark.parametrize("schedule", ["ahead", "sequential"])
def test_code_that_passes_a_coroutine_on_still_gets_one(schedule):
    def helper(value):
        return echo(value)

    async def main():
        later = lambda: echo(5)  # noqa: E731
        waiting = [echo(n) for n in (1, 2)]
        return [*await asyncio.gather(*waiting), await helper(3), helper(4), await later()]

    with Run(schedule=schedule) as run:
        results = asyncio.run(main()), asyncio.run(echo(6))
    assert results == ([1, 2, 3, 4, 5], 6) and run.stats["calls"] == 6


def test_an_async_external_may_use_another_through_plain_code():
    @unordered
    async def outer():
        return await asyncio.wait_for((lambda: echo("inner"))(), PATIENCE)

    with Run():
        assert outer() == "inner"


@pytest.mark.parametrize("schedule", ["ahead", "sequential"])
def test_cancelling_a_task_cancels_its_call_and_frees_its_place(schedule):
    async def main():
        started, stopped = asyncio.Event(), asyncio.Event()

        @unordered(limit=1)
        async def sleep(seconds):
            started.set()
            try:
                return await asyncio.sleep(seconds, "woke")
            finally:
                stopped.set()

        task = asyncio.create_task(sleep(1000))
        await started.wait()
        task.cancel()
        await stopped.wait()
        return await sleep(0)

    with Run(schedule=schedule):
        assert asyncio.run(asyncio.wait_for(main(), PATIENCE)) == "woke"


@pytest.mark.parametrize("schedule", ["ahead", "sequential"])
def test_a_blocking_call_does_not_wait_for_places_that_its_own_loop_holds(schedule):
    limit = Limit(1)
    blocking = unordered(limit=limit)(str.upper)

    async def main():
        started, release = asyncio.Event(), asyncio.Event()

        @unordered(limit=limit)
        async def hold():
            started.set()
            await release.wait()

        task = asyncio.create_task(hold())
        await started.wait()
        result = blocking("a")
        release.set()
        await task
        return result

    with Run(schedule=schedule):
        assert asyncio.run(main()) == "A"


def test_equal_pure_calls_of_several_tasks_are_made_once():
    @pure
    async def embed(text):
        await asyncio.sleep(0.01)
        return [text]

    async def main():
        return await asyncio.gather(*(embed("a") for _ in range(5)))

    with Run() as run:
        results = asyncio.run(main())
    assert results == [["a"]] * 5 and len(set(map(id, results))) == 5 and run.stats["calls"] == 1


def test_a_generator_is_one_run_that_does_not_cover_its_consumer():
    @opportunistic
    def talk():
        try:
            reply = yield echo("a")
            yield echo(reply)
        except KeyError:
            return echo("caught")

    talking = talk()
    assert next(talking) == "a"
    outside = echo("outside")
    assert inspect.iscoroutine(outside) and asyncio.run(outside) == "outside"
    assert talking.send("b") == "b"
    with pytest.raises(StopIteration, match="caught"):
        talking.throw(KeyError())


def test_an_async_generator_is_one_run():
    made = []
    note = pure(lambda: made.append(1))

    @opportunistic
    async def count():
        for n in range(3):
            note()
            yield await echo(n)

    async def main():
        return [n async for n in count()]

    assert asyncio.run(main()) == [0, 1, 2] and made == [1]


def test_context_variables_follow_a_call_everywhere():
    async def read():
        return tenant.get()

    with ThreadPoolExecutor(1) as pool:
        readers = [unordered(timeout=PATIENCE)(tenant.get), unordered(read), unordered(executor=pool)(tenant.get)]
        with Run():
            tenant.set("acme")
            seen = [reader() for reader in readers]
    assert seen == ["acme"] * 3


def test_a_sequential_call_is_made_on_the_callers_thread():
    with Run():
        assert sequential(on="disk")(threading.get_ident)() == threading.get_ident()


def test_a_limit_holds_across_threads_and_runs():
    inside, peaks = [], []

    def work(n):
        inside.append(n)
        peaks.append(len(inside))
        time.sleep(0.002)
        inside.remove(n)
        return n

    limit = Limit(3)
    functions = [unordered(limit=limit)(work), pure(limit=limit)(work)]

    @opportunistic
    def batch(start):
        return [functions[n % 2](n) for n in range(start, start + 10)]

    with ThreadPoolExecutor(8) as pool:
        results = [n for part in pool.map(batch, range(0, 160, 10)) for n in part]
    assert results == list(range(160)) and max(peaks) <= 3


def test_a_call_that_timed_out_leaves_the_executors_queue():
    withdrawn = threading.Event()

    class Busy(Executor):
        def submit(self, *job):
            future = Future()
            future.add_done_callback(lambda _: withdrawn.set())
            return future

    call, deadline = unordered(executor=Busy(), timeout=0.05)(print), time.monotonic() + PATIENCE
    while not withdrawn.is_set():  # a call may time out even before it is in the queue
        assert time.monotonic() < deadline
        with Run(), pytest.raises(TimeoutError):
            call()


PROCESSES = """
import multiprocessing, os, sys
from concurrent.futures import ProcessPoolExecutor
from atonce import opportunistic, unordered

pool = ProcessPoolExecutor(1, multiprocessing.get_context(sys.argv[1]))

@unordered(executor=pool)
def where(n):
    return os.getpid() if n else 1 / n

@unordered(executor=pool)
async def twice(n):
    return 2 * n

@opportunistic
def main():
    print(where(1) != os.getpid(), twice(4))
    try:
        where(0)
    except ZeroDivisionError:
        print("raised")

if __name__ == "__main__":
    main()
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_process_pool(atonce, write, method):
    assert atonce("run", write("pool.py", PROCESSES), "--", method).stdout == "True 8\nraised\n"


FORKS = """
import asyncio, os, sys
from atonce import unordered

@unordered(timeout=60, limit=1)
def on_worker(n):
    return n

@unordered
async def on_loop(n):
    return n

print(on_worker(1), on_loop(2), flush=True)
if os.fork() == 0:
    print(on_worker(3), on_loop(4))
    sys.exit()
os.wait()
print(on_worker(5), on_loop(6))
"""


def test_a_forked_child_has_its_own_workers_and_leaves_the_records_alone(atonce, write, tmp_path):
    trace = tmp_path / "t.jsonl"
    done = atonce("run", write("forks.py", FORKS), "--trace", trace, "--stats", "-")
    assert done.stdout == "1 2\n3 4\n5 6\n" and done.stderr.count('"calls"') == 1
    assert atonce("check", trace, trace).stdout.startswith("Equivalent: 4 calls")


def test_disabling_keeps_every_call_on_the_callers_thread(monkeypatch):
    monkeypatch.setitem(os.environ, "ATONCE_DISABLE", "1")
    where = unordered(threading.get_ident)
    assert opportunistic(schedule="ahead")(lambda: {where() for _ in range(5)})() == {threading.get_ident()}
