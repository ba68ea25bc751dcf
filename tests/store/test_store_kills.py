"""No paid answer is lost: a run is killed with SIGKILL at many points, and resumed."""

import json
import os
import random
import subprocess
import threading
import time
from collections import Counter, defaultdict
from contextlib import closing

import pytest

from support.paths import COMMAND
from support.postgres import Proxy, Url, query
from support.process import started
from support.provider import PATIENCE, answer

pytestmark = pytest.mark.long

KILLS = 20
PYTHON = """
from atonce import ai
ai.configure(limit=4)
for i in range(100):
    print(ai.chat(f"sample {i % 3}"), flush=True)
"""
HASKELL = """
sample i = llm ("sample " ++ show (i `mod` 3))
main = mapM_ (\\i -> putStr (let a = sample i in a ++ "\\n" ++ (null a `seq` sample i) ++ "\\n")) [1 .. 300]
"""


def answer_in(value):
    """A reply to a request, or a result."""
    _, _, body = value.partition(b"\n")
    return json.loads(body)["choices"][0]["message"]["content"] if value.startswith(b"{") else value[2:].decode()


def stored_answers(store):
    if isinstance(store, Url):  # the server goes on with what it was sent before the kill
        while store.sql("SELECT 1 FROM pg_stat_activity WHERE application_name = 'atonce'"):
            time.sleep(0.01)
    else:
        assert query(store, "PRAGMA integrity_check") == [("ok",)]
    return {answer_in(value) for (value,) in query(store, "SELECT value FROM entries")}


class Killer:
    """A reply that takes a short random time. Each run has a key of its own, by which its requests are told."""

    def __init__(self):
        self.chance = random.Random(7)
        self.answered = defaultdict(lambda: threading.Semaphore(0))

    def __call__(self, exchange):
        time.sleep(self.chance.random() / 100)
        answer(exchange)
        self.answered[key_of(exchange)].release()

    def run(self, command, key, most_answers):
        """Returns the lines that the program printed."""
        answered, variables = self.answered[key], {**os.environ, "OPENAI_API_KEY": key}
        with started(command, stdout=subprocess.PIPE, text=True, env=variables) as process:
            for _ in range(self.chance.randint(1, most_answers)):
                assert answered.acquire(timeout=PATIENCE)
            time.sleep(self.chance.random() / 1000)
            process.kill()
            return process.stdout.read().split("\n")[:-1]


def key_of(request):
    return request.headers["Authorization"].removeprefix("Bearer ")


@pytest.mark.races("SIGKILL comes at a random moment among the answers")
@pytest.mark.parametrize(
    ("name", "program", "samples", "in_flight"),
    [("a.py", PYTHON, 100, 4), ("a.hs", HASKELL, 600, 64)],
    ids=["py", "hs"],
)
def test_a_killed_run_repeats_only_the_calls_that_were_in_flight(
    atonce, write, store, provider, name, program, samples, in_flight
):
    arguments = ["run", write(name, program), "--store", store, "--resume"]
    provider.usual = killer = Killer()
    kept, used, gained = set(), [], {}
    while len(gained) < KILLS and len(kept) < samples * 0.8:
        key, kept_before = f"run-{len(gained)}", kept
        printed = killer.run([COMMAND, *arguments], key, samples // 15)
        atonce("store", "info", store)
        kept = stored_answers(store)
        assert kept >= kept_before | set(printed)
        assert printed[: len(used)] == used[: len(printed)]
        used, gained[key] = max(used, printed, key=len), len(kept - kept_before)

    answers = atonce(*arguments, env={"OPENAI_API_KEY": "last"}).stdout.splitlines()
    assert answers[: len(used)] == used
    assert len(set(answers)) == len(answers) == samples
    assert kept <= set(answers)
    asked = Counter(map(key_of, provider.requests))
    assert asked["last"] == samples - len(kept)
    assert all(asked[key] - count <= in_flight for key, count in gained.items())


def test_a_store_opens_after_a_kill_while_it_was_being_made(atonce, write, tmp_path, provider):
    program = write("one.hs", 'main = putStrLn (take 1 (llm "a"))')
    for step in range(20):
        store = tmp_path / f"{step}.db"
        with started([COMMAND, "run", program, "--store", store], stdout=subprocess.DEVNULL) as process:
            while not store.exists() and process.poll() is None:
                time.sleep(0.0001)
            time.sleep(step / 4000)
            process.kill()
        assert atonce("store", "info", store).stdout.startswith(f"{store}: format version 2")


@pytest.mark.postgres
def test_a_store_on_a_server_opens_after_a_kill_while_it_was_being_made(atonce, write, postgres, provider):
    program = write("one.hs", 'main = putStrLn (take 1 (llm "a"))')
    for step in range(6):
        store = postgres.new_store()
        with closing(Proxy(postgres.port)) as proxy:
            command = [COMMAND, "run", program, "--store", store.but(port=proxy.port)]
            with started(command, stdout=subprocess.DEVNULL) as process:
                while b"CREATE TABLE" not in proxy.sent and process.poll() is None:
                    time.sleep(0.0005)
                time.sleep(step / 500)
                process.kill()
        assert atonce("run", program, "--store", store).stdout == "A\n"
        assert "format version 2, 1 entry" in atonce("store", "info", store).stdout
