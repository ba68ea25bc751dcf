"""Flushes the program's open files at exit.

Calls that outlive the program keep its objects alive, so the interpreter would never close those files.
"""

import gc
import io
from contextlib import suppress

from atonce import _engine

_BUFFERED = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)


def flush_files() -> None:
    """An exit handler: writes out what the program has written to the files that it left open."""
    if not _engine.live_calls():
        return
    for each in gc.get_objects():
        if issubclass(type(each), _BUFFERED):
            with suppress(OSError, ValueError):  # it is closed, or its reader has gone
                if each.writable():  # a call may be blocked in one that is being read
                    each.flush()
