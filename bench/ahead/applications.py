"""Times the applications of examples/applications in order, under each schedule, and parallelised by hand.

    PYTHONPATH=build/python python3 bench/ahead/applications.py [--latency SECONDS]

Latencies are simulated. Each time is that of a fresh process's first run, so it includes loading the scout's tables.
Under `ahead` and asyncio it is the median of three. The second table varies the beam width of Tree of Thoughts.
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples/applications"))

APPLICATIONS = {
    "tree_of_thoughts": "tree_of_thoughts",
    "bird": "estimate",
    "diverse_agent_entropy": "diverse_agent_entropy",
    "skeleton_of_thought": "skeleton_of_thought",
    "traq": "retrieve",
    "assistant": "assist",
}
WAYS = ("sequential", "dataflow", "ahead", "asyncio")
WIDTHS = (1, 2, 5, 10, 20)


def measure(name: str, way: Any, options: dict[str, int]) -> tuple[float, int]:
    """Returns the seconds and the number of calls."""
    import by_hand

    import atonce

    warnings.simplefilter("ignore")  # dataflow says which functions it leaves to CPython
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        if way == "asyncio":
            client = by_hand.Client()
            asyncio.run(getattr(by_hand, APPLICATIONS[name])(client, **options))
            return time.perf_counter() - began, client.calls
        with atonce.Run(schedule=way) as run:
            sys.modules[name].main(*[os.path.join(folder, "results.json")] * (name == "bird"), **options)
        return time.perf_counter() - began, run.stats["calls"]


def in_fresh_process(*arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(measure, *arguments).result()


def print_row(label: object, name: str, options: dict[str, int], slow: dict[str, Any]) -> None:
    found = slow | {way: sorted(in_fresh_process(name, way, options) for _ in range(3))[1] for way in WAYS[2:]}
    calls = {count for _, count in found.values()}
    if len(calls) > 1:
        sys.exit(f"{name}: the ways make different numbers of calls: {found}")
    seconds = [found[way][0] for way in WAYS]
    cells = [label, calls.pop(), *(f"{each:.2f} s" for each in seconds)]
    print(
        "|",
        " | ".join(map(str, cells)),
        f"| {seconds[0] / seconds[2]:.1f} | {seconds[2] / seconds[3]:.3f} |",
        flush=True,
    )


def print_table(first: str, rows: dict[Any, tuple[str, dict[str, int]]]) -> None:
    # The two slow ways only sleep, so they can share the machine; the two fast ones have it to themselves.
    with ProcessPoolExecutor(2 * len(rows), mp_context=get_context("spawn"), max_tasks_per_child=1) as pool:
        slow = {
            label: {way: pool.submit(measure, name, way, options) for way in WAYS[:2]}
            for label, (name, options) in rows.items()
        }
    print(f"\n| {first} | calls | in order | dataflow | ahead | asyncio | in order / ahead | ahead / asyncio |")
    print("|---" * 8 + "|")
    for label, (name, options) in rows.items():
        print_row(label, name, options, {way: future.result() for way, future in slow[label].items()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--latency", default="0.5", help="seconds that a call takes")
    os.environ["MODEL_LATENCY"] = latency = parser.parse_args().latency
    print(f"Latencies are simulated: {latency} s a call, and up to a fifth more.")
    print_table("application", {name: (name, {}) for name in APPLICATIONS})
    print_table("beam width", {width: ("tree_of_thoughts", {"width": width}) for width in WIDTHS})


if __name__ == "__main__":
    main()
