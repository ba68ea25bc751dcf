"""An inner function of two indices."""

import sys

sys.setrecursionlimit(10_000)


def distance(one: str, other: str) -> int:
    """The fewest letters to insert, delete or replace."""

    def rest(i: int, j: int) -> int:  # cached
        if i == len(one) or j == len(other):
            return len(one) - i + len(other) - j
        return min(rest(i + 1, j + 1) + (one[i] != other[j]), rest(i + 1, j) + 1, rest(i, j + 1) + 1)

    return rest(0, 0)


print(distance("intention" * 90, "execution" * 80))
