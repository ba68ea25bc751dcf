"""A simulated model for the applications here. Its answers are made up from a hash of what it is asked.

A call takes MODEL_LATENCY seconds (0.2 unless set), and up to a fifth more, as its arguments decide.
"""

import functools
import hashlib
import json
import os
import re
import time
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from atonce import pure, unordered

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

LATENCY = float(os.environ.get("MODEL_LATENCY", "0.2"))
WORDS = re.findall(
    r"\w+",
    """amber basin cedar delta ember fjord grove harbor inlet jetty kelp lagoon marsh nectar orchard pebble quarry ridge
    summit thicket upland valley willow yarrow zenith acorn bramble canyon dune estuary fern glacier""",
)


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).digest()


def _phrase(digest: bytes, start: int = 0, length: int = 3) -> str:
    return " ".join(WORDS[b % len(WORDS)] for b in digest[start : start + length])


def _record(digest: bytes, fields: list[str]) -> str:
    return json.dumps({f: _phrase(digest, 2 * i, 2) for i, f in enumerate(fields)})


def duration(*arguments: Any, **options: Any) -> float:
    return LATENCY * (1 + 0.2 * _digest("duration", arguments, options)[0] / 255)


def slow(answer: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Makes a function take as long as a call."""

    @functools.wraps(answer)
    def call(*arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
        time.sleep(duration(*arguments, **options))
        return answer(*arguments, **options)

    return call


@unordered
@slow
def llm(prompt: str, **options: Any) -> str:
    """Three words."""
    return _phrase(_digest(prompt, options))


@unordered
@slow
def chat(messages: list[dict[str, str]], **options: Any) -> dict[str, Any]:
    """{"content": three words, "tokens": a count} for a list of messages."""
    digest = _digest(messages, options)
    return {"content": _phrase(digest), "tokens": 10 * len(messages) + digest[3] % 10}


@unordered
@slow
def choose(prompt: str, choices: list[str], **options: Any) -> str:
    """One of the strings in choices."""
    return choices[_digest(prompt, choices, options)[0] % len(choices)]


@unordered
@slow
def rate(prompt: str, **options: Any) -> str:
    """Text such as " Score: 7/10\\n"."""
    return f" Score: {_digest(prompt, options)[0] % 11}/10\n"


@unordered
@slow
def listing(prompt: str, count: int, **options: Any) -> str:
    """count numbered lines of one word each; a word may be repeated."""
    digest = _digest(prompt, options)
    return "\n".join(f"{i + 1}. {WORDS[digest[i] % 8]}" for i in range(count))


@unordered
@slow
def extract(prompt: str, fields: list[str], **options: Any) -> str:
    """The text of a JSON object with two words for each field."""
    return _record(_digest(prompt, options), fields)


@unordered
@slow
def sloppy(prompt: str, fields: list[str], **options: Any) -> str:
    """Like extract, but about two replies in five are cut short."""
    digest = _digest(prompt, options)
    text = _record(digest, fields)
    return text[:-3] if digest[31] % 5 < 2 else text


@pure
@slow
def embed(text: str) -> list[float]:
    """A new list of four floats between -1 and 1."""
    return [(b - 128) / 128 for b in _digest("embed", text)[:4]]
