"""`executor=` with a Dask cluster on loopback."""

import importlib.util

import pytest

from support.paths import EXAMPLES

pytestmark = pytest.mark.skipif(not importlib.util.find_spec("distributed"), reason="needs dask[distributed]")

KILLED_WORKER = """
import os, signal, sys, time
from pathlib import Path
from distributed import Client
from atonce import opportunistic, unordered

def main(folder):
    client = Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)

    @unordered(executor=client.get_executor())
    def square(n):
        if n == 5 and not (folder / "killed").exists():
            (folder / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(0.02)
        return n * n, os.getpid()

    @unordered(executor=client.get_executor())
    def sample():
        return os.urandom(8)

    @opportunistic
    def everything():
        return [square(n) for n in range(12)], [sample() for _ in range(6)]

    with client:
        results, samples = everything()
    squares, workers = zip(*results)
    print(list(squares), len(set(samples)), len(set(workers)) > 1, os.getpid() in workers)

if __name__ == "__main__":
    main(Path(sys.argv[1]))
"""


def test_the_example(python, tmp_path):
    assert python(EXAMPLES / "models" / "cluster.py", cwd=tmp_path).stdout == "17984 primes below 200,000\n"


def test_killing_a_worker_changes_no_result(python, write, tmp_path):
    done = python(write("killed_worker.py", KILLED_WORKER), tmp_path, cwd=tmp_path)
    assert (tmp_path / "killed").exists()
    assert done.stdout == f"{[n * n for n in range(12)]} 6 True False\n"
