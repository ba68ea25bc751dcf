"""Threads and processes that share a store make an equal pure call once."""

import os
import signal
import subprocess
import threading
from contextlib import ExitStack

import pytest

from support.paths import COMMAND
from support.process import started
from support.provider import PATIENCE, answer, refusal, silence

# Each announces itself to the server, which answers the call only when all have.
FUNCTION = """
import asyncio, os, urllib.request
from atonce import pure

def get(path):
    return urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + path).read().decode()

@pure
{}
"""
PROGRAMS = {
    "plain.py": FUNCTION.format("def costly(x):\n    return get('/costly')\n\nget('/here')\nprint(costly(7))"),
    "async.py": FUNCTION.format(
        "async def costly(x):\n    return await asyncio.to_thread(get, '/costly')\n\n"
        "async def main():\n    get('/here')\n    print(await costly(7))\n\nasyncio.run(main())"
    ),
    "request.py": "import os\nfrom atonce import ai\nai.http(os.environ['OPENAI_BASE_URL'] + '/here')\n"
    "print(ai.embed('costly'))",
    "graph.hs": 'main = putStrLn (null (httpGet "{url}/here") `seq` llm "costly")',
}


class Server:
    def __init__(self, provider):
        self.arrived, self.asked = threading.Semaphore(0), threading.Semaphore(0)
        self.may_answer = threading.Event()
        self.replies = []
        self.provider = provider
        provider.usual = self

    def __call__(self, exchange):
        if exchange.path.endswith("/here"):
            self.arrived.release()
            return answer(exchange)
        reply = self.replies.pop(0) if self.replies else answer
        self.asked.release()
        self.may_answer.wait(PATIENCE)
        return reply(exchange)

    @property
    def paid(self):
        return sum(not request.path.endswith("/here") for request in self.provider.requests)


@pytest.fixture
def server(provider):
    return Server(provider)


@pytest.fixture
def start(name, write, store, provider, server):
    """Starts one more process, and waits until it is about to make the call."""
    program = write(name, PROGRAMS[name].replace("{url}", provider.url))
    options = ["--pure", "llm"] if name.endswith(".hs") else ["--schedule", "sequential"]
    with ExitStack() as processes:

        def one_more():
            command = [COMMAND, "run", program, "--store", store, *options]
            process = started(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
            process = processes.enter_context(process)
            processes.callback(process.kill)
            assert server.arrived.acquire(timeout=PATIENCE)
            return process

        yield one_more


def outputs(processes):
    return {process.communicate(timeout=PATIENCE)[0] for process in processes} - {""}


@pytest.mark.parametrize("name", PROGRAMS)
def test_processes_make_an_equal_call_once(start, server):
    processes = [start() for _ in range(3)]
    server.may_answer.set()
    assert len(outputs(processes)) == 1
    assert server.paid == 1


@pytest.mark.parametrize(
    ("name", "fate"),
    [
        *((name, signal.SIGKILL) for name in PROGRAMS),
        ("plain.py", signal.SIGSTOP),
        ("plain.py", None),
        ("graph.hs", None),
    ],
)
def test_a_waiter_takes_over_if_the_maker_dies_is_stopped_or_fails(start, server, fate):
    server.replies.append(silence if fate else refusal(400))
    maker = start()
    assert server.asked.acquire(timeout=PATIENCE)
    waiter = start()
    if fate:
        os.kill(maker.pid, fate)
    server.may_answer.set()
    assert len(outputs([waiter])) == 1
    assert server.paid == 2


POOL = """
    import concurrent.futures, multiprocessing, os, sys
    from atonce import Run, pure

    @pure
    def costly(x):
        os.write(1, b"made\\n")
        return x * x

    def job(_):
        barrier.wait()
        with Run(store=sys.argv[2]):
            return costly(7)

    barrier = multiprocessing.Barrier(4)
    forking = {"mp_context": multiprocessing.get_context("fork")} if "Process" in sys.argv[1] else {}
    with getattr(concurrent.futures, sys.argv[1])(4, **forking) as pool:
        assert list(pool.map(job, range(4))) == [49] * 4
"""


@pytest.mark.parametrize("pool", ["ThreadPoolExecutor", "ProcessPoolExecutor"])
def test_the_workers_of_a_pool_make_an_equal_call_once(stored_run, store, pool):
    assert stored_run(POOL, "--", pool, store).stdout == "made\n"


def test_calls_with_other_settings_do_not_wait_for_each_other(stored_run):
    program = """
    import threading
    from atonce import pure

    both = threading.Barrier(2, timeout=30)

    class Client:
        def __init__(self, model):
            self.model = model

        @pure
        def ask(self, prompt):
            both.wait()
            return self.model

    threads = [threading.Thread(target=lambda model=model: print(Client(model).ask("q"), end="")) for model in "ab"]
    for thread in threads:
        thread.start()
    """
    assert sorted(stored_run(program).stdout) == ["a", "b"]


def test_a_forked_child_does_not_keep_its_dead_parents_claim(stored_run, write, store):
    program = """
import os, sys
from atonce import pure

@pure
def costly(x):
    if os.read(0, 1):
        if os.fork() == 0:
            os.write(1, b"forked\\n")
            os.read(0, 1)
            os._exit(0)
        os.kill(os.getpid(), 9)
    return x

print(costly(7))
"""
    command = [COMMAND, "run", write("program.py", program), "--store", store, "--schedule", "sequential"]
    with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as parent:
        parent.stdin.write(b"x")
        assert parent.stdout.readline() == b"forked\n"
        parent.wait(PATIENCE)
        assert stored_run(program, timeout=PATIENCE).stdout == "7\n"
