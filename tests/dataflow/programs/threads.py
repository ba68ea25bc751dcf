"""Threads run compiled functions at the same time, and wait for each other inside them."""

import threading

from atonce import opportunistic, unordered

slow = unordered(lambda value: value)
barrier = threading.Barrier(4, timeout=60)
results = {}


def triangle(n):
    return sum(pair[0] for pair in [(k, n) for k in range(n)])


@opportunistic
def work(index):
    total = 0
    for turn in range(3):
        total += slow(turn) + triangle(8000 + index)
        barrier.wait()
    results[index] = total


threads = [threading.Thread(target=work, args=(index,)) for index in range(3)]
for thread in threads:
    thread.start()
work(3)
for thread in threads:
    thread.join()
print(sorted(results.items()))
