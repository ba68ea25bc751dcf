"""Watches `httpx` and its successors at their own transports, so that a mock transport's replies are never stored."""

from collections.abc import AsyncIterator, Iterator
from functools import wraps
from types import ModuleType
from typing import Any

from atonce._requests.exchanges import Exchange, is_wanted, open_exchange
from atonce._requests.identity import text_headers
from atonce._requests.replies import Reply


class _Replayed:
    def __init__(self, reply: Reply) -> None:
        self._pieces = reply.pieces()

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._pieces)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for piece in self._pieces:
            yield piece


class _Recorded:
    def __init__(self, stream: Any, exchange: Exchange) -> None:
        self._stream, self._exchange = stream, exchange

    def __iter__(self) -> Iterator[bytes]:
        with self._exchange:
            for data in self._stream:
                self._exchange.add(data)
                yield data
            self._exchange.end()

    def __aiter__(self) -> "_Recorded":
        self._chunks = aiter(self._stream)
        return self

    async def __anext__(self) -> bytes:
        with self._exchange:
            data: bytes | None = await anext(self._chunks, None)
        if data is None:
            self._exchange.end()
            raise StopAsyncIteration
        self._exchange.add(data)
        return data

    def close(self) -> None:
        self._exchange.give_up()
        self._stream.close()

    async def aclose(self) -> None:
        self._exchange.give_up()
        if close_chunks := getattr(getattr(self, "_chunks", None), "aclose", None):
            await close_chunks()
        await self._stream.aclose()


def watch(httpx: ModuleType) -> None:
    send, send_async = httpx.HTTPTransport.handle_request, httpx.AsyncHTTPTransport.handle_async_request
    streams = httpx.SyncByteStream, httpx.AsyncByteStream
    replayed, recorded = type("Replayed", (_Replayed, *streams), {}), type("Recorded", (_Recorded, *streams), {})

    def exchange_of(request: Any, body: bytes) -> Exchange | None:
        return open_exchange(str(request.url), text_headers(request.headers.raw), body)

    def replay(reply: Reply) -> Any:
        headers = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in reply.framed_headers()]
        return httpx.Response(200, headers=headers, stream=replayed(reply))

    def record(response: Any, exchange: Exchange) -> Any:
        if exchange.begin(response.status_code, text_headers(response.headers.raw)):
            response.stream = recorded(response.stream, exchange)
        return response

    @wraps(send)
    def handle_request(transport: Any, request: Any) -> Any:
        exchange = exchange_of(request, request.read()) if is_wanted(request.method, request.url) else None
        if not exchange:
            return send(transport, request)
        with exchange:
            reply = exchange.look_up()
            return replay(reply) if reply else record(send(transport, request), exchange)

    @wraps(send_async)
    async def handle_async_request(transport: Any, request: Any) -> Any:
        exchange = exchange_of(request, await request.aread()) if is_wanted(request.method, request.url) else None
        if not exchange:
            return await send_async(transport, request)
        with exchange:
            reply = await exchange.look_up_async()
            return replay(reply) if reply else record(await send_async(transport, request), exchange)

    httpx.HTTPTransport.handle_request = handle_request
    httpx.AsyncHTTPTransport.handle_async_request = handle_async_request
