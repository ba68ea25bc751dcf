"""Arguments that notice when they are used, and a program in which only the scout uses them."""

import collections
import dataclasses
import datetime
import decimal
import enum
import functools
import io
import itertools
import pathlib
import random
import sys
from unittest import mock

import atonce
from atonce import library

SEEN = []  # the user's code that has run
ARRIVED = []  # the probes that the scout has begun
SPECIAL = """abs add bool bytes call contains copy deepcopy eq float format fspath ge getattr getitem getstate gt hash
    index int iter le len lt mul neg next radd reduce_ex repr reversed rmul round setitem str sub"""


def spy_on(name):
    def spy(*arguments, **options):
        SEEN.append(name)
        raise TypeError(name)

    return spy


def spying_class(base, wrap=lambda function: function, names=SPECIAL, maker=type):
    methods = {f"__{name}__": wrap(spy_on(f"{base.__name__} {name}")) for name in names.split()}
    return maker(f"Spying_{base.__name__}", (base,), {**methods, "__module__": __name__})


class Zone(datetime.tzinfo):
    utcoffset, dst, tzname = spy_on("utcoffset"), spy_on("dst"), spy_on("tzname")


class Colour(enum.Enum):
    RED = 1
    _missing_ = classmethod(spy_on("_missing_"))


@dataclasses.dataclass
class Record:
    name: str
    size = property(spy_on("property"))
    cached = functools.cached_property(spy_on("cached_property"))


class Stream:
    write, read, flush = spy_on("write"), spy_on("read"), spy_on("flush")


def letters():
    SEEN.append("generator")
    yield "a"


class Spies:
    def __init__(self):
        pathlib.Path("ab").write_text("1\n2\n")
        self.file, self.written = open("ab"), open("written", "w")
        self.watched = {  # each with a function that tells its state
            "iterator": (iter([2, 1]), lambda each: each.__length_hint__()),
            "count": (itertools.count(), repr),
            "buffer": (io.StringIO("1\n2\n"), lambda each: (each.tell(), each.getvalue())),
            "buffers": ([io.StringIO("1\n2\n")], lambda each: each[0].tell()),
            "bytes": (io.BytesIO(b"1\n"), lambda each: (each.tell(), each.getvalue())),
            "file": (self.file, lambda each: each.tell()),
            "written": (self.written, lambda each: each.tell()),
            "defaultdict": (collections.defaultdict(list), repr),
            "random": (random.Random(1), lambda each: each.getstate()),
            "mock": (mock.MagicMock(), lambda each: len(each.mock_calls)),
            "record": (Record("a"), lambda each: dict(vars(each))),
            **{repr(each): (each, repr) for each in ([2, 1], {"a": [1]}, {1}, bytearray(b"a"), collections.deque([1]))},
        }
        hooked = spying_class(object)()
        self.all = [each for each, _ in self.watched.values()] + [
            hooked,
            [hooked, hooked],
            {"a": hooked},
            spying_class(object, staticmethod)(),
            spying_class(object, functools.singledispatchmethod)(),
            spying_class(object, property)(),
            spying_class(str)("ab"),
            spying_class(int)(1),
            spying_class(list)([1]),
            spying_class(dict)(a=1),
            spying_class(pathlib.PosixPath, names="fspath str")("ab"),
            [spying_class(object, names="", maker=spying_class(type, names="repr str len iter lt"))],
            datetime.datetime(2020, 1, 2, tzinfo=Zone()),
            Colour,
            Stream(),
            spy_on("function"),
            collections.defaultdict(spy_on("factory")),
            letters(),
            decimal.Decimal("1.234"),
            [decimal.Decimal(1), decimal.Decimal(2), decimal.Decimal(7)],
            "[[a]",  # as a pattern it warns
            r"'\q'",  # and so does this as a literal
            "spying",  # the name of a codec's error handler
        ]
        if numpy := sys.modules.get("numpy"):
            self.watched["array"] = numpy.array([3.0, 1.0, 0.0]), lambda each: each.tolist()
            objects = numpy.empty(2, object)
            objects[0] = objects[1] = hooked
            self.all += [self.watched["array"][0], objects, numpy.array([]), numpy.array([1j])]

    def state(self):
        files = {path: path.is_file() and path.read_bytes() for path in pathlib.Path().rglob("*")}
        flags = dict(decimal.getcontext().flags)
        return {name: tell(each) for name, (each, tell) in self.watched.items()}, files, flags, random.getstate()

    def close(self):
        self.file.close()
        self.written.close()


def is_scouting():
    return False


@library.stand_in(is_scouting)
def _():
    return True


def arrive(number):
    ARRIVED.append(number)


library.describe(arrive, "computes")


@atonce.unordered
def ask(prompt):
    return prompt


def use(result):
    """Some functions do their work only when their result is read."""
    text = repr(result)
    for item in itertools.islice(result, 2):
        text += str(item)


@atonce.opportunistic
def scout_only(function, probes):
    ask("first")
    if is_scouting():
        for number, (arguments, options) in enumerate(probes):
            arrive(number)
            try:
                use(function(*arguments, **options))
            except BaseException:
                continue


OPERATIONS = [
    lambda one, other: (one == other, one < other),
    lambda one, other: one + other,
    lambda one, other: one / other,
    lambda one, other: one % other,
    lambda one, other: one.keys() & other,
    lambda one, other: one[other],
    lambda one, other: other in one,
    lambda one, other: f"{one} {other!r} {one:>3}",
    lambda one, other: {one: other},
    lambda one, other: (not one, len(other)),
    lambda one, other: (one.size, one.cached),
    lambda one, other: one(other),
    lambda one, other: [*one],
]
