"""What a trace holds, and what is said about a file that is not one."""

import contextvars
import dataclasses
import json
import threading
from pathlib import Path

import pytest

from atonce import Run, opportunistic, pure, readonly, unordered

KEPT = Path(__file__).parent / "cases/version-1.jsonl"
LINES = KEPT.read_bytes().splitlines(keepends=True)


@pytest.fixture
def record(tmp_path):
    """Returns the calls that an action makes."""

    def calls(action, **options):
        with Run(trace=tmp_path / "t.jsonl", **options):
            action()
        header, *middle, end = map(json.loads, (tmp_path / "t.jsonl").read_text().split("\n")[:-1])
        assert header["atonce_trace"] == 1 and end["end"]
        return middle

    return calls


@pure
def size(text):
    return len(text)


@readonly(on="disk")
def load(name):
    raise KeyError(name)


def program():
    size("ab"), size("ab")
    load(name="x")


@pytest.mark.parametrize("schedule", ["ahead", "dataflow", "sequential"])
def test_a_record_says_all_about_its_call(record, schedule):
    first, second, third = record(lambda: pytest.raises(KeyError, opportunistic(program)), schedule=schedule)
    assert first.pop("queued") <= first.pop("started") <= first.pop("resolved")
    assert first == {
        "place": 1,
        "function": f"{__name__}.size",
        "annotation": "pure",
        "resource": None,
        "arguments": {"args": ["ab"], "kwargs": {}},
        "result": 2,
        "file": __file__,
        "line": program.__code__.co_firstlineno + 1,
        "attempts": 1,
        "shared": False,
        "replayed": False,
        "wasted": False,
    }
    assert (second["place"], second["shared"], second["result"]) == (2, True, 2)
    assert (third["resource"], third["error"]) == ("disk", {"type": "KeyError", "message": "'x'"})


def test_a_stored_answer_is_marked_as_replayed(record, tmp_path):
    runs = [record(lambda: size("abc"), store=tmp_path / "s.db") for _ in range(2)]
    assert [(call["replayed"], call["result"]) for (call,) in runs] == [(False, 3), (True, 3)]


def test_another_thread_is_named(record):
    def in_thread():
        thread = threading.Thread(target=contextvars.copy_context().run, args=(size, "a"), name="clerk")
        thread.start()
        thread.join()

    assert record(in_thread)[0]["thread"] == "clerk"


@dataclasses.dataclass
class Point:
    x: int


CYCLE = []
CYCLE.append(CYCLE)


@pytest.mark.parametrize(
    ("value", "described"),
    [
        ("caf\u00e9\x1b\x9b\ud800\0", "caf\u00e9\x1b\x9b\ud800\0"),
        ((1, [2.5, None]), [1, [2.5, None]]),
        ({"b", "a"}, {"$type": "set", "items": ["a", "b"]}),
        ({1: 2}, {"$type": "dict", "items": [[1, 2]]}),
        (float("nan"), {"$type": "float", "value": "nan"}),
        (b"ab", {"$type": "bytes", "value": "ab"}),
        (Point(1), {"$type": f"{__name__}.Point", "x": 1}),
        (object(), {"$type": "builtins.object"}),
        (CYCLE, [{"$type": "builtins.list"}]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_values_are_readable_json(record, value, described):
    (call,) = record(lambda: unordered(lambda x: x)(value))
    assert call["result"] == call["arguments"]["args"][0] == described


def test_a_huge_value_is_abridged_and_still_tells_values_apart(record):
    echo = unordered(lambda x: x)
    first, second = record(lambda: [echo("x" * 2**20 + last) for last in "ab"])
    assert first["result"]["length"] == 2**20 + 1 and first["result"] != second["result"]


def test_values_are_taken_before_the_program_changes_them(record):
    def change():
        items = [1]
        unordered(lambda x: [x[0]])(items).append(3)
        items.append(2)

    (call,) = record(change)
    assert (call["arguments"]["args"], call["result"]) == ([[1]], [1])


def test_keys_are_hidden(record, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "secret-from-the-environment")

    @unordered
    def post(api_key, url, **options):
        raise ValueError("refused secret-from-the-environment")

    def action():
        with pytest.raises(ValueError):
            url = "https://me:secret@example.org/?q=1&api_key=secret"
            post("secret", url, headers={"X-Id": "secret"}, params={"token": "secret"}, max_tokens=5)

    text = json.dumps(record(action))
    assert "secret" not in text and "example.org/?q=1" in text and '"max_tokens": 5' in text


def test_the_calls_of_a_decorated_function_go_to_one_trace(atonce, tmp_path):
    main = opportunistic(trace=tmp_path / "t.jsonl")(lambda text: size(text))
    main("a"), main("b")
    assert "2 calls" in atonce("check", tmp_path / "t.jsonl", tmp_path / "t.jsonl").stdout


def test_a_trace_of_version_1_opens_whole(atonce):
    assert atonce("check", KEPT, KEPT).stdout.startswith("Equivalent: 10 calls.")
    assert "8 calls made, 1 shared, 1 replayed, 1 failed, 1 wasted" in atonce("explain", KEPT).stdout
    assert atonce("report", KEPT).stdout.count('"annotation":') == 11


def test_a_trace_as_other_tools_save_it_is_the_same(atonce, write):
    records = [{"new": [{}], **dict(reversed(json.loads(line).items()))} for line in LINES]
    text = "\ufeff" + "\r\n\r\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    assert atonce("check", KEPT, "-", stdin=text).stdout.startswith("Equivalent")


def changed(old, new):
    return b"".join([LINES[0], LINES[1].replace(old, new), *LINES[2:]])


BAD = {
    "1:1: the file is empty": b"",
    "1:1: this is not an atonce trace": b'{"level": "info"}\n',
    "1:1: this is not an atonce": b"\x89PNG\r\n\x1a\n\0",
    "1:1: this trace has version 2, from a newer atonce": b'{"atonce_trace": 2, "program": []}\n',
    "3:1: the trace is cut off after this line": b"".join(LINES[:3]),
    "4:21: the trace is cut off in the middle": b"".join(LINES[:3]) + LINES[3][:20],
    "14:1: a second trace begins here": b"".join(LINES * 2),
    '2:1: this call has no "function"': changed(b'"function"', b'"name"'),
    "2:11: expected a whole number": changed(b'"place": 1', b'"place": -1'),
    "the annotation is not": changed(b'"pure"', b'"impure"'),
    "this is not UTF-8": changed("\u00e9".encode(), b"\xe9"),
    "2:1: the times are not in the order": changed(b'"resolved": 0.11', b'"resolved": 0'),
    "nested more than 200 deep": changed(b"[0.5", b"[" * 100_000),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_trace_gets_a_message_with_its_line(atonce, write, message):
    path = write("bad.jsonl", BAD[message])
    for command in (["check", KEPT], ["explain"], ["report"]):
        done = atonce(*command, path, status=2)
        assert done.stderr.startswith(f"{path}:") and message in done.stderr and done.stdout == ""
