"""Answers that are on their way. They have been paid for, so the process waits for them before it ends."""

import atexit
import gc
import os
import sys
import time
from contextlib import suppress
from weakref import ref

_EXIT_SECONDS = 60

# The objects that may still bring an answer, by id. The references are weak, since Ctrl-C may keep one from `end`.
_awaited: dict[int, ref[object]] = {}
os.register_at_fork(after_in_child=_awaited.clear)


def begin(holder: object) -> None:
    _awaited[id(holder)] = ref(holder)


def end(holder: object) -> None:
    _awaited.pop(id(holder), None)


def _ends_within(seconds: float) -> bool:
    if _awaited:
        gc.collect()
    until = time.monotonic() + seconds
    while any(holder() for holder in _awaited.copy().values()):
        if time.monotonic() >= until:
            return False
        time.sleep(0.01)
    return True


@atexit.register
def _wait_for_answers() -> None:
    with suppress(KeyboardInterrupt):
        if not isinstance(getattr(sys, "last_value", None), KeyboardInterrupt) and not _ends_within(1):
            print("atonce: waiting to store the answers that are in flight; Ctrl-C gives them up", file=sys.stderr)
            _ends_within(_EXIT_SECONDS)
