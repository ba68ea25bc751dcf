"""pydantic-ai: an agent whose model only sends requests, and whose tools and prompts only compute.

`run_sync` runs an event loop on the thread that calls it, and a connection works only on the loop that opened it. So on
each thread such a call uses a pool of connections of its own, with the settings of the client's.
"""

import asyncio
import sys
import threading
from collections.abc import Callable
from copy import copy
from functools import cache, partial, wraps
from typing import Any
from weakref import WeakKeyDictionary

from atonce import _engine
from atonce._catalog.inspection import InOrder, Rules, option
from atonce._catalog.provider import check_fields

# The classes of models that send their requests through httpx.
_MODELS = tuple(
    f"pydantic_ai.models.{name}."
    for name in ("anthropic", "cerebras", "fallback", "groq", "mistral", "ollama", "openai", "openrouter")
)
_TOOLSETS = ("pydantic_ai.agent.", "pydantic_ai._output.", "pydantic_ai.toolsets.function.")
_local = threading.local()


def _is_in_run_sync() -> bool:
    entry = (call := _engine.running_call()) and call.function()._entry
    return bool(entry and entry.attribute == "run_sync")


def _own_pool(pool: Any) -> Any:
    loop = asyncio.get_running_loop()
    if getattr(_local, "loop", None) is not loop:
        _local.loop, _local.pools = loop, WeakKeyDictionary()
    if pool not in _local.pools:
        own = _local.pools[pool] = copy(pool)
        own._connections, own._requests = [], []
    return _local.pools[pool]


@cache
def _keep_loops_apart(pool_type: Any) -> None:
    handle = pool_type.handle_async_request
    if not {"_connections", "_requests"} <= {*pool_type.__init__.__code__.co_names}:
        raise LookupError("its pool of connections cannot be copied")

    @wraps(handle)
    def handle_async_request(pool: Any, request: Any) -> Any:
        return handle(_own_pool(pool) if _is_in_run_sync() else pool, request)

    pool_type.handle_async_request = handle_async_request


@cache
def _keep_clients(provider_type: Any) -> None:
    """Stops a provider from replacing its client on another event loop, since each thread has its own pool."""
    has_moved = provider_type._moved_to_another_event_loop

    @wraps(has_moved)
    def _moved_to_another_event_loop(provider: Any) -> bool:
        return not _is_in_run_sync() and bool(has_moved(provider))

    provider_type._moved_to_another_event_loop = _moved_to_another_event_loop


def _name_agent(agent: Any) -> None:
    """Names the agent now. It would take the name of its variable in the caller's frame, which a worker lacks."""
    if agent.name is None and hasattr(agent, "_infer_name"):
        agent._infer_name(sys._getframe())


class PydanticAI(Rules):
    def __init__(self, function: Callable[..., Any], is_method: bool) -> None:
        super().__init__(function, is_method)
        self._blocks = function.__name__ == "run_sync"
        _keep_clients(sys.modules["pydantic_ai.providers"].Provider)

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        if arguments and type(arguments[0]).__module__ != "pydantic_ai.agent":
            raise InOrder(f"the agent {type(arguments[0]).__name__} is not in the catalog")
        for name in ("usage", "conversation", "cancellation_token", "workspace", "event_stream_handler"):
            if keywords.get(name) is not None:
                raise InOrder(f"it has the option {name}")
        if self._blocks and asyncio._get_running_loop():
            raise InOrder("an event loop is running")
        if sys.modules["pydantic_ai._agent_graph"]._messages_ctx_var.get(None) is not None:
            raise InOrder("its messages are being captured")
        for agent in arguments[:1]:
            variables = [each for name, each in vars(agent).items() if name.startswith("_override_")]
            if any(hasattr(each, "get") and each.get(None) for each in variables):
                raise InOrder("the agent is overridden")
            for holder in (keywords, agent):
                self._check_model(option(holder, "model") or option(holder, "_model"))
                if type(settings := option(holder, "model_settings")) is dict:
                    check_fields(settings)
        for name in ("httpcore", "httpcore2") if self._blocks else ():
            if name in sys.modules:
                _keep_loops_apart(sys.modules[name].AsyncConnectionPool)

    def _check_model(self, model: object) -> None:
        """A model that is given by name is made for each run, with a client of its own."""
        if isinstance(model, str) and ":" not in model:
            raise InOrder(f"the model {model} is not in the catalog")

    def check_object(self, thing: Any, names: list[str]) -> bool:
        if any(name.startswith("pydantic_ai.models.") and name.endswith(".Model") for name in names):
            if not names[0].startswith(_MODELS):
                raise InOrder(f"the model {type(thing).__name__} is not in the catalog")
            check_fields(thing.settings or {})
        elif names[0].endswith("AiohttpClient"):
            raise InOrder("its client's connections belong to one event loop")
        elif "pydantic_ai.toolsets.abstract.AbstractToolset" in names and not names[0].startswith(_TOOLSETS):
            raise InOrder(f"it has a {type(thing).__name__}")
        elif "pydantic_ai.tools.Tool" in names:
            raise InOrder(f"it may run your tool {thing.name}")
        return True

    def finish(self, call: _engine.Call, arguments: tuple[Any, ...], result: Any) -> None:
        call.defer(partial(_name_agent, arguments[0]))
