"""The orders of growth that `atonce compare` gives to programs whose orders are known."""

import json
import re

import pytest

from support.paths import ROOT
from support.process import HANG_SECONDS

ORDERS = ROOT / "tests/cli/programs/orders.hs"
SHARING = {"memo", "partial", "ultimate", "auto"}
SHARED = ["--share", "fib:1", "--share", "paths:1,2", "--share", "climb:1"]

# An expression; its order without derived rules and with them; sizes that show the first; and sizes that may not.
PROGRAMS = [
    ("n + 1", "n^0", "n^0", "10,100,1000", None),
    ("halve n", "log n", "log n", "16,256,4096", "17,24,31"),
    ("after 20000 (count n 0)", "n^1", "n^1", "10,20,30", "1,2,3"),
    ("divide n 0", "n log n", "n log n", "64,128,256", "16,24,32"),
    ("after 20000 (square n 0)", "n^2", "n^2", "10,20..40", "10,20,30"),
    ("cube n 0", "n^3", "n^3", "4,8..20", "10,11,12"),
    ("after 20000 (tree n 0)", "2^n", "2^n", "6,7,8,9", "2,4,8"),
    ("orders n n 0", "n!", "n!", None, "3..6"),
    ("fib n", "1.62^n", "n^1", "10,15,20", "5,10,20"),
    ("paths n n", "4^n", "n^2", None, "4..7"),
    ("triangle n", "n^2", "n^1", "20,40,80,160", None),
]


def agrees(growth, order):
    """Whether the two have one form, and numbers that are close."""
    (form, *numbers), (wanted_form, *wanted) = (
        (re.sub(r"[\d.]+", "#", text), *map(float, re.findall(r"[\d.]+", text))) for text in (growth, order)
    )
    return form == wanted_form and numbers == pytest.approx(wanted, abs=0.12)


@pytest.fixture
def readings(atonce):
    """Each strategy's order of growth and its note."""

    def compare(expression, sizes, *words):
        flags = ["--sizes", sizes, "--format", "json", "--timeout", HANG_SECONDS]
        rows = json.loads(atonce("compare", ORDERS, "-e", expression, *flags, *words).stdout)
        return {row["strategy"]: (row["growth"], row["growth_note"]) for row in rows}

    return compare


@pytest.mark.parametrize(("expression", "plain", "shared", "telling", "poor"), PROGRAMS, ids=[p[0] for p in PROGRAMS])
def test_no_strategy_is_given_a_wrong_order(readings, expression, plain, shared, telling, poor):
    for sizes in filter(None, [telling, poor]):
        found = readings(expression, sizes, *SHARED, "--max-steps", "150000")
        assert len(found) == 7
        assert sizes != telling or found["lazy"][0], found["lazy"]
        for strategy, (growth, note) in found.items():
            assert (growth is None) != (note is None)
            assert not growth or agrees(growth, shared if strategy in SHARING else plain), (sizes, strategy, growth)


@pytest.mark.parametrize(
    ("expression", "order", "sizes"),
    [
        ("paths n n", "n^2", "10,20,40"),
        ("fib n", "n^1", "12,16..24"),
        ("triangle n", "n^1", "10,20..40"),
        ("tree n 0", "2^n", "4,6,8"),
    ],
)
def test_auto_gets_its_order_from_the_sizes_that_are_advised(readings, expression, order, sizes):
    for _ in range(6):
        growth, note = readings(expression, sizes, "-s", "auto")["auto"]
        if growth:
            break
        sizes = re.search(r"try --sizes ([\d,]+)$", note)[1]
    assert agrees(growth, order)


def test_a_power_beside_an_exponential_does_not_spoil_its_base(readings):
    assert agrees(readings("paths n n", "7..10", "-s", "lazy")["lazy"][0], "4^n")


def test_the_table_says_why_and_what_to_try(atonce):
    printed = atonce("compare", ORDERS, "-s", "lazy", "-e", "square n 0", "--sizes", "30,31,32").stdout
    assert printed.endswith("lazy      (the sizes are too close; try --sizes 64,128,256,512)\n")


@pytest.mark.parametrize("measure", ["memory", "calls"])
def test_a_measure_that_is_too_small_is_not_taken_for_constant(readings, measure):
    assert readings("square n 0", "10,40,160", "-s", "lazy", "--measure", measure)["lazy"][0] is None
