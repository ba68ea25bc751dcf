"""What large values cost under `ahead`, as ratios to a thread pool: python3 -m bench.ahead.large_values [NAME...]

Each program in bench/ahead/large runs as a whole process, with calls of 50 ms that are simulated, 64 at a time. Each
figure is from the quickest of three runs. The pool's program imports atonce too, whose annotations do nothing there.
"""

import os
import sys
import tempfile
from pathlib import Path

from bench.measure import ATONCE, Cost, measure, row

PROGRAMS = Path(__file__).parent / "large"
RUNS = 3


def with_new_store(program: Path, folder: Path) -> Cost:
    costs = [measure(ATONCE, "run", program, "--store", folder / f"{run}.db") for run in range(RUNS)]
    return min(costs, key=lambda cost: cost.seconds)


def main() -> None:
    os.environ.update(PYTHONPATH=str(ATONCE.parent / "python"), ATONCE_PYTHON=sys.executable)
    row("", "pool", "ahead", "with a store", "resumed")
    for name in sys.argv[1:] or sorted(path.stem for path in PROGRAMS.glob("*.py")):
        program = PROGRAMS / f"{name}.py"
        pool = measure(sys.executable, program, "pool", runs=RUNS)
        with tempfile.TemporaryDirectory() as folder:
            costs = [
                measure(ATONCE, "run", program, runs=RUNS),
                with_new_store(program, Path(folder)),
                measure(ATONCE, "run", program, "--store", f"{folder}/0.db", "--resume", runs=RUNS),
            ]
        if any(cost.output != pool.output for cost in costs):
            sys.exit(f"{name} printed something else under atonce")
        print(name)
        row("  processor", f"{pool.seconds:.2f} s", *(f"{cost.seconds / pool.seconds:.1f}" for cost in costs))
        row("  memory", f"{pool.megabytes:.0f} MB", *(f"{cost.megabytes / pool.megabytes:.1f}" for cost in costs))


if __name__ == "__main__":
    main()
