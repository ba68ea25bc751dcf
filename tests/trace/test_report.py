"""`atonce report`, in a real browser."""

import itertools
import json
from pathlib import Path

import pytest

from support.browser import CHROMIUM, Browser

KEPT = Path(__file__).parent / "cases/version-1.jsonl"
HOSTILE = "</script><script>document.title='run'</script><img src=x onerror=\"document.title='run'\"><!-- '\x1b[2J"
AXIS_HEIGHT, ROW_HEIGHT = 24, 18


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs chromium")
    with Browser(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def show(atonce, browser, tmp_path):
    def open_report(trace):
        atonce("report", trace, "-o", tmp_path / "report.html")
        browser.open(tmp_path / "report.html")

    yield open_report
    assert browser.seen("Runtime.exceptionThrown") == []
    assert len(browser.seen("Network.requestWillBeSent")) == 1


def trace_of(prompts, name="llm"):
    calls = [
        {"place": n + 1, "function": name, "annotation": "unordered", "arguments": {"args": [prompt]}, "result": prompt}
        | {"file": name, "line": 1, "queued": 0, "started": n // 64, "resolved": n // 64 + 1}
        for n, prompt in enumerate(prompts)
    ]
    return "\n".join(map(json.dumps, [{"atonce_trace": 1, "program": name}, *calls, {"end": True}]))


def middle_of_row(browser, row):
    return browser.evaluate("element('timeline').getBoundingClientRect().top") + AXIS_HEIGHT + (row + 0.5) * ROW_HEIGHT


def details(browser):
    return browser.evaluate("element('details').innerText")


def test_a_click_on_a_call_shows_its_details(browser, show):
    show(KEPT)
    assert "shop.py:20: an undecided branch" in details(browser)
    browser.click(450, middle_of_row(browser, 3))
    for fact in ("__main__.llm", "shop.py:13", "Price it", "2.50", "on the critical path", "a true dependency"):
        assert fact in details(browser)
    browser.send("Input.dispatchKeyEvent", type="keyDown", key="ArrowDown")
    assert "TimeoutError" in details(browser) and "3 attempts" in details(browser)


def test_the_critical_path_has_a_colour_of_its_own(browser, show):
    show(KEPT)
    colour = "[...pen.getImageData(xOf({}), {}, 1, 1).data].join()"
    on_path, off_path = (
        browser.evaluate(colour.format(time, AXIS_HEIGHT + (row + 0.5) * ROW_HEIGHT))
        for time, row in ((300_000, 3), (205_000, 7))
    )
    assert (on_path, off_path) == ("224,135,0,255", "91,143,214,255")


def test_markup_in_a_trace_stays_text(browser, show, write):
    show(write("t.jsonl", trace_of([HOSTILE], name="<b>f<")))
    browser.click(450, middle_of_row(browser, 0))
    assert details(browser).count(HOSTILE) == 2 and "<b>f<" in details(browser)
    assert browser.evaluate("[document.title, document.querySelectorAll('img, b').length]") == [
        "<b>f<: atonce report",
        0,
    ]


def test_ten_thousand_calls_can_be_scrolled_searched_and_zoomed(browser, show, write):
    show(write("t.jsonl", trace_of(f"item {n}." for n in range(10_000))))
    assert browser.evaluate("document.querySelectorAll('*').length") < 100
    browser.evaluate(f"scroller.scrollTop = {9000 * ROW_HEIGHT}")
    browser.click(450, middle_of_row(browser, 2))
    assert "item 9002." in details(browser)

    browser.evaluate("element('search').focus()")
    browser.send("Input.insertText", text="ITEM 777.")
    browser.click(450, middle_of_row(browser, 0))
    assert "item 777." in details(browser)

    browser.drag((400, 400), (500, 400))
    assert 0 < browser.evaluate("(view.to - view.from) / trace.taken") < 0.25


def test_a_run_without_calls_has_a_report(browser, show, write):
    show(write("t.jsonl", trace_of([])))
    browser.click(450, middle_of_row(browser, 0))
    assert "No call waited" in details(browser)


def test_events_for_perfetto_do_not_overlap_on_a_track(atonce, write, tmp_path):
    atonce("report", write("t.jsonl", trace_of([HOSTILE] * 200)), "-o", tmp_path / "T.JSON")
    events = [event for event in json.loads((tmp_path / "T.JSON").read_text())["traceEvents"] if event["ph"] == "X"]
    calls = sorted((event["tid"], event["ts"], event["dur"]) for event in events if event["pid"] == 1)
    assert (len(calls), calls[-1][0], len(events) - len(calls)) == (200, 64, 4)
    assert all(a[0] != b[0] or a[1] + a[2] <= b[1] for a, b in itertools.pairwise(calls))
    assert events[0]["args"]["result"] == HOSTILE


def test_the_trace_is_never_written_over(atonce, write):
    trace = write("t.jsonl", KEPT.read_bytes())
    assert "it is the input" in atonce("report", trace, "-o", trace, status=2).stderr
    assert trace.read_bytes() == KEPT.read_bytes()
