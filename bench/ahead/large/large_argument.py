"""1,000 calls that are each given the same dict of 100,000 strings."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import atonce

index = {number: str(number) for number in range(100_000)}


@atonce.unordered
def ask(number: int, index: dict[int, str]) -> int:
    time.sleep(0.05)
    return len(index[number])


if "pool" in sys.argv:
    print(sum(ThreadPoolExecutor(64).map(lambda number: ask(number, index), range(1000))))
else:
    print(sum([ask(number, index) for number in range(1000)]))
