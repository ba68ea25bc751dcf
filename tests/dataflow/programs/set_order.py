"""Sets iterate in CPython's order."""


def displays():
    print(list({8, 0, 16, 24, 32, 40, 1}), list({1 << 3, 0, 2 * 8, 24, 32, -40, 1}), list({40, 32, 24, 16, 8, 1, 0}))
    print([n for n in {8, 0, 16, 24, 32, 40, 1, 64}], [list({64, 32, 8, 0}) for _ in range(2)])
    for n in {32, 0, 8, 16, 24}:
        print(n)


def seeds():
    return {64, 32, 8, 0}


def frozen():
    return frozenset((64, 32, 8, 0))


def with_an_equal_set():
    return list(seeds() | seeds()), list(seeds() & seeds()), list(seeds().union(seeds())), list(frozen() | frozen())


def with_itself():
    both = seeds()
    return list(both | both), list(both & both), list(both.intersection(both))


def holds(items, item):
    return item in items[1:]


displays()
print(with_an_equal_set())
print(with_itself())
one, other = float("nan"), float("nan")
print([holds((0.0,) * 20 + (nan,), one) for nan in (one, other, one)])
