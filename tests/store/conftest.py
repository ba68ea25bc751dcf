from textwrap import dedent

import pytest


@pytest.fixture
def store(tmp_path):
    return tmp_path / "answers.db"


@pytest.fixture
def stored_run(atonce, write, store, provider):
    """Saves a program and runs it with the test's store."""

    def execute(text, *options, name="program.py", **settings):
        env = {"PYTHONDONTWRITEBYTECODE": 1, **settings.pop("env", {})}
        return atonce("run", write(name, dedent(text)), "--store", store, *options, env=env, **settings)

    return execute
