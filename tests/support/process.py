"""Runs a program to its end, and checks its exit status."""

import os
import subprocess

HANG_SECONDS = 120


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
    assert status is None or done.returncode == status, f"status {done.returncode}, not {status}:\n{done.stderr}"
    return done
