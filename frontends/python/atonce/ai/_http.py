"""Requests to any stateless HTTP API."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from atonce import _engine
from atonce.ai._errors import ReplyError, RequestError
from atonce.ai._exchange import Exchange, check_texts, encode_json
from atonce.ai._settings import external


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]  # by name in lower case, without cookies
    body: bytes

    @property
    def text(self) -> str:
        """The body in the character set that the server names, or else in UTF-8."""
        named = re.search(r'charset="?([\w-]+)', self.headers.get("content-type", ""), re.IGNORECASE)
        try:
            return self.body.decode(named[1] if named else "utf-8", errors="replace")
        except (LookupError, UnicodeError):
            return self.body.decode(errors="replace")

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError) as error:
            raise ReplyError(f"the reply is not JSON: {error}") from None


def _content(document: object, data: str | bytes | Mapping[str, Any] | None) -> tuple[bytes | None, str | None]:
    if document is not None and data is not None:
        raise RequestError("give json or data, not both")
    if document is not None:
        return encode_json(document), "application/json"
    if isinstance(data, Mapping):
        return urlencode(data, doseq=True).encode(), "application/x-www-form-urlencoded"
    if isinstance(data, str):
        return data.encode(), "text/plain; charset=utf-8"
    if isinstance(data, bytes | bytearray):
        return bytes(data), "application/octet-stream"
    if data is not None:
        raise RequestError(f"data must be a string, bytes or a dict, not {type(data).__name__}")
    return None, None


@external("unordered", limited=False)
def http(
    url: str,
    method: str | None = None,
    *,
    params: Mapping[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
    json: Any = None,
    data: str | bytes | Mapping[str, Any] | None = None,
    timeout: float | None = None,
    max_bytes: int = _engine.REQUEST_DEFAULT_MAX_BYTES,
    check: bool = True,
) -> Response:
    """A GET, or with `json` or `data` a POST. It may be made early and more than once, so it should change nothing.

    A status outside 200 to 299 raises a `StatusError`, unless `check` is false.
    """
    check_texts(url=url, method=method)
    body, content_type = _content(json, data)
    sent = dict(headers or {})
    if content_type and not any(name.lower() == "content-type" for name in sent):
        sent["Content-Type"] = content_type
    if params:
        url = url.partition("#")[0]
        url += ("&" if "?" in url else "?") + urlencode(params, doseq=True)
    method = method or ("GET" if body is None else "POST")

    exchange = Exchange(_engine.start_request, method, url, body, headers=sent, timeout=timeout, max_bytes=max_bytes)
    status, received, content = exchange.reply(any_status=not check)
    received.pop("set-cookie", None)
    return Response(status, dict(sorted(received.items())), content)
