"""POSTs to the endpoints of models, through requests and httpx. Every other request is left alone."""

import json
from collections.abc import Mapping
from functools import cached_property
from inspect import signature
from typing import Any

from atonce._catalog.inspection import InOrder, Inspection, NoModelCall, Rules
from atonce._catalog.provider import check_fields
from atonce._requests import endpoints


def _fields_of(given: dict[str, Any]) -> Mapping[str, Any]:
    body = next((given[name] for name in ("data", "content", "json") if given.get(name) is not None), None)
    if body is not given.get("json"):
        try:
            body = json.loads(body) if isinstance(body, str | bytes) else None
        except (ValueError, RecursionError):
            body = None
    if type(body) is not dict or given.get("files"):
        raise NoModelCall
    return body


class _Client(Rules):
    @cached_property
    def _parameters(self) -> list[str]:
        return list(signature(self.function).parameters)

    def _given(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
        return dict(zip(self._parameters, arguments, strict=False)) | keywords

    def _url_of_post(self, given: dict[str, Any]) -> str:
        """Returns the URL of a POST. It is empty for any other method, or if finding it would run the user's code."""
        method, url = given.get("method", "POST"), given.get("url")
        is_text = type(url) is str or type(url).__module__.startswith("httpx")
        is_post = type(method) is str and method.upper() == "POST"
        return self.whole_url(given.get("self"), str(url)) if is_post and is_text else ""

    def may_be_for_model(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
        return endpoints.may_be_for_model("POST", self._url_of_post(self._given(arguments, keywords)))

    def check(self, arguments: tuple[Any, ...], keywords: dict[str, Any], is_whole: bool) -> None:
        given = self._given(arguments, keywords)
        if (is_whole or "url" in given) and not self.may_be_for_model(arguments, keywords):
            raise NoModelCall
        if is_whole:
            if not endpoints.is_for_model(self._url_of_post(given), fields := _fields_of(given)):
                raise NoModelCall
            if given.get("stream"):
                raise InOrder("its reply would hold a connection until it was read")
            check_fields(fields)
        Inspection(self).run(given.values())

    def whole_url(self, client: Any, url: str) -> str:
        return url


class Requests(_Client):
    """Threads may share a session, because its pool of connections and its jar of cookies have locks."""

    def check_object(self, thing: Any, names: list[str]) -> bool:
        if "requests.sessions.Session" in names:
            kinds = [type(each) for each in (thing, *thing.adapters.values())]
            if other := next((each for each in kinds if not each.__module__.startswith("requests.")), None):
                raise InOrder(f"its session uses a {other.__name__}")
        return "http.cookiejar.CookieJar" not in names


class Httpx(_Client):
    def whole_url(self, client: Any, url: str) -> str:
        is_relative = client is not None and "://" not in url
        return str(vars(client).get("_base_url", "")) + url.lstrip("/") if is_relative else url
