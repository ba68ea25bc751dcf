"""No answer is lost when the program meddles with the store's files, and few are when the file is damaged."""

import random
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from support.paths import COMMAND
from support.process import started

pytestmark = pytest.mark.file_only

PAGE = 4096
COUNT = 120
ANSWERS = f"""
import os, sys
from atonce import unordered

@unordered
def llm(i):
    os.write(2, b"paid\\n")
    return f"{{i}} " * (3000 if i % 10 == 0 else 200)

print(all(llm(i) == f"{{i}} " * (3000 if i % 10 == 0 else 200) for i in range({COUNT})), flush=True)
if sys.argv[1:]:
    os.kill(os.getpid(), 9)
"""


@pytest.fixture(scope="module")
def whole(atonce, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    (folder / "program.py").write_text(ANSWERS)
    atonce("run", folder / "program.py", "--store", folder / "answers.db", "--schedule", "sequential")
    return (folder / "answers.db").read_bytes()


def resume(stored_run):
    done = stored_run(ANSWERS, "--resume", "--schedule", "sequential")
    assert done.stdout == "True\n"
    return done.stderr.count("paid\n"), done.stderr.replace("paid\n", "")


def overwritten(content, page, filling=bytes(PAGE)):
    return content[: page * PAGE] + filling + content[page * PAGE + len(filling) :]


@pytest.mark.parametrize(
    ("damage", "most_lost"),
    [
        (lambda content: content[:-PAGE], 30),
        (lambda content: content[: len(content) // 2 + 77], COUNT * 0.7),
        (lambda content: overwritten(content, 0), 0),
        (lambda content: overwritten(content, 1), 0),
        (lambda content: overwritten(content, content.index(b'[[-1,"') // PAGE), 30),
    ],
    ids=["last page cut off", "half cut off", "header and schema", "root of the entries", "the list of reads"],
)
def test_a_damaged_file_is_kept_and_what_is_whole_is_salvaged(stored_run, store, whole, damage, most_lost):
    store.write_bytes(damage(whole))
    paid, said = resume(stored_run)
    assert paid <= most_lost
    assert said.count("was damaged") == 1 and "answers.db.damaged" in said
    assert Path(f"{store}.damaged").read_bytes() == damage(whole)
    assert resume(stored_run) == (0, "")
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA journal_mode").fetchall() == [("wal",)]


@pytest.mark.parametrize("seed", range(2))
def test_noise_in_any_pages_gives_no_wrong_answer(stored_run, store, whole, seed):
    chance, content = random.Random(seed), whole
    for page in chance.sample(range(1, len(whole) // PAGE), 3):
        content = overwritten(content, page, chance.randbytes(chance.choice([16, PAGE])))
    store.write_bytes(content)
    assert resume(stored_run)[0] < COUNT
    assert resume(stored_run)[0] == 0


def test_the_log_of_a_killed_run_is_salvaged_too(stored_run, store, whole):
    store.write_bytes(whole)
    program = "import os\nfrom atonce import pure\n@pure\ndef f(x):\n    print('paid', flush=True)\nf(1), f(2)\n"
    stored_run(program + "os.kill(os.getpid(), 9)", status=-signal.SIGKILL)
    store.write_bytes(overwritten(whole, 1, bytes(len(whole) - PAGE)))
    assert "was damaged" in resume(stored_run)[1]
    assert Path(f"{store}.damaged-wal").exists()
    assert stored_run(program).stdout == ""


def test_the_command_salvages_and_an_earlier_copy_stays(atonce, store, whole):
    for cut, kept in [(1, "answers.db.damaged"), (2, "answers.db.damaged-2")]:
        store.write_bytes(whole[: -cut * PAGE])
        done = atonce("store", "info", store)
        assert done.stderr.endswith(f"{kept}\n") and "__main__.llm" in done.stdout
    assert store.with_name("answers.db.damaged").read_bytes() == whole[:-PAGE]


def test_a_store_of_format_1_is_salvaged(atonce, store):
    content = (Path(__file__).parent / "programs" / "version-1" / "answers.db").read_bytes()
    store.write_bytes(overwritten(content, 0, bytes(200)))
    assert "format version 2, 10 entries" in atonce("store", "info", store).stdout


def test_a_run_that_has_the_store_open_goes_on_with_the_salvaged_one(atonce, stored_run, write, store, whole):
    program = "from atonce import pure\n@pure\ndef f(x):\n    print('paid')\nf(1)\ninput()\nf(2)"
    store.write_bytes(overwritten(whole, len(whole) // PAGE // 2))
    command = [COMMAND, "run", write("other.py", program), "--store", store, "--schedule", "sequential"]
    with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "paid\n"
        assert resume(stored_run)[0] < COUNT / 2
        assert process.communicate("\n")[0] == "paid\n"
    assert stored_run(program, name="other.py", stdin="\n").stdout == ""
    assert resume(stored_run) == (0, "")


@pytest.mark.parametrize(
    "meddling",
    [
        "[path.read_bytes() for path in store.parent.iterdir() if path.is_file()]",
        "own = sqlite3.connect(store); own.execute('SELECT count(*) FROM entries').fetchall(); own.close()",
        "own = sqlite3.connect(store); own.execute('SELECT * FROM entries'); os.fork() or os._exit(0); llm(0); "
        "store.read_bytes()",
    ],
    ids=["reads the files", "connects", "connects and forks"],
)
def test_a_program_that_opens_the_stores_files_loses_nothing(atonce, stored_run, store, meddling):
    program = f"""
    import os, pathlib, sqlite3, subprocess
    from atonce import pure

    @pure
    def llm(n):
        return f"answer {{n}}"

    store = pathlib.Path({str(store)!r})
    llm(0)
    {meddling}
    subprocess.run([{str(COMMAND)!r}, "store", "info", store], check=True)
    for n in range(1, 21):
        llm(n)
    os.kill(os.getpid(), 9)
    """
    stored_run(program, "--schedule", "sequential", status=-signal.SIGKILL)
    assert ", 21 entries" in atonce("store", "info", store).stdout


def test_the_programs_own_databases_keep_their_kind_of_lock(stored_run, tmp_path):
    program = f"""
    import os, sqlite3
    own = sqlite3.connect({str(tmp_path / "own.db")!r}, isolation_level=None)
    own.execute("BEGIN EXCLUSIVE")
    inode = os.stat({str(tmp_path / "own.db")!r}).st_ino
    print(*{{line.split()[1] for line in open("/proc/locks") if f":{{inode}} " in line}})
    """
    assert stored_run(program).stdout == "POSIX\n"
