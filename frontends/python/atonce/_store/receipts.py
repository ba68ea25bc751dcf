"""A receipt says how a call was answered, so that the same call of a resumed run gets the same samples.

It is found by the function, the arguments, and the call's turn: how many such calls the program had used before. It is
only a hint. What it names is used only if the call asks for just that again.
"""

import json
from collections.abc import Iterable
from typing import NamedTuple

from atonce._engine import Results
from atonce._store.keys import Key

Parts = dict[str, str]  # short digests of a request's parts, by their names


class Line(NamedTuple):
    """One request, and the reply that it got."""

    digest: bytes
    sampled: bool
    number: int
    parts: Parts


class Receipt(NamedTuple):
    lines: tuple[Line, ...] = ()
    notes: bytes = b""  # for atonce._requests
    result: bytes = b""  # the digest of its result's key, where several could answer it

    def encode(self) -> bytes:
        lines = [[line.digest.hex(), *line[1:]] for line in self.lines]
        return json.dumps([lines, self.notes.hex(), self.result.hex()], separators=(",", ":")).encode()

    @classmethod
    def decode(cls, stored: bytes) -> "Receipt":
        lines, notes, result = json.loads(stored)
        return cls(
            tuple(Line(bytes.fromhex(digest), *rest) for digest, *rest in lines),
            bytes.fromhex(notes),
            bytes.fromhex(result),
        )


def find(file: Results, topic: bytes, turn: int) -> Receipt | None:
    return next((Receipt.decode(stored) for _, stored in file.notes(topic, b"%d" % turn)), None)


def keep(file: Results, owner: Key, topic: bytes, turn: int, receipt: Receipt) -> None:
    file.put_note(owner, topic, b"%d" % turn, receipt.encode())


def difference(before: Iterable[Line], now: Parts) -> str | None:
    """How a request differs from the most similar one before. Those of a batch come in any order."""
    differences = ([name for name in line.parts | now if line.parts.get(name) != now.get(name)] for line in before)
    names = min(differences, key=len, default=None)
    return f"{' and '.join(names)} of its request changed" if names else None
