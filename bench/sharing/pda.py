"""Time the pushdown automata on ever longer tapes: python3 -m bench.sharing.pda [LONGEST [FLAG...]]

Each tape is ten times the one before, up to a million symbols. The flags choose the strategy;
without any it is `partial`.
"""

import sys
from collections.abc import Callable

from bench.measure import ATONCE, measure, row
from bench.sharing.tapes import EXAMPLES, simulator_input

PARTIAL = ["-s", "partial", "--share", "sim:1,2,3,4"]

# From the tape's length, where the automaton halts.
ANSWERS: dict[str, Callable[[int], str]] = {
    "doubling": lambda n: f"up{pow(2, n, 3)} at 1",
    "substring": lambda n: f"found at {n + 1}",
    "palindrome": lambda n: f"palindrome at {n // 3 * 2 + 1}",
}


def main() -> None:
    """Print time and memory for each automaton and length, and how many times each has grown."""
    longest = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    row("automaton", "symbols", "seconds", "growth", "peak MB", "growth")
    for name, answer_for in ANSWERS.items():
        before = None
        for length in (longest // 100, longest // 10, longest):
            stdin, answer = simulator_input(name, length).encode(), answer_for(length)
            flags = sys.argv[2:] or PARTIAL
            cost = measure(ATONCE, "run", EXAMPLES / "pda.hs", *flags, stdin=stdin, runs=3)
            if cost.output.decode().strip() != answer:
                sys.exit(f"{name} on {length} symbols: {cost.output!r}, not {answer}")
            time_growth = f"{cost.seconds / before.seconds:.1f}" if before else ""
            memory_growth = f"{cost.megabytes / before.megabytes:.1f}" if before else ""
            row(name, length, f"{cost.seconds:.2f}", time_growth, f"{cost.megabytes:.0f}", memory_growth)
            before = cost


if __name__ == "__main__":
    main()
