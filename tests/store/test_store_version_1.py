"""A store that release 0.1 wrote. Every later release must open it and use all of it, so it is never written again."""

import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256
from pathlib import Path

import pytest

pytestmark = pytest.mark.file_only

KEPT = Path(__file__).parent / "programs" / "version-1"
LOOSELY = "matched more loosely"

on_its_python = pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="a function's key holds its bytecode")


@pytest.fixture
def resume(atonce, provider, store):
    """The server's URL is part of the keys, so it is fixed, and the test's own server stands in as its proxy."""
    shutil.copy(KEPT / "answers.db", store)
    proxied = {
        "OPENAI_BASE_URL": "http://127.0.0.1:8080/v1",
        "http_proxy": provider.root,
        "no_proxy": None,
        "NO_PROXY": None,
        "PYTHONDONTWRITEBYTECODE": 1,
    }

    def execute(program, *options, **env):
        return atonce("run", KEPT / program, "--store", store, "--resume", *options, env=proxied | env)

    return execute


def printed(name):
    return (KEPT / name).with_suffix(".out").read_text()


def query(store, sql):
    with closing(sqlite3.connect(store)) as database:
        return database.execute(sql).fetchall()


@pytest.mark.parametrize("name", ["models.py", pytest.param("functions.py", marks=on_its_python)])
def test_an_entry_answers_and_is_moved_with_one_message(resume, provider, store, name):
    first, second = resume(name), resume(name)
    assert first.stdout == second.stdout == printed(name)
    assert first.stderr.count(LOOSELY) == len(first.stderr.splitlines()) == 1
    assert second.stderr == ""
    assert not provider.requests
    assert query(store, "SELECT count(*) FROM entries") == [(10,)]


def test_rules_and_the_calls_of_a_haskell_program(resume, provider):
    done = resume("rules.hs", "-s", "memo", "--max-steps", 500)
    assert (done.stdout, done.stderr) == (printed("rules.hs"), "")
    assert not provider.requests


def test_samples_keep_their_order_when_they_are_moved_in_several_runs(resume, write, provider):
    program = "from atonce import ai\nprint(*[ai.chat('sample') for _ in range({})])"
    old = printed("models.py").split()[:4]
    assert resume(write("one.py", program.format(1))).stdout.split() == old[:2]
    for _ in range(2):
        assert resume(write("three.py", program.format(3))).stdout.split() == [*old, "SAMPLE", "#1"]
    assert len(provider.requests) == 1


def test_a_failed_generation_is_asked_for_again(resume, provider, store):
    [(whole,)] = query(store, "SELECT value FROM entries WHERE function = 'atonce.ai.stream'")
    failed = whole.replace(b"\x04stop", b"\x05abort")
    with closing(sqlite3.connect(store)) as database, database:
        change = "UPDATE entries SET value = ?, checksum = ? WHERE value = ?"
        database.execute(change, (failed, sha256(failed).digest()[:8], whole))
    for _ in range(2):
        done = resume("models.py")
        assert done.stdout == printed("models.py").replace("' #4'", "' #1'")
        assert "Warning" not in done.stderr
    assert provider.prompts == ["a b"]


def test_a_moved_entry_still_depends_on_the_model(resume, write, provider):
    program = write("one.py", "from atonce import ai\nai.chat('sample')")
    resume(program)
    resume(program, OPENAI_MODEL="large")
    assert [request.json["model"] for request in provider.requests] == ["large"]


@on_its_python
def test_a_moved_entry_depends_on_what_its_function_reads(resume, write):
    resume("functions.py")
    edited = (KEPT / "functions.py").read_text().replace("print(every", "globals().update(GREETING='bye')\nprint(every")
    assert "bye you" in resume(write("functions.py", edited)).stdout


@on_its_python
@pytest.mark.parametrize("moved", [False, True])
def test_an_edit_makes_an_old_entry_stale(atonce, resume, write, store, moved):
    if moved:
        resume("functions.py")
    assert atonce("store", "prune", store, "--dry-run").stdout == "would remove 0 stale entries\n"
    resume(write("functions.py", (KEPT / "functions.py").read_text().replace('"called"', '"made"')))
    assert atonce("store", "prune", store).stdout == "removed 1 stale entry\n"


def test_the_migration_keeps_every_row_when_runs_race_to_make_it(resume, write, store):
    rows = "SELECT kind, function, code, arguments, occurrence, used, checksum, value FROM entries ORDER BY rowid"
    before = query(store, rows)
    with ThreadPoolExecutor(4) as pool:
        assert {done.stderr for done in pool.map(resume, [write("one.hs", "main = print 1")] * 4)} == {""}
    assert query(store, "PRAGMA user_version") == [(2,)]
    assert query(store, rows) == before


def test_a_store_that_cannot_be_upgraded_still_answers(resume, provider, store):
    content = bytearray(store.read_bytes())
    content[18] = 3  # SQLite only reads a file with this write version, even for a user whom permissions do not bind
    store.write_bytes(content)
    assert resume("models.py").stdout == printed("models.py")
    assert not provider.requests
    assert store.read_bytes() == content


def test_looking_in_changes_nothing(atonce, resume, store):
    assert "format version 1, 10 entries" in atonce("store", "info", store).stdout
    assert store.read_bytes() == (KEPT / "answers.db").read_bytes()
    assert atonce("store", "prune", store, "--kind", "rules").stdout == "removed 1 entry\n"
    assert query(store, "PRAGMA user_version") == [(1,)]


@pytest.mark.long
@pytest.mark.postgres
def test_a_copy_on_a_server_answers_too(atonce, resume, provider, store, postgres):
    url = postgres.new_store()
    assert atonce("store", "copy", store, url).stdout == "copied 10 entries\n"
    for name, *options in [["models.py"], ["models.py"], ["rules.hs", "-s", "memo", "--max-steps", 500]]:
        assert resume(name, "--store", url, *options).stdout == printed(name)
    assert not provider.requests
    assert "10 entries" in atonce("store", "info", url).stdout
