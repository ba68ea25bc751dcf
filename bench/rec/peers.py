"""Time REC specifications beside Maude and ghc -O2: python3 -m bench.rec.peers FILE.rec...

Each specification is rewritten as a Maude module and as a Haskell program, whose compile time is not counted. Times
are processor times of whole processes, the best of up to 60. It reads the spelling with `#` comments and
`REC-SPEC A : B`. Needs Debian's maude and ghc.
"""

import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

from bench.measure import ATONCE, row
from bench.rec.translate import Specification

SYSTEMS = ["maude", "ghc -O2", "lazy", "auto", "--no-native"]
SECONDS_EACH, MOST_ROUNDS = 3, 60


def spent_by_children() -> float:
    """Seconds of the processor."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fastest(*commands: list[str | Path]) -> list[tuple[float, bytes]]:
    """The least seconds and the output of each command. They take turns, so that noise falls on all alike."""
    runs: list[list[tuple[float, bytes]]] = [[] for _ in commands]
    until = time.perf_counter() + SECONDS_EACH * len(commands)
    while time.perf_counter() < until and len(runs[0]) < MOST_ROUNDS:
        for own, command in zip(runs, commands, strict=True):
            began = spent_by_children()
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
            own.append((spent_by_children() - began, done.stdout))
    return [min(own) for own in runs]


def seconds(path: Path, folder: Path) -> list[float]:
    """What each system takes."""
    specification = Specification(path)
    (folder / "spec.maude").write_text(specification.as_maude())
    (folder / "spec.hs").write_text(specification.as_haskell())
    subprocess.run(["ghc", "-O2", "-v0", "-o", folder / "spec", folder / "spec.hs"], check=True)
    [maude] = fastest(["maude", "-no-banner", "-no-advise", "-no-wrap", folder / "spec.maude"])
    run: list[str | Path] = [ATONCE, "run", path, "-s"]
    others = fastest([folder / "spec"], [*run, "lazy"], [*run, "auto"], [*run, "lazy", "--no-native"])
    if len({output for _, output in others}) != 1 or not re.search(rb"^result ", maude[1], re.MULTILINE):
        sys.exit(f"the systems do not agree on {path}")
    return [spent for spent, _ in [maude, *others]]


def main() -> None:
    """Print a row for each specification, then the ratios by geometric mean."""
    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    resource.setrlimit(resource.RLIMIT_STACK, (most, most))  # Maude recurses over its terms
    row("seconds", *SYSTEMS, "lazy / auto")
    table = []
    for path in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            table.append(seconds(path, Path(folder)))
        row(path.stem, *(f"{spent:.3f}" for spent in table[-1]), f"{table[-1][2] / table[-1][3]:.2f}")
    maude, ghc, lazy, auto, interpreted = map(geometric_mean, zip(*table, strict=True))
    print(f"maude / lazy {maude / lazy:.2f}, ghc / lazy {ghc / lazy:.2f}, ghc / auto {ghc / auto:.2f}")
    print(f"--no-native / lazy {interpreted / lazy:.2f}")


if __name__ == "__main__":
    main()
