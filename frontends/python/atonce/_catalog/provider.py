"""Which requests change what a provider holds, or go on from something there. Those stay in program order."""

from collections.abc import Mapping
from typing import Any

from atonce._catalog.inspection import UsesProvider
from atonce._requests.endpoints import state_used

# The store may keep the replies to these, but the order of such requests can be seen at the provider.
_LEAVING_TRACES = ("store", "previous_response_id", "previous_interaction_id", "thread", "resumption")
_PREFIXES = ("openai_", "use_")  # as pydantic-ai and LangChain spell the same options
_NESTED = ("extra_body", "model_kwargs", "additional_kwargs")


def check_fields(fields: Mapping[Any, Any]) -> None:
    """`fields` are those of a request's body, or the options that a library will put there."""
    for name in _LEAVING_TRACES:
        for spelling in (name, *(prefix + name for prefix in _PREFIXES)):
            if fields.get(spelling):
                raise UsesProvider(f"it has the option {spelling}, which uses what the provider holds")
    tools = fields.get("tools")
    # In a request for an image, `background` is a colour.
    plain = {**fields, "tools": list(tools) if isinstance(tools, tuple) else tools}
    if state := state_used(plain | ({"background": None} if isinstance(fields.get("background"), str) else {})):
        raise UsesProvider(f"it has {state}, which uses what the provider holds")
    for name in _NESTED:
        if isinstance(inner := fields.get(name), Mapping):
            check_fields(inner)
