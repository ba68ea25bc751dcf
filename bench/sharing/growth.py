"""Count each strategy's steps on the examples, at two sizes: python3 -m bench.sharing.growth

Prints the table in docs/strategies.md. Steps do not depend on the machine.
"""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

from bench.measure import ATONCE, ROOT

EXAMPLES = ROOT / "examples" / "sharing"
STRATEGIES = ["name", "lazy", "fully-lazy", "memo", "partial", "ultimate", "auto"]
MOST_STEPS = 20_000_000


@dataclass(frozen=True)
class Case:
    """An example, and how to give it a size."""

    title: str
    file: str
    share: str
    sizes: tuple[int, int]
    expression: str = "main"
    stdin: Callable[[int], str] = lambda _: ""


def automaton(name: str, tape: Callable[[int], str]) -> Callable[[int], str]:
    """The simulator's input."""
    return lambda n: (EXAMPLES / "automata" / f"{name}.txt").read_text() + tape(n) + "\n"


DOUBLING = automaton("doubling", lambda n: "a" * n)
SUBSTRING = automaton("substring", lambda n: "a" * (2 * n) + "b#" + "a" * n + "b")
CASES = [
    Case("`fib n`", "fib.hs", "fib", (20, 200), "fib {n}"),
    Case("E, with n calls", "free_expression.hs", "h", (100, 1000), "scaled {n}"),
    Case("A(n)", "a_n.hs", "a", (14, 140), "identityOn {n}"),
    Case("2DPDA, doubling", "pda.hs", "sim:1,2,3,4", (12, 120), stdin=DOUBLING),
    Case("2DPDA, substring", "pda.hs", "sim:1,2,3,4", (100, 1000), stdin=SUBSTRING),
    Case("KMP, pattern of n", "match.hs", "learn:1,2,3,4,5", (8, 80), "kmp", lambda n: f"{1:0{n}}\n{1:030000}\n"),
]


def steps(case: Case, strategy: str, size: int) -> str:
    """The steps of one run to two or three digits, or a dash if it passes a limit."""
    flags = ["-s", strategy, "--max-steps", str(MOST_STEPS), "--max-memory", "2G", "--stats", "-"]
    flags += ["--share", case.share] if strategy == "partial" else []
    command = [str(ATONCE), "run", str(EXAMPLES / case.file), "-e", case.expression.format(n=size), *flags]
    done = subprocess.run(command, input=case.stdin(size), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return "-"
    count = json.loads(done.stderr)["steps"]
    unit, suffix = next(pair for pair in [(10**6, "M"), (10**3, "k"), (1, "")] if count >= pair[0])
    return f"{count / unit:.2g}{suffix}" if count < 10 * unit else f"{count / unit:.0f}{suffix}"


def main() -> None:
    """Print a Markdown table."""
    print("| example | n |", " | ".join(f"`{name}`" for name in STRATEGIES), "|")
    print("|---|" + "--:|" * (len(STRATEGIES) + 1))
    for case in CASES:
        for size in case.sizes:
            cells = [case.title if size == case.sizes[0] else "", str(size)]
            print("|", " | ".join(cells + [steps(case, name, size) for name in STRATEGIES]), "|", flush=True)


if __name__ == "__main__":
    main()
