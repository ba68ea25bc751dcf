"""Rounds of requests through each library: in order, under atonce, on a thread pool, and by the library's own batching.

    PYTHONPATH=build/python python3 bench/frameworks/rounds.py [LIBRARY...]

It needs the packages of .ci/frameworks.txt. Each item takes two calls, and the second needs the first's answer.
"""

import argparse
import json
import os
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from typing import Any

import atonce

libraries = import_module("libraries")  # it lies beside this file
HERE = Path(__file__).resolve().parent
ITEMS = [f"report {n}" for n in range(8)]


def plan(latency: float) -> int:
    """Sets the server's latency, and returns the rounds since the last time."""
    body = json.dumps({"latency": latency}).encode()
    with urllib.request.urlopen(os.environ["MODELS"] + "/plan", body) as reply:
        return int(json.load(reply)["rounds"])


def measure(library: str, latency: float) -> None:
    ask, batch = libraries.MAKERS[library]()

    def item(text: str) -> Any:
        return ask(f"Title for {ask(text)}")

    def loop() -> list[Any]:
        return [item(text) for text in ITEMS]

    def pool() -> list[Any]:
        with ThreadPoolExecutor(len(ITEMS)) as threads:
            return list(threads.map(item, ITEMS))

    def batches() -> Any:
        return batch and batch([f"Title for {each}" for each in batch(ITEMS)])

    atonce.opportunistic(loop)()  # the first calls import much
    cells, expected = [], loop()
    for way, seconds in ((loop, 0), (atonce.opportunistic(loop), latency), (pool, latency), (batches, latency)):
        plan(seconds)
        if way() not in (expected, None):
            sys.exit(f"{library}: the answers differ")
        cells.append(str(plan(0) or "none"))
    print(f"| {library} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("library", nargs="*", help=", ".join(libraries.MAKERS))
    parser.add_argument("--latency", type=float, default=2, help="seconds for each request")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.inside:
        measure(options.library[0], options.latency)
        return
    sys.path.append(str(HERE.parents[1] / "tests"))
    server_type = import_module("support.models").Models

    print(
        "| library | in order | atonce | `ThreadPoolExecutor` | its own batching |\n|---|---|---|---|---|", flush=True
    )
    for library in options.library or libraries.MAKERS:
        with server_type() as server:
            command = [sys.executable, __file__, library, "--inside", f"--latency={options.latency}"]
            subprocess.run(command, env=server.environment(), check=True)


if __name__ == "__main__":
    main()
