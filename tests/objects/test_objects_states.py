"""What a snapshot reports, and what a digest tells apart."""

import collections
import configparser
import dataclasses
import enum
import functools
import io
import json
import logging
import os
import sqlite3
import string
import sys
import threading
import typing
import weakref
from types import ModuleType

import pytest

from atonce import pure
from atonce._objects import CHANGED, FILLED, LIBRARY, Incomparable, State, code_digest, digest, forget_states, state_of

FAST, SLOW = object(), object()


class Box:
    def __init__(self, **attributes):
        vars(self).update(attributes)


def defined(source, name="it"):
    module = ModuleType("edited")
    exec(compile(source, "edited.py", "exec"), vars(module))
    return vars(module)[name]


def test_values_that_a_function_can_tell_apart_have_different_digests():
    values = [
        *(1, 1.0, True, "1", b"1", 1j, 0.0, -0.0, None, 2**64, -(2**64), "é", "é".encode("latin-1"), FAST, SLOW),
        *([], (), {}, set(), frozenset(), [[]], [[], []], [[[]]], ["ab"], ["a", "b"], {1: 2, 3: 4}, {3: 4, 1: 2}),
        *(collections.OrderedDict(), collections.Counter(), collections.deque(), collections.deque(maxlen=1)),
        *(collections.defaultdict(int), collections.defaultdict(list), Box(), Box(a=None), Box(password="a"), Box),
        *(list[int], list[str], int | None, typing.Literal["a"], typing.Literal["b"], json, json.dumps, json.loads),
        *(string.Template("a"), string.Template("b"), "a".upper, "b".upper, pure(len), pure(len, version=2)),
        *(OSError(1, "a", "b"), OSError(1, "a", "c"), *(os.stat_result((0,) * 10 + (time,)) for time in (0.1, 0.2))),
        *("a" * 999 + "b" + "a" * 999, "a" * 1999, list(range(50_000)), [*range(49_999), 0]),
    ]
    assert len(set(map(digest, values))) == len(values)


def test_sharing_and_tools_and_credentials_do_not_count_in_a_digest():
    row = list(range(1000))
    assert digest([row, row]) == digest([list(row), list(row)])
    assert digest(Box(lock=threading.Lock(), api_key="a")) == digest(Box(lock=threading.Lock(), api_key="b"))


def test_cycles_that_lead_to_different_places_differ():
    def loops(choice):
        outer = [[], []]
        for each in outer:
            each.append([each])
        return [*outer, outer[choice][0]]

    assert digest(loops(0)) == digest(loops(0)) != digest(loops(1))


def test_deep_and_much_shared_values_cost_only_their_objects():
    deep, shared = [], ()
    for _ in range(100_000):
        deep, shared = [deep], (shared, shared)
    state = State([deep, shared])
    assert state.size < 400_000
    assert (len(state.digest()), state.change()) == (32, 0)


@pytest.mark.parametrize(
    "hidden", [iter([]), io.StringIO(), sqlite3.connect(":memory:"), object()], ids=lambda each: type(each).__name__
)
def test_what_cannot_be_compared_is_named_with_its_place(hidden):
    value = {"jobs": [Box(source=hidden)]}
    place = rf"one {type(hidden).__name__} cannot be told from another \(at dict\['jobs'\]\[0\]\.source\)"
    with pytest.raises(Incomparable, match=place):
        digest(value)
    assert digest(value, loose=True) != digest({"jobs": [Box(source=None)]}, loose=True)


def test_a_nameless_default_counts_by_its_place():
    source = "def it(value=object(), *, other=object()): pass"
    assert digest(defined(source)) == digest(defined(source)) != digest(defined(source.replace("object()", "None")))


def test_a_file_counts_as_a_tool_only_if_it_cannot_be_read(tmp_path):
    with open(tmp_path / "a", "w") as log, open(tmp_path / "a") as source:
        assert digest(log) == digest(log, loose=True)
        with pytest.raises(Incomparable):
            digest(source)


def test_filling_is_told_from_changing():
    box = Box(client=None, table={"a": 10**10})
    state = State(box)
    box.table["a"] = int("1" + "0" * 10)
    assert state.change() == 0
    box.client, box.extra, box.table["b"] = 1, 2, 3
    assert state.change() == FILLED
    box.table["a"] = 1e10
    assert state.change() == FILLED | CHANGED


def test_a_change_is_described_by_its_place():
    value = [Box(settings={"model": "a"})]
    state = State(value)
    value[0].settings["model"] = "b"
    assert state.describe_change() == "list[0].settings['model'] has changed"


def test_a_library_may_fill_its_objects_and_be_excused_for_more():
    decoder, other = json.JSONDecoder(), json.JSONDecoder()
    state, other_state = State(decoder), State(other)
    decoder._filled = 1
    assert state.change() == 0
    decoder.parse_constant = other.parse_constant = None
    assert state.change() == other_state.change() == LIBRARY
    state.excuse()
    assert state.change() == other_state.change() == 0
    decoder.strict = False
    assert state.change() == LIBRARY


def test_a_librarys_private_data_counts():
    parser = configparser.ConfigParser()
    parser.read_string("[model]\nname = a")
    state = State(parser)
    parser["model"]["name"] = "b"
    assert state.change() == CHANGED
    assert state.digest() != digest(parser)


def test_a_snapshot_stops_at_tools_and_at_caches():
    cached = functools.cache(lambda text: text)
    logger, lock = logging.getLogger("test_objects_states"), threading.Lock()
    state = State([cached, logger, lock, json])
    cached("a"), logger.setLevel(5), lock.acquire()
    assert state.is_current()
    assert (state.functions, state.caches) == ([cached.__wrapped__], [cached])


def test_a_snapshot_knows_its_holders_and_its_code():
    @functools.singledispatch
    def inner(_):
        pass

    items, box = [], Box()
    state = State((items, box, inner))
    assert all(map(state.contains, (items, box, vars(box))))
    assert not any(map(state.contains, ([], "a", state.value)))
    assert any(each is items for each in state.holders)
    assert state.classes == [Box]
    assert set(state.functions) == {Box.__init__, inner.__wrapped__}


def test_a_budget_leaves_out_what_does_not_fit():
    large, small = list(range(1000)), [1]
    state = State([large, small], budget=100)
    large.clear()
    assert (state.complete, state.change()) == (False, 0)
    small.clear()
    assert state.change() == CHANGED
    with pytest.raises(Incomparable):
        state.digest()


def test_a_large_value_is_read_again_only_when_it_has_changed():
    table = {number: [number] for number in range(5000)}
    first = state_of(table)
    assert state_of(table) is first
    table[7].append(1)
    second = state_of(table)
    table[7] = None
    assert len({id(first), id(second), id(state_of(table))}) == 3


def test_recent_snapshots_let_dead_values_go():
    for release in (lambda: state_of([]), forget_states):
        box = Box()
        watch = weakref.ref(box)
        state_of([box] * 5000)
        del box
        release()
        assert watch() is None


def test_nothing_of_the_users_is_run():
    calls = []

    def spy(*arguments):
        calls.append(arguments)
        return 0

    hooks = dict.fromkeys(["__eq__", "__hash__", "__repr__", "__iter__", "__len__", "__reduce_ex__"], spy)
    hooks |= {"__getattribute__": spy, "__getattr__": spy, "__class__": property(spy), "items": spy}
    meta = type("Meta", (type,), hooks)
    bases = (object, list, dict, set, tuple, str, int, float, collections.deque, collections.OrderedDict, Exception)
    values = [meta("Spy", (base,), hooks)() for base in bases]
    values.append(collections.OrderedDict({values[0]: 1}))
    calls.clear()
    state = State(values)
    assert (state.change(), len(state.digest()), len(calls)) == (0, 32, 0)


@pytest.mark.parametrize(
    ("edited", "is_same"),
    [
        ("\n\n# a comment\ndef it(x,\n    y=1):\n\n    'Other words.'\n    return [\n x + 1,\n len(y)]", True),
        ("def it(x, y=1):\n    'Words.'\n    return [x + 2, len(y)]", False),
        ("def it(x, y=1):\n    'Words.'\n    return [x + 1.0, len(y)]", False),
        ("def it(x, y=1):\n    'Words.'\n    return [x - 1, len(y)]", False),
        ("def it(x, y=1):\n    'Words.'\n    return [x + 1, abs(y)]", False),
        ("def it(x, *, y=1):\n    'Words.'\n    return [x + 1, len(y)]", False),
    ],
)
def test_code_counts_by_what_it_does(edited, is_same):
    original = defined("def it(x, y=1):\n    'Words.'\n    return [x + 1, len(y)]")
    assert (code_digest(original.__code__) == code_digest(defined(edited).__code__)) == is_same


def test_a_class_counts_wherever_it_stands():
    source = "class it:\n    size = 1\n    def area(self): return self.size\n"
    assert digest(defined(source)) == digest(defined(f"\n\n{source}")) != digest(defined(source.replace("1", "2")))


def test_an_instance_counts_by_the_data_of_its_class_and_not_by_the_text_of_its_methods():
    source = "class it:\n    size = 1\n    def area(self): return 2\n"
    kind, other_data, other_method = (defined(source.replace(digit, "3")) for digit in "012")
    assert digest(other_method()) == digest(kind()) != digest(other_data())
    assert digest([other_method(), other_method]) != digest([kind(), kind])
    assert digest(other_method().area) != digest(kind().area)


def test_a_dataclass_counts_by_the_classes_that_it_names(monkeypatch):
    def outer(inner_type):
        monkeypatch.setattr(
            sys.modules[__name__], "Inner", dataclasses.make_dataclass("Inner", [("x", inner_type)]), False
        )

        @dataclasses.dataclass
        class Outer:
            parts: "list[Inner]"  # noqa: F821

        return digest(Outer)

    assert outer(int) == outer(int) != outer(str)


def test_an_enum_counts_by_all_its_members():
    def member(*names):
        return digest(enum.Enum("Choice", names)["A"])

    assert member("A", "B") == member("A", "B") != member("A", "C")
