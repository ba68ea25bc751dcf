"""A PostgreSQL server of the tests' own, on loopback, and a proxy for it that can count, cut and fall silent."""

import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest

from support.process import HANG_SECONDS

PASSWORD = "hunter2"

# The tests' statements are written for a file's tables.
_VIEWS = """
CREATE TEMP VIEW entries AS SELECT * FROM atonce_rows WHERE kind <> 'note';
CREATE TEMP VIEW notes AS SELECT * FROM atonce_rows WHERE kind = 'note';
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _field(text):
    return bytes.fromhex(text[2:]) if text.startswith("\\x") else int(text) if text.isdigit() else text


class Url(str):
    """A store in a schema of its own."""

    def __new__(cls, server, schema, port=None, user=f"atonce:{PASSWORD}", patience=60):
        query = f"options=-csearch_path%3D{schema}&connect_timeout={patience}"
        url = super().__new__(cls, f"postgresql://{user}@127.0.0.1:{port or server.port}/postgres?{query}")
        url.server, url.schema = server, schema
        return url

    def but(self, **changes):
        return Url(self.server, self.schema, **changes)

    def sql(self, statement):
        return self.server.sql(f"SET search_path = {self.schema}; {statement}")


def query(store, statement):
    """Runs a statement on the tables `entries` and `notes` of a file or a server, and returns its rows."""
    if isinstance(store, Url):
        return store.sql(_VIEWS + statement)
    with closing(sqlite3.connect(store)) as database, database:
        return database.execute(statement).fetchall()


class Postgres:
    def __init__(self, programs, port):
        self.programs, self.port = programs, port
        self._numbers = count()

    def _psql(self, statement):
        url = f"postgresql://atonce:{PASSWORD}@127.0.0.1:{self.port}/postgres"
        command = [self.programs / "psql", "-XqAt", "-c", statement, url]
        return subprocess.run(command, capture_output=True, text=True, env={}, timeout=HANG_SECONDS, check=False)

    def is_up(self):
        return self._psql("SELECT 1").returncode == 0

    def sql(self, statement):
        done = self._psql(statement)
        assert done.returncode == 0, done.stderr
        return [tuple(map(_field, line.split("|"))) for line in done.stdout.splitlines()]

    def new_store(self):
        schema = f"test_{next(self._numbers)}"
        self.sql(f"CREATE SCHEMA {schema}")
        return Url(self, schema)


@contextmanager
def started_postgres():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        (pytest.fail if os.environ.get("ATONCE_NEEDS_POSTGRES") else pytest.skip)("needs Debian's postgresql")
    server = Postgres(found[-1].parent, free_port())
    with tempfile.TemporaryDirectory(prefix="atonce-postgres-") as folder:
        settings = {"env": {}, "cwd": folder, "stdout": subprocess.DEVNULL}
        Path(folder, "password").write_text(PASSWORD)
        if os.getuid() == 0:  # it will not run as root
            settings["user"] = "nobody"
            for path in (folder, f"{folder}/password"):
                shutil.chown(path, "nobody")
        options = ["-Uatonce", "--pwfile=password", "--auth=md5", "--no-sync", "--no-locale", "--encoding=UTF8"]
        subprocess.run([server.programs / "initdb", *options, "data"], check=True, **settings)
        options = ["-h127.0.0.1", f"-p{server.port}", "-F", "--unix_socket_directories=", "--shared_buffers=16MB"]
        with (
            Path(folder, "log").open("w") as log,
            subprocess.Popen([server.programs / "postgres", "-Ddata", *options], stderr=log, **settings) as process,
        ):
            try:
                while not server.is_up():
                    assert process.poll() is None, Path(log.name).read_text()
                    time.sleep(0.05)
                yield server
            finally:
                process.send_signal(signal.SIGQUIT)


class Proxy:
    """Its `state` is "open", "cut" or "silent". A round trip is an answer that follows something sent."""

    def __init__(self, port):
        self.state, self.round_trips, self.sent = "open", 0, bytearray()
        self._upstream, self._sockets = port, []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while client := self._listener.accept()[0]:
                if self.state == "cut":
                    client.close()
                    continue
                server, asked = socket.create_connection(("127.0.0.1", self._upstream)), threading.Event()
                self._sockets += [client, server]
                for ends in [(client, server, True), (server, client, False)]:
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pass, args=(*ends, asked), daemon=True).start()

    def _pass(self, source, sink, is_question, asked):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if is_question:
                    self.sent += data
                    asked.set()
                elif asked.is_set():
                    asked.clear()
                    self.round_trips += 1
                if self.state != "silent":
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def drop_connections(self):
        for each in list(self._sockets):  # a client may connect again before the loop ends
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def become(self, state):
        self.state = state
        if state == "cut":
            self.drop_connections()

    def close(self):
        self.drop_connections()
        self._listener.shutdown(socket.SHUT_RDWR)
        for each in [self._listener, *self._sockets]:
            each.close()
