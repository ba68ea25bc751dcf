"""Snapshots and digests of random values: any one change shows, and nothing else does."""

import random
from pathlib import Path

from random_values import Maker

from atonce._objects import State, digest, state_of

SEEDS = 400


def test_any_one_change_shows_in_the_snapshot_and_in_the_digest():
    tried = 0
    for seed in range(SEEDS):
        maker = Maker(seed)
        value = [maker.value()]
        if not maker.changes:
            continue
        state, before = state_of(value), digest(value)
        assert (state.change(), state.is_current(), state.describe_change()) == (0, True, ""), seed
        late = State(value)
        random.Random(seed).choice(maker.changes)()
        assert state.change() and state.describe_change() and not state.is_current(), seed
        assert digest(value) != before, seed
        assert late.digest() == before, seed
        tried += 1
    assert tried > SEEDS / 2


def test_equal_values_have_equal_digests():
    for seed in range(SEEDS):
        assert digest([Maker(seed).value()]) == digest([Maker(seed).value()]), seed


def test_digests_are_the_same_in_every_process(python, monkeypatch):
    printed = []
    for hash_seed in "123":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        printed.append(python(Path(__file__).with_name("random_values.py"), SEEDS).stdout.split())
    assert printed[0] == printed[1] == printed[2]
    assert len(set(printed[0])) > SEEDS / 2
