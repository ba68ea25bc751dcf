"""Runs a program, and never waits for it for ever."""

import os
import re
import signal
import subprocess
import threading
from contextlib import contextmanager

HANG_SECONDS = 120

_CRASH_SIGNALS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGTRAP)
_CRASH_STATUSES = {status for number in _CRASH_SIGNALS for status in (-number, 128 + number)}
_CRASH_REPORT = re.compile(r"Sanitizer|runtime error:|Fatal Python error|Segmentation fault|core dumped")

crashes = []  # the statuses of the programs that have crashed during this test


def note_ending(status, errors=""):
    if status in _CRASH_STATUSES or _CRASH_REPORT.search(str(errors)):
        crashes.append(status)


def run(*command, status=0, stdin="", env=None, cwd=None, timeout=HANG_SECONDS):
    """Returns the finished process. Its output is text, or bytes if `stdin` is.

    `status=None` accepts any status. `env` adds to the environment; a value of None takes a variable out.
    """
    variables = {name: str(value) for name, value in {**os.environ, **(env or {})}.items() if value is not None}
    done = subprocess.run(
        [str(word) for word in command],
        input=stdin,
        capture_output=True,
        encoding=None if isinstance(stdin, bytes) else "utf-8",
        env=variables,
        cwd=cwd,
        timeout=timeout,
        check=False,
    )
    note_ending(done.returncode, done.stderr)
    assert status is None or done.returncode == status, f"status {done.returncode}, not {status}:\n{done.stderr}"
    return done


@contextmanager
def started(command, **options):
    """`subprocess.Popen`, but the process is killed if the test fails or hangs."""
    process = subprocess.Popen(command, **options)
    watchdog = threading.Timer(HANG_SECONDS, process.kill)
    watchdog.start()
    try:
        with process:
            try:
                yield process
            except BaseException:
                process.kill()
                raise
    finally:
        watchdog.cancel()
        note_ending(process.returncode)
