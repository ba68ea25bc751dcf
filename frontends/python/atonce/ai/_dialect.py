"""Asks again in simpler words when a server refuses a part of a request that atonce.ai can do without.

No list of servers could stay true, so the refusal itself decides. A store keeps the reply under the request as it was
first meant, so a resumed run needs no server to refuse it again.
"""

import json
import re
from collections.abc import Callable
from typing import Any, Protocol

from atonce import _engine
from atonce.ai._errors import Failure, Outcome

Json = dict[str, Any]

_WRONG_REQUEST = (400, 422)
_ONLY_AN_ERROR = re.compile(rb'\s*\{\s*"error"\s*:\s*\{')  # a gateway may pass a refusal on with a good status
_ABOUT_FORMAT = re.compile(r"response_format|schema|strict|structured|grammar", re.IGNORECASE)
_ABOUT_CHOICES = re.compile(r"only one (completion )?(choice|candidate)", re.IGNORECASE)  # llama.cpp's status is 500
_TOO_LARGE = re.compile(r"too large", re.IGNORECASE)  # OpenAI's status is 429 for more than a whole minute allows


class Dialect(Protocol):
    def phrase(self, body: Json) -> Json:
        """The request to send in place of `body`."""

    def concede(self, body: Json, status: int, reason: str) -> bool:
        """After a refusal, makes `phrase` ask for less. False if there is nothing to give up."""


class ChatDialect:
    """What the server of one call has refused so far."""

    def __init__(self, schema: Json | None = None, strict_schema: Json | None = None) -> None:
        self._schema, self._strict_schema = schema, strict_schema
        self._takes_schema = True
        self._refused: set[str] = set()

    def phrase(self, body: Json) -> Json:
        body = {name: value for name, value in body.items() if name not in self._refused}
        if self._strict_schema:
            described = {"name": "answer", "schema": self._strict_schema, "strict": True}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif not self._takes_schema:
            body["response_format"] = {"type": "json_object"}
            body["messages"] = _with_order(
                body["messages"], f"Answer in JSON of this schema: {json.dumps(self._schema)}"
            )
        return body

    def concede(self, body: Json, status: int, reason: str) -> bool:
        has_choices = bool(body.get("n")) and "n" not in self._refused
        if status not in _WRONG_REQUEST and not (has_choices and _ABOUT_CHOICES.search(reason)):
            return False
        is_about_format = bool(_ABOUT_FORMAT.search(reason))
        if "stream_options" in reason and "stream_options" in body.keys() - self._refused:
            self._refused.add("stream_options")
        elif self._strict_schema and (is_about_format or not has_choices):
            self._strict_schema = None
        elif self._schema is not None and self._takes_schema and is_about_format:
            self._takes_schema = False
        elif has_choices:
            self._refused.add("n")
        else:
            return False
        return True


def _with_order(messages: list[Json], order: str) -> list[Json]:
    """Some models take only one system message, so the order joins any that is there."""
    first = messages[0]
    if first.get("role") == "system" and isinstance(first.get("content"), str):
        return [{**first, "content": f"{first['content']}\n\n{order}"}, *messages[1:]]
    return [{"role": "system", "content": order}, *messages]


class BatchDialect:
    """How many texts the server of one call takes at once."""

    def __init__(self, size: int) -> None:
        self.size = size

    def phrase(self, body: Json) -> Json:
        return {**body, "input": body["input"][: self.size]}

    def concede(self, body: Json, status: int, reason: str) -> bool:
        sent = min(self.size, len(body["input"]))
        if sent == 1 or not (status in (*_WRONG_REQUEST, 413) or _TOO_LARGE.search(reason)):
            return False
        self.size = (sent + 1) // 2
        return True


class Negotiated:
    """Stands in for a transfer. It calls `start` again for as long as the server refuses and the dialect concedes."""

    def __init__(self, start: Callable[[Json], _engine.Transfer], body: Json, dialect: Dialect) -> None:
        self._start, self._body, self._dialect = start, body, dialect
        self._transfer = start(dialect.phrase(body))

    def next_event(self) -> bytes | None:
        while (event := self._transfer.next_event()) is None:
            _, _, said, failure = self._transfer.reply()
            if not failure and _ONLY_AN_ERROR.match(said):
                failure = self._transfer.failure_in(said)
            status = failure[2] if failure else 0
            if not (status and self._dialect.concede(self._body, status, said.decode(errors="replace"))):
                break
            self._transfer = self._start(self._dialect.phrase(self._body))
        return event

    def reply(self) -> Outcome:
        return self._transfer.reply()

    def failure_in(self, document: bytes) -> Failure:
        return self._transfer.failure_in(document)

    def complain(self, problem: str, evidence: bytes) -> str:
        return self._transfer.complain(problem, evidence)

    def cancel(self) -> None:
        self._transfer.cancel()
