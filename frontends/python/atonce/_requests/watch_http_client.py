"""Watches `http.client`, and with it `urllib`. The watcher of `urllib3` shares the handling of its responses."""

import io
from functools import wraps
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from atonce._requests.exchanges import Exchange, is_wanted, open_exchange
from atonce._requests.identity import text_headers
from atonce._requests.replies import Reply


class StoredSocket:
    """What `http.client.HTTPResponse` reads a stored reply from."""

    def __init__(self, reply: Reply) -> None:
        head = "HTTP/1.1 200 OK\r\n" + "".join(f"{name}: {value}\r\n" for name, value in reply.framed_headers())
        chunks = [b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*reply.pieces(), b""] if reply.is_stream()]
        self._content = head.encode("latin-1", "replace") + b"\r\n" + (b"".join(chunks) or reply.body)

    def makefile(self, mode: str) -> io.BufferedReader:
        return io.BufferedReader(io.BytesIO(self._content))


class _RecordedFile:
    """Stands for a response's socket file, and gives the exchange what is read from it, without the chunks' frames."""

    def __init__(self, file: Any, is_chunked: bool, exchange: Exchange) -> None:
        self._file, self._is_chunked, self._exchange = file, is_chunked, exchange
        self._unframed = bytearray()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def _saw(self, data: bytes, is_end: bool) -> bytes:
        if self._is_chunked:
            self._unframed += data
            self._take_chunks()
        else:
            self._exchange.add(data)
            if is_end:
                self._exchange.end()
        return data

    def _take_chunks(self) -> None:
        while start := self._unframed.find(b"\n") + 1:
            try:
                size = int(self._unframed[:start].partition(b";")[0].strip() or b"-1", 16)
            except ValueError:
                return self._exchange.give_up()
            if len(self._unframed) < start + size:
                return None
            end = start + max(size, 0)  # an empty line follows each chunk
            self._exchange.add(bytes(self._unframed[start:end]))
            del self._unframed[:end]
            if size == 0:
                self._exchange.end()

    def read(self, size: int | None = -1) -> bytes:
        data = self._file.read(size)
        return self._saw(data, size is None or size < 0 or len(data) < size)

    def read1(self, size: int = -1) -> bytes:
        data = self._file.read1(size)
        return self._saw(data, size != 0 and not data)

    def readline(self, size: int = -1) -> bytes:
        data = self._file.readline(size)
        return self._saw(data, size != 0 and not data)

    def readinto(self, buffer: Any) -> int:
        count: int = self._file.readinto(buffer)
        self._saw(bytes(memoryview(buffer).cast("B")[:count]), len(buffer) > 0 and not count)
        return count

    def close(self) -> None:
        self._exchange.give_up()
        self._file.close()


def record(response: Any, exchange: Exchange) -> None:
    """Lets the exchange see the body of an `http.client.HTTPResponse` as the program reads it."""
    if exchange.begin(response.status, response.getheaders()):
        response.fp = _RecordedFile(response.fp, response.chunked, exchange)


def whole_body(body: object, encoding: str) -> bytes | None:
    """A request's body as bytes; None for a file or an iterator, which only the client may read."""
    if isinstance(body, str):
        return body.encode(encoding)
    return bytes(body or b"") if isinstance(body, bytes | bytearray | memoryview | None) else None


def absolute_url(scheme: str, host: str, port: int | None, target: str) -> str:
    if not target.startswith("/"):  # a proxy is given the whole URL
        return target
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{port}{target}" if port else f"{scheme}://{host}{target}"


def _url_of(connection: Any, target: str) -> str:
    tunnel = connection._tunnel_host
    host, port = (tunnel, connection._tunnel_port) if tunnel else (connection.host, connection.port)
    return absolute_url("https" if connection.default_port == 443 else "http", host, port, target)


def watch(client: ModuleType) -> None:
    send, receive = client.HTTPConnection.request, client.HTTPConnection.getresponse
    awaited: WeakKeyDictionary[Any, Reply | Exchange] = WeakKeyDictionary()

    @wraps(send)
    def request(connection: Any, method: str, url: str, body: Any = None, headers: Any = {}, **options: Any) -> None:  # noqa: B006
        awaited.pop(connection, None)
        is_urllib3 = hasattr(connection, "socket_options")  # which is watched before it connects
        exchange = None
        if not is_urllib3 and is_wanted(method, url):
            exchange = open_exchange(_url_of(connection, url), text_headers(headers), whole_body(body, "latin-1"))
        if not exchange:
            send(connection, method, url, body, headers, **options)
            return
        with exchange:
            if not (reply := exchange.look_up()):
                send(connection, method, url, body, headers, **options)
        awaited[connection] = reply or exchange

    @wraps(receive)
    def getresponse(connection: Any) -> Any:
        found = awaited.pop(connection, None)
        if found is None:
            return receive(connection)
        if isinstance(found, Reply):
            response = connection.response_class(StoredSocket(found), method="POST")
            response.begin()
            return response
        with found:
            response = receive(connection)
            record(response, found)
            return response

    client.HTTPConnection.request, client.HTTPConnection.getresponse = request, getresponse
