"""The live line on a terminal, shown while the program waits for calls.

It stands on the last row, which is taken out of the scrolling region meanwhile. So whatever the program, its calls or
its children print stays apart from it, and the cursor is always where they left it.
"""

import _thread
import atexit
import os
import time

from atonce import _engine

_STDERR = 2
_TICK_SECONDS = 0.1
_PATIENCE_SECONDS = 0.5  # a shorter wait shows nothing
_SAVE, _RESTORE, _MAKE_ROOM = "\x1b7", "\x1b8", "\x1bD\x1bM"


def _text(tally: dict[str, int], seconds: float) -> str:
    counts = [f"{tally['done']:,} done", f"{tally['in_flight']:,} in flight"]
    counts += [
        f"{tally[name]:,} {name}" for name in ("waiting", "shared", "failed") if name != "waiting" or tally[name]
    ]
    return f"atonce: {', '.join(counts)} ({seconds:.0f} s)"


class _Line:
    def __init__(self) -> None:
        self._lock = _thread.RLock()
        self._run: _engine.Run | None = None
        self._waiters = 0
        self._began = self._ended = float("-inf")  # of waits that follow closely on one another
        self._rows = 0  # of the terminal, while the line is shown
        self._ticking = False

    def begin(self, run: _engine.Run) -> None:
        with self._lock:
            if self._waiters == 0 and time.monotonic() - self._ended > _PATIENCE_SECONDS:
                self._began = time.monotonic()
            if not self._ticking:
                _thread.start_new_thread(self._tick, ())
                self._ticking = True
            self._run = run
            self._draw()
            self._waiters += 1

    def end(self) -> None:
        with self._lock:
            self._waiters = max(self._waiters - 1, 0)
            if self._waiters == 0:
                self._ended = time.monotonic()
                self.remove()

    def remove(self) -> None:
        with self._lock:
            self._run = None
            rows, self._rows = self._rows, 0
            if rows:
                os.write(_STDERR, f"{_SAVE}\x1b[r\x1b[{rows};1H\x1b[2K{_RESTORE}".encode())

    def _draw(self) -> None:
        seconds = time.monotonic() - self._began
        if not self._run or seconds < _PATIENCE_SECONDS:
            return
        try:
            columns, rows = os.get_terminal_size(_STDERR)
            if rows < 3 or os.tcgetpgrp(_STDERR) != os.getpgrp():
                return
            reserve = "" if rows == self._rows else f"{_MAKE_ROOM}{_SAVE}\x1b[1;{rows - 1}r{_RESTORE}"
            text = _text(self._run.tally(), seconds)[: columns - 1]
            self._rows = rows
            os.write(_STDERR, f"{reserve}{_SAVE}\x1b[{rows};1H{text}\x1b[K{_RESTORE}".encode())
        except OSError:  # the terminal has gone, or is not ours
            return

    def _tick(self) -> None:
        while True:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                self._draw()
                if self._waiters == 0 and time.monotonic() - self._ended > _PATIENCE_SECONDS:
                    self._ticking = False
                    return


_line = _Line()
begin, end = _line.begin, _line.end
atexit.register(_line.remove)
os.register_at_fork(after_in_child=lambda: _Line.__init__(_line))
