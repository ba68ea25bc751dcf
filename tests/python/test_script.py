"""`atonce run FILE.py`."""

import json
import re
import signal
import subprocess

import pytest

from support.paths import COMMAND
from support.process import started
from support.terminal import Terminal

LLM = "import time\nfrom atonce import unordered\n\n@unordered\ndef llm(x):\n    return x\n\n"


def calls_in(done):
    return json.loads(done.stderr.splitlines()[-1])["calls"]


@pytest.mark.parametrize(
    "source",
    [
        "import sys\nprint(__name__, __file__, __spec__, __package__, sys.argv, sys.path[0], type(__builtins__))",
        "def f():\n    try:\n        1 / 0\n    except Exception as e:\n        raise KeyError(2) from e\nf()",
        LLM + "@unordered\ndef bad():\n    return {}['k']\n\nprint(llm(1))\nbad()",
        "import sys\nsys.exit('a message')",
        "import sys\nsys.excepthook = lambda k, e, t: print(k, t.tb_lineno)\n1 / 0",
        "raise KeyboardInterrupt",
        "import atexit\nfrom threading import *\natexit.register(print, 3)\n"
        "Thread(target=lambda: (main_thread().join(), print(2))).start()\nprint(1)",
        "import pickle\nclass A: pass\nprint(type(pickle.loads(pickle.dumps(A()))))",
        "\ufeffprint('caf\u00e9')\r\nif 1:\r\n\tprint(2)",
    ],
)
def test_a_script_runs_as_under_the_interpreter(atonce, python, write, tmp_path, source):
    write("my scripts/a.py", source)
    ours = atonce("run", "my scripts/a.py", "--", "x", status=None, cwd=tmp_path)
    theirs = python("my scripts/a.py", "x", status=None, cwd=tmp_path)
    assert (ours.returncode, ours.stdout, ours.stderr) == (theirs.returncode, theirs.stdout, theirs.stderr)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"x = 1\ny = = 2\n", r"a\.py:2:5: invalid syntax\n  y = = 2\n      \^"),
        (b"x = 1\nx = '\xe9'\n", r"a\.py:2:\d+: the text is not UTF-8"),
        ("x = 1".encode("utf-16"), r"a\.py:1:1: "),
        (b"x = " + b"-" * 100_000 + b"1", r"a\.py:1:\d+: "),
    ],
    ids=["syntax", "latin-1", "utf-16", "nesting"],
)
def test_an_error_in_the_source_names_its_place(atonce, write, source, message):
    assert re.search(message, atonce("run", write("a.py", source), status=2).stderr)


def test_a_script_on_standard_input(atonce):
    done = atonce("run", "-", "--stats", "-", stdin=LLM + "print(llm(1))")
    assert done.stdout == "1\n" and calls_in(done) == 1


def test_every_thread_of_a_script_is_covered(atonce, write):
    script = write("a.py", LLM + "import threading\nthreading.Timer(0.05, llm, [1]).start()")
    assert calls_in(atonce("run", script, "--stats", "-")) == 1


@pytest.mark.parametrize("handler", ["Exception", "BaseException"])
def test_max_calls_ends_with_status_3_whatever_the_script_catches(atonce, write, handler):
    script = write("a.py", LLM + f"for n in range(5):\n    try: print(llm(n))\n    except {handler}: pass")
    done = atonce("run", script, "--max-calls", "2", status=3)
    assert done.stdout == "0\n1\n" and "all" in done.stderr and "Traceback" not in done.stderr


TASK_GROUP = """
import asyncio

async def ask(n):
    return llm(n)

async def main():
    async with asyncio.TaskGroup() as group:
        for n in range(5):
            group.create_task(ask(n))

asyncio.run(main())
"""


def test_max_calls_in_a_task_group_gives_one_line(atonce, write):
    [line] = atonce("run", write("a.py", LLM + TASK_GROUP), "--max-calls", 2, status=3).stderr.splitlines()
    assert "llm was not called" in line


FAILS_WITH_CALLS_IN_FLIGHT = """
import threading
from atonce import unordered

both_begun, release = threading.Barrier(2), threading.Event()

class Agent:
    def __init__(self):
        self.log = open("log.txt", "w")

    @unordered(limit=2)
    def ask(self, n):
        if n < 2:
            both_begun.wait(60)
        return "?" if n == 0 else release.wait(60)

    def work(self):
        for n in range(100):
            int(self.ask(n))

agent = Agent()
agent.log.write("kept")
"""


def test_a_file_left_open_is_written_although_calls_in_flight_hold_it(atonce, write, tmp_path):
    done = atonce("run", write("a.py", FAILS_WITH_CALLS_IN_FLIGHT + "agent.work()"), cwd=tmp_path, status=1)
    assert "ValueError" in done.stderr and (tmp_path / "log.txt").read_text() == "kept"


def test_a_thread_that_fails_leaves_no_call_queued(atonce, write, tmp_path):
    rest = "thread = threading.Thread(target=agent.work)\nthread.start()\nthread.join()\nrelease.set()\nagent.ask(100)"
    done = atonce("run", write("a.py", FAILS_WITH_CALLS_IN_FLIGHT + rest), "--stats", "-", cwd=tmp_path)
    assert "ValueError" in done.stderr and calls_in(done) <= 4  # a place may come free before the failure


def test_max_memory_ends_with_status_3(atonce, write):
    script = write("a.py", "import time\nheld = b'x' * 80_000_000\ntime.sleep(100)")
    assert "memory" in atonce("run", script, "--max-memory", "64M", status=3).stderr


def test_records_are_written_where_they_were_asked_for(atonce, write, tmp_path):
    script = write("a.py", LLM + "import os\nos.chdir('/')\nllm(1)\n1 / 0")
    atonce("run", script, "--stats", "s.json", "--trace", "t.jsonl", cwd=tmp_path, status=1)
    assert json.loads((tmp_path / "s.json").read_text())["calls"] == 1
    assert '"end": true' in (tmp_path / "t.jsonl").read_text()


def test_a_trace_that_cannot_be_written_is_reported_after_the_output(atonce, write, tmp_path):
    script = write("a.py", LLM + "print(llm(1))\nlog = open('log.txt', 'w')\nlog.write('kept')")
    done = atonce("run", script, "--trace", "/dev/full", cwd=tmp_path, status=1)
    assert done.stdout == "1\n" and "cannot write the trace" in done.stderr
    assert (tmp_path / "log.txt").read_text() == "kept"


PLAIN = """
import os
os.environ["READY"] = "yes"
from kit.models import ask as question, Fancy, Base

def f(x): return x

class Agent:
    def act(self): return 1

agent = None
agent = Agent()
for _ in range(2):
    f(1), agent.act(), question("a"), Fancy().reply(), Base().reply()
"""
MODELS = """
import os
os.environ["READY"]
def ask(prompt): return prompt
class Base:
    def reply(self): return 1
class Fancy(Base): pass
"""


@pytest.fixture
def plain(write):
    write("kit/__init__.py", "")
    write("kit/models.py", MODELS)
    write("kit/unused.py", "def f(): pass")
    return write("plain.py", PLAIN)


@pytest.mark.parametrize(
    ("flags", "calls"),
    [
        ("--unordered __main__.f", 2),
        ("--pure f", 1),
        ("--pure plain.f --no-merge", 2),
        ("--readonly __main__.Agent.act", 2),
        ("--unordered __main__.agent.act", 2),
        ("--unordered __main__.question", 2),
        ("--pure kit.models.ask --unordered __main__.f", 3),
        ("--unordered kit.models.Fancy.reply", 2),
        ("--unordered kit.models.Base.reply", 4),
    ],
)
def test_functions_are_annotated_by_name(atonce, plain, flags, calls):
    assert calls_in(atonce("run", plain, *flags.split(), "--stats", "-")) == calls


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("__main__.Agnt.act", "the script has no 'Agnt'; did you mean 'Agent'?"),
        ("__main__.Agent.akt", "Agent has no 'akt'; did you mean 'act'?"),
        ("kit.models.aks", "kit.models has no 'aks'; did you mean 'ask'?"),
        ("kit.modles.ask", "kit has no 'modles'"),
        ("kitt.models.ask", "there is no module 'kitt'"),
        ("os.sep", "it is not a function"),
        ("a b", "expected a name"),
    ],
)
def test_a_wrong_name_is_refused(atonce, plain, name, message):
    assert f"--unordered {name}: {message}" in atonce("run", plain, "--unordered", name, status=2).stderr


def test_a_name_that_was_never_used_is_mentioned(atonce, plain):
    assert "kit.unused.f had no effect" in atonce("run", plain, "--pure", "kit.unused.f").stderr


STUCK = """
import asyncio, os, time
from atonce import unordered

@unordered(limit=2)
{kind} ask(n):
    os.write(1, b"begun\\n")
    while True:
        {sleep}(0.05)  # a signal that comes just before a long sleep would not end it

try:
    for n in range(100):
        ask(n)
finally:
    os.write(1, b"left\\n")
"""


@pytest.mark.races("Ctrl-C may come before the program waits")
@pytest.mark.parametrize("schedule", ["ahead", "dataflow", "sequential"])
@pytest.mark.parametrize(("kind", "sleep"), [("def", "time.sleep"), ("async def", "await asyncio.sleep")])
def test_ctrl_c_ends_the_run_without_waiting_for_its_calls(write, schedule, kind, sleep):
    script = write("a.py", STUCK.format(kind=kind, sleep=sleep))
    command = ["env", "--default-signal=INT", COMMAND, "run", script, "--schedule", schedule, "--stats", "-"]
    with started(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "begun\n"
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=100)
    assert process.returncode == -signal.SIGINT and "KeyboardInterrupt" in errors
    assert json.loads(errors.splitlines()[-1])["calls"] <= 2


def test_ctrl_c_ends_the_run_by_its_signal_whatever_is_evaluated_afterwards(atonce, write):
    script = write("a.py", "import atexit\natexit.register(eval, '0', {})\nraise KeyboardInterrupt")
    assert "KeyboardInterrupt" in atonce("run", script, status=-signal.SIGINT).stderr


WAITS = """
import os, sys, time
from atonce import pure

@pure
def ask(wait):
    return sys.stdin.readline() if wait else 1

ask(False), ask(False)
print("no line feed", end="", flush=True)
ask(True)
print(" yet")
"""


def test_a_terminal_shows_a_live_line_apart_from_the_output(write):
    with Terminal(COMMAND, "run", write("a.py", WAITS)) as terminal:
        shown = terminal.expect("no line feed") + terminal.expect(r"atonce: 1 done, 1 in flight, 1 shared, 0 failed")
        terminal.type("\n")
        status, rest = terminal.finish()
    assert status == 0 and "\x1b[1;39r" in shown and rest.rindex("\x1b[r") < rest.index(" yet")
    at_cursor = re.sub(r"\x1bD\x1bM|\x1b7.*?\x1b8", "", shown + rest)
    assert at_cursor == "no line feed\r\n yet\r\n"


def test_there_is_no_live_line_off_a_terminal(atonce, write):
    assert atonce("run", write("a.py", LLM + "unordered(time.sleep)(0.7)"), env={"TERM": "xterm"}).stderr == ""
