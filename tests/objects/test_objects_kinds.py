"""Whose an object is, what kind it is, and which methods change it."""

import argparse
import array
import collections
import copy
import dataclasses
import datetime
import enum
import functools
import gc
import json
import logging
import os
import string
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from atonce import Limit, pure
from atonce._objects import UPDATING_METHODS, Kind, State, changes, is_users, kind_of


class Own:
    def method(self):
        pass


@dataclasses.dataclass
class Fields:
    name: str


class Colour(enum.IntEnum):
    RED = 1


KINDS = {
    Kind.ATOM: [None, True, 1, 1.0, 1j, "", b""],
    Kind.VALUE: [range(1), Path("a"), datetime.date.min, datetime.datetime.min, Colour.RED],
    Kind.CONTAINER: [[], (), {}, set(), bytearray(), collections.deque(), collections.Counter(), sys.version_info],
    Kind.RECORD: [Fields("a"), argparse.Namespace()],
    Kind.ARRAY: [array.array("i")],
    Kind.INSTANCE: [Own()],
    Kind.CODE: [Own, Own.method, Own().method, len, json, functools.partial(len), pure(len), functools.cache(len)],
    Kind.TOOL: [threading.Lock(), threading.Semaphore(), logging.getLogger(), ThreadPoolExecutor(), Limit(1)],
    Kind.ITERATOR: [iter([]), (each for each in ()), sys.__stdin__],
    Kind.LIBRARY: [string.Template(""), object()],
}


@pytest.mark.parametrize("kind", Kind, ids=lambda kind: kind.name)
def test_objects_have_their_kinds(kind):
    assert [kind_of(each) for each in KINDS[kind]] == [kind] * len(KINDS[kind])


def test_the_users_code_is_told_from_a_librarys():
    this = sys.modules[__name__]
    assert all(map(is_users, [this, vars(this), Own, Own(), Own.method, Own.method.__code__, Fields]))
    assert not any(map(is_users, [os, sys, vars(json), json.dumps, os.path.join.__code__, dict, len, Limit, pytest]))


def test_an_installed_package_can_be_adopted(python, write, tmp_path, monkeypatch):
    write("site-packages/tool/__init__.py", "class Job: pass\ndef main(): pass\n")
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path / 'site-packages'}{os.pathsep}{os.environ['PYTHONPATH']}")
    report = "print(is_users(tool), kind_of(tool.Job()).name)"
    script = f"import tool\nfrom atonce._objects import *\n{report}\nadopt(tool.main)\n{report}"
    assert python("-c", script).stdout == "False LIBRARY\nTrue INSTANCE\n"


SAMPLES = [
    *([3, 1, 2], {1: 2, 3: 4}, {1, 2}, bytearray(b"\3\1\2"), array.array("i", [3, 1]), collections.deque([3, 1])),
    *(collections.OrderedDict({1: 2, 3: 4}), collections.Counter({1: 2}), collections.defaultdict(int, {1: 2})),
]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: type(sample).__name__)
def test_every_method_that_is_seen_to_change_a_container_is_listed(sample):
    seen = set()
    for name in set(dir(sample)) - set(dir(object)):
        for arguments in [(), (1,), (7,), (0, 7), ([1, 7],), ({1: 1, 7: 1},), ({1, 7},), (b"1234",)]:
            subject = copy.copy(sample)
            try:
                getattr(subject, name)(*arguments)
            except Exception:
                continue
            if repr(subject) != repr(sample):
                seen.add(name)
    seen -= {"__getitem__"}  # of a defaultdict, by way of `__missing__`
    assert {name for name in seen if not changes(type(sample), name)} == set()
    assert {name for name in seen if not name.startswith("_")} <= UPDATING_METHODS
    assert "pop" in seen
    assert not any(changes(type(sample), name) for name in ("copy", "get", "index", "__len__"))


def test_the_model_keeps_no_class_alive():
    kind = dataclasses.make_dataclass("Fresh", ["name"])
    State(kind("a")).digest()
    watch = weakref.ref(kind)
    del kind
    gc.collect()
    assert watch() is None
