"""What the benchmarks of whole commands share: processor time, peak memory and tables. Needs GNU time."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ATONCE = Path(os.environ.get("ATONCE_BUILD", ROOT / "build")) / "atonce"


@dataclass(frozen=True)
class Cost:
    """One run of a command."""

    seconds: float  # of the processor, in user and system mode
    megabytes: float  # resident at the peak
    output: bytes


def measure(*command: str | Path, stdin: bytes = b"", runs: int = 1) -> Cost:
    """The quickest of some runs. Ends the benchmark if the command fails."""
    return min((_run(command, stdin) for _ in range(runs)), key=lambda cost: cost.seconds)


def _seconds_of_children() -> float:
    """GNU time reports only hundredths of a second. This is finer, but includes what GNU time takes itself."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(command: Sequence[str | Path], stdin: bytes) -> Cost:
    # A direct child's peak would start at this interpreter's size, so a small program starts the command.
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--format=%M", f"--output={report.name}", *command]
        before = _seconds_of_children()
        done = subprocess.run(timed, input=stdin, capture_output=True, check=False)
        seconds = _seconds_of_children() - before
        if done.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode()}")
        kilobytes = float(report.read())
    return Cost(seconds, kilobytes / 1024, done.stdout)


def row(name: str, *cells: object) -> None:
    """Print a line of a table."""
    print(f"{name:<16}" + "".join(f"{cell!s:>14}" for cell in cells), flush=True)
