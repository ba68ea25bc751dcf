"""The lists of what calls have read, by which their results are found.

A result's key is a digest of the question (the function and its arguments), the version, a list of places and the
values that were there. A question has a note for each list that its calls have had, so a look-up evaluates each list
once and goes straight to the entry, and the entries for several settings live side by side.

Calls with one question may each open another file. So a list with files or environment variables is noted under its
stem, which is the list without them, together with the stem's values.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from enum import Enum
from typing import NamedTuple

from atonce import _engine
from atonce._engine import Results
from atonce._objects import reads
from atonce._store.keys import DIGEST_BYTES, Key, digest_of

_SHORT = 4  # bytes of a value's digest that are kept in order to say what changed
_COPIES_AFTER = (0, 30, 300, 3000)  # a list is written once more after so many uses
_FIRST = ("its version", "the default server or model")  # what `Question._leading` gives, as messages name it


class Origin(Enum):
    OBSERVED = b"o"
    STEM = b"s"
    FORESEEN = b"f"  # for an entry that was moved from format 1


class Question(NamedTuple):
    digest: bytes
    version: bytes

    def _leading(self, origin: Origin) -> tuple[bytes, bytes]:
        """Nothing foresees where a request would go, so a moved entry depends on the default server and model."""
        return self.version, digest_of(repr(_engine.model_settings())) if origin is Origin.FORESEEN else b""

    def key_digest(self, record: reads.Record, origin: Origin) -> bytes:
        return digest_of(origin.value, self.digest, *self._leading(origin), record.places, b"".join(record.values))

    def shorts(self, record: reads.Record, origin: Origin) -> list[bytes]:
        return [value[:_SHORT].ljust(_SHORT) for value in (*self._leading(origin), *record.values)]


class Candidate(NamedTuple):
    """A list with the values that it has now."""

    record: reads.Record
    origin: Origin
    digest: bytes  # of the key that they give
    latest: bytes  # of the key of the latest entry that was stored by this list
    latest_shorts: bytes

    def change(self, question: Question) -> str | None:
        """What differs from the latest entry. That may have been for another object, so arguments are named last."""
        names = [
            _FIRST[index] if index < len(_FIRST) else reads.describe(self.record.places, index - len(_FIRST))
            for index, short in enumerate(question.shorts(self.record, self.origin))
            if short != self.latest_shorts[index * _SHORT : (index + 1) * _SHORT]
        ]
        return f"{min(names, key=lambda name: name.startswith('argument '))} changed" if names else None


class Lists:
    """Many questions share a list, so that is a note of its own, which a run reads once."""

    def __init__(self) -> None:
        self._places: dict[bytes, bytes] = {}
        self._uses: Counter[tuple[bytes, bytes]] = Counter()

    def candidates(
        self, file: Results, question: Question, evaluate: Callable[[bytes], reads.Record], topic: bytes = b""
    ) -> Iterator[Candidate]:
        """Oldest first."""
        for (name, origin), value in _noted(file, topic or question.digest).items():
            if name not in self._places:
                self._places.update((name, places) for _, places in file.notes(name))
            if name in self._places:
                record = evaluate(self._places[name])
                digest = question.key_digest(record, origin)
                yield Candidate(record, origin, digest, value[:DIGEST_BYTES], value[DIGEST_BYTES:])
                if origin is Origin.STEM and not topic:
                    yield from self.candidates(file, question, evaluate, digest)

    def _keep(self, file: Results, owner: Key, name: bytes, places: bytes) -> None:
        """A list that is much used is written a few times over, so that no one damaged page takes all its entries."""
        uses = self._uses[name, owner.code]
        if uses not in _COPIES_AFTER or file.put_note(owner, name, b"%b%d" % (owner.code, uses), places):
            self._uses[name, owner.code] = uses + 1

    def add(self, file: Results, owner: Key, question: Question, record: reads.Record, origin: Origin) -> list[bytes]:
        """Returns the digests of the keys that lead to the entry; the last is its own."""
        stem = reads.stem(record)
        digests = [question.digest]
        for each, its_origin in [(stem, Origin.STEM)] * (stem.places != record.places) + [(record, origin)]:
            # Each code has its own notes, so that pruning one code's entries leaves the others' to be found.
            name, digest = digest_of("list", each.places), question.key_digest(each, its_origin)
            self._keep(file, owner, name, each.places)
            item = name + owner.code + its_origin.value
            file.put_note(owner, digests[-1], item, digest + b"".join(question.shorts(each, its_origin)))
            digests.append(digest)
        return digests[1:]


def _noted(file: Results, topic: bytes) -> dict[tuple[bytes, Origin], bytes]:
    return {(item[:DIGEST_BYTES], Origin(item[-1:])): value for item, value in file.notes(topic)}


def has_several(file: Results, topics: list[bytes]) -> bool:
    return any(len(_noted(file, topic)) > 1 for topic in topics)
