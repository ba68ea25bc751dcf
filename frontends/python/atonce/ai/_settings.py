"""The annotations of the functions of atonce.ai, and the options that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from atonce import Limit, _engine, annotate
from atonce._annotations import Function
from atonce._limits import check_timeout, whole_number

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
    check_timeout(timeout)
    if retries is not None:
        whole_number("retries", retries, 0)
    if limit is not None:
        settings.limit = limit if isinstance(limit, Limit) else Limit(whole_number("limit", limit, 1))
    if timeout is not None:
        settings.timeout = timeout
    if retries is not None:
        settings.retries = retries
    for function, kind, limited in _externals:
        _annotate(function, kind, limited)
