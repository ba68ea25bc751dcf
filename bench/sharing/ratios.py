"""Time naive programs beside what an expert would write: python3 -m bench.sharing.ratios [--runs N] [PART...]

The parts are `tables` (`auto` beside programs memoised by hand, under ghc -O2), `automata` (the examples' simulator and
matcher beside Cook's construction and Knuth-Morris-Pratt in CPython), `overhead` (`auto` beside `lazy` on the
programs of bench/haskell), `python` (`auto` beside functools.cache) and `unrepeated` (`auto` beside CPython, where no
call can be shared). It prints the Markdown tables of docs/performance.md and docs/sharing.md.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from bench.measure import ATONCE, ROOT, Cost, measure
from bench.sharing.tapes import EXAMPLES, TAPES, simulator_input

HERE = Path(__file__).parent
PYTHON = os.environ.get("ATONCE_PYTHON", "python3")  # the interpreter that `atonce run` takes
SYMBOLS = 150_000
LETTERS = 3_000_000


@dataclass(frozen=True)
class Pair:
    """Two commands that are given the same input. What the first prints starts with what the second does."""

    name: str
    ours: Sequence[str | Path]
    theirs: Sequence[str | Path]
    stdin: str = ""


def tables() -> Iterator[Pair]:
    """Each naive program, and its twin. Compiling the twin is not timed."""
    for naive in sorted((HERE / "naive").glob("*.hs")):
        with tempfile.TemporaryDirectory() as folder:
            twin = Path(folder) / "twin"
            source = HERE / "by_hand" / naive.name
            subprocess.run(["ghc", "-v0", "-O2", "-outputdir", folder, "-o", twin, source], check=True)
            yield Pair(naive.stem, [ATONCE, "run", naive, "-s", "auto"], [twin])


def automata() -> Iterator[Pair]:
    """Each automaton and two texts, under `partial` and under `auto`."""
    genes = "".join(random.Random(0).choices("acgt", k=LETTERS))
    texts = {"repeats": f"{'a' * 40}b\n{'a' * LETTERS}b\n", "genes": f"{genes[-24:]}\n{genes}\n"}
    inputs = [(name, "pda.hs", "sim:1,2,3,4", "cook.py", simulator_input(name, SYMBOLS)) for name in TAPES]
    inputs += [(f"KMP on {name}", "match.hs", "learn:1,2,3,4,5", "kmp.py", text) for name, text in texts.items()]
    for name, program, share, twin, text in inputs:
        for flags in (["partial", "--share", share], ["auto"]):
            ours: list[str | Path] = [ATONCE, "run", EXAMPLES / program, "-s", *flags]
            yield Pair(f"{name}, `{flags[0]}`", ours, [sys.executable, HERE / "by_hand" / twin], text)


def overhead() -> Iterator[Pair]:
    """Programs that were not written to be shared."""
    for path in sorted((ROOT / "bench" / "haskell" / "programs").glob("*.hs")):
        yield Pair(path.stem, [ATONCE, "run", path, "-s", "auto"], [ATONCE, "run", path, "-s", "lazy"])


def python() -> Iterator[Pair]:
    """Each naive Python program, and the same with a cache on the function that is marked for one."""
    for path in sorted((HERE / "python" / "naive").glob("*.py")):
        twin = re.sub(r"^( *)(def .*# cached)$", r"\1@cache\n\1\2", path.read_text(), flags=re.MULTILINE)
        yield Pair(
            path.stem, [ATONCE, "run", path, "-s", "auto"], [PYTHON, "-c", f"from functools import cache\n{twin}"]
        )


def unrepeated() -> Iterator[Pair]:
    """Python programs in which there is nothing to share."""
    for path in sorted((HERE / "python" / "unrepeated").glob("*.py")):
        yield Pair(path.stem, [ATONCE, "run", path, "-s", "auto"], [PYTHON, path])


PARTS = {
    "tables": (tables, "`auto`", "by hand, `ghc -O2`"),
    "automata": (automata, "atonce", "by hand, CPython"),
    "overhead": (overhead, "`auto`", "`lazy`"),
    "python": (python, "`auto`", "`functools.cache`"),
    "unrepeated": (unrepeated, "`auto`", "CPython"),
}


def compare(pair: Pair, runs: int) -> tuple[Cost, Cost]:
    """The turn with the median ratio. The two run in turn, so that a busy spell of the machine slows both."""
    stdin = pair.stdin.encode()
    turns = [(measure(*pair.ours, stdin=stdin), measure(*pair.theirs, stdin=stdin)) for _ in range(runs)]
    ours, theirs = sorted(turns, key=lambda turn: turn[0].seconds / turn[1].seconds)[runs // 2]
    if ours.output != theirs.output and not ours.output.startswith(theirs.output.strip() + b","):
        sys.exit(f"{pair.name}: {ours.output[:80]!r}, not {theirs.output[:80]!r}")
    return ours, theirs


def print_part(name: str, runs: int) -> None:
    """Print a row for each pair, with the ratios of the first to the second, and then their means and the worst."""
    pairs, first, second = PARTS[name]
    print(f"\n| program | {first} | {second} | time | memory |\n|---|--:|--:|--:|--:|")
    times, memories = [], []
    for pair in pairs():
        ours, theirs = compare(pair, runs)
        times.append(ours.seconds / theirs.seconds)
        memories.append(ours.megabytes / theirs.megabytes)
        cells = " | ".join(f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB" for cost in (ours, theirs))
        print(f"| {pair.name} | {cells} | {times[-1]:.2f} | {memories[-1]:.2f} |", flush=True)
    print(f"| geometric mean | | | {geometric_mean(times):.2f} | {geometric_mean(memories):.2f} |")
    print(f"| worst | | | {max(times):.2f} | {max(memories):.2f} |")


def main() -> None:
    """Print the parts that were asked for, or all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--runs", type=int, default=3, help="of each pair; the median ratio counts")
    options = parser.parse_args()
    if options.runs < 1 or not set(options.parts) <= set(PARTS):
        parser.error(f"give at least one run, and parts out of {', '.join(PARTS)}")
    for name in options.parts or PARTS:
        print_part(name, options.runs)


if __name__ == "__main__":
    main()
