"""The lists of what calls have read, by which their results are found.

A result's key is a digest of the question (the function and its arguments), the version, a list of places and the
values that were there. A question has a note for each list that its calls have had, so a look-up evaluates each list
once and goes straight to the entry, and the entries for several settings live side by side.
"""

from typing import NamedTuple

from atonce import _engine
from atonce._engine import Results
from atonce._store._interim import reads
from atonce._store.keys import DIGEST_BYTES, Key, digest_of

_SHORT = 4  # bytes of a value's digest that are kept in order to say what changed
_FIRST = ("its version", "the default server or model")  # what comes before the values


class Listed(NamedTuple):
    """One list of a question, and the latest entry that was stored by it."""

    places: bytes
    is_moved: bool  # from format 1: the list was foreseen, not observed
    digest: bytes  # of that entry's key
    shorts: bytes  # its version, its model settings and its values, shortened


def _settings(is_moved: bool) -> bytes:
    """Nothing foresees which server and model a request would go to, so a moved entry depends on the defaults."""
    return digest_of(repr(_engine.model_settings()) if is_moved else "")


def key_digest(question: bytes, version: bytes, record: reads.Record, is_moved: bool) -> bytes:
    return digest_of("result", question, version, _settings(is_moved), record.places, b"".join(record.values))


def _shorts(version: bytes, record: reads.Record, is_moved: bool) -> list[bytes]:
    return [value[:_SHORT].ljust(_SHORT) for value in (version, _settings(is_moved), *record.values)]


def change(listed: Listed, version: bytes, record: reads.Record) -> str | None:
    """The first thing that differs from the list's latest entry."""
    for index, short in enumerate(_shorts(version, record, listed.is_moved)):
        if short != listed.shorts[index * _SHORT : (index + 1) * _SHORT]:
            place = index - len(_FIRST)
            return f"{_FIRST[index] if place < 0 else reads.describe(listed.places, place)} changed"
    return None


class Lists:
    """Many questions share a list, so that is a note of its own, which a run reads or writes once."""

    def __init__(self) -> None:
        self._places: dict[bytes, bytes] = {}
        self._written: set[tuple[bytes, bytes]] = set()

    def of(self, file: Results, question: bytes) -> list[Listed]:
        """Oldest first."""
        found: dict[tuple[bytes, bool], Listed] = {}
        for item, value in file.notes(question):
            topic, is_moved = item[:DIGEST_BYTES], item.endswith(b"m")
            if topic not in self._places:
                self._places.update((topic, places) for _, places in file.notes(topic))
            if topic in self._places:
                found[topic, is_moved] = Listed(
                    self._places[topic], is_moved, value[:DIGEST_BYTES], value[DIGEST_BYTES:]
                )
        return list(found.values())

    def add(
        self, file: Results, key: Key, question: bytes, version: bytes, record: reads.Record, is_moved: bool
    ) -> None:
        """Each code has its own notes, so that pruning one code's entries leaves the others' to be found."""
        topic = digest_of("list", record.places)
        if (topic, key.code) not in self._written and file.put_note(key, topic, key.code, record.places):
            self._written.add((topic, key.code))
        item = topic + key.code + (b"m" if is_moved else b"o")
        file.put_note(key, question, item, key.digest + b"".join(_shorts(version, record, is_moved)))
