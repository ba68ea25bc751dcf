"""Time the programs in programs/ beside runghc, Hugs and ghc -O2: python3 -m bench.haskell.peers [NAME...]

All must print the same bytes. Times are the processor's, the best of three for atonce and ghc -O2, whose compile time
is not counted. Hugs is stopped after 20 seconds, which then count as its time.
Needs Debian's ghc, hugs and time.
"""

import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

from bench.measure import ATONCE, Cost, measure, row

PROGRAMS = Path(__file__).parent / "programs"
SYSTEMS = ["lazy", "runghc", "hugs", "ghc -O2"]
HUGS_SECONDS = 20


def costs(program: Path) -> dict[str, Cost]:
    """What each system spends on a program."""
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder) / "program"
        measure("ghc", "-O2", "-outputdir", folder, "-o", compiled, program)
        return {
            "lazy": measure(ATONCE, "run", program, "-s", "lazy", runs=3),
            "runghc": measure("runghc", program),
            "hugs": measure("sh", "-c", f'ulimit -t {HUGS_SECONDS}; runhugs -h20M "$0" || echo stopped', program),
            "ghc -O2": measure(compiled, runs=3),
        }


def was_stopped(cost: Cost) -> bool:
    """Whether Hugs ran out of time, and did not just fail."""
    return cost.output.endswith(b"stopped\n") and cost.seconds > HUGS_SECONDS / 2


def main() -> None:
    """Print a row for each program, then each system's cost as a multiple of `lazy`'s, by geometric mean."""
    programs = [PROGRAMS / f"{name}.hs" for name in sys.argv[1:]] or sorted(PROGRAMS.glob("*.hs"))
    row("s / MB", *SYSTEMS)
    table = []
    for program in programs:
        spent = costs(program)
        if len({cost.output for cost in spent.values() if not was_stopped(cost)}) != 1:
            sys.exit(f"the systems print different things for {program}")
        cells = (f"{'>' * was_stopped(cost)}{cost.seconds:.2f} / {cost.megabytes:3.0f}" for cost in spent.values())
        row(program.stem, *cells)
        table.append(spent)
    for measure_name in ("seconds", "megabytes"):
        means = [geometric_mean(getattr(spent[name], measure_name) for spent in table) for name in SYSTEMS]
        row(f"{measure_name} / lazy", *(f"{mean / means[0]:.2f}" for mean in means))


if __name__ == "__main__":
    main()
