"""Tuples as arguments, and a generator."""

from collections.abc import Iterator


def moves(heaps: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Each takes up to three from one heap."""
    for place, heap in enumerate(heaps):
        for left in range(max(heap - 3, 0), heap):
            yield (*heaps[:place], left, *heaps[place + 1 :])


def games(heaps: tuple[int, ...]) -> int:  # cached
    """How many ways there are to play to the end."""
    return sum(map(games, moves(heaps))) or 1


print(games((9, 9, 9, 9, 9)))
