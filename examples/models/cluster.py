"""Counts primes on a Dask cluster, with a plain loop. Needs `pip install "dask[distributed]"`.

python examples/models/cluster.py [SCHEDULER_ADDRESS] [--store postgresql://HOST/DATABASE]

Without an address, it starts a cluster of two workers on this machine. With a store, each block is counted once,
however many machines run this and whichever clusters they use.
"""

import argparse
import math

from distributed import Client

from atonce import Run, annotate, opportunistic

BLOCK = 25_000


def count_primes(start: int) -> int:
    numbers = range(max(start, 2), start + BLOCK)
    return sum(all(n % divisor for divisor in range(2, math.isqrt(n) + 1)) for n in numbers)


@opportunistic
def primes_below(end: int) -> int:
    total = 0
    for start in range(0, end, BLOCK):
        total += count_primes(start)
    return total


def connect(scheduler: str | None) -> Client:
    if scheduler:
        return Client(scheduler)
    return Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("scheduler", nargs="?")
    parser.add_argument("--store")
    options = parser.parse_args()
    with connect(options.scheduler) as client, Run(store=options.store) as run:
        count_primes = annotate(count_primes, "pure", executor=client.get_executor())
        print(primes_below(200_000), "primes below 200,000")
    if options.store:
        print(run.stats["calls_shared"], "of the blocks came from the store")
