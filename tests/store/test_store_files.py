"""Files that are not stores, damaged stores, a full disk, and the store command."""

import pytest

from support.paths import COMMAND
from support.postgres import query
from support.process import run

EMBED = "from atonce import ai\nprint(ai.embed('abc'))"
SQUARES = """
from atonce import pure, unordered

@pure
def square(n):
    return n {} 2

@unordered
def sample():
    return 4

print(square(1), square(2), sample())
"""


@pytest.mark.parametrize("content", [b"x", b"my notes\n" * 200, None], ids=["byte", "text", "database"])
@pytest.mark.file_only
def test_a_file_that_is_not_a_store_is_left_alone(atonce, stored_run, store, provider, content):
    if content:
        store.write_bytes(content)
    else:
        query(store, "CREATE TABLE entries (name)")
    before = store.read_bytes()
    for done in (
        stored_run(EMBED, status=2),
        stored_run("main = print 1", name="one.hs", status=2),
        atonce("store", "info", store, status=2),
        atonce("store", "prune", store, "--all", status=2),
    ):
        assert "answers.db is not a store" in done.stderr
        assert "Traceback" not in done.stderr
    assert store.read_bytes() == before
    assert not provider.requests


@pytest.mark.file_only
def test_a_store_of_a_later_version_is_left_alone(stored_run, store):
    stored_run(EMBED)
    query(store, "PRAGMA user_version = 3")
    before = store.read_bytes()
    assert "has format version 3, and this atonce reads up to 2" in stored_run(EMBED, status=2).stderr
    assert store.read_bytes() == before


def test_a_store_in_a_missing_folder(atonce, write, tmp_path, provider):
    done = atonce("run", write("a.py", EMBED), "--store", tmp_path / "missing" / "a.db", status=None)
    assert done.returncode != 0
    assert "cannot open the store" in done.stderr
    assert "No such file or directory" in done.stderr


def test_a_damaged_entry_is_made_again(stored_run, store):
    stored_run(EMBED)
    query(store, "UPDATE entries SET value = substr(value, 2)")
    done = stored_run(EMBED)
    assert done.stdout == "[3.0, 0.5]\n"
    assert "is damaged" in done.stderr
    assert stored_run(EMBED).stderr == ""


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("big.py", "from atonce import ai\nprint(sum(len(ai.chat('x' * 50_000)) > 50_000 for _ in range(20)))"),
        ("big.hs", "main = print (length [i | i <- [1 .. 20], length (llm (replicate 50000 'x')) > 50000])"),
    ],
    ids=["py", "hs"],
)
@pytest.mark.file_only
def test_a_full_disk_gives_one_message_and_damages_nothing(stored_run, write, store, provider, name, program):
    stored_run(EMBED)
    small_files = 'trap "" XFSZ; ulimit -f 200; exec "$@"'
    done = run("bash", "-c", small_files, "-", COMMAND, "run", write(name, program), "--store", store)
    assert done.stdout == "20\n"
    assert done.stderr.count("cannot write to the store") == 1

    assert query(store, "PRAGMA integrity_check") == [("ok",)]
    [(kept,)] = query(store, "SELECT count(*) FROM entries WHERE kind = 'unordered'")
    assert 0 < kept < 20
    provider.requests.clear()
    stored_run(EMBED)
    stored_run(program, "--resume", name=name)
    assert len(provider.requests) == 20 - kept


def rows(atonce, store):
    return [line.split()[:4] for line in atonce("store", "info", store).stdout.splitlines()[2:]]


def test_info_counts_and_prune_removes_what_earlier_code_left(atonce, stored_run, store):
    stored_run(SQUARES.format("*"))
    stored_run(SQUARES.format("**"))
    assert "format version 2, 5 entries" in atonce("store", "info", store).stdout
    assert rows(atonce, store) == [["__main__.sample", "unordered", "1", "0"], ["__main__.square", "pure", "4", "2"]]
    assert atonce("store", "prune", store, "--dry-run").stdout == "would remove 2 stale entries\n"
    assert atonce("store", "prune", store).stdout == "removed 2 stale entries\n"
    assert query(store, "SELECT value FROM entries WHERE kind = 'pure' ORDER BY 1") == [(b"i\x011",), (b"i\x014",)]


BRANCHES = """
from atonce import pure

SETTING = {setting}

def left():
    return {left}

def right():
    return SETTING

@pure
def choose(goes_left):
    return left() if goes_left else right()

print(choose(True), choose(False))
"""


def test_an_edited_helper_makes_stale_only_the_entries_that_ran_it_and_a_setting_none(atonce, stored_run, store):
    for left, setting, stale in [(1, 1, "0"), (1, 2, "0"), (2, 2, "1"), (1, 2, "1")]:
        stored_run(BRANCHES.format(left=left, setting=setting))
        assert rows(atonce, store)[0][3] == stale
    atonce("store", "prune", store)
    for setting in (1, 2):
        assert '"calls": 0' in stored_run(BRANCHES.format(left=1, setting=setting), "--stats", "-").stderr


def test_replies_are_listed_under_the_function_that_last_asked(atonce, stored_run, store, provider):
    program = """
    from atonce import ai, unordered

    def polish(text):
        return text + {ending!r}

    @unordered
    def llm(prompt):
        return ai.chat(polish(prompt)) + ai.chat("the same")

    llm("a")
    """
    for ending in ".!":
        stored_run(program.format(ending=ending), "--resume")
    assert rows(atonce, store) == [["__main__.llm", "unordered", "3", "1"]]
    atonce("store", "prune", store)
    stored_run(program.format(ending="!"), "--resume")
    assert provider.prompts == ["a.", "the same", "a!"]


def test_prune_selects_by_function_kind_and_age(atonce, stored_run, store):
    stored_run(SQUARES.format("*"))
    query(store, "UPDATE entries SET used = used - 10 * 24 * 3600 WHERE kind = 'unordered'")
    selections = {"--function square": 2, "--function s*": 3, "--kind unordered": 1, "--older-than 9": 1}
    for options, count in {**selections, "--older-than 11": 0, "--kind pure --older-than 9": 0}.items():
        assert atonce("store", "prune", store, "--dry-run", *options.split()).stdout.split()[2] == str(count)
    assert atonce("store", "prune", store, "--all").stdout == "removed 3 entries\n"
    assert rows(atonce, store) == query(store, "SELECT * FROM notes") == []


@pytest.mark.file_only
def test_the_command_creates_no_store(atonce, store):
    assert "No such file" in atonce("store", "info", store, status=None).stderr
    assert not store.exists()
