"""A stored result answers only the same question, and a resumed run that pays again says why."""

import pytest

pytestmark = pytest.mark.long

ARGPARSE = """
import argparse, atonce
parser = argparse.ArgumentParser()
parser.add_argument("model")
args = parser.parse_args(["{}"])

@atonce.pure
def llm(prompt):
    return args.model

print(llm("q"))
"""
CONVERSATION = """
import atonce

class Chat:
    def __init__(self):
        self.messages = []

    def append(self, message):
        self.messages.append(message)

@atonce.unordered
def llm(chat):
    parts = []
    for message in chat.messages:
        parts.append(message)
    return " ".join(parts)

chat = Chat()
chat.append("{}")
print(llm(chat))
"""
GLOBAL = """
import atonce
SHOTS, OPTIONS, SYSTEM = [], dict(), None

@atonce.pure
def llm(prompt):
    return "".join(SHOTS) + OPTIONS.get("model", "") + (SYSTEM or "")

def main():
    global SYSTEM
    CHANGE
    print(llm("q"))

main()
"""
FILE = """
import atonce, pathlib, string
path = pathlib.Path(__file__).with_name("prompt.txt")
path.write_text("{}")
TEMPLATE = string.Template(path.read_text())

@atonce.pure
def llm(prompt):
    return READ

print(llm("q"))
"""
PLAIN = "import atonce\n@atonce.unordered(version={!r})\ndef llm(prompt):\n    return {}\nprint(llm({!r}))"


@pytest.mark.parametrize(
    ("program", "named"),
    [
        (ARGPARSE, "args"),
        (CONVERSATION, "messages"),
        (GLOBAL.replace("CHANGE", "SHOTS.append('{}')"), "the global SHOTS"),
        (GLOBAL.replace("CHANGE", "OPTIONS.update(model='{}')"), "the global OPTIONS"),
        (GLOBAL.replace("CHANGE", "SYSTEM = '{}'"), "the global SYSTEM"),
        (FILE.replace("READ", "TEMPLATE.substitute()"), "the global TEMPLATE"),
        (FILE.replace("READ", "path.read_text()"), "prompt.txt"),
        (PLAIN.format(1, "'{}'", "q"), "code"),
        (PLAIN.format("{}", "llm.version", "q"), "its version"),
        (PLAIN.format(1, "prompt", "{}"), "its arguments"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_another_question_is_paid_for_and_the_change_is_named(stored_run, program, named):
    first, changed, back = (
        stored_run(program.format(each), "--resume", "--stats", "-") for each in ("old", "new", "old")
    )
    assert [done.stdout for done in (first, changed, back)] == ["old\n", "new\n", "old\n"]
    message = changed.stderr.splitlines()[0]
    assert message.startswith("atonce: __main__.llm is called again: ") and named in message
    assert "again" not in first.stderr + back.stderr and '"calls": 0' in back.stderr


def test_a_change_is_named_once_and_calls_that_were_never_made_need_no_reason(stored_run):
    program = """
    import atonce

    class Chat:
        def __init__(self, text):
            self.text = text

    TONE = {tone!r}

    @atonce.unordered
    def llm(chat):
        return TONE + chat.text

    print(*[llm(Chat(text)) for text in {texts!r}])
    """
    stored_run(program.format(tone="+", texts="ab"))
    assert stored_run(program.format(tone="+", texts="abcd"), "--resume").stderr == ""
    done = stored_run(program.format(tone="-", texts="abcd"), "--resume")
    assert (done.stdout, done.stderr) == (
        "-a -b -c -d\n",
        "atonce: __main__.llm is called again: the global TONE changed\n",
    )


@pytest.mark.parametrize("call", ["llm('a')", "ai.chat('a', model=MODEL)"])
def test_a_changed_request_is_named_by_its_field(stored_run, provider, call):
    program = """
    from atonce import ai, unordered
    MODEL = {model!r}

    @unordered
    def llm(prompt):
        return ai.chat(prompt, model=MODEL)

    {call}, {call}
    """
    stored_run(program.format(model="small", call=call))
    [message] = stored_run(program.format(model="large", call=call), "--resume").stderr.splitlines()
    assert message.endswith("is called again: the field model of its request changed")


HELPER = """
import functools

def shift(x):
    return x + {0}

@functools.lru_cache
def cached(x):
    return shift(x)

class Tool:
    def use(self, x):
        return x + {0}

@functools.singledispatch
def any_kind(x):
    return 0

@any_kind.register
def _(x: int):
    return x + {0}

STEPS = {{"one": lambda x: x + {0}}}
"""
ROUTES = [
    "return shift(x)",
    "return helper.shift(x)",
    "from late import shift; return shift(x)",
    "return helper.cached(x)",
    "return tool.use(x)",
    "return bound(x)",
    "return helper.any_kind(x)",
    "return helper.STEPS['one'](x)",
    "return getattr(helper, 'shift')(x)",
]


def test_an_edited_callee_is_seen_however_it_is_reached(stored_run, write):
    program = "import atonce, functools, helper\nfrom helper import shift\n"
    program += "tool, bound = helper.Tool(), functools.partial(shift)\n"
    for number, route in enumerate(ROUTES):
        program += f"@atonce.pure\ndef route_{number}(x):\n    {route}\nprint(route_{number}(1))\n"
    for step, calls in [(10, len(ROUTES)), (200, len(ROUTES)), (200, 0)]:
        for name in ("helper.py", "late.py"):
            write(name, HELPER.format(step))
        done = stored_run(program, "--stats", "-")
        assert done.stdout.split() == [str(step + 1)] * len(ROUTES)
        assert f'"calls": {calls},' in done.stderr


SCHEMA = """
from typing import Literal
from pydantic import BaseModel, ConfigDict, Field, create_model
from atonce import pure

@pure
def schema(kind):
    return kind.model_json_schema()

class Extra(BaseModel):
    model_config = ConfigDict(extra={extra!r})

FIELDS = [
    ({kind}, ...),
    (Literal["a", {word!r}], ...),
    (str, Field(description={word!r})),
    (str, Field(max_length={length})),
    (str, Field(json_schema_extra={{"enum": ["a", {word!r}]}})),
    (str, Field(examples=[{word!r}])),
    (str, Field("", alias={word!r})),
]
for kind in [Extra, *(create_model("Out", v=field) for field in FIELDS)]:
    assert schema(kind) == kind.model_json_schema()
"""


def test_an_edited_schema_is_another_question(stored_run):
    pytest.importorskip("pydantic")
    old = SCHEMA.format(extra="allow", kind="str", word="b", length=5)
    new = SCHEMA.format(extra="forbid", kind="str | int", word="c", length=9)
    for program, calls in [(old, 8), (new, 8), (new, 0)]:
        assert f'"calls": {calls},' in stored_run(program, "--stats", "-").stderr


def test_a_version_does_not_make_two_rows_alike(stored_run):
    pytest.importorskip("pandas")
    program = """
    import atonce, pandas

    @atonce.pure(version=2)
    def llm(row):
        return row["text"]

    print(*[llm(row) for _, row in pandas.DataFrame({"text": ["cats", "dogs"]}).iterrows()])
    """
    for calls in (2, 0):
        done = stored_run(program, "--stats", "-")
        assert done.stdout == "cats dogs\n" and f'"calls": {calls},' in done.stderr


def test_an_argument_with_shared_parts_is_not_spelt_out(stored_run):
    program = """
    import atonce
    x = [1]
    for _ in range(40):
        x = [x, x]

    @atonce.unordered
    def size(x):
        return len(x)

    print(size(x))
    """
    stored_run(program)
    done = stored_run(program, "--resume", "--stats", "-")
    assert done.stdout == "2\n" and '"calls": 0' in done.stderr
