"""Every entry of the table of library behaviour is run, by the scout alone, on arguments that notice any use."""

import codecs
import json
import random
import re
import warnings
from pathlib import Path

import pytest

import atonce
from atonce._objects import State
from atonce.library import _entries, _table, _table_packages
from support.rounds import load

pytestmark = pytest.mark.long

spies = load(Path(__file__).parent / "programs" / "spies.py")
SECTIONS = {**_table.TABLE, **_table_packages.TABLE}
PROBES_IN_A_RUN = 12  # the scout knows less after each, so it begins afresh that often
PLAIN = [1, 2, 0.5, "ab", "ab", "ascii", b"\xff", [2, 1], (1, 2), {"a": 1}, {1}, None]
KEYWORDS = ("key", "default", "file", "stream", "out", "errors")
# What the methods of each class are called on. Any other is given a spy.
RECEIVERS = {
    "builtins:bytearray": "bytearray(b'ab')",
    "builtins:bytes": r"b'a\xff'",
    "builtins:dict": "{'a': 1}",
    "builtins:float": "0.5",
    "builtins:frozenset": "frozenset({1})",
    "builtins:int": "2",
    "builtins:list": "[2, 1]",
    "builtins:range": "range(3)",
    "builtins:set": "{1, 2}",
    "builtins:str": "'é{}'",
    "builtins:tuple": "(2, 1)",
    "collections:Counter": "Counter('ab')",
    "collections:OrderedDict": "OrderedDict(a=1)",
    "collections:defaultdict": "defaultdict(list)",
    "collections:deque": "deque([2, 1])",
    "configparser:RawConfigParser": "ConfigParser()",
    "datetime:date": "date(2020, 1, 2)",
    "datetime:datetime": "datetime(2020, 1, 2)",
    "decimal:Decimal": "Decimal('1.23456')",
    "difflib:SequenceMatcher": "SequenceMatcher(None, 'ab', 'b')",
    "io:StringIO": "StringIO('ab')",
    "jinja2.environment:Environment": "Environment()",
    "jinja2.environment:Template": "Template('{{ key }}{{ default.size }}{% for each in out %}{% endfor %}')",
    "json.decoder:JSONDecoder": "JSONDecoder()",
    "logging:Logger": "Logger('spied')",
    "numpy.random:Generator": "default_rng(1)",
    "numpy.random:RandomState": "RandomState(1)",
    "numpy:generic": "float64(0.5)",
    "numpy:ndarray": "array([3.0, 1.0, 0.0])",
    "os:DirEntry": "list(scandir())[0]",
    "pandas:DataFrame": "DataFrame({'ab': [1, 2]})",
    "pandas:Series": "Series([1, 2])",
    "pathlib:PosixPath": "Path('ab')",
    "pydantic.type_adapter:TypeAdapter": "TypeAdapter(list[int])",
    "random:Random": "Random(1)",
    "re:Match": "match('(a)', 'ab')",
    "re:Pattern": "compile('a')",
    "string:Template": "Template('$a $key')",
    "_thread:LockType": "allocate_lock()",
}


def functions_of(section):
    """Each is given with its entry and with what has to come before its other arguments."""
    module = pytest.importorskip(section.partition(":")[0])
    owner = _entries.owner_named(section)
    for text, names in SECTIONS[section].items():
        for name in names.split():
            if (member := _entries.member_of(owner, name)) is None:
                continue
            function = member.fget if isinstance(member, property) else getattr(owner, name)
            is_method = section in RECEIVERS and getattr(function, "__self__", None) is None
            receiver = [eval(RECEIVERS[section], dict(vars(module)))] if is_method else []
            yield name, _entries.Entry(None, text), function, receiver


def probes_for(receiver, suspects, chance):
    for spy in suspects:
        plain = chance.choices(PLAIN, k=2)
        later = [[spy, plain[0]], [plain[0], spy], [spy, chance.choice(suspects)], [*plain, spy], [spy, *plain]]
        yield (*receiver, spy), {}
        yield (*receiver, *chance.choice(later)), {}
        if chance.random() < 0.3:
            yield (*receiver, *plain[: chance.randrange(2)]), {chance.choice(KEYWORDS): spy}


def scout_through(function, probes):
    while probes:
        spies.ARRIVED.clear()
        spies.scout_only(function, probes[:PROBES_IN_A_RUN])
        assert spies.ARRIVED, "the scout did not come to the probes"
        probes = probes[max(spies.ARRIVED) + 1 :]


@pytest.fixture
def leaves_no_trace(tmp_path, monkeypatch, capfd):
    """Gives a function that takes what to call, and a function that makes the probes from the spies."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(json.JSONEncoder, "default", spies.spy_on("JSONEncoder.default"))
    codecs.register_error("spying", spies.spy_on("error handler"))

    found = spies.Spies()

    def check(name, function, make_probes, receiver=()):
        probes = list(make_probes(found.all))
        before = found.state(), State(receiver), repr(receiver)
        spies.SEEN.clear()
        re.purge()
        with warnings.catch_warnings(record=True, action="always") as given:
            scout_through(function, probes)
            assert not given, name
            re.compile("[[a]")
            assert given, f"{name} has cached a pattern, so that it no longer warns"
        assert not spies.SEEN, name
        assert (found.state(), before[1].change(), repr(receiver)) == (before[0], 0, before[2]), name
        assert capfd.readouterr() == ("", ""), name

    yield check
    found.close()


@pytest.mark.parametrize("section", SECTIONS)
def test_an_entry_leaves_no_trace(section, leaves_no_trace):
    for name, entry, function, receiver in functions_of(section):
        chance = random.Random(f"{section} {name}")
        stops = "stops" in entry.words  # each probe then takes a run of its own
        leaves_no_trace(name, function, lambda all: probes_for(receiver, all[:: 9 if stops else 1], chance), receiver)  # noqa: B023


@pytest.mark.parametrize("number", range(len(spies.OPERATIONS)))
def test_an_operation_leaves_no_trace(number, leaves_no_trace):
    chance = random.Random(number)

    def pairs(suspects):
        for spy in suspects:
            for other in (spy, "%s", {"a": 1}, 3, *chance.choices(suspects + PLAIN, k=3)):
                yield from (((spy, other), {}), ((other, spy), {}))

    leaves_no_trace(number, spies.OPERATIONS[number], pairs)


def test_the_spies_would_notice(leaves_no_trace):
    def careless(value):
        return str(value)

    atonce.library.describe(careless, "computes")
    with pytest.raises(AssertionError, match="SEEN"):
        leaves_no_trace("careless", careless, lambda suspects: [((each,), {}) for each in suspects])


def items_taken(function, arguments, items):
    """How many items the real function takes from an iterator, which stands for `...`; None if it fails."""
    rest = iter(items)
    try:
        function(*[rest if each is ... else each for each in arguments])
    except Exception:
        return None
    return len(items) - len(list(rest))


@pytest.mark.parametrize("section", _table.TABLE)
def test_what_is_said_to_drain_an_iterator_does(section):
    for name, entry, function, receiver in functions_of(section):
        if "drains" in entry.words:
            shapes = [[...], [..., "a"], *([first, ...] for first in ("a", 1, [1, 2, 3]))]
            samples = [[1, 2, 3], ["a", "b", "c"], [b"a", b"b", b"c"]]
            taken = {items_taken(function, receiver + shape, items) for shape in shapes for items in samples}
            assert taken - {None} == {3}, name
