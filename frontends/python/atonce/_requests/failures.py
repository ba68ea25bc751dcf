"""Replies after which a call raised.

Either the reply was bad, and replaying it would fail for ever, or the program was, and the reply is paid for. So such a
reply is kept with a note of what the call had read. While none of that has changed, the request is sent again.
"""

import json
import os
from typing import Any

from atonce import _objects
from atonce._objects import reads

# Marks this process's notes. A program that tries again in the same run wants another reply, whatever has changed.
_PROCESS = os.urandom(8).hex()


def _code_of(function: Any) -> str:
    code = getattr(function, "__code__", None)
    return _objects.code_digest(code).hex() if code else ""


def note_failure(function: Any, reading: Any) -> str:
    try:
        places, values = reading.record() if reading else (b"", ())
    except reads.Unstorable:
        places, values = b"", ()
    return json.dumps([_PROCESS, _code_of(function), places.hex(), b"".join(values).hex()])


def would_fail_again(note: str, function: Any, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
    process, code, places, values = json.loads(note)
    if process == _PROCESS:
        return True
    if code != _code_of(function):
        return False
    now = reads.values_now(bytes.fromhex(places), function, arguments, keywords, False) if places else ()
    return bool(b"".join(now).hex() == values)
