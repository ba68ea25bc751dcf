"""The client's CPU time for 1,000 chat calls to a loopback server: atonce.ai against the `openai` package on asyncio.

python bench/models/client_cpu.py [--calls N] [--rounds N]

Each client is a process of its own with 64 calls in flight, and the server answers after 20 ms. "calls" leaves out
start-up, imports and a first call; "process" is everything. Figures are medians over the rounds.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))

from support.paths import PACKAGES  # type: ignore[import-not-found]  # noqa: E402
from support.provider import KEY, Exchange, Provider, answer  # type: ignore[import-not-found]  # noqa: E402

LATENCY = 0.02
CLIENTS = ["through_openai", "through_atonce"]


def after_a_while(exchange: Exchange) -> None:
    time.sleep(LATENCY)
    answer(exchange)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(client: str, calls: int) -> tuple[float, float]:
    with Provider() as provider:
        provider.usual = after_a_while
        settings = {
            "OPENAI_BASE_URL": provider.url,
            "OPENAI_API_KEY": KEY,
            "no_proxy": "*",
            "PYTHONPATH": str(PACKAGES),
        }
        before = children_seconds()
        command = [sys.executable, str(Path(__file__).with_name(f"{client}.py")), str(calls)]
        for_calls = float(subprocess.check_output(command, env=os.environ | settings))
        assert len(provider.requests) == calls + 1
        return for_calls, children_seconds() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--calls", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    rounds = [[measure(client, options.calls) for client in CLIENTS] for _ in range(options.rounds)]
    theirs, ours = ([statistics.median(each[i][part] for each in rounds) for part in (0, 1)] for i in (0, 1))
    print(f"{'CPU seconds':16}{'calls':>8}{'process':>9}")
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    for name, (calls, process) in {"openai, asyncio": theirs, "atonce.ai": ours, "ratio": ratios}.items():
        print(f"{name:16}{calls:8.2f}{process:9.2f}")
    sys.exit(0 if max(ratios) <= 0.5 else "atonce.ai took more than half")


if __name__ == "__main__":
    main()
