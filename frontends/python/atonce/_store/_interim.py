"""Stands in for atonce._objects.reads, with the keys of format 1."""

from typing import Any, NamedTuple

from atonce._store.keys import digest_of
from atonce._store.version1.keys import Keys


class reads:
    class Record(NamedTuple):
        places: bytes
        values: tuple[bytes, ...]

    class NotYet(Exception):
        pass

    class Unstorable(Exception):
        pass

    keys = Keys()

    @staticmethod
    def question(annotated: Any, arguments: Any, keywords: Any) -> bytes:
        return digest_of(*reads.keys.of_call(annotated, arguments, keywords))

    @staticmethod
    def values_now(*_: Any) -> tuple[bytes, ...]:
        return ()

    @staticmethod
    def foresee(*_: Any) -> Any:
        return reads.Record(b"", ())

    @staticmethod
    def describe(*_: Any) -> str:
        return ""

    class Reading:
        code: dict[str, bytes] = {}

        def record(self) -> Any:
            return reads.Record(b"", ())
