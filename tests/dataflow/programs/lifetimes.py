"""Objects die when CPython drops them, also while calls are outstanding."""

import time

from atonce import unordered


@unordered
def slow(value):
    time.sleep(0.003)
    return value


class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("gone", self.name)

    def __iter__(self):
        return iter("ab")


def name_of(thing):
    return thing.name


def rebinding():
    first, second = Loud(slow("first")), Loud("second")
    first, second = second, first
    first = slow(None)
    print("rebound", first)
    del second
    print(name_of(Loud(slow("argument"))), Loud("temporary").name)
    kept = Loud("yes") if slow(True) else Loud("no")
    print("chosen")
    return kept


def loops():
    for letter in Loud("iterable"):
        item = Loud(slow(letter))
        print("turn", item.name)
    for thing in (Loud("one"), Loud("two")):
        if slow(thing.name == "one"):
            break
    print("broke")
    del item  # the order in which a return drops locals differs between versions
    print([each.name for each in [Loud(slow("inner"))]])


print(rebinding().name)
loops()
print("end")
