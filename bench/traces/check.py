#!/usr/bin/env python3
"""How the cost of `atonce check A B` grows with the traces: bench/traces/check.py [RECORDS...]"""

import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = Path(os.environ.get("ATONCE_BUILD", Path(__file__).resolve().parents[2] / "build")) / "atonce"
ANNOTATIONS = ["sequential"] + ["readonly"] * 3 + ["unordered"] * 4 + ["pure"] * 2
REPEATS = 3


def record(number: int, place: int) -> str:
    """A call that lasts for the millisecond of its place. One in ten is equal to many others."""
    annotation = ANNOTATIONS[number % len(ANNOTATIONS)]
    subject = number % 100 if number % len(ANNOTATIONS) == len(ANNOTATIONS) - 1 else number
    resource = f"table {number // len(ANNOTATIONS) % 1000}" if annotation in ("sequential", "readonly") else None
    call = {"place": place + 1, "function": f"app.{annotation}", "annotation": annotation, "resource": resource}
    values = {"arguments": {"args": [f"Tell me about item {subject}."], "kwargs": {}}, "result": f"It is {subject}."}
    times = {"queued": place / 1000, "started": place / 1000, "resolved": (place + 1) / 1000}
    flags = {"attempts": 1, "shared": False, "replayed": False, "wasted": False}
    return json.dumps(call | values | {"file": "app.py", "line": number % 50} | times | flags)


def write_trace(path: Path, count: int, seed: int) -> None:
    """The calls between two sequential ones come in an order that depends on the seed."""
    dice = random.Random(seed)
    with path.open("w") as file:
        print('{"atonce_trace": 1}', file=file)
        for start in range(0, count, len(ANNOTATIONS)):
            rest = range(start + 1, min(start + len(ANNOTATIONS), count))
            for place, number in enumerate([start, *dice.sample(rest, len(rest))], start):
                print(record(number, place), file=file)
        print('{"end": true}', file=file)


def measure(first: Path, second: Path) -> tuple[float, int]:
    """CPU seconds and peak megabytes."""
    with subprocess.Popen([COMMAND, "check", first, second], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit("the traces were not found equivalent")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> None:
    print(f"{'records':>10} {'CPU s':>7} {'us a record':>12} {'peak MB':>8}")
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "a.jsonl"), Path(folder, "b.jsonl")
        for count in map(int, sys.argv[1:] or ["10000", "100000", "1000000"]):
            for seed, path in enumerate(paths):
                write_trace(path, count, seed)
            seconds, megabytes = min(measure(*paths) for _ in range(REPEATS))
            print(f"{count:>10,} {seconds:>7.2f} {seconds / count * 1e6:>12.1f} {megabytes:>8}", flush=True)


if __name__ == "__main__":
    main()
