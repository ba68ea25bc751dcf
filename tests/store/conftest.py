from textwrap import dedent

import pytest


def pytest_generate_tests(metafunc):
    """A test of a store runs on a file and on a server, unless it is marked as being for one of them."""
    if "store" in metafunc.fixturenames and not metafunc.definition.get_closest_marker("file_only"):
        server = pytest.param("server", marks=[pytest.mark.long, pytest.mark.postgres])
        is_for_server = metafunc.definition.get_closest_marker("postgres")
        metafunc.parametrize("store", ["server"] if is_for_server else ["file", server], indirect=True)


@pytest.fixture
def store(request, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    if getattr(request, "param", "file") == "file":
        return tmp_path / "answers.db"
    return request.getfixturevalue("postgres").new_store()


@pytest.fixture
def stored_run(atonce, write, store, provider):
    """Saves a program and runs it with the test's store."""

    def execute(text, *options, name="program.py", **settings):
        env = {"PYTHONDONTWRITEBYTECODE": 1, **settings.pop("env", {})}
        return atonce("run", write(name, dedent(text)), "--store", store, *options, env=env, **settings)

    return execute
