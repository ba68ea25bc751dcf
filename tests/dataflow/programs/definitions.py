"""Functions, classes and scopes, as a script defines them."""

import functools
import logging
import sys
import warnings
from collections import namedtuple

from atonce import opportunistic, unordered

slow = unordered(lambda value: value)
LIMIT: int = slow(3)


def logged(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        print("calling", function.__name__, arguments, keywords)
        return function(*arguments, **keywords)

    return wrapper


@logged
def scaled(a: int, b=2, /, *rest, factor: "float" = 1.5, **extra) -> tuple:
    """Documented."""
    return (a + b) * factor, rest, extra


class Counter:
    def __init__(self):
        self.__count = 0

    def bump(self, by=1):
        self.__count += slow(by)
        return self.__count

    @classmethod
    def fresh(cls):
        return cls()


def makers():
    late = [lambda: n for n in range(LIMIT)]
    factor = 1
    lazy = (slow(n) * factor for n in range(LIMIT))
    factor = slow(10)
    return [make() for make in late], list(lazy), [last := n for n in range(slow(4))], last


def old():
    warnings.warn("old", stacklevel=2)


def callers():
    logging.getLogger().warning("logged")
    old()
    return namedtuple("Pair", "a b").__module__


def outcome(function):
    """This runs in CPython, so `function` is compiled only by being opportunistic."""
    try:
        return opportunistic(function)()
    except Exception as error:
        return repr(error), repr(error.__cause__)


def unbound(flag):
    if slow(flag):
        value = 1
    return value


def chained():
    raise KeyError(slow("outer")) from ValueError


def exhausted(items):
    return tuple(next(items) for _ in range(slow(2)))


def shadowed(sum):
    return sum(print("pulled", n) for n in range(2))


logging.basicConfig(stream=sys.stdout, format="%(funcName)s:%(lineno)d %(message)s")
warnings.filterwarnings("ignore", category=RuntimeWarning)
warnings.showwarning = lambda message, category, file, line, *rest: print(message, line)
print(__doc__, scaled.__doc__, scaled.__annotations__, scaled.__qualname__)
print(scaled(slow(1)), scaled(1, 2, 3, factor=slow(2), a=5))
counter = Counter.fresh()
print(counter.bump(), counter.bump(by=slow(4)), makers(), callers())
print(outcome(lambda: unbound(False)), outcome(lambda: chained()), outcome(lambda: missing))  # noqa: F821
print(outcome(lambda: unbound()), outcome(lambda: unbound(1, flag=2)), shadowed(next))
print(outcome(lambda: exhausted(iter("a"))), outcome(lambda: old(*slow(1))), outcome(lambda: old(1, *slow(1))))
print(outcome(lambda: old(**slow(1))), outcome(lambda: slow(value=1, **{"value": 2})))
