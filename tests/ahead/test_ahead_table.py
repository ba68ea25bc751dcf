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
from pathlib import Path

import pytest

import atonce.library
from atonce.library import _entries, _table, _table_packages
from support.rounds import ask, check, load

PROGRAMS = Path(__file__).parent / "programs"
SECTIONS = {**_table.TABLE, **_table_packages.TABLE}
# Only some versions, or some of the classes that share a list of names, have these.
OPTIONAL = """_ZeroSentinel _walk batched sumprod fromtimestamp as_integer_ratio is_integer __contains__ astimezone date
    dst time timestamp exit quit fatal __ior__ _from_parsed_string _make_child_relpath _remove_leading_dot
    _remove_trailing_slash fma"""
PRELUDE = """
import ast, base64, bisect, collections, copy, csv, dataclasses, datetime, difflib, functools, hashlib, heapq, inspect
import io, itertools, json, math, operator, os, pathlib, random, re, statistics, string, textwrap, time, urllib.parse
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
EXPRESSIONS = (PROGRAMS / "expressions.txt").read_text().splitlines()
ITERATORS = (PROGRAMS / "iterators.txt").read_text().splitlines()
ITERATORS += ['batched("abcdefg", 3)'] * hasattr(itertools, "batched")
FRESH_ONLY = (PROGRAMS / "fresh_only.txt").read_text().splitlines()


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
        assert _entries.member_of(owner, name) is not None or name in OPTIONAL.split(), name
        assert all(callable(entry.function(option)) for option in entry.options.keys() - {"primitive"})


SAMPLES = [2, 0.5, "ab", b"ab", [2, 1, 3], (1, 2), {"a": 1}, {1, 2}]


def outcome_of(function, arguments):
    try:
        result = function(*arguments)
        return re.sub(
            "0x[0-9a-f]+", "", repr(list(itertools.islice(result, 9)) if hasattr(result, "__next__") else result)
        )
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
        "import os\ndef tidy(words): return ' '.join(words)\ndef send(words, text): os.getppid()\n"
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
