"""Programs in which a call that started too early would give a wrong result, or code would run twice."""

import contextlib
import contextvars
import copy
import io
import json
import os
import shutil
import signal
import types
from collections import defaultdict, deque
from dataclasses import asdict, dataclass
from pathlib import Path

import atonce
from support.rounds import Refused, ask, call, echo, rounds

STYLE = "plain"
CONFIG = {"model": "small", "runs": 0}
settings = types.SimpleNamespace(heat=0)


def styled(prompt):
    return f"{STYLE} {CONFIG['model']} {settings.heat} {prompt}"


@atonce.unordered
def generate(prompt):
    call(prompt)
    return styled(prompt)


def reset():
    global STYLE
    STYLE, CONFIG["model"], settings.heat = "plain", "small", 0


@rounds(2, 2, 2, 2)
def settings_that_the_function_reads():
    global STYLE
    reset()
    seen = [generate("a"), generate("b")]
    STYLE = "bold"
    seen += [generate("c"), generate("d")]
    CONFIG["model"] = "large"
    seen += [generate("e"), generate("f")]
    settings.heat = 1
    return seen + [generate("g"), generate("h")]


@rounds(3)
def settings_that_it_does_not_read():
    reset()
    seen = []
    for word in "abc":
        CONFIG["runs"] += 1
        settings.other = word
        seen.append(generate(word))
    return seen


@rounds(2, wasted=1)
def setting_changed_by_a_handler():
    global STYLE
    reset()
    try:
        int(generate("a"))
    except ValueError:
        STYLE = "careful"
    return generate("b")


@rounds()
def setting_changed_by_a_sequential_call():
    @atonce.sequential
    def upgrade():
        CONFIG["model"] = "large"

    reset()
    first = generate("a")
    upgrade()
    return first, generate("b")


@rounds()
def setting_changed_by_unknown_code():
    reset()
    first = generate("a")
    types.MethodType(dict.__setitem__, CONFIG)("model", "large")
    second = generate("b")
    exec("settings.heat = 2")
    return first, second, generate("c")


@rounds()
def environment_and_context():
    variable = contextvars.ContextVar("variable", default="unset")

    @atonce.unordered
    def read():
        call("read")
        return os.environ.get("ATONCE_CASE"), variable.get()

    seen = [read()]
    os.environ["ATONCE_CASE"] = "set"
    seen.append(read())
    del os.environ["ATONCE_CASE"]
    token = variable.set("set")
    seen.append(read())
    variable.reset(token)
    return seen


@rounds()
def arguments_that_are_not_plain_data():
    @atonce.unordered
    def show(value):
        call("show")
        return repr(value)

    queue, table = deque([1]), defaultdict(list)
    seen = [show(queue), show(table)]
    queue.append(2)
    table["k"].append(1)
    return seen + [show(queue), show(table), show([queue])]


@dataclass
class Document:
    text: str


@atonce.unordered
def best_of(documents):
    call("best")
    return max(documents, key=lambda document: document.text)


@rounds()
def result_that_is_one_of_the_records_given():
    ask("first")
    documents = [Document("a"), Document("b")]
    best = best_of(documents)
    best.text = "changed"
    return best is documents[1], ask(documents[1].text)


class World:
    """Two resources, with a reader and a writer each."""

    def __init__(self):
        values = self.values = {"x": 0, "y": 0}

        def reader(name):
            @atonce.readonly(on=name)
            def read(tag=""):
                value = values[name]
                call(f"read {name} {tag}")
                return value

            return read

        def writer(name):
            @atonce.sequential(on=name)
            def write(value):
                values[name] = value

            return write

        self.read_x, self.read_y, self.write_x, self.write_y = reader("x"), reader("y"), writer("x"), writer("y")


@rounds(3)
def reads_gathered_in_a_list():
    world, seen = World(), []
    for tag in "abc":
        seen.append(world.read_x(tag))
    return seen


@rounds(2, 1)
def read_past_a_write_to_another_resource():
    world = World()
    first = world.read_x()
    world.write_x(1)
    return first, world.read_y(), world.read_x()


@rounds()
def read_past_a_plain_write():
    world = World()
    first = world.read_x()
    world.values["x"] = 1
    return first, world.read_x()


@rounds()
def read_past_a_write_through_an_alias_that_a_result_picks():
    world, other = World(), {"x": 0}
    (other, world.values)[echo(1)]["x"] = 5
    return world.read_x()


@rounds()
def read_past_a_write_under_a_branch():
    world = World()
    if echo(True):
        world.write_x(1)
    return world.read_x()


@rounds()
def read_past_a_handler_that_writes():
    world = World()
    try:
        json.loads(ask("a"))
    except ValueError:
        world.values["x"] = 1
    return world.read_x()


@atonce.readonly
def read_file(name):
    text = Path(name).read_text()
    call(name)
    return text


@rounds(wasted=1)
def read_past_a_failure_whose_handler_writes():
    Path("f").write_text("old")
    try:
        ask("refuse")
    except Refused:
        Path("f").write_text("new")
    return read_file("f")


@rounds()
def read_past_writes_to_files():
    Path("f").write_text("one")
    seen = [read_file("f")]
    with open("f", "a") as file:
        seen.append(read_file("f"))
        print("two", file=file)
    seen.append(read_file("f"))
    os.truncate("f", 2)
    return seen + [read_file("f")]


@rounds()
def read_past_a_file_that_is_flushed_when_dropped():
    def save():
        file = open("f", "w")
        file.write("saved")
        return ask("a")

    return save(), read_file("f")


class Saver:
    def save(self):
        Path("f").write_text("new")

    def strip(self):
        Path("f").write_text("stripped")


@rounds(wasted=2)
def read_past_the_methods_of_a_result():
    @atonce.unordered
    def fetch():
        call("fetch")
        return Saver()

    Path("f").write_text("old")
    fetch().strip()
    first = read_file("f")
    fetch().save()
    return first, read_file("f")


@rounds()
def file_read_after_it_is_written():
    Path("f").write_text("old")
    first = ask("a")
    Path("f").write_text("new")
    return first, ask(Path("f").read_text())


@rounds()
def no_code_of_the_users_runs_twice():
    log = []

    class Noisy:
        def __hash__(self):
            log.append("hash")
            return 1

        def __eq__(self, other):
            log.append("eq")
            return True

        def __lt__(self, other):
            log.append("lt")
            return False

        def __radd__(self, other):
            log.append("radd")
            return other

        def __iter__(self):
            log.append("iter")
            return iter("ab")

        def __repr__(self):
            log.append("repr")
            return "noisy"

        def __index__(self):
            log.append("index")
            return 0

        def __getattr__(self, name):
            log.append("getattr")
            raise AttributeError(name)

        def __del__(self):
            log.append("del")

    one, table = Noisy(), defaultdict(lambda: log.append("factory"))
    ask("first")
    seen = [
        {one: 1}[one],
        sorted([one, one]),
        sum([one]),
        "".join(one),
        "%s" % (one,),
        [1][one],
        range(one),
        dict([one]),
    ]
    seen += [json.dumps([one], default=lambda value: log.append("default")), one in [1], "%(k)s" % table, [1] * one]
    seen += ["{!r}".format([one]), (one, 1) < (one, 2), Noisy() and 1]
    return ask(len(seen)), list(log)


@rounds()
def calls_from_a_finalizer_and_a_signal_handler():
    seen = []

    class Reporter:
        def __del__(self):
            seen.append(ask("finalizer"))

    former = signal.signal(signal.SIGUSR1, lambda number, frame: seen.append(ask("handler")))
    seen.append(len([Reporter(), str(seen)]))
    signal.raise_signal(signal.SIGUSR1)
    signal.signal(signal.SIGUSR1, former)
    return seen, ask("last")


@rounds()
def huge_work_behind_a_branch():
    import itertools
    import math

    if not echo(True):
        return math.factorial(10**9), "x" * 10**12, 1 << 10**12, f"{1:99999999999}", list(itertools.count())
    if not echo(True):
        return sum(range(10**15)), "a".ljust(10**12), list(itertools.permutations(range(99)))
    return ask("done")


@rounds(3, 3, 3)
def equal_sampled_calls_keep_their_order():
    return [ask([word, ask(len(ask(word)))]) for word in "abc"]


@dataclass
class Usage:
    tokens: int = 0

    def add(self, tokens):
        self.tokens += tokens


@rounds()
def record_in_which_a_call_counts():
    @atonce.unordered
    def spend(usage):
        call("spend")
        usage.add(5)

    ask("first")
    usage = Usage()
    spend(usage)
    return usage


@rounds()
def key_that_turns_out_to_be_a_later_one():
    table, members = {"fix b": 1}, set()
    table["fix " + echo("a")] = table[f"fi{echo('x b')}"] = 2
    members.add((1, "{{{}".format(echo("a"))))
    members.add(f"{'a' + echo('b'):>4}")
    return ask("fix a" in table), ask(table["fix b"]), ask((1.0, "{a") in members), ask("  ab" in members)


@rounds()
def subclass_that_changes_how_items_are_read():
    log = []

    class Doubled(dict):
        def __getitem__(self, key):
            log.append(key)
            return 2 * super().__getitem__(key)

        def __setitem__(self, key, value):
            super().__setitem__(key, value + 1)

    table = Doubled(k=1)
    ask("first")
    table["m"] = 1
    return ask(table["k"]), ask(table.get("m")), ask(len(table)), log


@rounds(2)
def truth_that_never_ends_behind_a_branch():
    class Vague:
        def __bool__(self):
            return self

    if not echo(True) and Vague():
        print("never")
    return ask("done")


@rounds(3)
def reads_whose_output_is_redirected():
    world = World()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        for tag in "abc":
            print(world.read_x(tag))
    return output.getvalue()


@rounds(3)
def reads_whose_output_is_thrown_away():
    world = World()
    with open(os.devnull, "w") as nowhere:
        for tag in "abc":
            print(world.read_x(tag), file=nowhere)


@rounds()
def file_read_after_it_is_copied_or_moved():
    os.makedirs("folder", exist_ok=True)
    for name in ("f", "g", "folder/f"):
        Path(name).write_text(name)
    ask("first")
    shutil.copy("f", "folder")
    shutil.move("f", "g")
    return ask(Path("folder/f").read_text()), ask(Path("g").read_text()), ask(os.path.exists("f"))


@rounds()
def constructor_of_a_subclass_of_list_runs_once():
    made = []

    class Items(list):
        def __init__(self, items):
            made.append(1)
            super().__init__(items)

    document = Document(Items("ab"))
    ask("first")
    return ask(repr(asdict(document))), ask(type(copy.copy(document.text)).__name__), made
