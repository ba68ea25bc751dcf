"""The annotations of the functions of atonce.ai, and the options that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from atonce import Limit, _engine, annotate

Function = TypeVar("Function", bound=Callable[..., Any])
Kind = Literal["unordered", "pure"]


@dataclass
class Settings:
    limit: Limit = field(default_factory=Limit)
    timeout: float = _engine.REQUEST_DEFAULT_TIMEOUT
    retries: int = _engine.REQUEST_DEFAULT_RETRIES


settings = Settings()
_externals: list[tuple[Any, Kind, bool]] = []


def _annotate(function: Any, kind: Kind, limited: bool) -> Any:
    annotated: Any = annotate(function, kind, limit=settings.limit if limited else Limit(), retries=settings.retries)
    annotated._always = True  # a provider's limits hold outside a run too
    return annotated


def external(kind: Kind, *, limited: bool = True) -> Callable[[Function], Function]:
    """Annotates a function of atonce.ai. The `limited` ones share one limit."""

    def decorate(function: Function) -> Function:
        function.__module__ = "atonce.ai"
        annotated: Function = _annotate(function, kind, limited)
        _externals.append((annotated, kind, limited))
        return annotated

    return decorate


def configure(*, limit: int | Limit | None = None, timeout: float | None = None, retries: int | None = None) -> None:
    """Sets the limit that all model calls share, and every call's timeout and retries. Others stay as they are."""
    if timeout is not None and not timeout > 0:
        raise ValueError(f"timeout must be more than 0 seconds, not {timeout}")
    if retries is not None and not (isinstance(retries, int) and retries >= 0):
        raise ValueError(f"retries must be a whole number from 0, not {retries!r}")
    if limit is not None:
        settings.limit = limit if isinstance(limit, Limit) else Limit(limit)
    if timeout is not None:
        settings.timeout = timeout
    if retries is not None:
        settings.retries = retries
    for function, kind, limited in _externals:
        _annotate(function, kind, limited)
