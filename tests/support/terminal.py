"""Drives a program on a pseudo-terminal, as a user at a keyboard would."""

import fcntl
import os
import re
import select
import struct
import subprocess
import termios
import time

from support.process import HANG_SECONDS, note_ending

IUTF8 = 0o40000  # termios names it from Python 3.13
INPUT_MODES, LOCAL_MODES = 0, 3


class Terminal:
    def __init__(self, *command, env=None):
        self.screen, inside = os.openpty()
        fcntl.ioctl(inside, termios.TIOCSWINSZ, struct.pack("4H", 40, 200, 0, 0))
        modes = termios.tcgetattr(inside)
        modes[INPUT_MODES] |= IUTF8
        termios.tcsetattr(inside, termios.TCSANOW, modes)
        variables = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
        words = ["env", "--default-signal=INT", "setsid", "--ctty", *map(str, command)]
        self.process = subprocess.Popen(words, stdin=inside, stdout=inside, stderr=inside, env=variables)
        os.close(inside)
        self.unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        note_ending(self.process.wait(), self.unread)
        os.close(self.screen)

    def type(self, keys):
        os.write(self.screen, keys.encode())

    def _read(self, deadline):
        ready, _, _ = select.select([self.screen], [], [], max(deadline - time.monotonic(), 0))
        assert ready, f"nothing follows {self.unread!r}"
        try:
            block = os.read(self.screen, 1 << 16)
        except OSError:  # the program has closed its side
            block = b""
        self.unread += block
        return bool(block)

    def expect(self, pattern):
        """Waits for `pattern`, and returns all that was shown up to its end."""
        deadline = time.monotonic() + HANG_SECONDS
        while not (found := re.search(pattern.encode(), self.unread)):
            assert self._read(deadline), f"ended without {pattern!r}: {self.unread!r}"
        shown, self.unread = self.unread[: found.end()], self.unread[found.end() :]
        return shown.decode()

    def expect_editor(self, prompt):
        """The same for a line editor, which shows its prompt before it takes the keys over from the terminal."""
        shown = self.expect(prompt)
        deadline = time.monotonic() + HANG_SECONDS
        while termios.tcgetattr(self.screen)[LOCAL_MODES] & termios.ICANON:
            assert time.monotonic() < deadline, f"no editor reads after {shown!r}"
            time.sleep(0.001)
        return shown

    def finish(self):
        """Waits for the end, and returns the exit status and the rest of what was shown."""
        deadline = time.monotonic() + HANG_SECONDS
        while self._read(deadline):
            pass
        return self.process.wait(), self.unread.decode()
