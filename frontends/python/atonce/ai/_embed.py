"""Embeddings."""

from collections.abc import Mapping, Sequence
from typing import Any, overload

from atonce import _engine
from atonce.ai._dialect import BatchDialect, Json
from atonce.ai._errors import RequestError
from atonce.ai._exchange import ask_model
from atonce.ai._settings import external

_BATCH = 256  # the most texts in one request; their vectors stay well under the limit on a reply's size


def _vectors_in(document: Json) -> list[list[float]]:
    """Empty if the reply is malformed."""
    try:
        by_index = {item.get("index", place): item["embedding"] for place, item in enumerate(document["data"])}
        if all(isinstance(vector, list) and vector for vector in by_index.values()):
            return [list(map(float, by_index[place])) for place in range(len(by_index))]
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        pass
    return []


def _first_vectors(
    texts: Sequence[str], model: str | None, options: Mapping[str, Any], dialect: BatchDialect
) -> list[list[float]]:
    """The vectors of as many of the first texts as the server takes at once."""
    exchange = ask_model("/embeddings", {"model": model, "input": list(texts)}, options, dialect)
    vectors: list[list[float]] = []

    def take_vectors(document: Json) -> bool:
        found = _vectors_in(document)
        sent = len(found) if exchange.is_replayed else dialect.size  # a stored reply was checked when it came
        if len(found) == min(sent, len(texts)):
            vectors.extend(found)
        return bool(vectors)

    exchange.document(take_vectors)
    if not vectors:
        count = min(dialect.size, len(texts))
        raise exchange.complaint(f"the reply does not hold a vector for each of the {count} texts")
    return vectors


@overload
def embed(text: str, model: str | None = None, **options: Any) -> list[float]: ...
@overload
def embed(text: list[str] | tuple[str, ...], model: str | None = None, **options: Any) -> list[list[float]]: ...
@external("pure")
def embed(text: str | Sequence[str], model: str | None = None, **options: Any) -> list[float] | list[list[float]]:
    """The vector of a text, or the vectors of a list of texts."""
    if isinstance(text, str):
        return _first_vectors([text], model, options, BatchDialect(1))[0]
    if not isinstance(text, Sequence) or not all(isinstance(each, str) for each in text):
        raise RequestError("embed takes a string or a list of strings")
    vectors = _engine.kept_parts(embed)  # an earlier attempt may have paid for some
    dialect = BatchDialect(_BATCH)
    while (start := len(vectors)) < len(text):
        vectors[start:] = _first_vectors(text[start : start + _BATCH], model, options, dialect)
    return vectors
