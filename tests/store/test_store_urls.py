"""A store's URL, and its password. These are quick, so that the sanitizers run them."""

import socket

import pytest

from support.postgres import PASSWORD, query

pytestmark = pytest.mark.file_only

FIB = "fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)\nmain = print (fib 30)"


@pytest.fixture
def closed(store):
    """An address that refuses connections."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{bound.getsockname()[1]}"


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:hunter2@{}/db",
        "postgres://ada:hunter%32%40@{}/db",
        "postgresql://ada:hun?ter2@{}/db",
        "postgresql://{}/db?password=hunter2@&sslmode=disable",
        "postgresql://{}/db?sslmode=disable&pass%77ord=hunter2&sslpassword=hunter2",
    ],
)
def test_a_server_that_is_away_is_named_without_its_password(atonce, write, tmp_path, closed, url):
    url, records = url.format(closed), ["--trace", tmp_path / "trace", "--stats", tmp_path / "stats"]
    run = atonce("run", write("fib.hs", FIB), "-s", "memo", "--store", url, *records, cwd=tmp_path)
    assert run.stdout == "832040\n"
    assert run.stderr.count("Connection refused") == run.stderr.count("atonce store copy") == 1
    [file] = (tmp_path / "data" / "atonce").glob("*.db")
    assert "1 entry" in atonce("store", "info", file).stdout
    misplaced = [["store", "info", url], ["run", url], [url], ["store", url, url], ["run", "a.hs", url]]
    said = [run.stderr, *(atonce(*words, status=None).stderr for words in misplaced)]
    said += [f"{path.name} {path.read_bytes()}" for path in tmp_path.rglob("*") if path.is_file()]
    assert not [text for text in said if "hunter" in text or "ter2" in text]


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ada:hunter2@hunter2@{}/db",
        "postgresql://ada:hunter2/hunter2@{}/db",
        "postgresql://ada:hunter2%zz@{}/db",
        "postgresql://ada:hunter2",
        "postgresql://ada:hunter2@[::1/db",
        "postgresql://{}?password=hunter2@hunter2",
        "postgresql://{}/db?password=hunter2&hunter2",
        "postgresql://{}/db&password=hunter2",
        "postgresql:/ada:hunter2@{}/db",
        "postgresql+psycopg://ada:hunter2@{}/db",
        "dbname=db password=hunter2",
        "ada:hunter2@{}/db",
    ],
)
def test_a_malformed_url_is_not_quoted(atonce, write, tmp_path, closed, url):
    done = atonce("run", write("fib.hs", FIB), "--store", url.format(closed), cwd=tmp_path, status=2)
    assert "URL is malformed" in done.stderr
    assert "hunter" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["fib.hs"]


def test_a_folder_may_have_a_name_like_a_user_and_a_host(atonce, write, tmp_path):
    program = write("run:1@home/fib.hs", FIB)
    atonce("run", program, "--store", "run:1@home/a.db", cwd=tmp_path)
    assert program.with_name("a.db").exists()


def test_a_program_that_ignores_warnings_is_told_where_its_answers_go(stored_run, closed):
    done = stored_run("print(1)", "--store", f"postgresql://{closed}/db", env={"PYTHONWARNINGS": "ignore"})
    assert done.stderr.count("atonce store copy") == 1


def test_without_libpq_a_url_is_an_error_and_a_file_works(atonce, write, store, closed):
    broken = {"LD_LIBRARY_PATH": write("lib/libpq.so.5", "").parent}
    assert "needs libpq" in atonce("store", "info", f"postgresql://{closed}/db", env=broken, status=2).stderr
    atonce("run", write("fib.hs", FIB), "--store", store, env=broken)


def test_copy_checks_its_operands_and_leaves_out_damaged_entries(atonce, stored_run, store, tmp_path):
    stored_run(FIB, "-s", "memo", name="fib.hs")
    assert "needs FROM and TO" in atonce("store", "copy", store, status=2).stderr
    assert "are the same store" in atonce("store", "copy", store, store, status=2).stderr
    query(store, "UPDATE entries SET value = substr(value, 2)")
    done = atonce("store", "copy", store, tmp_path / "copy.db")
    assert (done.stdout, done.stderr) == ("copied 0 entries\n", "atonce: left out 1 damaged entry\n")


def test_a_server_keeps_answers_across_a_fork_and_a_copy(atonce, stored_run, postgres, store):
    program = """
    import os
    from atonce import ai

    print(ai.embed("parent"), *[ai.chat("a") for _ in range(3)], flush=True)
    if os.fork() == 0:
        print(ai.chat("a"), flush=True)
        os._exit(0)
    os.wait()
    """
    url = postgres.new_store()
    first = stored_run(program, "--store", url, "--schedule", "sequential")
    assert PASSWORD not in atonce("store", "info", url).stdout
    assert atonce("store", "copy", url, store).stdout == "copied 5 entries\n"
    for place in (url, store):
        assert stored_run(program, "--store", place, "--resume", "--schedule", "sequential").stdout == first.stdout
