"""An OpenAI-compatible server on loopback, which records what it is asked and misbehaves on request.

A reply is a function of the exchange. The usual one is `answer`, whose text is the prompt in capitals and the number of
the request, so that no two answers are equal.
"""

import json
import sys
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789abcdef"
PATIENCE = 30  # seconds to wait for what a correct client does at once
USAGE = {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10}


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        length = int(self.headers.get("Content-Length", 0))
        self.body = self.rfile.read(length)
        if len(self.body) == length:  # unless the client was killed
            self.server.take(self)(self)

    do_GET = do_POST = do_PUT = do_DELETE = do_HEAD = do_CONNECT = serve

    def log_message(self, *_):
        pass

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def prompt(self):
        """The last message of a chat, the texts to embed, or the path of any other request."""
        if self.path.endswith("/chat/completions"):
            return self.json["messages"][-1]["content"]
        return self.json["input"] if self.path.endswith("/embeddings") else self.path

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def send(self, content, status=200, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.begin(status, {"Content-Type": "application/json", "Content-Length": len(body), **(headers or {})})
        if self.command != "HEAD":
            self.wfile.write(body)

    def begin_events(self):
        self.begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})

    def send_chunk(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def send_event(self, document):
        self.send_chunk(f"data: {json.dumps(document)}\n\n".encode())

    def send_piece(self, text):
        self.send_event({"choices": [{"index": 0, "delta": {"content": text}, "finish_reason": None}]})

    def end_events(self):
        self.send_event({"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]})
        self.send_event({"choices": [], "usage": USAGE})
        self.send_chunk(b"data: [DONE]\n\n")
        self.send_chunk(b"")

    def hang_up(self):
        self.close_connection = True


def completion(*contents, finish_reason="stop", **members):
    messages = [{"role": "assistant", "content": content, **members} for content in contents]
    choices = [{"index": i, "message": each, "finish_reason": finish_reason} for i, each in enumerate(messages)]
    return {"id": "a", "object": "chat.completion", "created": 0, "model": "m", "choices": choices, "usage": USAGE}


def answer(exchange):
    text = f"{str(exchange.prompt).upper()} #{exchange.number}"
    if exchange.path.endswith("/embeddings"):
        vectors = [{"index": i, "embedding": [len(each), 0.5]} for i, each in enumerate(exchange.prompt)]
        exchange.send({"data": vectors[::-1], "usage": {"prompt_tokens": len(vectors)}})
    elif not exchange.path.endswith("/chat/completions"):
        exchange.send(text.encode(), headers={"Content-Type": "text/plain"})
    elif exchange.json.get("stream"):
        exchange.begin_events()
        for place, word in enumerate(text.split()):
            exchange.send_piece(f" {word}" if place else word)
        exchange.end_events()
    else:
        exchange.send(completion(text, *(f"{text}.{i}" for i in range(1, exchange.json.get("n", 1)))))


def sending(content, status=200, headers=None):
    return lambda exchange: exchange.send(content, status, headers)


def streaming(content, event):
    """A stream of one piece and then the lines of `event`, which ends as a good one does."""

    def reply(exchange):
        exchange.begin_events()
        exchange.send_piece(content)
        exchange.send_chunk(f"{event}\n\ndata: [DONE]\n\n".encode())
        exchange.send_chunk(b"")

    return reply


# Failed generations with status 200, as vLLM, SGLang, Mistral, DeepSeek, OpenRouter and llama.cpp report them.
_ERROR = {"code": 502, "message": "no slot"}
FAILED = {
    **{name: completion("half", finish_reason=name) for name in ("abort", "error", "insufficient_system_resource")},
    "choice": completion() | {"choices": [completion("half")["choices"][0] | {"error": _ERROR}]},
    "body": {"error": _ERROR},
    "object": {"object": "error", **_ERROR},
}
FAILED_EVENTS = {
    "abort": 'data: {"choices": [{"delta": {}, "finish_reason": "abort"}]}',
    "choice": f"data: {json.dumps({'choices': [{'delta': {}, 'error': _ERROR}]})}",
    "data": f"data: {json.dumps({'error': _ERROR})}",
    "field": f"error: {json.dumps(_ERROR)}",
    "type": "event: error\ndata: " + json.dumps("no slot"),
}


def refusal(status, message="no", headers=None, **members):
    return sending({"error": {"message": message, **members}}, status, headers)


def silence(exchange):
    exchange.server.closing.wait()
    exchange.hang_up()


def together(count, then=answer):
    """Replies only to `count` requests at a time, so a client that does not overlap them gets an error."""
    barrier = threading.Barrier(count, timeout=PATIENCE)

    def reply(exchange):
        try:
            barrier.wait()
        except threading.BrokenBarrierError:
            refusal(400, f"{count} requests were not in flight together")(exchange)
        else:
            then(exchange)

    return reply


class Request:
    """What an exchange was asked; the exchange itself goes on to the connection's next request."""

    def __init__(self, exchange):
        self.method, self.path, self.headers = exchange.command, exchange.path, exchange.headers
        self.body, self.prompt = exchange.body, exchange.prompt
        self.connection, self.time = exchange.client_address, time.monotonic()

    json = Exchange.json


class Provider(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Exchange)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.root = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self.requests = []
        self.usual = answer
        self.closing = threading.Event()
        self._planned = deque()
        self._lock = threading.Lock()

    def plan(self, *replies):
        """Sets the replies to the next requests. Those after them get the `usual` one."""
        self._planned.extend(replies)

    def take(self, exchange):
        with self._lock:
            self.requests.append(Request(exchange))
            exchange.number = len(self.requests)
            return self._planned.popleft() if self._planned else self.usual

    @property
    def prompts(self):
        return [request.prompt for request in self.requests]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # clients hang up on purpose
            super().handle_error(request, client_address)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
