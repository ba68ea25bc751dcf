"""Which requests go to a model, when two are the same, and which replies are whole."""

import json
import random

import pytest

from atonce._requests import endpoints
from atonce._requests.identity import Request
from atonce._requests.replies import Reply, Transcript

URL = "https://models.test/v1/chat/completions"


@pytest.mark.parametrize(
    ("path", "fields", "is_for_model"),
    [
        ("/openai/deployments/d/chat/completions?api-version=1", "messages", True),
        ("/v1/responses", "model input", True),
        ("/v1/embeddings", "input", True),
        ("/v1/messages?beta=true", "model messages", True),
        ("/v1beta/models/g:streamGenerateContent?alt=sse", "contents", True),
        ("/model/vendor.m-v1%3A0/converse", "messages", True),
        ("/api/generate", "model prompt", True),
        ("/v2/chat", "model messages", True),
        ("/v2/rerank", "query documents", True),
        ("/v1/messages", "to text", False),
        ("/v1/messages/batches", "requests", False),
        ("/v1/threads/t/messages", "role content", False),
        ("/v1/responses/r/cancel", "", False),
        ("/surveys/1/responses", "answers", False),
        ("/habits/completions", "day", False),
        ("/api/chat", "room message", False),
        ("/api/generate", "model keep_alive", False),
        ("/v1/files?next=/chat/completions", "", False),
    ],
)
def test_endpoints(path, fields, is_for_model):
    url = "https://models.test" + path
    found = endpoints.may_be_for_model("POST", url) and endpoints.is_for_model(url, dict.fromkeys(fields.split()))
    assert (found, endpoints.may_be_for_model("GET", url)) == (is_for_model, False)


@pytest.mark.parametrize(
    ("fields", "is_stateful"),
    [
        ({"background": True}, True),
        ({"prompt": {"id": "p"}}, True),
        ({"tools": [{"type": "file_search"}]}, True),
        ({"tools": [{"fileSearch": {}}]}, True),
        ({"tools": [{"type": "code_interpreter", "container": "c"}]}, True),
        ({"prompt": {"id": "p", "version": "2"}, "previous_response_id": "r", "background": False}, False),
        ({"tools": [{"type": "function", "name": "file_search"}, 1], "prompt": "a"}, False),
    ],
)
def test_state_at_the_provider(fields, is_stateful):
    assert bool(endpoints.state_used(fields)) == is_stateful


def digest(url=URL, headers=(), body=b'{"model": "m", "schema": {"a": 1, "b": 2}}'):
    return Request(url, list(headers), body).digest()


def test_what_does_not_count():
    names = "Authorization x-api-key api-key x-goog-api-key Cookie X-Amz-Security-Token X-Amz-Date User-Agent"
    names += " Idempotency-Key x-stainless-retry-count amz-sdk-invocation-id x-ms-client-request-id traceparent"
    assert digest(headers=[(name, "1") for name in names.split()]) == digest()
    assert digest(URL.replace("//", "//me:secret@").replace(".test", ".test:443") + "?key=1") == digest()
    assert digest(body=b'{"schema":{"a":1,"b":2},"model":"m","api_key":"k"}') == digest()
    forms = [([("Content-Type", f"multipart/form-data; boundary={mark}")], f"--{mark}\r\na".encode()) for mark in "xy"]
    assert digest(URL, *forms[0]) == digest(URL, *forms[1])


def test_what_counts():
    names = ["anthropic-beta", "anthropic-version", "OpenAI-Beta", "x-portkey-config", "x-max-tokens", "x-model"]
    digests = [digest(headers=[(name, value)]) for name in names for value in "12"]
    digests += [digest(), digest(URL + "?api-version=2"), digest(URL.replace(".test", ".test:8443"))]
    digests += [digest(body=b'{"model": "m", "schema": {"b": 2, "a": 1}}'), digest(body=b"a"), digest(body=b"b")]
    assert len(set(digests)) == len(digests)


def events(*documents):
    return "".join(f"data: {each if isinstance(each, str) else json.dumps(each)}\n\n" for each in documents).encode()


PIECE, STOP = {"choices": [{"delta": {"content": "[DONE]"}}]}, {"choices": [{"finish_reason": "stop"}]}
EVENTS, LINES, JSON = "text/event-stream", "application/x-ndjson", "application/json"


@pytest.mark.parametrize(
    ("kind", "body", "is_whole"),
    [
        (EVENTS, events(PIECE, STOP, "[DONE]"), True),
        (EVENTS, events(PIECE, STOP), True),
        (EVENTS, events({"type": "message_start"}, {"type": "message_stop"}), True),
        (EVENTS, events({"type": "response.completed"}), True),
        (EVENTS, events({"candidates": [{"finishReason": "STOP"}]}), True),
        (LINES, b'{"done": false}\n{"done": true}\n', True),
        (JSON, b'{"done": false}\n{"done": true}', True),
        (JSON, b'{"status": "completed", "error": null}', True),
        ("audio/mpeg", b"\xff\xfb", True),
        (EVENTS, events(PIECE), False),
        (EVENTS, events(PIECE, {"error": {"message": "overloaded"}}, "[DONE]"), False),
        (EVENTS, events(PIECE, '{"cut', "[DONE]"), False),
        (EVENTS, events({"type": "response.failed"}, "[DONE]"), False),
        (EVENTS, b"event: error\ndata: overloaded\n\n" + events("[DONE]"), False),
        (LINES, b'{"done": false}\n', False),
        (JSON, b'{"error": "overloaded"}', False),
        (JSON, b'{"status": "queued"}', False),
        (JSON, b'{"choices": []}', False),
        (JSON, b'{"choices": [{"finish_reason": "error"}]}', False),
        (JSON, b'{"choices": [', False),
        (JSON, b"", False),
        ("text/html", b"<p>Log in</p>", False),
    ],
)
def test_whole_replies_however_they_are_cut_into_pieces(kind, body, is_whole):
    chance = random.Random(1)
    for _ in range(10):
        transcript, start = Transcript([("Content-Type", kind)], False), 0
        while start < len(body) and not transcript.add(body[start : (start := start + chance.randint(1, 20))]):
            pass
        reply = transcript.reply([])
        assert bool(reply) == is_whole
        assert not reply or b"".join(Reply.decode(reply.encode()).pieces()) == body


def test_a_body_that_is_shorter_than_its_length_is_not_whole():
    transcript = Transcript([("Content-Type", "audio/mpeg"), ("Content-Length", "3")], False)
    assert not transcript.add(b"ab") and not transcript.reply([])
    assert transcript.add(b"c") and transcript.reply([]).body == b"abc"
