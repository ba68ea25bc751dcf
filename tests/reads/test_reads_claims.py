"""Early calls and equal pure calls are checked by what they read. Changes that calls make themselves void nothing."""

import asyncio
import contextvars
import signal
import sys
import time
import types

import pytest

import atonce
from atonce import pure, unordered
from support.rounds import call, check, rounds

MODEL = "small"
WORDS = ("a", "b", "c")


def change_model(*_):
    """It is a signal's handler, so the scout does not see it run."""
    global MODEL
    MODEL = "large" if MODEL == "small" else "small"


@rounds(6, 3, wasted=3)
def one_change_voids_the_later_calls_together():

    @unordered
    def ask(prompt):
        model = MODEL
        call(prompt[0])
        return f"{model} {prompt}"

    first = [ask(word + "1") for word in WORDS]
    signal.raise_signal(signal.SIGUSR1)
    second = [ask(word + "2") for word in WORDS]
    signal.raise_signal(signal.SIGUSR1)
    return first, second


@rounds(3)
def a_client_that_is_made_on_first_use():
    holder = types.SimpleNamespace(client=None)

    @unordered
    def ask(prompt):
        if holder.client is None:
            holder.client = {"model": "small"}
        call(prompt)
        return holder.client["model"]

    return [ask(word) for word in WORDS]


@rounds(3)
def a_cache_and_a_count_of_its_own():
    cache, counts = {}, {"calls": 0}

    @unordered
    def ask(prompt):
        counts["calls"] += 1
        if prompt not in cache and counts["calls"] < 100:
            call(prompt)
            cache[prompt] = prompt.upper()
        return cache[prompt]

    return [ask(word) for word in WORDS]


@rounds(3)
def the_time_of_the_latest_call():
    latest = 0.0

    @unordered
    def ask(prompt):
        nonlocal latest
        is_first, latest = latest == 0, time.monotonic()
        call(prompt)
        return prompt if is_first else prompt * 1

    return [ask(word) for word in WORDS]


CASES = [each for each in list(globals().values()) if hasattr(each, "widths")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_case(case):
    earlier = signal.signal(signal.SIGUSR1, change_model)
    try:
        check(case)
    finally:
        signal.signal(signal.SIGUSR1, earlier)


def test_a_setting_that_changes_unseen_before_every_call_wastes_few_calls(atonce, write):
    program = """
import atonce, signal, time
MODEL, made = 0, []
def change(*_):
    global MODEL
    MODEL += 1
signal.signal(signal.SIGUSR1, change)
@atonce.unordered(limit=100)
def ask(n):
    made.append(n)
    model = MODEL
    time.sleep(0.005)
    return model
answers = []
for n in range(60):
    signal.raise_signal(signal.SIGUSR1)
    answers.append(ask(n))
print(answers == list(range(1, 61)), 60 < len(made) <= 4 * 60)
"""
    assert atonce("run", write("a.py", program)).stdout == "True True\n"


@pytest.mark.parametrize("schedule", ["ahead", "dataflow", "sequential"])
def test_a_setting_that_is_assigned_in_a_loop_reaches_each_call(atonce, write, schedule):
    program = """
import atonce, time
made, HISTORY = [], []
@atonce.pure
def ask(prompt):
    made.append(prompt)
    time.sleep(0.01)
    return f"{MODEL}{len(HISTORY)}{prompt}"
for MODEL in "ab":
    for prompt in "xyx":
        print(ask(prompt), end=" ")
    HISTORY.append(ask("z"))
    print(ask("z"), end=" ")
print(len(made))
"""
    done = atonce("run", write("a.py", program), "--schedule", schedule)
    assert done.stdout == "a0x a0y a0x a1z b1x b1y b1x b2z 8\n"


def test_pure_calls_are_merged_only_where_a_context_variable_that_they_read_agrees():
    tenant = contextvars.ContextVar("tenant")

    @pure
    async def whose():
        await asyncio.sleep(0)
        return read()

    def read():
        return tenant.get()

    async def ask_as(name):
        tenant.set(name)
        return await whose()

    async def main():
        return [*await asyncio.gather(ask_as("a"), ask_as("b"), ask_as("a")), await ask_as("c")]

    with atonce.Run():
        assert asyncio.run(main()) == ["a", "b", "a", "c"]


def test_a_change_to_a_librarys_own_setting_ends_the_merging(atonce, write, tmp_path):
    write("site-packages/models.py", "default = 'small'\ndef ask(prompt): return default + prompt\n")
    program = """
import atonce, models
ask = atonce.pure(lambda prompt: models.ask(prompt))
print(ask("1"), ask("1"))
vars(models).update(default="large")
print(ask("1"))
"""
    path = f"{tmp_path / 'site-packages'}"
    done = atonce("run", write("a.py", f"import sys; sys.path.append({path!r})" + program), "--stats", "-")
    assert done.stdout == "small1 small1\nlarge1\n" and '"calls_shared": 1' in done.stderr


def test_a_long_computation_still_counts_by_all_that_it_could_read():
    scale = {"by": 1}

    def last():
        return scale["by"]

    @pure
    def work():
        return sum(abs(n) for n in range(100_000)) * last()

    with atonce.Run():
        first, again = work(), work()
        scale["by"] = 2
        assert work() == 2 * first == 2 * again


def test_a_watched_generator_survives_a_collection(python, write):
    program = """
import atonce, gc
def steps():
    for n in range(20):
        held = [0, 0, 0, 0, 0, bytes(n + 9), object(), (yield n)]
        del held
        gc.collect()
with atonce.Run():
    print(atonce.pure(lambda: sum(steps()))())
"""
    assert python(write("a.py", program), env={"PYTHONMALLOC": "debug"}).stdout == "190\n"


def test_a_profiler_and_a_tracer_go_on_working_under_a_watched_call():
    table, events = {"a": 1}, []

    @pure
    def look(key):
        return table[key]

    def note(frame, event, _):
        events.append(event) if frame.f_code.co_name == "look" else None

    for install in (sys.setprofile, sys.settrace):
        table["a"], events[:] = 1, []
        with atonce.Run(schedule="sequential"):
            install(note)
            try:
                first = look("a")
                table["a"] = 2
                assert (first, look("a")) == (1, 2)
            finally:
                install(None)
        assert events.count("call") == 2


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("HISTORY.append(prompt)\n    return ' '.join(HISTORY)", "it changes the global HISTORY, which it also reads"),
        ("return next(WORDS)", "it reads the global WORDS"),
    ],
)
def test_a_call_that_cannot_be_known_again_is_not_stored_and_says_why(atonce, write, tmp_path, body, reason):
    program = f"""
import atonce, sys
HISTORY, WORDS = [], iter(sys.argv[1:])
@atonce.unordered
def ask(prompt):
    {body}
for word in sys.argv[1:]:
    answer = ask(word)
print(answer)
"""
    flags = ("--schedule", "sequential", "--store", tmp_path / "s.db", "--resume", "--")
    first, second = (atonce("run", write("a.py", program), *flags, word, "last") for word in ("one", "two"))
    assert first.stderr.count(reason) == 1
    assert second.stdout in ("two last\n", "last\n")


def test_a_file_that_the_program_writes_is_not_taken_for_the_early_calls_own(atonce, write, tmp_path):
    program = """
import atonce, pathlib, signal, threading
from concurrent.futures import ThreadPoolExecutor
path, has_read, has_written = pathlib.Path("model.txt"), threading.Event(), threading.Event()
def change(*_):
    path.write_text("large")
    has_written.set()
signal.signal(signal.SIGUSR1, change)
@atonce.unordered
def first():
    return has_read.wait(60)
@atonce.unordered
def second():
    with ThreadPoolExecutor(1) as pool:
        model = pool.submit(lambda: path.read_text()).result()
    has_read.set()
    has_written.wait(60)
    return model
print(first())
signal.raise_signal(signal.SIGUSR1)
print(second())
"""
    write("model.txt", "small")
    assert atonce("run", write("a.py", program), cwd=tmp_path).stdout == "True\nlarge\n"
