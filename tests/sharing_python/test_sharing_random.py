"""Generated recursive programs print under sharing what they print under CPython."""

import json

import pytest
from recursive_programs import script

CASES = 30


@pytest.mark.parametrize(("first", "strategy"), [(0, "memo"), (CASES, "auto")])
def test_generated_programs(atonce, python, write, first, strategy):
    path = write("cases.py", script(first, CASES))
    done = atonce("run", path, "-s", strategy, "--stats", "-")
    assert done.stdout.splitlines() == python(path).stdout.splitlines()
    assert json.loads(done.stderr)["hits"] > 10 * CASES
