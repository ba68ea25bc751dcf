"""When two requests are the same: by their URL, their body and the headers that may choose behaviour.

A header counts unless its name shows that it is a credential or only describes this one sending. Counting one too many
costs a second payment, while leaving one out could give a wrong answer.
"""

import json
import re
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from atonce import _engine

Headers = list[tuple[str, str]]

_CREDENTIAL = re.compile(
    r"(.*[-_])?(auth|authorization|authenticate|key|apikey|token|secret|password|signature|credentials?|cookie)([-_].*)?"
)
_INCIDENTAL = re.compile(
    r"host|connection|keep-alive|te|expect|date|user-agent|(http-)?referer|x-title|accept-encoding|content-length"
    r"|transfer-encoding|proxy-.*|traceparent|tracestate|baggage|b3|openai-(organization|project)"
    r"|(x-)?(stainless|amz-sdk|fern|b3|datadog)-.*|x-amz-(date|content-sha256|user-agent)|x-goog-api-client"
    r"|x-ms-useragent|(.*-)?((request|correlation|invocation|call|trace|span)-?id|trace|retry-count|timeout)"
)
_INCIDENTAL_FIELDS = {"request_id", "litellm_call_id"}
_MODEL_IN_PATH = re.compile(r"/(?:models?|deployments)/([^/:]+)")
_BOUNDARY = re.compile(r'boundary="?([^";]+)')


def is_credential(header: str) -> bool:
    return bool(_CREDENTIAL.fullmatch(header.lower()))


def text_headers(headers: Mapping[Any, Any] | Iterable[tuple[Any, Any]] | None) -> Headers:
    """Any client's headers as pairs of texts."""
    pairs = headers.items() if isinstance(headers, Mapping) else headers or ()
    return [(_text(name), _text(value)) for name, value in pairs]


def _text(value: object) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)


def _digest(content: str | bytes) -> bytes:
    return sha256(content.encode(errors="surrogatepass") if isinstance(content, str) else content).digest()


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return document if isinstance(document, dict) else {}


class Request:
    """A POST. `parts` has a digest of each part that counts, under a name that a message can show."""

    def __init__(self, url: str, headers: Headers, body: bytes) -> None:
        self.fields = _json_object(body)
        self.parts: dict[str, bytes] = {}
        self.secrets: list[str] = []
        address = urlsplit(url)
        self.path, self.size = address.path, len(body)
        self.server = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}"
        self._add_url(url)
        boundary = self._add_headers(headers)
        if not self.fields:
            self.parts["the body"] = _digest(body.replace(boundary.encode(), b"") if boundary else body)
        for name, value in self.fields.items():
            if name == "api_key":
                self._add_secret(str(value))
            elif name not in _INCIDENTAL_FIELDS:
                self.parts[f"the field {name}"] = _digest(json.dumps(value))

    @property
    def model(self) -> str:
        """The model that is asked for, which some providers name in the path."""
        if isinstance(model := self.fields.get("model"), str):
            return model
        named = _MODEL_IN_PATH.search(self.path)
        return unquote(named[1]) if named else "unknown"

    def digest(self, *scope: object) -> bytes:
        """Equal requests have equal digests if their `scope`, which is made of plain values, is equal too."""
        return _digest(repr((sorted(self.parts.items()), scope)))

    def _add_secret(self, text: str | None) -> None:
        secret = (text or "").strip().rpartition(" ")[2]  # without a word such as "Bearer"
        if len(secret) >= _engine.SHORTEST_KEY:
            self.secrets.append(secret)

    def _add_url(self, url: str) -> None:
        address = urlsplit(url)
        self._add_secret(address.password)
        query = []
        for name, value in parse_qsl(address.query, keep_blank_values=True):
            if re.fullmatch(_engine.SECRET_PARAMETER, name):
                self._add_secret(value)
            else:
                query.append((name, value))
        usual_port = ":443" if address.scheme == "https" else ":80"
        host = address.netloc.rpartition("@")[2].lower().removesuffix(usual_port)
        self.parts["the URL"] = _digest(repr((address.scheme, host, address.path, query)))

    def _add_headers(self, headers: Headers) -> str | None:
        """Returns the random text that separates the parts of a form, if there is one."""
        boundary = None
        values: dict[str, list[str]] = {}
        for name, value in headers:
            name = name.lower()
            if name == "content-type" and (found := _BOUNDARY.search(value)):
                boundary, value = f"--{found[1]}", _BOUNDARY.sub("", value)
            if is_credential(name):
                self._add_secret(value)
            elif not _INCIDENTAL.fullmatch(name):
                values.setdefault(name, []).append(value)
        self.parts.update((f"the header {name}", _digest(repr(each))) for name, each in values.items())
        return boundary
