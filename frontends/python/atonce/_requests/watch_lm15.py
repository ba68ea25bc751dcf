"""Watches the transports of `lm15`, which DSPy carries with it. They write to sockets themselves."""

from collections.abc import AsyncIterator, Iterator
from functools import wraps
from types import ModuleType
from typing import Any

from atonce._requests.exchanges import Exchange, is_wanted, open_exchange
from atonce._requests.replies import Reply


def _exchange_of(request: Any) -> Exchange | None:
    return open_exchange(request.url, request.headers, request.body) if is_wanted(request.method, request.url) else None


def _head(reply: Reply) -> dict[str, object]:
    return {"status": 200, "reason": "OK", "headers": reply.framed_headers(), "http_version": "HTTP/1.1"}


def _watch_sync(module: ModuleType) -> None:
    send = module.StdlibTransport.stream

    def recorded(chunks: Iterator[bytes], exchange: Exchange) -> Iterator[bytes]:
        with exchange:
            for data in chunks:
                exchange.add(data)
                yield data
            exchange.end()

    @wraps(send)
    def stream(transport: Any, request: Any) -> Any:
        if not (exchange := _exchange_of(request)):
            return send(transport, request)
        with exchange:
            if reply := exchange.look_up():
                return module.TransportResponse(**_head(reply), chunks=iter(reply.pieces()), release=lambda _: None)
            response = send(transport, request)
            if exchange.begin(response.status, response.headers, is_decoded=True):
                response._chunks = recorded(response._chunks, exchange)
            return response

    module.StdlibTransport.stream = stream


def _watch_async(module: ModuleType) -> None:
    send = module.StdlibAsyncTransport._do_stream

    async def replayed(reply: Reply) -> AsyncIterator[bytes]:
        for piece in reply.pieces():
            yield piece

    async def release(_: bool) -> None:
        """A stored reply holds no connection."""

    async def recorded(chunks: AsyncIterator[bytes], exchange: Exchange) -> AsyncIterator[bytes]:
        with exchange:
            async for data in chunks:
                exchange.add(data)
                yield data
            exchange.end()

    @wraps(send)
    async def _do_stream(transport: Any, request: Any) -> Any:
        if not (exchange := _exchange_of(request)):
            return await send(transport, request)
        with exchange:
            if reply := await exchange.look_up_async():
                return module.AsyncTransportResponse(**_head(reply), chunks=replayed(reply), release=release)
            response = await send(transport, request)
            if exchange.begin(response.status, response.headers, is_decoded=True):
                response._chunks = recorded(response._chunks, exchange)
            return response

    module.StdlibAsyncTransport._do_stream = _do_stream


def watch(module: ModuleType) -> None:
    (_watch_async if module.__name__.endswith("_async") else _watch_sync)(module)
