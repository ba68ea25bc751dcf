"""Each way in which a request or its reply goes wrong gives a clear exception, and none gives a key away."""

import gzip
import shutil
import socket
import ssl
import threading
import traceback

import pytest

from support.process import run
from support.provider import KEY, PATIENCE, Exchange, Provider, completion, refusal, sending, silence


def test_a_missing_key_is_named(ai, provider, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    provider.plan(refusal(401, "You did not provide an API key"))
    with pytest.raises(ai.AuthenticationError, match="status 401: You did not .*; OPENAI_API_KEY is not set"):
        ai.chat("a")
    assert "Authorization" not in provider.requests[0].headers


def test_a_refused_connection(ai, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", url := f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
        with pytest.raises(ai.NetworkError, match=f"POST {url}/chat/completions: .*is the server running"):
            ai.chat("a")


@pytest.mark.parametrize("function", ["chat", "stream", "embed"])
@pytest.mark.parametrize(
    ("status", "kind"),
    [(400, "StatusError"), (401, "AuthenticationError"), (429, "RateLimitError"), (500, "ServerError")],
)
def test_a_status_has_its_class_and_the_servers_reason(ai, provider, function, status, kind):
    provider.plan(refusal(status, f"not with {KEY}"))
    with pytest.raises(getattr(ai, kind), match=rf"status {status}: not with \[hidden\]") as caught:
        getattr(ai, function)("a")
    assert caught.value.status_code == status
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_a_gateways_page_is_shortened(ai, provider):
    provider.plan(sending(b"<html>\n<h1>Bad Gateway</h1>" + b"x" * 100_000, 502))
    with pytest.raises(ai.ServerError, match="status 502: <html> <h1>Bad Gateway") as caught:
        ai.chat("a")
    assert len(str(caught.value)) < 600


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "the reply is empty"),
        (b'{"choices": [', "the reply is not JSON"),
        (b"\xff\xfe\x00", "the reply is not JSON"),
        pytest.param(b"[" * 200_000, "the reply is not JSON", id="deep"),
        ([1], "not a JSON object"),
        ({"choices": []}, "holds no answer"),
        ({"choices": [{"message": 3}]}, "holds no answer"),
        ({"error": {"message": "overloaded"}}, "reports an error: overloaded"),
        (completion(None), "has no text"),
        (completion(None, refusal="I cannot"), "refused: I cannot"),
        (completion("", finish_reason="length"), "cut off before its first word"),
        (completion("a", finish_reason="content_filter"), "content filter"),
    ],
)
def test_a_reply_without_an_answer(ai, provider, content, message):
    provider.plan(sending(content))
    with pytest.raises(ai.ReplyError, match=message):
        ai.chat("a")


def test_an_answer_that_is_cut_off(ai, provider):
    provider.usual = sending(completion('{"a": ', finish_reason="length"))
    assert ai.chat("a", max_tokens=3) == '{"a": '
    with pytest.warns(RuntimeWarning, match="cut off"):
        ai.chat("a")
    with pytest.raises(ai.ReplyError, match="JSON answer was cut off"):
        ai.chat("a", json=True, max_tokens=3)


@pytest.mark.parametrize("data", [None, [], [{"embedding": "a"}], [{"embedding": [None]}], [3]])
def test_malformed_embeddings(ai, provider, data):
    provider.plan(sending({"data": data}))
    with pytest.raises(ai.ReplyError, match="does not hold a vector"):
        ai.embed("a")


def test_a_reply_that_breaks_off(ai, provider):
    def half(exchange):
        exchange.begin(200, {"Content-Length": 100})
        exchange.hang_up()

    provider.plan(half)
    with pytest.raises(ai.NetworkError, match="dropped before the reply ended"):
        ai.chat("a")


@pytest.mark.parametrize(
    ("ending", "kind", "message"),
    [
        (Exchange.hang_up, "NetworkError", "dropped before the reply ended"),
        (lambda exchange: exchange.send_chunk(b""), "NetworkError", "ended before the answer did"),
        (lambda exchange: exchange.send_chunk(b"data: {oops\n\n"), "ReplyError", "not JSON: {oops"),
        (lambda exchange: exchange.send_event({"choices": [3]}), "ReplyError", "malformed"),
        (lambda exchange: exchange.send_event({"error": {"message": "overloaded"}}), "ReplyError", "overloaded"),
        (silence, "Timeout", "timed out after 0.2 seconds"),
    ],
)
def test_a_stream_that_breaks_gives_its_pieces_and_then_raises(ai, provider, ending, kind, message):
    def broken(exchange):
        exchange.begin_events()
        exchange.send_piece("first")
        ending(exchange)

    provider.usual = broken
    ai.configure(retries=100)  # until the first piece comes in time
    pieces = iter(ai.stream("a", timeout=0.2 if ending is silence else None))
    assert next(pieces) == "first"
    with pytest.raises(getattr(ai, kind), match=message):
        next(pieces)


def test_a_stream_with_a_malformed_piece_hangs_up(ai, provider):
    hung_up = threading.Event()

    def garbled(exchange):
        exchange.begin_events()
        exchange.send_piece("first")
        exchange.send_chunk(b"data: {oops\n\n")
        exchange.rfile.read(1)
        hung_up.set()

    provider.plan(garbled)
    stream = ai.stream("a")
    pytest.raises(ai.ReplyError, list, stream)
    assert hung_up.wait(PATIENCE)


def test_a_server_that_never_answers(ai, provider):
    provider.plan(silence)
    with pytest.raises(TimeoutError, match="timed out after 0.1 seconds"):
        ai.chat("a", timeout=0.1)


@pytest.mark.parametrize("value", ["a\r\nX-Other: b", "a\nb", "a\rb", "a\0b"])
def test_a_line_break_in_a_header_is_refused(ai, provider, value):
    for call in (
        lambda: ai.http(provider.root, headers={"X-Name": value}),
        lambda: ai.http(provider.root, headers={value: "a"}),
        lambda: ai.chat("a", headers={"X-Name": value}),
        lambda: ai.chat("a", api_key=value),
    ):
        with pytest.raises(ai.RequestError, match="line break|null character"):
            call()
    assert not provider.requests


def test_http_takes_only_http_and_https(ai, provider, write):
    file = write("private.txt", "private").as_uri()
    for url in (file, provider.root.replace("http", "ftp"), provider.root.removeprefix("http://")):
        with pytest.raises(ai.RequestError, match="must start with http:// or https://"):
            ai.http(url)
    provider.plan(sending(b"", 302, {"Location": file}))
    with pytest.raises(ai.NetworkError, match="file"):
        ai.http(provider.root)


def test_redirects_in_a_circle_end(ai, provider):
    provider.usual = sending(b"", 302, {"Location": "/"})
    with pytest.raises(ai.NetworkError, match="redirects"):
        ai.http(provider.root)


def test_a_replys_size_is_capped(ai, provider):
    provider.usual = sending(b"x" * 1000)
    assert len(ai.http(provider.root, max_bytes=1000).body) == 1000
    with pytest.raises(ai.ReplyError, match="larger than the limit of 999 bytes"):
        ai.http(provider.root, max_bytes=999)


def test_the_cap_holds_by_default_and_counts_what_a_reply_expands_to(ai, provider):
    provider.usual = sending(gzip.compress(bytes(65 << 20), 1), headers={"Content-Encoding": "gzip"})
    with pytest.raises(ai.ReplyError, match=f"larger than the limit of {64 << 20} bytes"):
        ai.chat("a")


def test_http_may_leave_the_status_to_its_caller(ai, provider):
    provider.usual = sending(b"gone", 404)
    assert ai.http(provider.root, check=False).status == 404
    with pytest.raises(ai.StatusError, match="status 404: gone"):
        ai.http(provider.root)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ai: ai.chat(3), "a prompt must be"),
        (lambda ai: ai.chat([]), "a prompt must be"),
        (lambda ai: ai.chat("a", n=0), "n must be"),
        (lambda ai: ai.chat("a", seed=object()), "cannot be written as JSON"),
        (lambda ai: ai.chat("a", stream=True), "call atonce.ai.stream"),
        (lambda ai: ai.chat("a", retries=2), "atonce.ai.configure"),
        (lambda ai: ai.chat("a", base_url="127.0.0.1"), "OPENAI_BASE_URL"),
        (lambda ai: ai.chat("a", api_key=5), "api_key must be a string"),
        (lambda ai: ai.chat("a", timeout="5"), "timeout must be"),
        (lambda ai: ai.chat("a", headers={"X-Count": 5}), "must be strings"),
        (lambda ai: ai.http(5), "url must be a string"),
        (lambda ai: ai.http("", data=5), "data must be"),
        (lambda ai: ai.vision("a", None), "an image must be a URL"),
        (lambda ai: ai.stream("a", n=2), "call atonce.ai.chat"),
        (lambda ai: ai.embed([1]), "a string or a list of strings"),
        (lambda ai: ai.vision("a", "missing.png"), "cannot read the image missing.png"),
        (lambda ai: ai.vision("a", b"text"), "must be a PNG"),
    ],
)
def test_a_wrong_call_is_not_sent(ai, provider, call, message):
    with pytest.raises(ai.RequestError, match=message):
        call(ai)
    assert not provider.requests


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")
@pytest.mark.parametrize(("address", "trusted", "accepted"), [(1, True, True), (1, False, False), (2, True, False)])
def test_certificates_and_their_names_are_verified(ai, tmp_path, monkeypatch, address, trusted, accepted):
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out cert"
    run("openssl", *options.split(), "-addext", f"subjectAltName=IP:127.0.0.{address}", cwd=tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert") if trusted else "")
    with Provider(tls) as secure:
        if accepted:
            assert ai.chat("a", base_url=secure.url) == "A #1"
            return
        with pytest.raises(ai.NetworkError, match="certificate") as caught:
            ai.chat("a", base_url=secure.url)
        assert not caught.value.retryable
        assert not secure.requests


def test_the_proxy_variables_are_obeyed(python, provider):
    ask = "from atonce import ai; ai.chat('a')"
    with Provider() as proxy:
        python("-c", ask, env={"http_proxy": proxy.root, "no_proxy": None, "NO_PROXY": None})
        python("-c", ask, env={"http_proxy": proxy.root, "no_proxy": "127.0.0.1"})
    assert [request.path for request in proxy.requests] == [f"{provider.url}/chat/completions"]
    assert len(provider.requests) == 1


def test_keys_reach_no_trace_store_or_message(atonce, provider, write, tmp_path):
    secrets = {name: f"{name}-secret-0123456789" for name in ("option", "header", "query", "params", "password")}
    program = f"""
import os, sys
from atonce import ai, unordered
root, secrets = sys.argv[1], {secrets!r}

@unordered
def echo(text):
    return text

ai.chat("a")
ai.chat("a", api_key=secrets["option"])
ai.http(root, headers={{"X-Subscription": secrets["header"]}})
ai.http(root + "/?key=" + secrets["query"], params={{"api_key": secrets["params"]}})
ai.http(root.replace("//", "//ann:" + secrets["password"] + "@"))
echo(os.environ["OPENAI_API_KEY"])
ai.chat("refused")
"""
    provider.plan(*[sending(completion("fine"))] * 5, refusal(401, f"Incorrect API key provided: {KEY}"))
    kept = tmp_path / "kept"
    kept.mkdir()
    options = ["--trace", kept / "trace.jsonl", "--store", kept / "store.db"]
    done = atonce("run", write("keys.py", program), "--schedule=sequential", *options, "--", provider.root, status=1)
    assert "AuthenticationError" in done.stderr
    written = done.stderr + "".join(file.read_text("latin-1") for file in kept.iterdir())
    assert [secret for secret in [KEY, *secrets.values()] if secret in written] == []
