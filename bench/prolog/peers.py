"""Time ten classic Prolog programs beside SWI-Prolog: python3 -m bench.prolog.peers

Times are processor seconds of whole processes, the best of two. Needs Debian's swi-prolog-nox.
"""

import sys
from pathlib import Path
from statistics import geometric_mean

from bench.measure import ATONCE, measure, row

RUNS = 2
SWIPL = ["timeout", "-s", "KILL", "60", "swipl", "-q", "-g", "true", "-t", "halt"]


def main() -> None:
    """Print a row for each program, then the ratios by geometric mean."""
    row("seconds", "swipl", "swipl -O", "lazy", "auto")
    table = []
    for path in sorted(Path(__file__).parent.glob("*.pl")):
        costs = [measure(*SWIPL, *flags, path, runs=RUNS) for flags in ([], ["-O"])]
        costs += [measure(ATONCE, "run", path, "-s", strategy, runs=RUNS) for strategy in ("lazy", "auto")]
        if len({cost.output for cost in costs}) != 1:
            sys.exit(f"the systems do not agree on {path}")
        table.append([cost.seconds for cost in costs])
        row(path.stem, *(f"{seconds:.2f}" for seconds in table[-1]))
    swipl, optimised, lazy, auto = map(geometric_mean, zip(*table, strict=True))
    print(f"lazy / swipl {lazy / swipl:.2f}, lazy / swipl -O {lazy / optimised:.2f}, auto / swipl {auto / swipl:.2f}")


if __name__ == "__main__":
    main()
