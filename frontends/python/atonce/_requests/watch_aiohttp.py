"""Watches `aiohttp`, as the innermost of a request's middlewares."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from functools import partial, wraps
from types import ModuleType, SimpleNamespace
from typing import Any

from atonce._requests.exchanges import Exchange, is_wanted, open_exchange
from atonce._requests.identity import text_headers
from atonce._requests.replies import Reply


def _replay(aiohttp: ModuleType, reply: Reply, request: Any) -> Any:
    loop = asyncio.get_running_loop()
    parts = {
        "writer": None,
        "continue100": None,
        "timer": None,
        "request_info": request.request_info,
        "traces": [],
        "loop": loop,
        "session": request.session,
        "stream_writer": SimpleNamespace(output_size=0),
    }
    known = inspect.signature(aiohttp.ClientResponse).parameters
    response = request.response_class("POST", request.url, **{name: parts[name] for name in parts if name in known})
    headers = reply.framed_headers()
    response.version, response.status, response.reason = aiohttp.HttpVersion11, 200, "OK"
    response._headers = aiohttp.client_reqrep.CIMultiDictProxy(aiohttp.client_reqrep.CIMultiDict(headers))
    response._raw_headers = tuple((name.encode(), value.encode()) for name, value in headers)

    def ignore(**_: object) -> None:
        """There is no connection to hold back."""

    protocol = SimpleNamespace(pause_reading=ignore, resume_reading=ignore, _reading_paused=False, connected=True)
    response.content = aiohttp.StreamReader(protocol, max(len(reply.body), 2**16), loop=loop)
    for piece in reply.pieces():
        response.content.begin_http_chunk_receiving()
        response.content.feed_data(piece)
        response.content.end_http_chunk_receiving()
    response.content.feed_eof()
    return response


class _BodyEnd:
    """A callback for the end of a body. It also holds the exchange, for which aiohttp's reader has no attribute."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange

    def __call__(self) -> None:
        self.exchange.end()


def _recording_reader(reader_type: Any) -> type:
    def exchanges_of(reader: Any) -> list[Exchange]:
        return [each.exchange for each in reader._eof_callbacks if isinstance(each, _BodyEnd)]

    def feed_data(reader: Any, data: bytes, *rest: Any) -> Any:
        for exchange in exchanges_of(reader):
            exchange.add(data)
        return reader_type.feed_data(reader, data, *rest)

    def set_exception(reader: Any, *arguments: Any, **keywords: Any) -> None:
        for exchange in exchanges_of(reader):
            exchange.give_up()
        reader_type.set_exception(reader, *arguments, **keywords)

    members = {"__slots__": (), "feed_data": feed_data, "set_exception": set_exception}
    return type(reader_type.__name__, (reader_type,), members)


def watch(aiohttp: ModuleType) -> None:
    send = aiohttp.ClientSession._request
    has_middlewares = "middlewares" in inspect.signature(send).parameters  # from version 3.12
    recording_reader = _recording_reader(aiohttp.StreamReader)

    def record(response: Any, exchange: Exchange, is_decoded: bool) -> Any:
        content = response.content
        if type(content) is not aiohttp.StreamReader or content.exception():
            exchange.give_up()
        elif exchange.begin(response.status, text_headers(response.raw_headers), is_decoded=is_decoded):
            exchange.add(b"".join(content._buffer))
            content.__class__ = recording_reader
            content.on_eof(_BodyEnd(exchange))
        return response

    async def middleware(is_decoded: bool, request: Any, handler: Callable[[Any], Awaitable[Any]]) -> Any:
        if not is_wanted(request.method, request.url):
            return await handler(request)
        body = request.body if isinstance(request.body, bytes) else await request.body.as_bytes()
        if not (exchange := open_exchange(str(request.url), text_headers(request.headers), body)):
            return await handler(request)
        with exchange:
            reply = await exchange.look_up_async()
            return _replay(aiohttp, reply, request) if reply else record(await handler(request), exchange, is_decoded)

    @wraps(send)
    async def _request(session: Any, method: str, url: Any, **options: Any) -> Any:
        if not is_wanted(method, f"/{url}"):  # the URL may be relative to the session's
            return await send(session, method, url, **options)
        if has_middlewares:
            others, is_decoded = options.get("middlewares"), options.get("auto_decompress")
            innermost = partial(middleware, session.auto_decompress if is_decoded is None else is_decoded)
            options["middlewares"] = (*((session._middlewares or ()) if others is None else others), innermost)
        elif exchange := open_exchange(str(url), [], None):
            await exchange.look_up_async()
        return await send(session, method, url, **options)

    aiohttp.ClientSession._request = _request
