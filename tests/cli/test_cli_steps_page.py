"""`atonce show --as html`, in a real browser."""

import json

import pytest

from support.browser import CHROMIUM, Browser
from support.paths import ROOT

LECTURE = ROOT / "tests/cli/programs/lecture.hs"
HOSTILE = "</script><img src=x onerror=document.title=1><!--"
CODES = {"End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs chromium")
    with Browser(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def show(atonce, browser, tmp_path):
    def open_page(expression, *flags):
        atonce("show", LECTURE, "--as", "html", "-e", expression, *flags, "-o", tmp_path / "steps.html")
        browser.open(tmp_path / "steps.html")

    yield open_page
    assert browser.seen("Runtime.exceptionThrown") == []
    assert len(browser.seen("Network.requestWillBeSent")) == 1


def press(browser, *keys):
    for key in keys:
        browser.press(key, CODES[key])


def texts(browser, selector):
    found = f"document.querySelectorAll('section:not([hidden]) {selector}')"
    return browser.evaluate(f"[...{found}].map((node) => node.textContent)")


def click(browser, name):
    box = browser.evaluate(f"element('{name}').getBoundingClientRect().toJSON()")
    browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_keys_and_buttons_step_two_strategies(browser, show):
    show("fib 4", "-s", "name", "--beside", "memo")
    press(browser, "ArrowLeft", *["ArrowRight"] * 12, "ArrowLeft")
    assert texts(browser, ".term") == ["1 + fib (3 - 1 - 2) + fib (4 - 1 - 2) + fib (4 - 2)", "1 + fib 1 + fib (4 - 2)"]
    assert texts(browser, "mark") == ["3 - 1", "fib 1"]
    assert texts(browser, ".redex") == ["-", "fib"]
    assert texts(browser, ".move .level") == ["level 0", "level 1"]
    assert texts(browser, ".derived code") == ["fib 1 = 1", "fib 0 = 0", "fib 2 = 1"]
    press(browser, "End")
    assert texts(browser, ".term") == ["3", "3"]
    press(browser, "Home")
    click(browser, "next")
    click(browser, "both")
    assert texts(browser, ".term") == ["fib (4 - 1) + fib (4 - 2)"]


def test_no_nodes_overlap_in_a_cyclic_graph(browser, show):
    show("take 4 fibs")
    overlaps = """[...Array(16).keys()].flatMap((step) => {
        go(step);
        const boxes = [...document.querySelectorAll('section:not([hidden]) rect')].map((node) => node.getBBox());
        const meet = (a, b) => a !== b && a.y === b.y && a.x <= b.x && b.x < a.x + a.width;
        return boxes.length > 0 ? boxes.filter((a) => boxes.some((b) => meet(a, b))).map(() => step) : ['empty'];
    })"""
    assert browser.evaluate(overlaps) == []
    browser.evaluate("go(1)")
    assert texts(browser, ".name") == ["fibs"]


def test_the_users_text_stays_text(browser, show):
    expression = f"error {json.dumps(HOSTILE)} + 1"
    show(expression)
    press(browser, "End")
    assert browser.evaluate("[document.title, document.images.length]") == [expression, 0]
    assert HOSTILE in texts(browser, ".failure")[0]
