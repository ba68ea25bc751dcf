"""LangChain: a model, or a chain whose every step is known to keep no state."""

import os
import sys
from typing import Any

from atonce._catalog.inspection import InOrder, Inspection, NoModelCall, Rules, option
from atonce._catalog.provider import check_fields

_CORE = "langchain_core."
_RUNNABLE = f"{_CORE}runnables.base.Runnable"
_MODEL = f"{_CORE}language_models.base.BaseLanguageModel"
# The packages whose models only send a request. Others run a model in this process, or hand out prepared answers.
_PROVIDERS = tuple(
    f"langchain_{name}."
    for name in "anthropic deepseek fireworks google_genai groq mistralai ollama openai together xai".split()  # noqa: SIM905
)
_STEPS = (
    f"{_CORE}output_parsers.",
    f"{_CORE}prompts.",
    f"{_CORE}runnables.branch.",
    f"{_CORE}runnables.fallbacks.",
    f"{_CORE}runnables.passthrough.",
    f"{_CORE}runnables.retry.",
    *(f"{_RUNNABLE}{name}" for name in ("Binding", "Each", "Lambda", "Parallel", "Sequence")),
    f"{_CORE}language_models.chat_models._ChatModelBinding",
    f"{_CORE}language_models.chat_models._ChatModelRunnableBinding",
)
_ACTING = (f"{_CORE}retrievers.", f"{_CORE}tools.")
_STATEFUL = {
    f"{_CORE}callbacks.base.BaseCallbackHandler": "a callback handler",
    f"{_CORE}callbacks.base.BaseCallbackManager": "a callback manager",
    f"{_CORE}caches.BaseCache": "a cache",
    f"{_CORE}rate_limiters.BaseRateLimiter": "a rate limiter",
    f"{_CORE}example_selectors.base.BaseExampleSelector": "an example selector",
}


def _check_settings() -> None:
    settings = sys.modules.get(f"{_CORE}globals")
    for name in ("verbose", "debug", "llm_cache") if settings else ():
        if vars(settings)[f"_{name}"] not in (None, False):
            raise InOrder(f"LangChain's {name} is set")
    context = sys.modules.get(f"{_CORE}tracers.context")
    if context and not getattr(context.__spec__, "_initializing", False):  # the first call imports it, on its thread
        for variable, _, _, switch in list(context._configure_hooks):
            if variable.get() is not None or (switch and os.environ.get(switch)):
                raise InOrder(f"a callback handler is set through {variable.name}")
    inherited = sys.modules[f"{_CORE}runnables.config"].var_child_runnable_config.get()
    callbacks = inherited and inherited.get("callbacks")
    if callbacks if isinstance(callbacks, list) else callbacks and callbacks.handlers:
        raise InOrder("a chain around it has a callback handler")


class LangChain(Rules):
    def check(self, arguments: tuple[Any, ...], keywords: dict[str, Any], is_whole: bool) -> None:
        walk = _Walk(self.function, True)
        Inspection(walk).run(arguments[:1])
        if not walk.has_model:
            raise NoModelCall
        check_fields(keywords)
        _check_settings()
        Inspection(walk).run((*arguments[1:], *keywords.values()))


class _Walk(Rules):
    has_model = False

    def check_object(self, thing: Any, names: list[str]) -> bool:
        for name in _STATEFUL.keys() & names:
            is_idle = "Manager" in name and not thing.handlers  # as a chain hands its steps
            if not is_idle:
                raise InOrder(f"it has {_STATEFUL[name]}")
        if _MODEL in names:
            if not any(name.startswith(_PROVIDERS) for name in names):
                raise InOrder(f"the model {type(thing).__name__} is not in the catalog")
            if option(thing, "verbose"):
                raise InOrder("its model is verbose")
            check_fields(vars(thing))
            self.has_model = True
        elif _RUNNABLE in names:
            own = next(name for name in names if name.startswith("langchain"))
            # A provider's package has steps of its own for structured output.
            is_providers = own.startswith(_PROVIDERS) and not any(name.startswith(_ACTING) for name in names)
            if not (own.startswith(_STEPS) or is_providers):
                raise InOrder(f"it holds a {type(thing).__name__}")
            if type(bound := option(thing, "kwargs")) is dict:
                check_fields(bound)
        return True
