"""100 calls that each read one item of a global list of a million dicts."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import atonce

DOCUMENTS = [{"text": str(number)} for number in range(1_000_000)]


@atonce.unordered
def ask(number: int) -> int:
    time.sleep(0.05)
    return len(DOCUMENTS[number]["text"])


if "pool" in sys.argv:
    print(sum(ThreadPoolExecutor(64).map(ask, range(100))))
else:
    print(sum([ask(number) for number in range(100)]))
