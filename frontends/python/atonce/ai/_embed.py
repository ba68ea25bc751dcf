"""Embeddings."""

from collections.abc import Mapping, Sequence
from typing import Any, overload

from atonce import _engine
from atonce.ai._errors import RequestError
from atonce.ai._exchange import ask_model
from atonce.ai._settings import external

_BATCH = 256  # texts in one request; their vectors stay well under the limit on a reply's size


def _vectors(texts: Sequence[str], model: str | None, options: Mapping[str, Any]) -> list[list[float]]:
    exchange = ask_model("/embeddings", {"model": model, "input": list(texts)}, options)
    items = exchange.document().get("data", [])
    try:
        by_index = {item.get("index", place): item["embedding"] for place, item in enumerate(items)}
        if all(isinstance(by_index[place], list) and by_index[place] for place in range(len(texts))):
            return [list(map(float, by_index[place])) for place in range(len(texts))]
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        pass
    raise exchange.complaint(f"the reply does not hold a vector for each of the {len(texts)} texts")


@overload
def embed(text: str, model: str | None = None, **options: Any) -> list[float]: ...
@overload
def embed(text: list[str] | tuple[str, ...], model: str | None = None, **options: Any) -> list[list[float]]: ...
@external("pure")
def embed(text: str | Sequence[str], model: str | None = None, **options: Any) -> list[float] | list[list[float]]:
    """The vector of a text, or the vectors of a list of texts."""
    if isinstance(text, str):
        return _vectors([text], model, options)[0]
    if not isinstance(text, Sequence) or not all(isinstance(each, str) for each in text):
        raise RequestError("embed takes a string or a list of strings")
    vectors = _engine.kept_parts(embed)  # an earlier attempt may have paid for some
    for start in range(len(vectors), len(text), _BATCH):
        vectors[start : start + _BATCH] = _vectors(text[start : start + _BATCH], model, options)
    return vectors
