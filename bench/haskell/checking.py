"""Time the loading of typed sources at two sizes: python3 -m bench.haskell.checking

Each source is parsed, resolved and checked whole. Its last declaration has a type error, so nothing is translated.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.measure import ATONCE, row

LINES = 100_000

# The first lines, a piece that is repeated for each `i` and the `j` after it, and the last lines.
SHAPES = {
    "signatures": ("f0 = id\n", "f{j} :: Int -> Int\nf{j} n = if even n then f{i} (n + {i}) else n\n", ""),
    "inferred": ("f0 n = n\n", "f{j} n = if even n then f{i} (n + {i}) else n\n", ""),
    "one group": ("", "f{i} n = if even n then f{j} (n + {i}) else n\n", "f{last} n = f0 n\n"),
    "constants": ("x0 = 0\n", "x{j} = x{i} + {i}\n", ""),
    "types": ("data T0 a = T0 a deriving Eq\n", "data T{j} a = T{j} [T{i} a] deriving Eq\n", ""),
    "instances": ("", "data T{i} = T{i}\ninstance Show T{i} where show _ = show {i}\n", ""),
    "do block": ("f = do\n  x0 <- readLn\n", "  let x{j} = x{i} + {i}\n  print x{j}\n", ""),
    "list": ("xs = [(0, 'a')\n", "  , ({i}, 'a')\n", "  ]\n"),
}
# An instance's methods are checked last, and a program with a class is not tried again without types.
WRONG = "class Last a where wrong :: a\ninstance Last Bool where wrong = 'x'\n"


def seconds(path: Path) -> float:
    """The processor time of a run that ends at the error."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([ATONCE, "run", path], capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if "as the value of 'wrong'" not in done.stderr:
        sys.exit(f"the check did not reach its end:\n{done.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def source(first: str, piece: str, last: str, lines: int) -> str:
    """A program of about that many lines."""
    count = lines // piece.count("\n")
    return first + "".join(piece.format(i=i, j=i + 1) for i in range(count)) + last.format(last=count) + WRONG


def main() -> None:
    """Print a row for each shape of source. A ratio of 10 is growth in proportion."""
    row("source", f"{LINES // 10} lines", f"{LINES} lines", "ratio")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.hs"
        for name, shape in SHAPES.items():
            times = []
            for lines in (LINES // 10, LINES):
                path.write_text(source(*shape, lines))
                times.append(min(seconds(path) for _ in range(2)))
            row(name, f"{times[0]:.3f}", f"{times[1]:.3f}", f"{times[1] / times[0]:.1f}")


if __name__ == "__main__":
    main()
