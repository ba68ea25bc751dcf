"""Values come back from a store as they went in, and reading one runs nothing."""

import enum
import random
import sys
import warnings
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from uuid import UUID
from zoneinfo import TZPATH, ZoneInfo

import pytest

from atonce import Run, _engine, pure
from atonce._store.values import decode, encode


class Colour(enum.Enum):
    RED = "red"


class Point(NamedTuple):
    x: int
    y: float


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    parts: list


class Ordinary:
    def __init__(self, *_):
        raise AssertionError("reading a value called a class")


VALUES = [
    *(None, True, 0, -(10**50), 1.0, -0.0, float("inf"), float("nan"), 1j, "", "é😀\0\ud800", b"\xff", bytearray(b"a")),
    *([], (1, [2]), {"b": 1, "a": {(1, 2): None}}, {1, 2}, frozenset({3}), range(1, 9, 2), deque([1], 3)),
    *(Counter("aab"), OrderedDict(a=1), defaultdict(list, a=[1]), Decimal("1.10"), Fraction(1, 3), UUID(int=5)),
    *(date(2020, 1, 2), datetime(2020, 1, 2, 3, tzinfo=UTC), timedelta(1, 2, 3), Path("a/b")),
    *(SimpleNamespace(a=[1]), Colour.RED, Point(1, 2.0), Answer("a", [Answer("b", [Colour.RED])])),
]


@pytest.mark.parametrize("value", VALUES, ids=ascii)
def test_a_value_comes_back_the_same(value):
    again = decode(encode(value))
    assert (type(again), repr(again)) == (type(value), repr(value))


@pytest.mark.skipif(
    not any(Path(folder, "Europe/Oslo").exists() for folder in TZPATH), reason="needs the time zone database"
)
def test_a_moment_keeps_its_time_zone():
    moment = datetime(2020, 10, 25, 2, 30, tzinfo=ZoneInfo("Europe/Oslo"), fold=1)
    assert repr(decode(encode(moment))) == repr(moment)


def test_a_pydantic_model_comes_back_without_being_validated_again():
    pydantic = pytest.importorskip("pydantic")

    class Step(pydantic.BaseModel, extra="allow"):
        text: str
        rest: list["Step"] = []

        @pydantic.field_validator("text")
        @classmethod
        def mark(cls, text):
            return text + "!"

    value = Step(text="a", rest=[Step(text="b")], other=1)
    again = decode(encode(value))
    assert (again, again.model_fields_set) == (value, value.model_fields_set)


def test_a_part_that_is_held_twice_is_written_once_and_stays_shared():
    key, shared = ("k",), ["a" * 1000]
    for _ in range(60):
        shared = [{key: shared}, {frozenset({key})}, key, Point(shared, 0)]
    stored = encode(shared)
    again = decode(stored)
    assert len(stored) < 20_000
    assert again[0][key] is again[3].x
    assert again[1:3] == [{frozenset({key})}, key]


def test_arrays_come_back_the_same():
    numpy = pytest.importorskip("numpy")
    grid = numpy.arange(6, dtype="f4").reshape(2, 3)
    records = numpy.array([(1, "a")], [("n", ">i2"), ("text", "U3")])
    objects = numpy.array([[1], "a", None], object)
    for value in (grid, grid.T, grid[:, 1], grid[:0], grid[1, 1], numpy.array(2), records, objects, numpy.str_("")):
        again = decode(encode(value))
        assert (type(again), repr(again), again.flags.writeable) == (type(value), repr(value), value.flags.writeable)


def test_an_array_of_pointers_is_refused():
    pytest.importorskip("numpy")
    with pytest.raises(ValueError, match="OBJECT"):
        decode(_engine.encode_value(object(), lambda _: ("array", ("|O", (1,), "C", b"12345678"))))


def test_an_older_object_comes_back_as_itself_or_not_at_all():
    first, second, third = ([Answer("a", []), Answer(text, [])] for text in "bbc")
    stored = encode([first[1]], lambda: [first])
    assert decode(stored, lambda: [second])[0] is second[1]
    with pytest.raises(TypeError, match="no longer has"):
        decode(stored, lambda: [third])


def test_a_value_with_bytes_changed_is_read_or_refused():
    chance, whole, refused = random.Random(5), encode(VALUES), 0
    for _ in range(2000):
        changed = bytearray(whole)
        changed[chance.randrange(len(whole))] = chance.randrange(256)
        try:
            decode(bytes(changed))
        except Exception:
            refused += 1
    assert 500 < refused < 2000


@pytest.mark.parametrize("form", ["dataclass", "model", "enum", "namedtuple", "pickle"])
@pytest.mark.parametrize("name", ["builtins:print", "this:s", f"{__name__}:Ordinary"])
def test_a_record_can_neither_import_nor_call(form, name, capsys):
    record = _engine.encode_value(object(), lambda _: (form, (name, (), ("called",))))
    with pytest.raises(TypeError):
        decode(record)
    assert "this" not in sys.modules
    assert capsys.readouterr().out == ""


def test_an_instance_of_a_class_whose_fields_changed_is_not_used():
    record = _engine.encode_value(object(), lambda _: ("dataclass", (f"{__name__}:Answer", ("text",), {"text": "a"})))
    with pytest.raises(TypeError, match="the fields of Answer have changed"):
        decode(record)


def circle():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(("make", "reason"), [(object, "is not plain data"), (circle, "contains itself")])
def test_results_that_cannot_be_stored_give_one_warning(store, make, reason):
    @pure
    def awkward(number):
        return number, make()

    with warnings.catch_warnings(record=True) as caught, Run(store=store):
        warnings.simplefilter("always")
        assert [awkward(number)[0] for number in range(3)] == [0, 1, 2]
    [warning] = caught
    assert "awkward cannot be stored" in str(warning.message)
    assert reason in str(warning.message)
