"""Watches the caches of DSPy and `litellm`. A call that one answers sends no request, and yet has hidden settings."""

from collections.abc import Callable
from functools import wraps
from inspect import iscoroutinefunction
from types import ModuleType
from typing import Any

from atonce._requests.exchanges import note_cached_answer


def _noted(answer: Any) -> Any:
    if answer is not None:
        note_cached_answer()
    return answer


def _watching(look_up: Callable[..., Any]) -> Callable[..., Any]:
    async def get_async(*arguments: Any, **keywords: Any) -> Any:
        return _noted(await look_up(*arguments, **keywords))

    def get(*arguments: Any, **keywords: Any) -> Any:
        return _noted(look_up(*arguments, **keywords))

    return wraps(look_up)(get_async if iscoroutinefunction(look_up) else get)


def watch(module: ModuleType) -> None:
    for name in {"get", "get_cache", "async_get_cache"} & vars(module.Cache).keys():
        setattr(module.Cache, name, _watching(getattr(module.Cache, name)))
