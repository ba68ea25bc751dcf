"""1,000 prompts of 1 MB each. The pool makes each on its worker, so it holds only those that are in flight."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import atonce

BOOK = "word " * 200_000


@atonce.unordered
def ask(prompt: str) -> int:
    time.sleep(0.05)
    return len(prompt)


if "pool" in sys.argv:
    print(sum(ThreadPoolExecutor(64).map(lambda number: ask(f"Question {number}: {BOOK}"), range(1000))))
else:
    print(sum([ask(f"Question {number}: {BOOK}") for number in range(1000)]))
