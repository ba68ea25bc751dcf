"""What a pure function reads may change between its calls."""

from atonce import unordered

slow = unordered(lambda value: value)
BASE, WEIGHTS, TABLE = 1, [1], {"k": (1, [2])}


def weight():
    return WEIGHTS[0] * TABLE["k"][1][0]


def fib(n, extra=0):
    return BASE * weight() + extra if n < 2 else fib(n - 1) + fib(n - 2)


def paths(n):
    return [[]] if n < 2 else paths(n - 1) + paths(n - 2)


def same(value):
    return value, str(value), value == value


def size(items):
    return len(items)


def fresh(n):
    return [n]


def nest(n):
    stack = None
    for item in range(n):
        stack = item, stack
    return stack


def depth(stack):
    count = 0
    while stack:
        count, (_, stack) = count + 1, stack
    return count


print(fib(10))
BASE = slow(2)
print(fib(10))
WEIGHTS[0] = slow(3)
print(fib(10))
TABLE["k"][1][0] = 0.5
print(fib(10))
fib.__defaults__ = (7,)
print(fib(10))
weight = lambda: 4  # noqa: F811
print(fib(10))
leaves = paths(8)
leaves[0].append("only one")
print(sum(len(leaf) for leaf in leaves))
for value in 1, 1.0, True, 0.0, -0.0, float("nan"), 2**64, "1", b"1", (1,) * 20, (True,) * 20, range(0), range(1, 1):
    print(same(value))
print(depth(nest(20000)))
doubled = []
for _ in range(60):
    doubled = [doubled, doubled]
print(size(doubled), fresh(3) is fresh(3))
