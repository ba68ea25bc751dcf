"""The table of library behaviour, against the real functions."""

import contextlib
import copy
import importlib
import io
import itertools
import json
import re
import sys
import textwrap
import warnings

import pytest

import atonce.library
from atonce.library import _entries, _table, _table_packages
from support.rounds import ask, check, load

SECTIONS = {**_table.TABLE, **_table_packages.TABLE}
# Only some versions, or some of the classes that share a list of names, have these.
OPTIONAL = """batched sumprod fromtimestamp as_integer_ratio is_integer __contains__ astimezone date dst time timestamp
    exit quit fatal __ior__ _from_parsed_string _make_child_relpath _remove_leading_dot _remove_trailing_slash""".split()  # noqa: SIM905
MODULES = """base64 bisect collections copy csv dataclasses datetime functools hashlib heapq io itertools json math operator
    os pathlib random re statistics string textwrap urllib.parse""".split()  # noqa: SIM905
PRELUDE = f"""
import {", ".join(MODULES)}
from collections import *
from itertools import *
from support.rounds import ask

@dataclasses.dataclass(order=True)
class Row:
    name: str
    score: int = 0

def did(value, *results):
    return value, results
"""
EXPRESSIONS = """
sorted(words, key=len, reverse=True), sorted(table.items(), key=lambda pair: -pair[1]), sorted(rows, reverse=True)
min(words, key=len), max(table, key=table.get), max([], default=0), min(3, 1, 2), max(rows, key=lambda row: row.score)
sum(table.values()), sum([[1], [2]], []), any(numbers), all(numbers), round(2.567, 1), divmod(7, 2), pow(2, 5)
list(reversed(words)), list(reversed(table)), list(enumerate(words, 1)), list(zip(words, numbers)), tuple(map(len, words))
list(filter(None, numbers)), dict(zip(words, numbers)), dict(table, z=1), dict.fromkeys(words), sorted(set(words))
isinstance(words, (dict, list)), isinstance(1, int | None), hasattr(rows[0], "name"), getattr(rows[0], "age", 7)
vars(rows[0]), type(words).__name__, callable(len), "%s %d" % ("a", 2), "{} {n:>4}".format("a", n=2), format(2.5, ".2f")
"{k}".format_map(table), " a,b ".strip().split(","), "-".join(words).title(), "é".encode(), str(table), repr(rows)
did(words, words.pop(), words.insert(0, "z"), words.remove("z"), words.reverse(), words.extend("xy"), words.index("x"))
did(words, words.sort(key=len), words.copy(), words.count("a"), words.__setitem__(slice(0, 1), "pq"))
did(table, table.pop("k"), table.pop("no", 0), table.setdefault("n", []), table.update(a=1), table.get("a"), table.popitem())
did(table, table.update([("p", 1)]), table | {"q": 2}, sorted(table.keys() - {"k"}), list(table.values()), len(table))
sorted((lambda s: (s.add(9), s.discard(1), s.update([7]), s.remove(2), s & {7, 9}))({1, 2})[-1])
Counter("abca").most_common(2), did(c := Counter(words), c.update("aa"), c["none"], c.total()), Counter(a=2) + Counter(a=1)
did(d := defaultdict(list), d["k"].append(1)), did(q := deque("abc", 3), q.append("d"), q.popleft(), q.appendleft("e"))
did(o := OrderedDict(table), o.move_to_end("k")), namedtuple, copy.deepcopy(rows), copy.copy(rows[0]), copy.copy(table)
dataclasses.asdict(rows[0]), dataclasses.replace(rows[0], score=9), [each.name for each in dataclasses.fields(Row)]
json.loads(json.dumps(table, indent=1, sort_keys=True)), json.dumps([pathlib.Path("a")], default=str)
re.findall(r"\\d", "a1b2"), re.sub("a", lambda m: m[0] * 2, "aba"), re.compile("(a)").search("ba").group(1), re.split(",", "a,b")
math.sqrt(2), math.comb(5, 2), statistics.mean(numbers), statistics.mode(words), statistics.stdev(each for each in numbers)
string.Template("$a").substitute(a=1), textwrap.dedent("  a\\n  b"), textwrap.wrap("a b c", 3), textwrap.shorten("a b c", 5)
functools.reduce(operator.add, numbers), functools.partial(max, 3)(4), operator.itemgetter(1, 0)(words)
operator.attrgetter("name")(rows[0]), operator.methodcaller("split", ",")("a,b"), heapq.nlargest(2, words, key=len)
did(numbers, heapq.heapify(numbers), heapq.heappush(numbers, 2), heapq.heappop(numbers), bisect.insort(numbers, 9))
(datetime.date(2020, 2, 28) + datetime.timedelta(2)).isoformat(), datetime.datetime.fromisoformat("2020-01-02").year
str(pathlib.Path("a") / "b.txt"), pathlib.Path("a/b.txt").with_suffix(".md").name, os.path.splitext("a.b")
hashlib.sha256(b"a").hexdigest(), base64.b64encode(b"a"), urllib.parse.urlparse("x://a/b").path
random.Random(1).choices(words, k=2), did(text := io.StringIO(), text.write("a"), text.getvalue())[1]
""".strip().splitlines()
ITERATORS = """
iter(words); iter(tuple(words)); iter("aébc"); iter(b"abc"); iter(range(2, 11, 3)); iter(table); iter(table.items())
iter({1, 2, 3}); iter(deque(words)); iter(OrderedDict(table).values()); reversed(words); reversed("abc"); reversed(range(3))
reversed(table); enumerate(words, 5); zip(words, count(2, 3)); map(pow, numbers, repeat(2)); filter(None, numbers)
(each * 2 for each in words if each); chain(words, [], numbers); chain.from_iterable([words, numbers]); repeat(1, 3)
islice(count(0.5), 1, 8, 2); islice(cycle("abc"), 8); islice(words, 1, None); pairwise(words); product("ab", "xy")
product("ab", repeat=2); permutations("abc", 2); combinations("abcd", 2); combinations_with_replacement("ab", 2)
starmap(pow, [(2, 3), (3, 2), (4, 1)]); (key for key, _ in groupby("aabccd")); re.finditer("[a-c]", "a b c")
csv.reader(["a,b", "c,d", "e,f"]); csv.DictReader(["a", "1", "2", "3"]); io.StringIO("a\\nb\\nc"); iter(words.pop, "a")
zip_longest("abcd", "xyz", fillvalue=0)
""".replace("\n", "; ").strip("; ").split("; ")
ITERATORS += ['batched("abcdefg", 3)'] * hasattr(itertools, "batched")
FRESH_ONLY = """accumulate(numbers); accumulate(numbers, max, initial=2); compress(words, numbers); zip_longest("abc", "x")
dropwhile(bool, numbers); takewhile(bool, numbers); filterfalse(bool, numbers)""".replace("\n", "; ").split("; ")


def overlaps(write, name, body):
    data = 'words, numbers, table = ["a", "ccc", "bb", "d"], [3, 1, 0, 2], {"k": 1, "m": 3, "l": 2}\n'
    data += 'rows = [Row("a", 2), Row("b", 5)]\n'
    source = f"{PRELUDE}\ndef main():\n{textwrap.indent(data + body, '    ')}\n"
    check(load(write(f"{name}.py", source)).main, [2])


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_the_scout_computes_what_the_function_does(write, expression):
    overlaps(write, "computes", f"ask('first')\nreturn ask(repr(({expression})))")


@pytest.mark.parametrize("expression", ITERATORS + FRESH_ONLY)
def test_an_iterator_that_the_scout_makes(write, expression):
    overlaps(write, "fresh", f"ask('first')\nreturn ask(repr(list({expression})))")


@pytest.mark.parametrize("expression", ITERATORS)
def test_a_twin_goes_on_from_where_the_iterator_is(write, expression):
    for taken in (0, 1, 2, 3):
        body = f"rest = {expression}\nlist(islice(rest, {taken}))\nask('first')\nreturn ask(repr([*rest]))"
        overlaps(write, f"twin{taken}", body)


def entries_of(section):
    module = section.partition(":")[0]
    pytest.importorskip(module)
    owner = _entries.owner_named(section)
    for text, names in SECTIONS[section].items():
        for name in names.split():
            yield _entries.Entry(None, text), owner, name


@pytest.mark.parametrize("section", SECTIONS)
def test_each_entry_names_what_exists(section):
    for entry, owner, name in entries_of(section):
        assert _entries.member_of(owner, name) is not None or name in OPTIONAL, name
        assert all(callable(entry.function(option)) for option in entry.options.keys() - {"primitive"})


SAMPLES = [2, 0.5, "ab", b"ab", [2, 1, 3], (1, 2), {"a": 1}, {1, 2}]


def outcome_of(function, arguments):
    try:
        result = function(*arguments)
        return re.sub("0x[0-9a-f]+", "", repr(list(itertools.islice(result, 9)) if hasattr(result, "__next__") else result))
    except Exception as error:
        return type(error)


@pytest.mark.parametrize("section", _table.TABLE)
def test_what_only_computes_is_repeatable_and_changes_nothing(section, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    output = io.StringIO()
    for entry, owner, name in entries_of(section):
        if not entry.words & {"arranges", "compares", "reads"} or "via" in entry.options or not hasattr(owner, name):
            continue
        function = getattr(owner, name)
        for arguments in itertools.chain(*(itertools.product(SAMPLES, repeat=count) for count in (1, 2))):
            given = copy.deepcopy([copy.copy(each) for each in arguments])
            with contextlib.redirect_stdout(output), warnings.catch_warnings(action="ignore"):
                outcome = outcome_of(function, given)
                assert outcome == outcome_of(function, [copy.copy(each) for each in arguments]), (name, arguments)
            kept = 1 if "changes" in entry.words else 0
            assert given[kept:] == list(arguments[kept:]), (name, arguments)
    assert not output.getvalue()
    assert not list(tmp_path.iterdir())


@pytest.fixture
def installed(write, tmp_path, monkeypatch, request):
    """A package that lies where pip would put it, and a program that uses it."""
    name = "".join(filter(str.isalnum, request.node.name))
    write(
        f"site-packages/{name}.py",
        "def tidy(words): return ' '.join(words)\ndef send(words, text): pass\n"
        "class Version:\n    def __init__(self, text): self.text = text\n    def __repr__(self): return self.text\n",
    )
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    yield importlib.import_module(name)
    del sys.modules[name]


def program_with(write, package, body):
    source = f"import {package.__name__} as package\nfrom support.rounds import ask\ndef main():\n"
    return load(write("user.py", f"{source}    words = ['a', 'b']\n    {body}\n")).main


@pytest.mark.parametrize("behaviour", ["computes", "follow"])
def test_users_describe_a_function(write, installed, behaviour):
    atonce.library.describe(installed.tidy, behaviour)
    check(program_with(write, installed, "return ask(1), ask(package.tidy(words))"), [2])


def test_users_describe_output(write, installed):
    atonce.library.describe(installed.send, "output")
    check(program_with(write, installed, "package.send(words, ask(1)); return ask(words)"), [2])


def test_users_describe_a_value(write, installed):
    atonce.library.describe(installed.Version, "value")
    atonce.library.describe(installed.Version, "computes")
    check(program_with(write, installed, "return ask(1), ask(f'{package.Version(words[0])}')"), [2])


def test_users_write_a_stand_in(write, installed):
    @atonce.library.stand_in(installed.send)
    def send(words, text):
        return atonce.library.unknown()

    check(program_with(write, installed, "package.send(words, ask(1)); return ask(words)"), [2])


def test_unknown_code_is_named_in_the_trace(write, installed, tmp_path):
    main = program_with(write, installed, "package.send(words, ask(1))\n    return ask(words)")
    atonce.opportunistic(trace=tmp_path / "trace")(main)()
    text = json.dumps(json.loads((tmp_path / "trace").read_text().splitlines()[2]))
    assert "unknown code" in text
    assert f"{installed.__name__}.send" in text


@pytest.mark.parametrize(("target", "behaviour"), [(len, "pure"), (3, "computes"), (len, "value"), (3, "follow")])
def test_a_wrong_description_is_refused(target, behaviour):
    with pytest.raises((TypeError, ValueError), match=behaviour):
        atonce.library.describe(target, behaviour)


def test_a_primitive_means_nothing_to_the_program():
    with pytest.raises(RuntimeError, match="stand-in"):
        atonce.library.unknown(ask)
