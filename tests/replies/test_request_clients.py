"""Each HTTP client's requests are kept and replayed, also when the client is first imported inside the call."""

import gzip
import importlib.util
import json
import zlib

import pytest

from support.provider import KEY, answer, completion

pytestmark = pytest.mark.long

HTTPX = """
    def send(document):
        import {0}
        with {0}.Client() as client, client.stream("POST", URL, json=document, headers=headers()) as reply:
            return b"".join(reply.iter_bytes())

    async def send_async(document):
        import {0}
        async with {0}.AsyncClient() as client:
            return (await client.post(URL, json=document, headers=headers())).content
"""
CLIENTS = {
    "httpx": HTTPX.format("httpx"),
    "httpx2": HTTPX.format("httpx2"),
    "requests": """
    def send(document):
        import requests
        return b"".join(requests.post(URL, json=document, headers=headers(), stream=True).iter_content(7))
    """,
    "urllib3": """
    def send(document):
        import urllib3
        return urllib3.PoolManager().request("POST", URL, body=json.dumps(document), headers=headers()).data
    """,
    "aiohttp": """
    async def send_async(document):
        import aiohttp
        async with aiohttp.ClientSession() as session, session.post(URL, json=document, headers=headers()) as reply:
            return b"".join([line async for line in reply.content])
    """,
    "http": """
    def send(document):
        import gzip, http.client
        connection = http.client.HTTPConnection(URL.split("/")[2])
        connection.request("POST", "/v1/chat/completions", json.dumps(document), headers())
        reply = connection.getresponse()
        content = b"".join(iter(lambda: reply.read(7), b""))
        return gzip.decompress(content) if reply.getheader("Content-Encoding") else content
    """,
}
PROGRAM = """
    def headers():
        return {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "X-Request-Id": os.urandom(8).hex()}

    class Answer:
        def __init__(self, content):
            self.read = lambda: text_of(content)  # which no store could hold

    @unordered
    def llm(prompt, stream):
        return Answer(send(body(prompt, stream=stream)))

    @unordered
    async def llm_async(prompt, stream):
        return Answer(await send_async(body(prompt, stream=stream)))

    for function in [llm] * ("send" in dir()) + [llm_async] * ("send_async" in dir()):
        for prompt, stream in [("a b", False), ("a b", False), ("a b", True), ("zip", False), ("zip it", True)]:
            print(function(prompt, stream).read())
"""


def compressed_on_request(exchange):
    text = f"ZIP #{exchange.number}"
    if not exchange.prompt.startswith("zip"):
        answer(exchange)
    elif exchange.json["stream"]:
        exchange.begin(200, {"Content-Type": "text/event-stream", "Content-Encoding": "gzip", "Connection": "close"})
        packer = zlib.compressobj(wbits=31)
        for event in (json.dumps({"choices": [{"delta": {"content": text}}]}), "[DONE]"):
            exchange.wfile.write(packer.compress(f"data: {event}\n\n".encode()) + packer.flush(zlib.Z_SYNC_FLUSH))
        exchange.wfile.write(packer.flush())
        exchange.hang_up()
    else:
        headers = {"Content-Encoding": "gzip", "Set-Cookie": "session=cookie-0123456789", "X-Echo": KEY}
        exchange.send(gzip.compress(json.dumps(completion(text)).encode()), headers=headers)


@pytest.mark.parametrize("client", CLIENTS)
def test_replies_are_replayed_without_a_server_or_a_key(resume, provider, store, client):
    if not importlib.util.find_spec(client):
        pytest.skip(f"needs {client}")
    provider.usual = compressed_on_request
    first = resume(CLIENTS[client] + PROGRAM)
    assert len(set(first.stdout.splitlines())) == len(first.stdout.splitlines()) >= 5
    provider.shutdown()
    provider.server_close()
    second = resume(CLIENTS[client] + PROGRAM, "--max-calls", 0, env={"OPENAI_API_KEY": None})
    assert (second.stdout, second.stats["calls"], first.stderr + second.stderr) == (first.stdout, 0, "")
    kept = b"".join(path.read_bytes() for path in store.parent.glob("answers.db*"))
    assert b"ZIP #" in kept and KEY.encode() not in kept and b"cookie-0123456789" not in kept


def test_the_openai_package_with_settings_that_it_hides(resume, provider):
    pytest.importorskip("openai")
    program = """
    import openai

    @pure
    def llm(prompt):
        return openai.chat.completions.create(**body(prompt)).choices[0].message.content

    @unordered
    def story():
        return openai.OpenAI().chat.completions.create(**body("a story", stream=True))

    for flavour in sys.argv[1:]:
        openai.default_headers = {"X-Flavour": flavour}
        print(llm("a"))
    print([chunk.choices[0].delta.content for chunk in story() if chunk.choices])
    """
    first = resume(program, "--schedule=sequential", "--", "x", "y", "x")
    assert first.stdout == "A #1\nA #2\nA #1\n['A', ' STORY', ' #3', None]\n"
    second = resume(program, "--", "y", "x", env={"OPENAI_API_KEY": None})
    assert (second.stdout, second.sent) == ("A #2\nA #1\n['A', ' STORY', ' #3', None]\n", [])


def test_a_mock_transport_leaves_no_reply_for_the_real_server(resume):
    pytest.importorskip("httpx")
    program = """
    import httpx

    def fake(request):
        return httpx.Response(200, json={"choices": [{"message": {"content": "fake"}}]})

    @unordered
    def llm(is_mock):
        client = httpx.Client(transport=httpx.MockTransport(fake) if is_mock else None)
        return text_of(client.post(URL, json=body("a")).content)

    print(llm("mock" in sys.argv))
    """
    assert [resume(program, "--", word).stdout for word in ("mock", "real")] == ["fake\n", "A #1\n"]


def test_nothing_is_patched_without_a_store_or_a_pure_call(run):
    program = """
    import http.client, threading
    before = http.client.HTTPConnection.request, threading.Thread.start, list(sys.meta_path)
    unordered(ask)("a"), ai.chat("b")
    print(before == (http.client.HTTPConnection.request, threading.Thread.start, sys.meta_path))
    """
    assert run(program).stdout == "True\n"
