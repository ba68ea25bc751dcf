"""DSPy: a language model, a predictor, or a module of the user's that only computes between its predictors.

DSPy notes each call in several histories and in a trace, whose last items programs look at. Those notes are put off
until the program reaches the call, so that they stand in program order and a wasted call leaves none.
"""

import sys
from collections.abc import Callable
from contextvars import copy_context
from functools import cache, partial, wraps
from typing import Any

from atonce import _engine
from atonce._catalog.inspection import InOrder, Inspection, Rules, option
from atonce._catalog.provider import check_fields
from atonce._objects.owners import full_name

_MODULES = (
    "dspy.primitives.module.Module",
    "dspy.predict.predict.Predict",
    "dspy.predict.chain_of_thought.ChainOfThought",
    "dspy.predict.multi_chain_comparison.MultiChainComparison",
)
_DATA = ("dspy.primitives.prediction.Prediction", "dspy.primitives.example.Example")


def _catalogs_call() -> _engine.Call | None:
    call = _engine.running_call()
    return call if call and call.function()._entry else None


def _put_off(record: Callable[..., None]) -> Callable[..., None]:
    @wraps(record)
    def record_history(*arguments: Any) -> None:
        if call := _catalogs_call():
            call.defer(partial(copy_context().run, record, *arguments))
        else:
            record(*arguments)

    return record_history


def _add_to_trace(trace: list[Any], most: int, steps: list[Any]) -> None:
    trace += steps
    del trace[:-most]


def _put_off_trace(conclude: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(conclude)
    def _forward_postprocess(*arguments: Any, **keywords: Any) -> Any:
        settings = sys.modules["dspy"].settings
        if not (call := _catalogs_call()) or settings.trace is None or settings.max_trace_size <= 0:
            return conclude(*arguments, **keywords)
        steps: list[Any] = []
        call.defer(partial(_add_to_trace, settings.trace, settings.max_trace_size, steps))
        with settings.context(trace=steps):
            return conclude(*arguments, **keywords)

    return _forward_postprocess


@cache
def _keep_notes_in_order() -> None:
    models: Any = sys.modules["dspy.clients.base_lm"]
    predict = sys.modules["dspy.predict.predict"].Predict
    models.record_history = _put_off(models.record_history)
    predict._forward_postprocess = _put_off_trace(predict._forward_postprocess)


class DSPy(Rules):
    unread = frozenset({"history", "traces", "train"})

    def __init__(self, function: Callable[..., Any], is_method: bool) -> None:
        super().__init__(function, is_method)
        _keep_notes_in_order()

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        settings = sys.modules["dspy"].settings
        for name in ("callbacks", "send_stream", "stream_listeners", "usage_tracker"):
            if settings.get(name) not in (None, []):
                raise InOrder(f"DSPy's setting {name} is in use")
        if getattr(sys.modules["dspy.utils.callback"], "_REGISTERED_CALLBACKS", ()):
            raise InOrder("DSPy has callbacks")
        check_fields(keywords)
        Inspection(self).run((settings.lm, settings.adapter))

    def check_object(self, thing: Any, names: list[str]) -> bool:
        own = next((name for name in names if name.startswith("dspy.")), "")
        if "dspy.clients.base_lm.BaseLM" in names:
            if names[0] != "dspy.clients.lm.LM":
                raise InOrder(f"the model {type(thing).__name__} is not in the catalog")
            check_fields(thing.kwargs)
        elif _MODULES[0] in names and own not in _MODULES:
            raise InOrder(f"it holds a {type(thing).__name__}")
        elif own == _MODULES[1]:
            check_fields(thing.config)
        if own and option(thing, "callbacks"):
            raise InOrder("it has callbacks")
        return not own.startswith(("dspy.clients.engines.", "dspy._vendor."))

    def may_be_used(self, thing: Any) -> bool:
        return full_name(thing) in (*_MODULES, *_DATA)
