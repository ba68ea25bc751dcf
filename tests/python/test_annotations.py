"""The decorators, `annotate`, and what equal means for pure calls."""

import asyncio
import collections
import dataclasses
import datetime
import decimal
import functools
import inspect
import io
import pickle
import sys
import threading
import types

import pytest

from atonce import Limit, Run, annotate, opportunistic, pure, readonly, sequential, unordered


@unordered(limit=2)
def greet(name: str, mark="!") -> str:
    """Greets."""
    return name + mark


def calls_of(action):
    with Run() as run:
        action()
    return run.stats["calls"]


def test_an_annotated_function_passes_for_the_function():
    assert (greet.__name__, greet.__doc__, greet.__module__) == ("greet", "Greets.", __name__)
    assert str(inspect.signature(greet)) == "(name: str, mark='!') -> str"
    assert inspect.isfunction(greet) and pickle.loads(pickle.dumps(greet)) is greet


def test_outside_a_run_it_is_only_called():
    seen = []
    where = pure(timeout=5)(lambda: seen.append(threading.get_ident()))
    where(), where()
    assert seen == [threading.get_ident()] * 2


@pytest.mark.parametrize("annotation", [sequential, readonly, unordered, pure])
def test_methods_of_every_kind(annotation):
    class Model:
        @annotation
        def plain(self, x):
            return self, x

        @annotation
        @classmethod
        def of_class(cls, x):
            return cls, x

        @staticmethod
        @annotation
        def static(x):
            return x

    model = Model()
    with Run() as run:
        results = model.plain(1), model.of_class(2), model.static(3)
    assert results == ((model, 1), (Model, 2), 3) and run.stats["calls"] == 3


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: unordered(limit=0), "limit must be at least 1"),
        (lambda: unordered(limit=2.5), "limit must be a whole number"),
        (lambda: unordered(16), "as in limit=8"),
        (lambda: unordered(limt=1), "no option 'limt'"),
        (lambda: unordered(timeout=0), "timeout must be"),
        (lambda: unordered(timeout=float("nan")), "timeout must be"),
        (lambda: unordered(retries=-1), "retries must be at least 0"),
        (lambda: unordered(executor=4), "executor must be"),
        (lambda: pure(on="disk"), "for sequential and readonly"),
        (lambda: Limit(calls_per_minute=0), "calls_per_minute must be at least 1"),
        (lambda: annotate(len, "parallel"), "no annotation 'parallel'"),
        (lambda: annotate(dict, "pure"), "is a class"),
        (lambda: opportunistic(schedule="fast"), "no schedule 'fast'"),
        (lambda: opportunistic(schedule="ahead", strategy="ultimate"), "needs the dataflow schedule"),
        (lambda: Run(resume=True), "needs a store"),
        (lambda: Run(max_call=1), "no option 'max_call'"),
        (lambda: Run(strategy="clever").__enter__(), "clever"),
    ],
)
def test_a_wrong_option_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


SDK = """
import functools

def get(url):
    return url

def checked(method):
    @functools.wraps(method)
    def wrapper(*arguments):
        return method(*arguments)
    return wrapper

class Chat:
    def create(self, prompt):
        return prompt
    @checked
    async def acreate(self, prompt):
        return prompt
    @classmethod
    def make(cls):
        return cls
    @staticmethod
    def count(text):
        return len(text)

class Slim:
    __slots__ = ()
    def create(self):
        return 1

class Client:
    @functools.cached_property
    def chat(self):
        return Chat()
    @property
    def fresh(self):
        return Chat()
"""


@pytest.fixture
def sdk(monkeypatch):
    module, user = types.ModuleType("sdk"), types.ModuleType("sdk_user")
    exec(SDK, vars(module))
    user.fetch = module.get
    monkeypatch.setitem(sys.modules, "sdk", module)
    monkeypatch.setitem(sys.modules, "sdk_user", user)
    return module


def test_annotate_reaches_every_module_that_has_the_function(sdk):
    assert annotate(sdk.get, "unordered") is sdk.get
    assert calls_of(lambda: (sdk.get(1), sys.modules["sdk_user"].fetch(1))) == 2
    annotate(sdk.get, "pure")
    assert calls_of(lambda: (sdk.get(1), sys.modules["sdk_user"].fetch(1))) == 1


def test_annotate_takes_methods_from_their_class(sdk):
    for method in (sdk.Chat.create, sdk.Chat.make, sdk.Chat.count):
        annotate(method, "unordered")
    child = type("Child", (sdk.Chat,), {})
    with Run() as run:
        results = child().create("a"), child.make(), child().count("abc")
    assert results == ("a", child, 3) and run.stats["calls"] == 3


def test_a_bound_method_is_annotated_for_its_own_object(sdk):
    client, other = sdk.Client(), sdk.Client()
    annotate(client.chat.create, "unordered")
    assert calls_of(lambda: client.chat.create("a")) == 1
    assert calls_of(lambda: other.chat.create("a")) == 0


def test_a_method_of_a_temporary_or_slotted_object_is_annotated_for_its_class(sdk):
    client, slim = sdk.Client(), sdk.Slim()
    annotate(client.fresh.create, "unordered")
    annotate(slim.create, "unordered")
    assert calls_of(lambda: (client.fresh.create("a"), slim.create())) == 2


def test_a_coroutine_is_seen_through_a_plain_wrapper(sdk):
    chat = sdk.Chat()
    annotate(chat.acreate, "unordered")
    with Run():
        assert chat.acreate("a") == "a"
    assert asyncio.run(chat.acreate("b")) == "b"


def test_a_partial_is_annotated_in_what_is_returned():
    double = annotate(functools.partial(pow, 2), "pure")
    assert calls_of(lambda: (double(3), double(3))) == 1


@dataclasses.dataclass
class Query:
    words: list


class Slotted:
    __slots__ = ("x",)


def merges(first, second):
    look = pure(lambda value: None)
    return calls_of(lambda: (look(first), look(second))) == 1


@pytest.mark.parametrize(
    "make",
    [
        lambda: {"a": [1, (2.0, None)], "b": {3}},
        lambda: float("nan"),
        lambda: Query(["a"]),
        lambda: datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC),
        lambda: decimal.Decimal("1.50"),
        lambda: collections.Counter("abca"),
        lambda: types.SimpleNamespace(a=1),
    ],
)
def test_equal_values_merge(make):
    assert merges(make(), make())


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (1, 1.0),
        (1, True),
        (0.0, -0.0),
        ("a", b"a"),
        ([1], (1,)),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (Query([1]), Query([True])),
        (decimal.Decimal("1.5"), decimal.Decimal("1.50")),
        (Slotted(), Slotted()),
        (io.StringIO("hidden"),) * 2,
    ],
)
def test_values_that_can_be_told_apart_do_not(first, second):
    assert not merges(first, second)


def test_an_object_that_has_changed_is_another_argument():
    read = pure(lambda box: box.x)
    box = Slotted()
    with Run() as run:
        box.x = 1
        before = read(box), read(box)
        box.x = 2
        after = read(box)
    assert (before, after, run.stats["calls"]) == ((1, 1), 2, 2)


def test_each_caller_has_its_own_copy_of_a_pure_result():
    split = pure(lambda text: Query(text.split()))
    with Run() as run:
        split("a b").words.clear()
        split("a b").words.append("c")
        last = split("a b")
    assert (last.words, run.stats["calls"], run.stats["calls_shared"]) == (["a", "b"], 1, 2)


def test_a_failure_of_a_pure_call_is_not_kept():
    answers = iter([0, 1])
    divide = pure(lambda: 1 / next(answers))
    with Run():
        with pytest.raises(ZeroDivisionError):
            divide()
        assert divide() == 1
