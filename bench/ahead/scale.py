"""Times many calls under `ahead` against asyncio by hand, the growth of scouting, and code with no annotated call.

    PYTHONPATH=build/python python3 bench/ahead/scale.py

Latencies are simulated: 50 ms a call, with 64 calls in flight. Figures under `ahead` are medians of five runs.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import atonce

LATENCY, IN_FLIGHT, ITEMS = 0.05, 64, 10_000
RUNS, PAIRS = 5, 99


@atonce.unordered(limit=IN_FLIGHT)
def llm(prompt: str) -> str:
    time.sleep(LATENCY)
    return prompt[-12:]


def one_stage(count: int) -> list[str]:
    return [llm(f"label item {number}") for number in range(count)]


def three_stages(count: int) -> list[str]:
    rows = []
    for number in range(count):
        draft = llm(f"draft item {number}")
        review = llm(f"review {draft.strip()}")
        rows.append(llm("revise " + draft + " after " + review.upper()))
    return rows


def branching(count: int) -> list[str]:
    rows = []
    for number in range(count):
        draft = llm(f"draft item {number}")
        rows.append(llm(f"shorten {draft}") if draft.endswith(("0", "5")) else draft)
    return rows


async def by_hand(program: Callable[..., Any], count: int) -> Any:
    places = asyncio.Semaphore(IN_FLIGHT)

    async def call(prompt: str) -> Any:
        async with places:
            await asyncio.sleep(LATENCY)
        return prompt[-12:]

    async def item(number: int) -> Any:
        if program is one_stage:
            return await call(f"label item {number}")
        draft = await call(f"draft item {number}")
        if program is branching:
            return await call(f"shorten {draft}") if draft.endswith(("0", "5")) else draft
        review = await call(f"review {draft.strip()}")
        return await call("revise " + draft + " after " + review.upper())

    return await asyncio.gather(*map(item, range(count)))


def peak_megabytes() -> float:
    """Of this process alone; `getrusage` would start at its parent's peak."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def run_ahead(program: Callable[..., Any], count: int) -> Any:
    """Returns the result, the seconds, the processor seconds of the program's thread, and the growth of memory."""
    atonce.opportunistic(program)(IN_FLIGHT)  # loads the tables and starts the threads
    memory = peak_megabytes()
    began, used = time.perf_counter(), time.thread_time()
    result = atonce.opportunistic(program)(count)
    seconds, used = time.perf_counter() - began, time.thread_time() - used
    return result, seconds, used, peak_megabytes() - memory


def in_fresh_process(*arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(run_ahead, *arguments).result()


def medians(program: Callable[..., Any], count: int) -> Any:
    results, *figures = zip(*(in_fresh_process(program, count) for _ in range(RUNS)), strict=True)
    return results[0], *map(median, figures)


def compute() -> Any:
    def fib(n: int) -> int:
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    table = {}
    for number in range(300_000):
        table[number % 1000] = f"{number}"
    return fib(27), sorted(table.values())


def processor_seconds(function: Callable[..., Any]) -> float:
    began = time.process_time()
    function()
    return time.process_time() - began


def main() -> None:
    print(f"Latencies are simulated: {LATENCY} s a call, {IN_FLIGHT} in flight. Processor time is that of the")
    print(f"program's thread, which scouts. Growth is from {ITEMS // 10:,} to {ITEMS:,} items.\n")
    print(
        "| 10,000 items | ahead | asyncio | ratio | processor | its growth | memory | its growth |\n" + "|---" * 8 + "|"
    )
    for program in (one_stage, three_stages, branching):
        _, _, small_used, small_memory = medians(program, ITEMS // 10)
        result, seconds, used, memory = medians(program, ITEMS)
        began = time.perf_counter()
        assert asyncio.run(by_hand(program, ITEMS)) == result
        hand = time.perf_counter() - began
        print(
            f"| {program.__name__} | {seconds:.2f} s | {hand:.2f} s | {seconds / hand:.3f} | {used:.2f} s "
            f"| {used / small_used:.1f} | {memory:.0f} MB | {memory / max(small_memory, 0.1):.1f} |",
            flush=True,
        )
    pairs = [(processor_seconds(atonce.opportunistic(compute)), processor_seconds(compute)) for _ in range(PAIRS)]
    ratio = median(ahead / plain for ahead, plain in pairs)
    print(f"\nNo annotated call: {ratio:.3f} times CPython's processor time, the median of {PAIRS} pairs of runs.")


if __name__ == "__main__":
    main()
