"""The keys of format 1, by which the entries of release 0.1 are still found.

This package is frozen: any change in what it computes would lose answers that users have paid for. That is why it
shares no code with today's model of objects. It is loaded only for a function that has such entries.
"""

from hashlib import sha256
from typing import Any

from atonce._signals import let_through
from atonce._store.keys import Key
from atonce._store.version1.keys import Keys


def key_of(keys: Keys, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Key | None:
    """None if format 1 could not have stored this call."""
    try:
        code, described = keys.of_call(function, arguments, keywords)
    except Exception as error:
        let_through(error)
        return None
    return Key(function.annotation, function.name, sha256(code).digest(), sha256(described).digest(), by_digest=False)
