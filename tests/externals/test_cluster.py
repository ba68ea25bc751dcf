"""`executor=` with a Dask cluster on loopback."""

import importlib.util

import pytest

from support.paths import EXAMPLES

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs dask[distributed]"),
]

# Dask may give any call to any worker. The first call to run kills its own, wherever that is.
KILLED_WORKER = """
import os, signal, sys
from contextlib import suppress
from pathlib import Path
from distributed import Client
from atonce import opportunistic, unordered

def main(folder):
    client = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)

    @unordered(executor=client.get_executor(), retries=1)
    def square(n):
        with suppress(FileExistsError):
            os.symlink(str(os.getpid()), folder / "killed")
            os.kill(os.getpid(), signal.SIGKILL)
        return n * n, os.getpid()

    @unordered(executor=client.get_executor())
    def sample():
        return os.urandom(8)

    @opportunistic
    def each(function, count):
        return [function(n) for n in range(count)]

    with client:
        results = each(square, 12)
        samples = each(lambda _: sample(), 6)
    squares, workers = zip(*results)
    killed = int(os.readlink(folder / "killed"))
    print(list(squares), len(set(samples)), killed in workers, os.getpid() in (*workers, killed))

if __name__ == "__main__":
    main(Path(sys.argv[1]))
"""


def test_the_example(python, tmp_path):
    assert python(EXAMPLES / "models" / "cluster.py", cwd=tmp_path).stdout == "17984 primes below 200,000\n"


@pytest.mark.postgres
def test_two_clusters_share_a_store_on_postgresql(python, postgres, tmp_path):
    command = [EXAMPLES / "models" / "cluster.py", "--store", postgres.new_store()]
    for stored in (0, 8):
        printed = python(*command, cwd=tmp_path, env={"XDG_DATA_HOME": tmp_path}).stdout
        assert printed == f"17984 primes below 200,000\n{stored} of the blocks came from the store\n"


@pytest.mark.races("a worker is killed while Dask's threads hand out its jobs")
def test_killing_a_worker_changes_no_result(python, write, tmp_path):
    done = python(write("killed_worker.py", KILLED_WORKER), tmp_path, cwd=tmp_path)
    assert done.stdout == f"{[n * n for n in range(12)]} 6 False False\n"


# The first two results are marked as lost as soon as they are fetched, as the scheduler's news of a death would do.
LOST_RESULT = """
from distributed import Client, Future
from atonce import Run, unordered

fetch, losses = Future._result, [1, 2]

async def fetch_and_lose(future, **options):
    result = await fetch(future, **options)
    if losses:
        losses.pop()
        future._state.lose()
    return result

Future._result = fetch_and_lose
with Client(processes=False, n_workers=1, dashboard_address=None, host="127.0.0.1", protocol="tcp://") as client, Run():
    for retries, argument in [(0, -1), (1, -2), (1, "text")]:
        try:
            print(unordered(executor=client.get_executor(), retries=retries)(lambda x: abs(x))(argument))
        except Exception as error:
            print(type(error).__name__)
"""


def test_a_result_that_dask_loses_after_fetching_it_is_retried(python, write, tmp_path):
    assert python(write("lost.py", LOST_RESULT), cwd=tmp_path).stdout.split() == ["ConnectionError", "2", "TypeError"]
