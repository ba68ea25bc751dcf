"""Reads the model and the token counts out of a reply, in the spellings of the providers."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from atonce._requests.replies import split_total

_LARGEST = 2**31 - 1
_BYTES_PER_TOKEN = 4  # a rule of thumb for English

# The members in which a reply, or an event of a stream, may hold its counts or the object that holds them.
_HOLDERS = ("usage", "usageMetadata", "response", "message", "delta", "meta", "billed_units", "x_groq")
_DETAILS = ("prompt_tokens_details", "input_tokens_details")
_INPUT = ("prompt_tokens", "input_tokens", "promptTokenCount", "inputTokens", "prompt_eval_count")
_OUTPUT = ("completion_tokens", "output_tokens", "candidatesTokenCount", "outputTokens", "eval_count")
_TOTAL = ("total_tokens", "totalTokenCount", "totalTokens")
_CACHED = ("cached_tokens", "cachedContentTokenCount", "prompt_cache_hit_tokens")
# Anthropic and Bedrock count these beside the input, and not as parts of it.
_CACHE_READ = ("cache_read_input_tokens", "cacheReadInputTokens")
_CACHE_WRITE = ("cache_creation_input_tokens", "cacheWriteInputTokens")
_NAMES = frozenset((*_INPUT, *_OUTPUT, *_TOTAL, *_CACHED, *_CACHE_READ, *_CACHE_WRITE))
_DEEPEST = 3


class Usage(NamedTuple):
    """`input` includes the tokens that were read from the provider's cache or written to it."""

    model: str
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    @property
    def total(self) -> int:
        return self.input + self.output


def _documents(body: bytes) -> Iterator[Any]:
    """A reply is one JSON value, or a stream with one on each line."""
    try:
        whole = json.loads(body)
    except (ValueError, RecursionError):
        for line in body.splitlines():
            if b"oken" in line or b"eval_count" in line:
                try:
                    yield json.loads(line.removeprefix(b"data:"))
                except (ValueError, RecursionError):
                    continue
    else:
        yield from whole if isinstance(whole, list) else [whole]


def _gather(holder: object, found: dict[str, Any], depth: int = 0) -> None:
    """Collects the counts into `found`. A stream repeats its counts as they grow, so the largest of each is kept."""
    if not isinstance(holder, dict) or depth > _DEEPEST:
        return
    for name in _NAMES & holder.keys():
        if type(count := holder[name]) is int and 0 <= count <= _LARGEST:
            found[name] = max(found.get(name, 0), count)
    if isinstance(model := holder.get("model") or holder.get("modelVersion"), str):
        found["model"] = model
    for name in (*_HOLDERS, *_DETAILS):
        _gather(holder.get(name), found, depth + 1)


def usage_in(body: bytes, asked_model: str) -> Usage | None:
    """Returns the counts that a reply gives, or None if it gives none."""
    found: dict[str, Any] = {}
    for document in _documents(body):
        _gather(document, found)
    if not found.keys() & {*_INPUT, *_OUTPUT, *_TOTAL}:
        return None

    def count(names: tuple[str, ...]) -> int:
        return max(int(found.get(name, 0)) for name in names)

    read, written = count(_CACHE_READ), count(_CACHE_WRITE)
    taken = count(_INPUT) + (0 if "prompt_tokens" in found else read + written)
    taken, given = split_total(taken, count(_OUTPUT), count(_TOTAL))
    read = min(read or count(_CACHED), taken)
    return Usage(found.get("model") or asked_model, taken, given, read, min(written, taken - read))


def estimate(request_bytes: int, body: bytes, model: str) -> Usage:
    """Estimates the counts for a budget, when the reply gives none. An event of a stream carries about one token."""
    events = body.count(b"\ndata:")
    return Usage(model, request_bytes // _BYTES_PER_TOKEN, events or len(body) // _BYTES_PER_TOKEN)
