"""The arguments that early and merged calls are given, and the results that equal calls get."""

import gc
import threading
import weakref
from dataclasses import dataclass, make_dataclass
from types import SimpleNamespace

import pytest

from atonce import Run, opportunistic, pure, unordered

PATIENCE = 30


class Mark:
    pass


class Agent:
    def __init__(self, name):
        self.name = name


@dataclass(frozen=True)
class Label:
    name: str


NOTHING = object()
OLDER = {"object": NOTHING, "mark": Mark(), "instance": Agent("a"), "record": Label("none")}


def overlapping(count):
    """A function whose calls end only if `count` of them overlap, and the list of their arguments."""
    barrier, given = threading.Barrier(count, timeout=PATIENCE), []

    @unordered
    def meet(*arguments):
        given.append(arguments)
        barrier.wait()
        return arguments[0]

    return meet, given


def test_early_calls_share_one_copy_of_a_large_argument_and_keep_its_aliasing():
    rows = [{"number": number} for number in range(2000)]
    meet, given = overlapping(6)

    @opportunistic
    def main():
        return [meet(rows[number], rows) for number in range(6)]

    assert all(result is row for result, row in zip(main(), rows, strict=False))
    assert len(given) == 6
    assert len({id(whole) for _, whole in given}) <= 2
    assert all(row is whole[row["number"]] for row, whole in given)


def test_large_arguments_that_share_their_items_keep_them_shared():
    rows = [[number] for number in range(300)]
    some = rows[:200]
    meet, given = overlapping(3)
    assert opportunistic(lambda: [meet(number, some, rows) for number in range(3)])() == [0, 1, 2]
    assert [part[0] is whole[0] for _, part, whole in given] == [True] * 3


@pytest.mark.parametrize("size", [3, 3000])
def test_an_early_call_is_not_claimed_after_a_hidden_change_to_its_argument(size):
    rows = [[0] for _ in range(size)]
    total = unordered(lambda rows: sum(row[0] for row in rows))
    change = compile("rows[1][0] += 1", "hidden", "exec")

    @opportunistic
    def main():
        totals = []
        for _ in range(4):
            totals.append(total(rows))
            exec(change, {"rows": rows})
        return totals

    assert main() == [0, 1, 2, 3]


def test_long_texts_that_differ_in_one_letter_are_told_apart():
    half = "a" * 50_001
    meet, given = overlapping(8)
    texts = opportunistic(lambda: [meet(f"{half}{number % 6}{half}") for number in range(8)])()
    assert ("".join(text[len(half)] for text in texts), len(given)) == ("01234501", 8)


def test_a_set_reaches_an_early_call_in_its_own_order():
    members = set(range(100))
    members -= set(range(100)) - {8, 33, 65, 99}
    meet, given = overlapping(3)
    opportunistic(lambda: [meet(number, members) for number in range(3)])()
    assert [list(each) for _, each in given] == [list(members)] * 3


def test_a_much_shared_tuple_is_not_expanded():
    shared = ([],)
    for _ in range(60):
        shared = (shared, shared)
    made = []
    size = pure(lambda value: made.append(1) or len(value))
    with Run():
        assert (size(shared), size(shared), len(made)) == (2, 2, 1)


def test_rows_of_arrays_and_frames_are_arguments_of_early_calls():
    numpy, pandas = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    numbers, frame = numpy.arange(8).reshape(4, 2), pandas.DataFrame({"text": list("abcd"), "count": range(4)})
    meet, given = overlapping(4)
    assert opportunistic(lambda: [meet(row["text"], row) for _, row in frame.iterrows()])() == list("abcd")
    assert opportunistic(lambda: [meet(number, numbers[number], frame) for number in range(4)])() == [0, 1, 2, 3]
    assert len(given) == 8


def test_equal_arrays_are_merged_until_one_is_written_to():
    numpy, made = pytest.importorskip("numpy"), []
    total = pure(lambda numbers: made.append(1) or numbers.cumsum())
    numbers = numpy.ones(5000)
    with Run():
        total(numbers)[:] = 0
        assert total(numbers.copy())[-1] == 5000
        numbers[2500] = 2
        assert (total(numbers)[-1], len(made)) == (5001, 2)


@pytest.mark.parametrize("name", OLDER)
def test_a_copy_of_a_result_holds_the_objects_that_are_older_than_the_call(name, tmp_path):
    made = []

    @pure
    def find(key):
        made.append(key)
        return [OLDER[key], Label("own"), {}]

    results = []
    for _ in range(2):
        with Run(store=tmp_path / "store.db"):
            results += [find(name), find(name)]
    assert all(result[0] is OLDER[name] for result in results)
    assert len({id(part) for result in results for part in result[1:]}) == 8
    assert len(made) == 1


def test_a_result_that_may_be_older_than_the_call_is_not_shared():
    made = []

    @pure
    def hire(name):
        agent = Agent(name)
        made.append(agent)
        return [agent]

    with Run():
        hired = [hire("a")[0], hire("a")[0]]
    assert hired == made


def test_callers_do_not_share_the_variables_of_a_function_that_a_call_made():
    @pure
    def counter():
        counts = []
        return lambda: counts.append(1) or len(counts)

    with Run():
        assert [counter()(), counter()()] == [1, 1]


def test_an_equal_call_gets_the_parts_of_its_own_record():
    inner = pure(lambda outer: [outer.inner])
    one, other = (SimpleNamespace(inner=SimpleNamespace(items=[])) for _ in range(2))
    with Run():
        assert inner(one)[0] is one.inner
        assert inner(other)[0] is other.inner


def test_classes_that_calls_were_given_do_not_pile_up():
    name_of, watches = pure(lambda kind: kind.__name__), []
    with Run():
        for number in range(100):
            kind = make_dataclass(f"Shape{number}", ["x"])
            watches.append(weakref.ref(kind))
            assert name_of(kind) == f"Shape{number}"
        gc.collect()
        assert sum(watch() is not None for watch in watches) < 25
