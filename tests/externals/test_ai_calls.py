"""What each function of atonce.ai sends, and what it makes of a good reply."""

import base64
import gzip
import threading

import pytest

from atonce import Run, opportunistic
from support.provider import KEY, PATIENCE, answer, completion, sending, together

PNG = b"\x89PNG\r\n\x1a\n...."


def test_chat_sends_the_prompt_the_options_and_the_key(ai, provider):
    assert ai.chat("héllo 😀", model="large", system="Be brief", temperature=0) == "HÉLLO 😀 #1"
    [request] = provider.requests
    assert (request.method, request.path) == ("POST", "/v1/chat/completions")
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    messages = [{"role": "system", "content": "Be brief"}, {"role": "user", "content": "héllo 😀"}]
    assert request.json == {"model": "large", "messages": messages, "temperature": 0}


def test_chat_takes_messages_and_the_environments_model(ai, provider):
    messages = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}]
    assert ai.chat(messages) == "B #1"
    assert provider.requests[0].json == {"model": "small", "messages": messages}


def test_a_call_may_name_its_own_server_key_and_headers(ai, provider):
    ai.chat("a", base_url=f"{provider.root}/other/", api_key="another\n", headers={"X-Team": "blue"})
    [request] = provider.requests
    assert request.path == "/other/chat/completions"
    assert (request.headers["Authorization"], request.headers["X-Team"]) == ("Bearer another", "blue")
    assert request.json.keys() == {"model", "messages"}


def test_a_calls_own_header_replaces_the_usual_one(ai, provider):
    ai.chat("a", headers={"authorization": "Basic mine"})
    assert provider.requests[0].headers.get_all("Authorization") == ["Basic mine"]


def test_n_gives_a_list_even_from_a_server_that_ignores_it(ai, provider):
    assert ai.chat("a", n=1) == ["A #1"]
    assert ai.chat("a", n=2) == ["A #2", "A #2.1"]
    provider.plan(sending(completion("only one")))
    assert ai.chat("a", n=3) == ["only one", "A #4", "A #4.1"]


def test_tools_give_a_message_to_append(ai, provider):
    tools = [{"type": "function", "function": {"name": "now"}}]
    calls = [{"id": "1", "type": "function", "function": {"name": "now", "arguments": "{}"}}]
    provider.plan(sending(completion(None, finish_reason="tool_calls", tool_calls=calls)))
    assert ai.chat("a", tools=tools) == {"role": "assistant", "content": None, "tool_calls": calls}
    assert ai.chat("a", tools=tools) == {"role": "assistant", "content": "A #2"}
    assert provider.requests[0].json["tools"] == tools


def test_json_answers_are_parsed(ai, provider):
    provider.plan(sending(completion('{"a": 1}')), sending(completion("```json\n[2]\n```")))
    assert ai.chat("a", json=True) == {"a": 1}
    assert ai.chat("a", json={"type": "array"}) == [2]
    first, second = (request.json["response_format"] for request in provider.requests)
    assert first == {"type": "json_object"}
    assert second["json_schema"]["schema"] == {"type": "array"}


def test_json_answers_are_validated_by_a_pydantic_class(ai, provider):
    class City(pytest.importorskip("pydantic").BaseModel):
        name: str

    provider.plan(sending(completion('{"name": "Oslo"}')), sending(completion('{"name": 3}')))
    assert ai.chat("a", json=City) == City(name="Oslo")
    with pytest.raises(ai.ReplyError, match="not a valid City"):
        ai.chat("a", json=City)


def test_complete_gives_the_whole_reply(ai):
    assert ai.complete("a") == completion("A #1")


def test_vision_sends_files_and_bytes_inline_and_urls_as_they_are(ai, provider, write):
    ai.vision("what?", [write("a.png", PNG), PNG, f"{provider.root}/b.png"])
    inline = f"data:image/png;base64,{base64.b64encode(PNG).decode()}"
    [[text, *images]] = provider.prompts
    assert text == {"type": "text", "text": "what?"}
    assert [image["image_url"]["url"] for image in images] == [inline, inline, f"{provider.root}/b.png"]


def test_embeddings_keep_the_order_of_their_texts(ai, provider):
    assert ai.embed("abc", model="e") == [3.0, 0.5]
    assert ai.embed(["a" * size for size in range(300)], model="e") == [[size, 0.5] for size in range(300)]
    assert ai.embed([], model="e") == []
    assert [len(texts) for texts in provider.prompts] == [1, 256, 44]


def test_equal_embeddings_are_made_once_and_equal_chats_every_time(ai):
    with Run() as run:
        vectors = [ai.embed("a") for _ in range(3)]
        answers = {ai.chat("a") for _ in range(3)}
    assert vectors == [[1.0, 0.5]] * 3
    assert answers == {"A #2", "A #3", "A #4"}
    assert run.stats["calls_shared"] == 2


def test_tokens_are_counted(ai):
    before = ai.usage()
    ai.chat("a")
    ai.embed(["a", "b"])
    assert ai.stream("a").text
    used = ai.usage() - before
    assert (used.requests, used.prompt_tokens, used.completion_tokens, used.total_tokens) == (3, 16, 6, 22)


def test_connections_are_reused(ai, provider):
    for _ in range(10):
        ai.chat("a")
        ai.http(provider.root)
    assert len({request.connection for request in provider.requests}) == 1


@pytest.mark.parametrize("schedule", ["ahead", "dataflow"])
def test_independent_calls_are_in_flight_together(ai, provider, schedule):
    @opportunistic(schedule=schedule)
    def ask_all(prompts):
        answers = ()
        for prompt in prompts:
            answers += (ai.chat(prompt),)
        return answers

    provider.usual = together(8)
    assert [text[0] for text in ask_all(tuple("abcdefgh"))] == list("ABCDEFGH")


def test_a_stream_is_read_as_it_arrives_while_other_calls_go_on(ai, provider):
    was_read = threading.Event()

    def slowly(exchange):
        exchange.begin_events()
        exchange.send_piece("first")
        exchange.send_piece(" second" if was_read.wait(PATIENCE) else " too late")
        exchange.end_events()

    provider.plan(slowly)
    stream = ai.stream("a")
    pieces = iter(stream)
    assert next(pieces) == "first"
    assert ai.chat("b") == "B #2"
    was_read.set()
    assert list(pieces) == [" second"]
    assert (stream.text, stream.finish_reason, stream.usage.total_tokens) == ("first second", "stop", 10)


def test_a_stream_may_be_cut_anywhere_and_hold_comments(ai, provider):
    def by_the_byte(exchange):
        exchange.begin_events()
        for byte in ': ping\r\n\r\ndata:{"choices":\r\ndata: [{"delta": {"content": "é"}}]}\r\n\r\n'.encode():
            exchange.send_chunk(bytes([byte]))
        exchange.end_events()

    provider.plan(by_the_byte)
    assert list(ai.stream("a")) == ["é"]


def test_a_server_that_cannot_stream_gives_one_piece(ai, provider):
    provider.plan(sending(completion("all of it")))
    assert list(ai.stream("a")) == ["all of it"]


def test_closing_a_stream_hangs_up(ai, provider):
    hung_up = threading.Event()

    def endless(exchange):
        exchange.begin_events()
        exchange.send_piece("first")
        if not exchange.rfile.read(1):
            hung_up.set()

    provider.plan(endless)
    with ai.stream("a") as stream:
        assert next(iter(stream)) == "first"
    assert hung_up.wait(PATIENCE)


def test_http_gets_and_posts(ai, provider):
    assert ai.http(f"{provider.root}/a?b=1", params={"c": "d e"}).text == "/A?B=1&C=D+E #1"
    provider.plan(sending({"ok": True}, 201, {"X-Count": 2, "Set-Cookie": "session=1"}))
    response = ai.http(provider.root, json={"a": 1})
    assert (response.status, response.json(), response.headers["x-count"]) == (201, {"ok": True}, "2")
    assert "set-cookie" not in response.headers
    ai.http(provider.root, "PUT", data={"a": "b c"})
    assert ai.http(provider.root, "HEAD").body == b""
    sent = [(request.method, request.body) for request in provider.requests]
    assert sent == [("GET", b""), ("POST", b'{"a":1}'), ("PUT", b"a=b+c"), ("HEAD", b"")]
    assert not any("Authorization" in request.headers for request in provider.requests)


def test_http_decodes_compression_and_character_sets(ai, provider):
    headers = {"Content-Encoding": "gzip", "Content-Type": "text/plain; charset=latin-1"}
    provider.plan(sending(gzip.compress(b"caf\xe9"), headers=headers))
    assert ai.http(provider.root).text == "café"


def test_http_follows_a_redirect_only_without_credentials(ai, provider):
    moved = sending(b"", 302, {"Location": "/new"})
    provider.plan(moved, answer, moved)
    assert ai.http(f"{provider.root}/old").text == "/NEW #2"
    with pytest.raises(ai.StatusError, match="redirects to /new"):
        ai.http(f"{provider.root}/old", headers={"X-Key": KEY})


def test_a_forked_child_makes_its_own_connections(python, write):
    program = """
import os
from atonce import ai
ai.chat("parent")
if os.fork() == 0:
    print(ai.chat("child"), flush=True)
    os._exit(0)
os.wait()
print(ai.chat("parent"))
"""
    assert python(write("fork.py", program)).stdout == "CHILD #2\nPARENT #3\n"
