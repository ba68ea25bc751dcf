"""Programs that would show it if the scout ran their code, changed their objects or overlooked a write."""

import codecs
import csv
import datetime
import decimal
import difflib
import functools
import gc
import io
import json
import logging
import os
import pprint
import re
import signal
import sys
import threading
import traceback
import warnings
from pathlib import Path
from unittest import mock

import atonce.library
from support.rounds import ask, call, echo, rounds


@atonce.readonly
def read_file(name):
    text = Path(name).read_text()
    call(name)
    return text


@rounds(2)
def hook_behind_a_library_call():
    seen = []
    with mock.patch.object(json.JSONEncoder, "default", lambda self, value: seen.append(value) or "?"):
        ask("first")
        text = json.dumps(datetime.date(2020, 1, 2))
        return ask("second"), ask(text), ask(len(seen))


@rounds()
def hook_that_is_annotated():
    with mock.patch.object(json.JSONEncoder, "default", staticmethod(ask)):
        ask("first")
        return ask(json.dumps(1j))


@rounds()
def hooks_behind_operators_and_formats():
    seen = []

    class Zone(datetime.tzinfo):
        def utcoffset(self, moment):
            seen.append("zone")
            return datetime.timedelta(0)

    class Meta(type):
        def __repr__(cls):
            seen.append("class")
            return "class"

    codecs.register_error("noted", lambda error: (seen.append("codec") or "?", error.end))
    moment, kind = datetime.datetime(2020, 1, 2, tzinfo=Zone()), Meta("Kind", (), {})
    ask("first")
    return ask(f"{moment} {[kind]}"), ask("é".encode("ascii", "noted")), ask(str(moment - moment)), seen


@rounds()
def functions_that_are_patched():
    values = iter("abcdefgh")
    with mock.patch("os.getenv", side_effect=list("abcdef")) as fake, mock.patch("os.getcwd", values.__next__):
        return [ask(os.getenv("X") + os.getcwd()) for _ in range(3)], fake.call_count


@rounds(3)
def function_that_is_patched_no_longer():
    return [ask(os.getenv("ATONCE_NO_SUCH_VARIABLE", word)) for word in "abc"]


@rounds()
def special_method_that_is_dispatched():
    class Queue:
        taken = 0

        @functools.singledispatchmethod
        def __getitem__(self, key):
            self.taken += 1
            return f"{key}{self.taken}"

    queue = Queue()
    return [(ask(queue[key]), ask(queue.taken)) for key in "abc"]


@rounds(3)
def special_method_that_is_static():
    seen = []

    class Table:
        @staticmethod
        def __getitem__(key):
            seen.append(key)
            return len(seen)

    table = Table()
    return [ask(table[key]) for key in "abc"]


@rounds(2)
def decimal_flags():
    with decimal.localcontext(flags=[]) as context:
        ask("first")
        before = context.flags[decimal.Inexact]
        return before, ask(str(decimal.Decimal(1) / 3))


@rounds(2)
def directory_entry_whose_target_goes():
    Path("target").touch()
    os.makedirs("folder", exist_ok=True)
    if not os.path.lexists("folder/link"):
        os.symlink("../target", "folder/link")
    (entry,) = os.scandir("folder")
    ask("first")
    os.remove("target")
    return ask("second"), ask(entry.is_file())


@rounds()
def warning_of_a_pattern():
    re.purge()
    with warnings.catch_warnings(record=True, action="always") as given:
        ask("first")
        before = len(given)
        return before, ask(re.sub("[[a]", "b", "aa")), len(given)


@rounds()
def warning_that_the_program_counts():
    with warnings.catch_warnings(record=True, action="always") as given:
        ask("first")
        warnings.warn("careful", stacklevel=1)
        return ask(len(given))


@rounds()
def pattern_that_prints():
    re.purge()
    ask("first")
    print("before")
    return ask(re.sub("a", "b", "aa", flags=re.DEBUG))


@rounds()
def generator_that_is_not_read_to_its_end():
    ask("first")
    answers = (ask(word) for word in "abcdefgh")
    texts = [str(answers), repr(answers), "{}".format(answers), id(answers), hash(answers)]
    return len(texts), {"<a>"}.isdisjoint(answers), {"<b>"}.intersection(answers), {1}.issuperset(answers)


@rounds(3)
def generator_that_is_stored_or_spliced():
    kept, spliced = [None], ["a"]
    ask("first")
    kept.__setitem__(0, (ask(word) for word in "xyz"))
    spliced[1:] = (word for word in "bc")
    return ask(spliced), next(kept[0])


@rounds()
def rows_that_are_not_all_read():
    ask("first")
    rows = csv.reader(echo(line) for line in ['a,"b\n', 'c"\n', "d\n", "e\n"])
    return ask(next(rows))


@rounds(3)
def buffer_that_is_read_as_lines():
    one, other = io.StringIO("b\na\n"), io.StringIO("b\na\n")
    return ask("first"), ask(sorted(one)), ask("b\n" in other), other.read()


@rounds()
def printing_to_buffers():
    buffers = [io.StringIO() for _ in range(3)]
    ask("first")
    pprint.pprint({"a": 1}, stream=buffers[0])
    pprint.pprint({"b": 1}, buffers[1])
    traceback.print_exception(ValueError("bad"), file=buffers[2])
    return [ask(each.getvalue()) for each in buffers]


@rounds()
def printing_to_a_file():
    with open("f", "w", buffering=1) as file:
        ask("first")
        pprint.pprint({"a": 1}, stream=file)
        return read_file("f")


def with_handler(handler, program):
    logger = logging.Logger("case")
    logger.addHandler(handler)
    try:
        return program(logger)
    finally:
        handler.close()


@rounds()
def logging_handler_that_counts():
    class Counter(logging.Handler):
        count = 0

        def emit(self, record):
            self.count += 1

    def program(logger):
        for word in "abcdefgh":
            if errors.count >= 2:
                break
            ask(word)
            logger.error("bad answer")

    return with_handler(errors := Counter(), program)


@rounds()
def logging_to_a_buffer_and_a_file():
    def program(logger):
        logger.addHandler(logging.StreamHandler(buffer))
        ask("first")
        logger.error("bad answer")
        return ask(buffer.getvalue()), ask(Path("log").read_text())

    buffer = io.StringIO()
    return with_handler(logging.FileHandler("log", "w"), program)


@rounds(3)
def logging_through_a_formatter_holds_no_file_back():
    class Coloured(logging.Formatter):
        def format(self, record):
            return f"{record.levelname}: {super().format(record)} {record.getMessage()}"

    def program(logger):
        for word in "abc":
            logger.error("asking %s", word)
            ask(Path("f").read_text() + word)

    Path("f").write_text("text")
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(Coloured())
    return with_handler(handler, program)


@rounds()
def read_behind_a_lock():
    lock, has_asked = threading.Lock(), threading.Event()

    def finish():
        has_asked.wait()
        Path("f").write_text("whole")
        lock.release()

    @atonce.unordered
    def first():
        return read_file("f") and None

    Path("f").write_text("half")
    lock.acquire()
    threading.Thread(target=finish).start()
    first()
    release(has_asked)
    with lock:
        return read_file("f")


def release(event):
    event.set()


atonce.library.describe(release, "output")  # so that only the lock stands in the way


@rounds(4)
def order_of_sets():
    members = set(range(100))
    members.difference_update(range(9, 33), range(34, 65))
    for each in [*range(8), *range(66, 99)]:
        members.discard(each)
    ask("first")
    members.add(16)
    grown = {8}
    grown.update({*range(0, 400, 16)})
    literals = str({100, 68, 36, 4, 132, 12}), [each for each in {"a", "b", "c", "d", "e", "f"}]
    return ask(str(members)), ask(str(grown)), ask(literals)


@rounds(2)
def long_library_call_behind_a_branch():
    items = [number * number % 151 for number in range(60_000)]
    if ask("no") == "yes":
        print(difflib.SequenceMatcher(None, items, items[::-1]).ratio())
    return ask("done")


@rounds()
def long_library_calls_behind_a_failure():
    text, items = "a" * 60 + "b", [number * number % 151 for number in range(60_000)]
    try:
        int(ask("no number"))
        return re.match("(a+)+$", text), difflib.SequenceMatcher(None, items, items[::-1]).ratio()
    except ValueError:
        return signal.getsignal(signal.SIGURG)


@rounds(3)
def finalizers_that_the_scout_brings_on():
    gone = []

    class Garbage:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            gone.append(1)

    gc.collect(0)
    for _ in range(20):
        Garbage()
    lines = json.dumps([[[number]] for number in range(5000)])
    answers = [ask(len(json.loads(lines)) + number) for number in range(3)]
    gc.collect()
    return answers, len(gone)


@rounds(2)
def tracer_and_profiler_see_nothing_of_the_scout():
    seen, former = [], (sys.gettrace(), sys.getprofile())

    def hook(frame, event, argument):
        if event == "call" and frame.f_code is json.dumps.__code__:
            seen.append(event)

    sys.settrace(hook)
    sys.setprofile(hook)
    try:
        return ask("first"), ask(json.dumps([1])), seen, sys.gettrace() is sys.getprofile() is hook
    finally:
        sys.settrace(former[0])
        sys.setprofile(former[1])
