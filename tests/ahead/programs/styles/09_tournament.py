# rounds: 4, 6
# Writes candidates, judges each pair in a shuffled order, and keeps Elo ratings.
import itertools
import random
from dataclasses import dataclass

from sdk import complete

random.seed(3)


@dataclass
class Entry:
    author: str
    text: str
    rating: float = 1000.0


entries = [Entry(name, complete(f"Write a slogan as {name}")) for name in ("poet", "clerk", "child", "judge")]
for one, other in itertools.combinations(entries, 2):
    if random.random() < 0.5:
        one, other = other, one
    verdict = complete(f"A: {one.text}\nB: {other.text}", ["A", "B"])
    winner, loser = (one, other) if verdict == "A" else (other, one)
    change = 32 / (1 + 10 ** ((winner.rating - loser.rating) / 400))
    winner.rating += change
    loser.rating -= change
entries.sort(key=lambda entry: -entry.rating)
print([(entry.author, round(entry.rating)) for entry in entries])
