"""Reads the reply of a streamed call ahead of the program, which would otherwise hold a connection open until it got
there.

Reading stops when the program reaches the call, so that it gets the rest piece by piece, as it arrives. A failure is
kept, and is raised where it happened in the stream.
"""

import sys
from collections import deque
from collections.abc import AsyncIterator, Iterator
from functools import cache
from typing import Any

from atonce import _engine


class _Begun:
    """The body of an httpx response, of which the first pieces have been read."""

    def __init__(self, stream: Any, rest: Any) -> None:
        self.stream, self.rest = stream, rest
        self.pieces: deque[bytes] = deque()
        self.failure: Exception | None = None
        self.is_closed = False


class _Body(_Begun):
    def __iter__(self) -> Iterator[bytes]:
        while self.pieces:
            yield self.pieces.popleft()
        if self.failure:
            raise self.failure
        yield from self.rest

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            self.stream.close()


class _AsyncBody(_Begun):
    async def __aiter__(self) -> AsyncIterator[bytes]:
        while self.pieces:
            yield self.pieces.popleft()
        if self.failure:
            raise self.failure
        async for piece in self.rest:
            yield piece

    async def aclose(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            await self.stream.aclose()


@cache
def _accepted_by(package: str, body: type, base: str) -> Any:
    """Derives a class from `body` and httpx's class `base`, since httpx accepts no other body."""
    return type(body.__name__, (body, getattr(sys.modules[package], base)), {})


def _unread_response(result: object) -> Any:
    """Returns the httpx response in an SDK's result if its body is still unread, and otherwise None.

    The SDKs keep it as `response` in a stream, and as `http_response` in a raw reply.
    """
    attributes = getattr(result, "__dict__", {})
    response: Any = attributes.get("response") or attributes.get("http_response")
    is_open = type(response).__module__.startswith("httpx") and not response.is_closed
    return response if is_open and not response.is_stream_consumed else None


def _package_of(response: object) -> str:
    return type(response).__module__.partition(".")[0]


def read_ahead(call: _engine.Call, result: object) -> None:
    if call.is_reached() or (response := _unread_response(result)) is None:
        return
    body = _accepted_by(_package_of(response), _Body, "SyncByteStream")(response.stream, iter(response.stream))
    response.stream = body
    try:
        for piece in body.rest:
            body.pieces.append(piece)
            if call.is_reached():
                return
    except Exception as error:
        body.failure = error
    body.close()


async def read_ahead_async(call: _engine.Call, result: object) -> None:
    if call.is_reached() or (response := _unread_response(result)) is None:
        return
    body = _accepted_by(_package_of(response), _AsyncBody, "AsyncByteStream")(response.stream, aiter(response.stream))
    response.stream = body
    try:
        async for piece in body.rest:
            body.pieces.append(piece)
            if call.is_reached():
                return
    except Exception as error:
        body.failure = error
    await body.aclose()
