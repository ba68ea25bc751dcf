"""A pytest plugin: --thin N keeps the first case of each parametrized test, and every Nth after it.

It is for runs that repeat the suite under a slower or a different build, where each test matters more than each input.
"""

from collections import Counter

import pytest


def pytest_addoption(parser):
    parser.addoption("--thin", type=int, default=1, metavar="N", help="run one in N of each test's cases")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    seen, kept, dropped = Counter(), [], []
    for item in items:
        test = item.nodeid.partition("[")[0]
        (dropped if seen[test] % config.getoption("thin") else kept).append(item)
        seen[test] += 1
    config.hook.pytest_deselected(items=dropped)
    items[:] = kept
