"""What only a store on PostgreSQL has: round trips, outages, roles, and copies to and from files."""

import json
import shlex
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from support.paths import COMMAND
from support.postgres import PASSWORD, Proxy, query
from support.process import started
from support.provider import answer, completion, sending

pytestmark = [pytest.mark.long, pytest.mark.postgres]

CHATS = {
    "chat.py": "from atonce import ai\nfor i in range(6):\n    print(ai.chat(f'q{i % 3}'), flush=True)",
    "chat.hs": 'main = mapM_ (\\i -> putStrLn (llm ("q" ++ show i))) [1 .. 6]',
}
SQUARES = """
    import sys
    from atonce import {0}

    @{0}
    def square(n):
        return n * n

    print(sum(square(n) for n in range(int(sys.argv[1]))))
"""


@pytest.fixture
def proxy(postgres):
    with closing(Proxy(postgres.port)) as running:
        yield running


def calls_in(done):
    return json.loads(done.stderr.splitlines()[-1])["calls"]


def bring_back(atonce, errors, store):
    """Runs the command that the one message gives, but without the proxy."""
    [command] = [shlex.split(line) for line in errors.splitlines() if line.startswith("atonce store copy")]
    assert PASSWORD not in errors
    assert command[4].startswith("postgresql://")
    assert store.schema in command[4]
    atonce(*command[1:4], store)


@pytest.mark.parametrize("name", ["squares.py", "chat.hs"])
def test_hits_do_not_take_a_round_trip_each(stored_run, store, proxy, name):
    program = (
        SQUARES.format("pure") if name.endswith(".py") else "main = print (length (concatMap (llm . show) [1 .. 300]))"
    )
    first = stored_run(program, "--", 300, name=name)
    again = stored_run(program, "--store", store.but(port=proxy.port), "--resume", "--stats", "-", "--", 300, name=name)
    assert (again.stdout, calls_in(again)) == (first.stdout, 0)
    assert proxy.round_trips < 30


def test_misses_in_a_large_store_fetch_nothing_once_its_keys_are_known(stored_run, store, proxy):
    stored_run(SQUARES.format("pure"), "--", 1)
    store.sql(
        "INSERT INTO atonce_rows SELECT sha256(n::text::bytea), 0, '', 'pure', 'other', '', '', true, 0, '', 'unread',"
        " n, 0, 0 FROM generate_series(1, 20000) AS n"
    )
    stored_run(SQUARES.format("unordered"), "--store", store.but(port=proxy.port), "--resume", "--", 200)
    assert 0 < proxy.sent.count(b"WITH wanted") < 5


@pytest.mark.parametrize("name", CHATS)
@pytest.mark.parametrize(("fate", "after"), [("cut", 0), ("cut", 3), ("silent", 0), ("silent", 3)])
def test_a_run_outlasts_its_server_and_loses_no_answer(atonce, stored_run, store, provider, proxy, name, fate, after):
    def answer_and_lose_the_server(exchange):
        if len(provider.requests) >= after:
            proxy.become(fate)
        answer(exchange)

    provider.usual = answer_and_lose_the_server
    proxy.become("open" if after else fate)
    first = stored_run(CHATS[name], "--store", store.but(port=proxy.port, patience=2), name=name)
    assert len(set(first.stdout.splitlines())) == 6
    assert first.stderr.count("cannot reach the store") == 1
    bring_back(atonce, first.stderr, store)
    again = stored_run(CHATS[name], "--resume", name=name)
    assert (again.stdout, again.stderr, len(provider.requests)) == (first.stdout, "", 6)


AWAITED = """
    import asyncio, os, urllib.request
    from atonce import unordered

    @unordered(limit=4)
    async def fetch(n):
        await asyncio.to_thread(urllib.request.urlopen, os.environ["OPENAI_BASE_URL"] + "/page")

    for n in range(20):
        fetch(n)
"""


@pytest.mark.parametrize(
    ("name", "program", "limit"),
    [
        ("a.py", "from atonce import ai\nai.configure(limit=4)\nfor n in range(20):\n    ai.chat(str(n))", 4),
        ("a.py", AWAITED, 4),
        ("a.hs", "main = print (length (concatMap (llm . show) [1 .. 100]))", 64),
    ],
    ids=["py", "async", "hs"],
)
def test_calls_wait_while_earlier_answers_are_not_safe(
    stored_run, store, provider, proxy, tmp_path, name, program, limit
):
    """The server falls silent at the first call, so no answer is safe before there is a local file."""
    unsafe = []

    def reply(exchange):
        proxy.become("silent")
        unsafe.append(not (tmp_path / "data").exists())
        sending(completion("a"))(exchange)

    provider.usual = reply
    stored_run(program, "--store", store.but(port=proxy.port, patience=1), name=name)
    assert sum(unsafe) <= limit < len(unsafe)


def test_a_dropped_connection_is_made_again_in_silence(stored_run, store, provider, proxy):
    provider.usual = lambda exchange: (proxy.drop_connections(), answer(exchange))
    assert stored_run(CHATS["chat.py"], "--store", store.but(port=proxy.port), "--schedule=sequential").stderr == ""
    assert query(store, "SELECT count(*) FROM entries") == [(6,)]


def test_a_wrong_password_or_database_is_an_error(atonce, stored_run, store, provider):
    wrong = {store.but(user=f"atonce:{PASSWORD}x"): "password authentication failed"}
    wrong[store.replace("/postgres?", "/other?")] = 'database "other" does not exist'
    for url, reason in wrong.items():
        runs = [stored_run(program, "--store", url, name=name, status=2) for name, program in CHATS.items()]
        for done in [*runs, atonce("store", "info", url, status=2)]:
            assert reason in done.stderr
            assert PASSWORD not in done.stderr
    assert not provider.requests


def test_the_last_address_that_was_tried_gives_the_reason(stored_run, store):
    """So it is with `localhost`, if the server listens on only one of its addresses."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = store.replace(f"{PASSWORD}@", f"wrong@127.0.0.1:{closed.getsockname()[1]},")
        assert "password authentication failed" in stored_run("", "--store", url, status=2).stderr


def test_only_a_run_asks_to_be_dropped_when_it_falls_silent(atonce, stored_run, store, tmp_path):
    """A copy is silent towards one store for as long as the other takes."""
    stored_run(SQUARES.format("pure"), "--store", tmp_path / "a.db", "--", 1)
    stored_run("")
    store.sql("ALTER TABLE atonce_rows ADD idle text DEFAULT current_setting('idle_session_timeout')")
    atonce("store", "copy", tmp_path / "a.db", store)
    stored_run(SQUARES.format("pure"), "--", 2)
    assert query(store, "SELECT idle FROM entries ORDER BY id") == [(0,), ("10s",)]


def test_a_missing_foreign_or_later_store_is_left_alone(atonce, stored_run, store):
    assert "no run has made a store" in atonce("store", "info", store, status=2).stderr
    store.sql("CREATE TABLE atonce_rows (mine text)")
    assert "tables cannot be created" in stored_run("main = print 1", name="a.hs", status=2).stderr
    store.sql("DROP TABLE atonce_rows")
    stored_run("main = print 1", name="a.hs")
    store.sql("UPDATE atonce_format SET version = 3")
    assert "format version 3, and this atonce reads up to 2" in stored_run("print(1)", status=2).stderr


def test_clients_create_the_tables_at_once(atonce, write, store):
    program = write("a.hs", "main = print 1")
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: atonce("run", program, "--store", store).stderr, range(6))) == [""] * 6
    assert store.sql("SELECT version FROM atonce_format") == [(2,)]


def test_a_read_only_role_gets_answers_and_keeps_its_own_in_a_file(atonce, stored_run, store):
    program, role = SQUARES.format("pure"), store.schema
    stored_run(program, "--", 3)
    store.sql(f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data")
    reader = ["--store", store.but(user=f"{role}:{PASSWORD}")]
    assert stored_run(program, *reader, "--", 3).stderr == ""
    more = stored_run(program, *reader, "--stats", "-", "--", 5)
    assert calls_in(more) == 2
    assert more.stderr.count("permission denied") == 1
    bring_back(atonce, more.stderr, store)
    assert calls_in(stored_run(program, "--stats", "-", "--", 5)) == 0


def test_a_copy_answers_either_way(atonce, stored_run, store, postgres, provider, tmp_path):
    programs = {**CHATS, "squares.py": SQUARES.format("pure")}
    printed = {name: stored_run(text, "--", 4, name=name).stdout for name, text in programs.items()}
    file, other = tmp_path / "copy.db", postgres.new_store()
    for source, copy in [(store, file), (file, other)]:
        assert atonce("store", "copy", source, copy).stdout == "copied 16 entries\n"
        for name, text in programs.items():
            done = stored_run(text, "--store", copy, "--resume", "--stats", "-", "--", 4, name=name)
            assert (done.stdout, calls_in(done)) == (printed[name], 0)
    assert len(provider.requests) == 12


def test_a_large_value_and_a_name_with_quotes_come_back(atonce, stored_run, store):
    program = """
    import hashlib, os
    from atonce import pure

    def noise():
        return os.urandom(20 << 20)

    noise.__qualname__ = "é'); DROP TABLE atonce_rows; --"
    print(hashlib.md5(pure(noise)()).hexdigest())
    """
    assert stored_run(program).stdout == stored_run(program).stdout
    assert atonce("store", "prune", store, "--function", "?'); DROP*").stdout == "removed 1 entry\n"


def test_a_later_run_of_one_process_sees_what_others_wrote_and_pruned(atonce, stored_run, write, store):
    program = """
import os, sys
from atonce import Run, pure

@pure
def draw(name):
    return os.urandom(8).hex()

for line in sys.stdin:
    with Run(store=sys.argv[1]):
        print(draw(line.strip()), flush=True)
"""
    command = [COMMAND, "run", write("draws.py", program), "--", store]
    with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1) as process:

        def draw(name):
            print(name, file=process.stdin)
            return process.stdout.readline()

        first = draw("a")
        assert atonce(*command[1:], stdin="a\nb\n").stdout == first + draw("b")
        atonce("store", "prune", store, "--all")
        assert draw("a") != first
        process.stdin.close()
