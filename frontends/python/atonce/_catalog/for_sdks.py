"""The providers' own packages, and the two thin layers over them."""

import sys
from collections.abc import Callable
from inspect import signature
from typing import Any

from atonce import _engine, library
from atonce._catalog import streams, twins
from atonce._catalog.inspection import InOrder, Inspection, Rules, option
from atonce._catalog.provider import check_fields


class Stainless(Rules):
    """openai and anthropic, which one generator writes. A client is made for use by many threads."""

    def __init__(self, function: Callable[..., Any], is_method: bool) -> None:
        super().__init__(function, is_method)
        twins.describe_clients(function.__module__.partition(".")[0])

    def twin_of(self, receiver: Any) -> Any:
        return twins.twin_of(receiver)

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        check_fields(keywords)

    def check_object(self, thing: Any, names: list[str]) -> bool:
        if names[0] == "openai._ModuleClient":  # its settings are the module's variables
            Inspection(self).run(
                vars(sys.modules["openai"]).get(name) for name in ("api_key", "azure_ad_token_provider")
            )
        return not names[0].endswith(("WithRawResponse", "WithStreamingResponse"))

    def finish(self, call: _engine.Call, arguments: tuple[Any, ...], result: Any) -> None:
        streams.read_ahead(call, result)

    async def finish_async(self, call: _engine.Call, result: Any) -> None:
        await streams.read_ahead_async(call, result)


class EarlyOpenAI(Rules):
    """The releases of openai before 1, which keep a session for each thread."""

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        check_fields(keywords)
        if keywords.get("stream"):
            raise InOrder("its stream would hold a connection until it was read")
        settings = vars(sys.modules["openai"])
        if settings.get("log") or settings.get("debug"):
            raise InOrder("openai prints its requests")
        Inspection(self).run([settings.get("requestssession")])


def _text_of(response: Any) -> Any:
    """Stands in for the property `text`, which logs a warning for any other shape of reply."""
    candidates = response.candidates
    parts = candidates[0].content.parts if candidates and len(candidates) == 1 and candidates[0].content else None
    if parts and len(parts) == 1 and parts[0].text and not parts[0].thought:
        return parts[0].text
    return library.unknown(response)


class Gemini(Rules):
    """The SDK itself runs the functions and MCP sessions among the tools, and adds their results to `contents`."""

    def __init__(self, function: Callable[..., Any], is_method: bool) -> None:
        super().__init__(function, is_method)
        library.stand_in(sys.modules["google.genai.types"].GenerateContentResponse.text.fget)(_text_of)

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        config = keywords.get("config")
        for tool in option(config, "tools") or () if config is not None else ():
            if not (isinstance(tool, dict) or type(tool).__name__ == "Tool"):
                raise InOrder("it has a tool that the SDK would run")
            for name in ("file_search", "retrieval", "mcp_servers"):
                if option(tool, name):
                    raise InOrder(f"it has the tool {name}, which uses what the provider holds")


class Ollama(Rules):
    """A function among the tools is only described to the model. A stream sends nothing until it is read."""

    def check(self, arguments: tuple[Any, ...], keywords: dict[str, Any], is_whole: bool) -> None:
        given = dict(zip(signature(self.function).parameters, arguments, strict=False)) | keywords
        if given.get("stream"):
            raise InOrder("its stream sends the request only when it is read")
        if given.get("keep_alive") in (0, "0", "0s", "0m"):
            raise InOrder("it unloads the model")
        Inspection(self).run(value for name, value in given.items() if name != "tools")


class LiteLLM(Rules):
    _HOOKS = """callbacks input_callback success_callback failure_callback _async_input_callback _async_success_callback
        _async_failure_callback pre_call_rules post_call_rules custom_provider_map"""

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        check_fields(keywords)
        settings = vars(sys.modules["litellm"])
        for name in (*self._HOOKS.split(), "cache", "max_budget", "set_verbose"):
            if settings.get(name) or keywords.get(name):
                raise InOrder(f"litellm's {name} is set")
        if any(
            keywords.get(name) for name in ("acompletion", "aembedding", "atext_completion", "aresponses", "arerank")
        ):
            raise InOrder("it only makes a coroutine")
        if keywords.get("metadata") is not None:
            raise InOrder("litellm writes to its metadata")

    def finish(self, call: _engine.Call, arguments: tuple[Any, ...], result: Any) -> None:
        streams.read_ahead(call, getattr(result, "__dict__", {}).get("completion_stream"))

    async def finish_async(self, call: _engine.Call, result: Any) -> None:
        await streams.read_ahead_async(call, getattr(result, "__dict__", {}).get("completion_stream"))


class Instructor(Rules):
    """It copies the messages before it adds to them. Its hooks and the model's validators are inspected."""

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        options = {**getattr(arguments[0], "kwargs", {}), **keywords} if arguments else keywords
        check_fields(options)
        for name in ("cache", "stream"):
            if options.get(name):
                raise InOrder(f"it has the option {name}")

    def check_object(self, thing: Any, names: list[str]) -> bool:
        if names[0].endswith(".Hooks") and any(thing._handlers.values()):
            raise InOrder("its client has hooks")
        return True
