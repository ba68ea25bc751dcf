"""Clients that the program makes for each call, as in `OpenAI().chat.completions.create(...)`.

The scout makes one *twin* with the same arguments and environment, and starts the calls on that. When the program comes
with a client of its own, it takes the twin's call if all the settings of the two are equal.
"""

import os
import sys
from collections.abc import Callable
from functools import cache, cached_property
from operator import attrgetter
from typing import Any

from atonce import library
from atonce._objects.classes import attributes_of, member_of

_CLIENTS = {
    "openai": ("OpenAI", "AsyncOpenAI", "AzureOpenAI", "AsyncAzureOpenAI"),
    "anthropic": ("Anthropic", "AsyncAnthropic"),
}
_RESOURCES = {
    "openai": ("chat.completions", "completions", "embeddings", "images", "moderations", "responses"),
    "anthropic": ("beta.messages", "messages"),
}
_DERIVED = ("_client", "_lazy_tracer", "_platform")  # the attributes of a client that are no settings
_MOST_TWINS = 64
_ATOMS = (str, int, float, bool, type(None))
_SPELT_WHOLE = ("URL", "Timeout", "NotGiven", "Omit")  # the classes whose `repr` tells all about an instance

_twins: dict[object, Any] = {}  # by class, arguments and environment


def _spelt(value: Any) -> object:
    """Returns a key that is equal for equal settings. An object that is not understood equals only itself."""
    if type(value) in _ATOMS:
        return type(value), value
    if type(value) is dict:
        return tuple((name, _spelt(each)) for name, each in list(value.items()))
    if type(value) in (list, tuple):
        return type(value), *map(_spelt, value)
    if type(value) is frozenset and all(type(each) is str for each in value):
        return value
    is_librarys = type(value).__module__.startswith(("httpx", *_CLIENTS))
    if is_librarys and type(value).__name__.endswith("Config"):
        return type(value), _spelt(attributes_of(value))
    return (str(value), repr(value)) if is_librarys and type(value).__name__ in _SPELT_WHOLE else id(value)


def _settings_of(client: Any) -> object:
    kind, http = type(client), client._client
    names = [name for name in list(vars(client)) if not isinstance(member_of(kind, name), cached_property)]
    own = {name: _spelt(vars(client)[name]) for name in names if name not in _DERIVED}
    # The SDK makes a client of this class for itself, from its other settings and the environment's proxies.
    is_default = type(http).__name__.endswith("HttpxClientWrapper")
    routes = sorted(pattern.pattern for pattern in http._mounts)
    return kind, own, is_default or id(http), http.is_closed, http.headers.multi_items(), routes


def _copied(value: Any) -> Any:
    """Copies nested containers, since a client keeps those it is given and the scout empties its own after a scan."""
    if type(value) is dict:
        return {name: _copied(each) for name, each in value.items()}
    return type(value)(map(_copied, value)) if type(value) in (list, tuple) else value


def _resources_in_use(kind: type) -> list[str]:
    """The resources to make beforehand. A client makes each on first use, which the scout cannot do."""
    package = kind.__module__.partition(".")[0]
    return [path for path in _RESOURCES[package] if f"{package}.resources.{path}" in sys.modules]


def twin_client(kind: type, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    key = kind, _spelt(arguments), _spelt(keywords), tuple(os.environ.items())
    if key not in _twins:
        if len(_twins) >= _MOST_TWINS:
            raise ValueError("there are too many different clients")
        _twins[key] = kind(*_copied(arguments), **_copied(keywords))
    for path in _resources_in_use(kind):
        attrgetter(path)(_twins[key])
    return _twins[key]


def _maker_of(kind: type) -> Callable[..., Any]:
    def make(*arguments: Any, **keywords: Any) -> Any:
        return twin_client(kind, arguments, keywords)

    return make


def _enter(client: Any) -> Any:
    return client


def _close(client: Any, *exception: object) -> None:
    """A twin stays open. A call on a client of the program's that has been closed is made afresh."""


@cache
def describe_clients(package: str) -> None:
    library.describe(twin_client, "computes")
    for name in _CLIENTS[package]:
        kind = getattr(sys.modules[package], name)
        library.stand_in(kind)(_maker_of(kind))
        for method, stand_in in (("__enter__", _enter), ("__exit__", _close)):
            if hasattr(kind, method):
                library.stand_in(getattr(kind, method))(stand_in)


def twin_of(resource: Any) -> Any:
    """The same resource, such as `chat.completions`, of the twin of its client; or None."""
    client = resource._client
    twins = [each for each in list(_twins.values()) if type(each) is type(client) and each is not client]
    settings = _settings_of(client) if twins else None
    pending = [each for each in twins if _settings_of(each) == settings]
    for holder in pending:
        if type(holder) is type(resource):
            return holder
        pending += [each for each in list(vars(holder).values()) if ".resources." in type(each).__module__]
    return None
