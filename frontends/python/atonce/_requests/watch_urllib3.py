"""Watches `urllib3`, and with it `requests` and `botocore`."""

import http.client
import inspect
from contextvars import ContextVar
from functools import wraps
from types import ModuleType
from typing import Any

from atonce._requests.exchanges import Exchange, is_wanted, open_exchange
from atonce._requests.identity import text_headers
from atonce._requests.replies import Reply
from atonce._requests.watch_http_client import StoredSocket, absolute_url, record, whole_body

_is_sending = ContextVar("atonce_is_sending", default=False)  # `urlopen` calls itself to retry


def _record(response: Any, exchange: Exchange, is_decoded: bool) -> None:
    if response._original_response.fp:
        record(response._original_response, exchange)
    elif exchange.begin(response.status, text_headers(response.headers), is_decoded=is_decoded):
        exchange.add(response.data or b"")
        exchange.end()


def watch(urllib3: ModuleType) -> None:
    send = urllib3.HTTPConnectionPool.urlopen
    signature = inspect.signature(send)

    def replay(reply: Reply, url: str, given: dict[str, Any]) -> Any:
        inner = http.client.HTTPResponse(StoredSocket(reply), method="POST")  # type: ignore[arg-type]
        inner.begin()
        options = {name: given.get(name, True) for name in ("preload_content", "decode_content")}
        return urllib3.HTTPResponse(
            inner, inner.getheaders(), 200, version=11, reason="OK", original_response=inner, request_url=url, **options
        )

    @wraps(send)
    def urlopen(pool: Any, method: str, url: str, *arguments: Any, **keywords: Any) -> Any:
        if _is_sending.get() or not is_wanted(method, url):
            return send(pool, method, url, *arguments, **keywords)
        given = {**signature.bind(pool, method, url, *arguments, **keywords).arguments, **keywords}
        address = absolute_url(pool.scheme, pool.host, pool.port, url)
        headers = text_headers(pool.headers if given.get("headers") is None else given["headers"])
        exchange = open_exchange(address, headers, whole_body(given.get("body"), "utf-8"))
        if not exchange:
            return send(pool, method, url, *arguments, **keywords)
        with exchange:
            if reply := exchange.look_up():
                return replay(reply, url, given)
            token = _is_sending.set(True)
            try:
                response = send(pool, method, url, *arguments, **keywords)
            finally:
                _is_sending.reset(token)
            _record(response, exchange, given.get("decode_content", True))
            return response

    urllib3.HTTPConnectionPool.urlopen = urlopen
