"""Each kind of advice that `atonce explain` gives is followed, and the calls must then overlap.

In a cured run no call ends until all three are in flight, so no test measures time.
"""

import re

import pytest

pytestmark = pytest.mark.long

HEAD = """\
import os, threading, time
import atonce
meeting = threading.Barrier(3, timeout=30)
def server(prompt):
    meeting.wait() if os.environ.get("CURED") else time.sleep(0.08)
    return f"answer{len(prompt) * 111}"
"""
ASK = HEAD + "@atonce.unordered\ndef ask(prompt): return server(prompt)\n"
ITEMS = "['a', 'bb', 'ccc']"

# An installed package, which the scout knows nothing of.
LIBRARY = """\
import os, threading, time
meeting = threading.Barrier(3, timeout=30)
def fetch(name):
    meeting.wait() if os.environ.get("CURED") else time.sleep(0.08)
    return name
"""


@pytest.fixture
def follow(atonce, write, tmp_path):
    """Explains a script, and checks the advice. Then makes the `edit`, or pastes the flag, and runs that."""
    library = {"PYTHONPATH": write("site-packages/outside.py", LIBRARY).parent}

    def check(source, cause, advice, edit=None, flags=(), cured_flags=()):
        write("a.py", source)
        explained = atonce("explain", "a.py", *flags, cwd=tmp_path, env=library)
        places = re.split(r"\n\n(?=\S+:\d+: )", explained.stdout)[1:]
        fitting = [each for each in places if cause in each.splitlines()[0] and advice in " ".join(each.split())]
        assert len(fitting) == 1 and (SLOW in explained.stdout) == (cause == SLOW), explained.stdout
        pasted = re.findall(r"^ {8}(--\S+) (\S+)$", fitting[0], re.MULTILINE)
        write("a.py", source.replace(*edit) if edit else source)
        cured = atonce("run", "a.py", *(cured_flags if edit else pasted[0]), cwd=tmp_path, env=library | {"CURED": 1})
        assert cured.stdout == explained.stderr != ""

    return check


SLOW = "a slow call that is not annotated"


def test_a_slow_function_of_the_scripts(follow):
    follow(HEAD + f"for item in {ITEMS}: print(server(item))", SLOW, "--unordered __main__.server")


def test_a_slow_coroutine(follow):
    source = f"""import asyncio, os
meeting = asyncio.Barrier(3)
async def ask(prompt):
    await (asyncio.wait_for(meeting.wait(), 30) if os.environ.get("CURED") else asyncio.sleep(0.08))
    return prompt
async def main():
    for item in {ITEMS}: print(await ask(item))
asyncio.run(main())
"""
    follow(source, SLOW, "--unordered __main__.ask")


def test_a_slow_function_of_a_library(follow):
    follow(f"import outside\nfor item in {ITEMS}: print(outside.fetch(item))", SLOW, "--unordered outside.fetch")


def test_a_function_that_keeps_a_list_is_not_the_one_to_annotate(follow):
    source = "import outside\nkept = []\ndef keep(item): kept.append(outside.fetch(item))\n"
    follow(source + f"for item in {ITEMS}: keep(item)\nprint(kept)", SLOW, "--unordered outside.fetch")


def test_a_property_is_not_offered_as_a_flag(follow):
    slow = 'meeting.wait() if os.environ.get("CURED") else time.sleep(0.08)'
    source = HEAD + f"class Page:\n    @property\n    def text(self):\n        {slow}\n        return 1\n"
    source += "for page in [Page(), Page(), Page()]: print(page.text)\n"
    cure = f"@atonce.unordered\ndef load(): {slow}\n" + source.partition(HEAD)[2].replace(slow, "load()")
    follow(source, SLOW, "move it into a function", (source.partition(HEAD)[2], cure))


def test_a_computation_is_not_a_slow_call(atonce, write):
    source = "def work(n): return sum(range(n))\nfor _ in range(3): work(5_000_000)"
    assert SLOW not in atonce("explain", write("a.py", source)).stdout


# The scout cannot tell what `time.process_time` gives.
UNFORESEEN = "item * (time.process_time() >= 0)"


def test_unknown_code_in_the_function_that_handles_an_item(follow):
    source = ASK + f"def handle(item):\n    return ask({UNFORESEEN})\nfor item in {ITEMS}: print(handle(item))"
    follow(source, "unknown code", "--unordered __main__.handle")


def test_unknown_code_in_a_loop(follow):
    body = f"print(ask({UNFORESEEN}))"
    cure = f"@atonce.unordered\ndef handle(item): return ask({UNFORESEEN})\nfor item in {ITEMS}: print(handle(item))"
    loop = f"for item in {ITEMS}:\n    {body}"
    follow(ASK + loop, "unknown code", "move the work on one of them into a function", (loop, cure))


def test_an_iterator_that_cannot_be_seen_into(follow):
    rows = "sqlite3.connect(':memory:').execute(\"values ('a'), ('bb'), ('ccc')\")"
    source = ASK + f"import sqlite3\nfor row in {rows}:\n    print(ask(row[0]))"
    follow(source, "unknown code", "Put list(...) around", (rows, f"list({rows})"))


SQUARES = "sum(i * i for i in range(n))"


@pytest.mark.parametrize(
    ("before", "advice", "after"),
    [
        (
            "a = ask('a')\nclass C: b = 'bb'\nprint(a, ask(C.b), ask(C.b + 'c'))",
            "Define the class before",
            "class C: b = 'bb'\nprint(ask('a'), ask(C.b), ask(C.b + 'c'))",
        ),
        (
            f"for n in range(400_000, 400_003): print(ask(str({SQUARES})))",
            "do it before the first call",
            f"for text in [str({SQUARES}) for n in range(400_000, 400_003)]: print(ask(text))",
        ),
        (f"items = {ITEMS}\nitems.sort(key=ask)\nprint(items)", "use sorted", f"print(sorted({ITEMS}, key=ask))"),
        (
            f"for item in {ITEMS}:\n    os.environ['ITEM'] = item\n    print(ask(os.environ['ITEM']))",
            "as an argument",
            f"for item in {ITEMS}: print(ask(item))",
        ),
    ],
    ids=["class", "computation", "sort", "environment"],
)
def test_what_the_scout_does_not_look_past(follow, before, advice, after):
    follow(ASK + before, "unknown code", advice, (before, after))


def test_independent_items_are_not_called_a_true_dependency(follow):
    source = (
        ASK
        + f"""def handle(item, last):
    return ask(item + last[:0])
last = ""
for item in {ITEMS}:
    last = handle(item, last)
    print(last)
"""
    )
    follow(source, "a possible dependency", "Do not hand a result on", ("(item, last)\n", "(item, '')\n"))


def test_a_history_is_a_true_dependency(atonce, write):
    shown = atonce("explain", write("a.py", ASK + "text = 'a'\nfor _ in 'abcd': text += ' ' + ask(text)")).stdout
    assert "a true dependency" in shown and "--unordered" not in shown


def test_a_branch(follow):
    loop = f"for item in {ITEMS}:\n    answer = ask(item)\n"
    cure = f"for answer in [ask(item) for item in {ITEMS}]:\n"
    source = ASK + loop + "    print(answer)\n    if answer == 'no': break"
    follow(source, "an undecided branch", "make them all first", (loop, cure))


def test_a_limit(follow):
    source = ASK.replace("unordered", "unordered(limit=1)") + f"for item in {ITEMS}: print(ask(item))"
    follow(source, "a limit", "raise the limit=", ("limit=1", "limit=3"))


def test_a_limit_on_the_command_line(follow):
    source = HEAD + f"for item in {ITEMS}: print(server(item))"
    flags = ("--unordered", "__main__.server", "--limit")
    follow(source, "a limit", "or --limit", ("", ""), flags=(*flags, 1), cured_flags=(*flags, 3))


def test_a_sequential_function(follow):
    source = ASK.replace("unordered", "sequential") + f"for item in {ITEMS}: print(ask(item))"
    follow(source, "an effect", "@unordered", ("sequential", "unordered"))


@pytest.mark.parametrize(
    "edit", [("readonly()", "unordered()"), ("()\ndef", "(on=str(next(names)))\ndef")], ids=["unordered", "on"]
)
def test_a_read_after_a_write(follow, edit):
    source = ASK.replace("@atonce.unordered", "names = iter('ab')\n@atonce.readonly()")
    source += f"@atonce.sequential()\ndef note(): pass\nfor item in {ITEMS}:\n    print(ask(item))\n    note()"
    follow(source, "an effect", 'its own on="resource"', edit)


def test_a_setting_that_the_loop_changes(follow):
    source = HEAD + f"@atonce.unordered\ndef ask(): return server(MODEL)\nfor MODEL in {ITEMS}:\n    print(ask())"
    follow(source, "an effect", "the value as an argument", ("ask()", "ask(MODEL)"))


def test_a_pause_that_spares_a_server(follow):
    pause = "    time.sleep(0.3)\n"
    source = HEAD + f"for item in {ITEMS}:\n{pause}    print(server(item))"
    flags = ("--unordered", "__main__.server")
    rate = ("--calls-per-minute", 60_000)
    follow(source, SLOW, "give --calls-per-minute", (pause, ""), flags=flags, cured_flags=flags + rate)


def test_a_collection_that_is_being_filled(follow):
    filling = f"tuple(map(ask, {ITEMS}))"
    source = ASK + f"answers = {filling}\nprint([ask(answer) for answer in answers])"
    follow(source, "", "with a list comprehension", (filling, f"[ask(item) for item in {ITEMS}]"))


# The scout does not see what a signal's handler changes.
CHANGING = """import signal
MODEL = ""
def change(*_):
    global MODEL
    MODEL += "x"
signal.signal(signal.SIGUSR1, change)
@atonce.unordered
def ask(n): return server(MODEL)
for n in range(12):
    signal.raise_signal(signal.SIGUSR1)
    print(ask(n))
"""


@pytest.mark.parametrize("advice", ["Pass it as an argument", "Pass the setting to the call as an argument"])
def test_a_setting_that_changes_unseen(follow, advice):
    cure = "@atonce.unordered\ndef ask(model): return server(model)\nfor n in range(12): print(ask('x' * (n + 1)))"
    follow(HEAD + CHANGING, "", advice, (CHANGING, cure))


def test_another_schedule(follow):
    source = ASK + f"for item in {ITEMS}: print(ask(item))"
    follow(source, "program order", "--schedule ahead", flags=("--schedule", "sequential"))


def test_calls_in_different_runs(atonce, python, write, tmp_path):
    loop = f"def main():\n    for item in {ITEMS}: print(handle(item))\nmain()"
    source = ASK + "handle = atonce.opportunistic(lambda item: ask(item), trace='t.jsonl')\n" + loop
    python(write("a.py", source), cwd=tmp_path)
    shown = " ".join(atonce("explain", tmp_path / "t.jsonl").stdout.split())
    assert "in different runs" in shown and "ahead" not in shown
    cured = ASK + "handle = lambda item: ask(item)\n@atonce.opportunistic\n" + loop
    python(write("a.py", cured), env={"CURED": 1})


def test_entries_of_the_catalog_that_were_skipped_are_named_in_groups(atonce, write):
    site = write("site-packages/openai/__init__.py", "").parents[1]
    write("site-packages/openai/resources/embeddings.py", "")
    shown = atonce("explain", write("a.py", "import openai.resources.embeddings"), env={"PYTHONPATH": site}).stdout
    assert shown.count("skipped") <= 3 and "more for openai, were skipped" in shown


def test_only_a_name_is_offered_for_pasting(atonce, write):
    end = '{"end": true, "slow": [{"function": "f; reboot", "seconds": 1}]}'
    assert "reboot" not in atonce("explain", write("t.jsonl", f'{{"atonce_trace": 1}}\n{end}\n')).stdout


def test_calls_that_are_wasted_by_an_exception(atonce, write):
    loop = f"for item in {ITEMS}:\n    try: int(ask(item))\n    except {{}}: pass"
    shown = atonce("explain", write("a.py", ASK + loop.format("KeyError")), status=1, env={"CURED": 1}).stdout
    assert "an unforeseen turn wasted 2 calls" in shown and "Catch the exception" in " ".join(shown.split())
    assert " wasted" not in atonce("explain", write("a.py", ASK + loop.format("ValueError")), env={"CURED": 1}).stdout


def test_calls_that_are_made_again(atonce, write):
    call = '"function": "f", "annotation": "unordered", "arguments": [], "queued": 0, "started": 0, "resolved": 1'
    calls = f'{{{call}, "wasted": true}}\n{{{call}}}\n'
    shown = atonce("explain", write("t.jsonl", f'{{"atonce_trace": 1}}\n{calls}{{"end": true}}\n')).stdout
    assert "a change wasted 1 call" in shown


CHAIN = ASK.replace("0.08", "0.1") + "text = 'a'\nfor _ in 'abc': text = ask(text)"
WASTE = ASK + f"for item in {ITEMS}:\n    int(ask(item))"


@pytest.mark.parametrize(
    ("source", "flags", "cured", "notice"),
    [
        (CHAIN, (), None, "nothing overlapped: 3 calls were made one at a time; to see why: atonce explain a.py"),
        (CHAIN, ("--schedule", "sequential"), None, None),
        (ASK + f"for item in {ITEMS}: ask(item)", (), 1, None),
        (WASTE, (), 1, "2 of 3 calls were wasted"),
        ("import time\ntime.sleep(1.3)", (), None, "and made no annotated call"),
    ],
    ids=["in order", "asked for", "overlapped", "wasted", "not annotated"],
)
def test_a_run_that_gains_nothing_says_so_in_one_line(atonce, write, tmp_path, source, flags, cured, notice):
    write("a.py", source)
    done = atonce("run", "a.py", *flags, cwd=tmp_path, status=None, env={"ATONCE_NOTICES": None, "CURED": cured})
    said = [line for line in done.stderr.splitlines() if line.startswith("atonce:")]
    assert len(said) == bool(notice) and (not notice or notice in said[0])
    assert done.returncode == 0 or done.stderr.splitlines()[-1].startswith("ValueError")
