"""Which edits of a program make it pay again. Each program is loaded afresh, in this process."""

import importlib
import linecache
import sys
import warnings

import pytest

from atonce import Run

PROGRAM = """
from dataclasses import dataclass
from atonce import pure
import prompts

SYSTEM = "be brief"
UNUSED = 1
made = []

def polish(text, ending="."):
    return text.strip() + ending

def unrelated():
    return 1

@dataclass
class Question:
    text: str

    def asked(self):
        return self.text + "?"

    def forgotten(self):
        return 2

class Client:
    def __init__(self, model, label):
        self.model, self.label, self.calls = model, label, 0

    @pure(version=1)
    def ask(self, question):
        made.append(question)
        self.calls += 1
        return polish(SYSTEM + self.model + prompts.greeting() + question.asked())

def main():
    client = Client("small", "mine")
    return client.ask(Question("why")), client.ask(Question("how"))
"""
PROMPTS = """
def greeting():
    return "hello"

def farewell():
    return "goodbye"
"""


@pytest.fixture
def calls_made(tmp_path, store, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def execute(program, prompts=PROMPTS):
        (tmp_path / "program.py").write_text(program)
        (tmp_path / "prompts.py").write_text(prompts)
        importlib.invalidate_caches()
        linecache.clearcache()
        try:
            module = importlib.import_module("program")
            with Run(store=store, resume=True):
                module.main()
        finally:
            sys.modules.pop("program", None)
            sys.modules.pop("prompts", None)
        return len(module.made)

    return execute


def edited(old, new):
    assert old in PROGRAM + PROMPTS
    return PROGRAM.replace(old, new), PROMPTS.replace(old, new)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return 1", "return 10"),
        ("return 2", "return 20"),
        ("UNUSED = 1", "UNUSED = 2\n\n\ndef added(): pass"),
        ("goodbye", "so long"),
        ("        self.calls += 1", "        # a comment\n\n        self.calls += 1"),
        ('"mine"', '"yours"'),
        ("version=1", "version=1, limit=4, retries=2"),
        ('"why")), client.ask(Question("how"', '"how")), client.ask(Question("why"'),
    ],
)
def test_an_unrelated_edit_invalidates_nothing(calls_made, old, new):
    assert calls_made(PROGRAM) == 2
    assert calls_made(*edited(old, new)) == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("SYSTEM + self.model", "self.model + SYSTEM"),
        ("strip", "lstrip"),
        ('ending="."', 'ending="!"'),
        ('"?"', '"??"'),
        ("hello", "good day"),
        ("be brief", "be thorough"),
        ('"small"', '"large"'),
        ("version=1", "version=2"),
        ("ask(", "inquire("),
    ],
)
def test_an_edit_of_what_a_call_depends_on_makes_it_again(calls_made, old, new):
    assert calls_made(PROGRAM) == 2
    assert calls_made(*edited(old, new)) == 2
    assert calls_made(PROGRAM) == 0


def test_a_setting_from_the_environment_counts_and_a_key_does_not(calls_made, monkeypatch):
    reading = "return len(os.environ['FLAVOUR'] + os.environ['SOME_API_KEY'])"
    program = "import os" + program_that_calls("f(1)").replace("return 0", reading)
    for flavour, key, calls in [("small", "a", 1), ("small", "b", 0), ("large", "b", 1), ("small", "b", 0)]:
        monkeypatch.setenv("FLAVOUR", flavour)
        monkeypatch.setenv("SOME_API_KEY", key)
        assert calls_made(program) == calls


def program_that_calls(calls, options=""):
    return f"""
from atonce import pure
made = []

@pure({options})
def f(x):
    made.append(x)
    return 0

def main():
    {calls}
"""


def test_equal_means_the_same_types_and_values(calls_made):
    assert calls_made(program_that_calls("f(1), f(0.0), f([1]), f({'a', 'b'})")) == 4
    assert calls_made(program_that_calls("f(1), f(0.0), f([1]), f({'b', 'a'})")) == 0
    assert calls_made(program_that_calls("f(1.0), f(True), f(-0.0), f((1,)), f('1'), f(b'1')")) == 6


def test_closures_of_one_function_are_told_apart(calls_made):
    assert calls_made(program_that_calls("[f((lambda n: lambda: n)(n)) for n in (1, 2)]")) == 2
    assert calls_made(program_that_calls("[f((lambda n: lambda: n)(n)) for n in (2, 3)]")) == 1


@pytest.mark.parametrize("options", ["", "version=1"])
def test_an_argument_without_a_value_is_not_stored_and_gives_one_warning(calls_made, options):
    program = program_that_calls("f(iter('a')), f(iter('b'))", options).replace("return 0", "return next(x)")
    for _ in range(2):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert calls_made(program) == 2
        [message] = (str(each.message) for each in caught)
        assert message.startswith("calls of program.f are not stored") and "iterator" in message


EVERYDAY = """
import cmath, dataclasses, math, string, typing

@dataclasses.dataclass
class Notes:
    lines: list = dataclasses.field(default_factory=list)

def unset(value=object(), other=dataclasses.MISSING):
    return value
"""


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Notes()", "Notes(['a'])"),
        ("unset", "..."),
        ("list[Notes]", "list[int]"),
        ("int | None", "typing.Literal['a']"),
        ("string.Template('$a')", "string.Template('$b')"),
        ("math.sqrt", "cmath.sqrt"),
    ],
)
def test_everyday_arguments_are_stored_and_told_apart(calls_made, first, second):
    programs = [EVERYDAY + program_that_calls(f"f({argument})") for argument in (first, first, second)]
    assert list(map(calls_made, programs)) == [1, 0, 1]


def test_the_functions_of_a_librarys_factory_are_told_apart(calls_made, write, monkeypatch):
    library = write("site-packages/factory.py", "def asker(model):\n    return lambda: model")
    monkeypatch.syspath_prepend(library.parent)
    programs = ["import factory" + program_that_calls(f"f(factory.asker('{model}'))") for model in "aab"]
    assert list(map(calls_made, programs)) == [1, 0, 1]
