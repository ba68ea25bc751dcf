"""Random programs behave under `ahead` as in plain CPython, in whatever order their calls end.

ATONCE_TEST_SEEDS=FIRST:END runs other seeds.
"""

import contextlib
import io
import os
from collections import Counter

import pytest
from random_programs import Writer

from atonce import opportunistic
from support.rounds import load

SEEDS = range(*map(int, os.environ.get("ATONCE_TEST_SEEDS", "0:100").split(":")))


def observe(path, order, **options):
    module = load(path)
    module.ORDER = order
    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        try:
            outcome = (opportunistic(**options)(module.main) if options else module.main)()
        except (KeyError, ZeroDivisionError) as error:
            outcome = repr(error)
    calls = Counter(module.CALLS)
    merged = Counter({call: 1 if "embed" in call else count for call, count in calls.items()})
    return (outcome, output.getvalue(), module.STORE, module.SETTING), merged, module.RAISED


@pytest.mark.parametrize("seed", SEEDS)
def test_random_program(seed, write, tmp_path, atonce):
    path = write("program.py", Writer(seed).program())
    expected, needed, raised = observe(path, 0)
    for order in (1, 2):
        found, made, _ = observe(path, order, schedule="ahead", trace=tmp_path / "ahead")
        assert found == expected
        assert not needed - made
        assert raised or made == needed
    if seed % 4 == 0:
        observe(path, 0, schedule="sequential", trace=tmp_path / "in_order")
        atonce("check", tmp_path / "in_order", tmp_path / "ahead")
