"""Makes the tests, and the programs that they start, use the built command and package with this interpreter."""

import os
import signal
import sys
from functools import partial

import pytest

from support.paths import COMMAND, PACKAGES
from support.postgres import started_postgres
from support.process import run
from support.provider import KEY, Provider

pytest_plugins = ["support.races", "support.thinning"]

sys.path.insert(0, str(PACKAGES))
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(PACKAGES), os.environ.get("PYTHONPATH")]))
os.environ["ATONCE_PYTHON"] = sys.executable
os.environ["ATONCE_NOTICES"] = "0"  # whether a run gives one depends on the clock
for setting in ("ATONCE_DISABLE", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
    os.environ.pop(setting, None)
# No default of libpq's may lead to a server that is not the tests' own.
for setting in [name for name in os.environ if name.startswith("PG")]:
    del os.environ[setting]
os.environ |= {"PGHOST": "/nonexistent", "PGPASSFILE": "/nonexistent", "PGGSSENCMODE": "disable"}
# A shell starts a background job with Ctrl-C ignored, and the programs under test would inherit that.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def atonce():
    """Runs the command: `atonce("run", path, status=2).stderr`. Takes the options of `support.process.run`."""
    return partial(run, COMMAND)


@pytest.fixture(scope="session")
def python():
    """Runs the interpreter, in the same way."""
    return partial(run, sys.executable)


@pytest.fixture
def write(tmp_path):
    """Saves text or bytes in the test's own folder and returns the path: `write("a.hs", "main = print 1")`."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server on loopback; see `support.postgres`."""
    with started_postgres() as server:
        yield server


@pytest.fixture
def provider(monkeypatch):
    """A model server on loopback, which the environment names; see `support.provider`."""
    with Provider() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_MODEL", "small")
        monkeypatch.setenv("no_proxy", "*")
        yield server
