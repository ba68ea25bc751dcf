"""Time start-up, and large sources at two sizes: python3 -m bench.haskell.compiling

Functions are compiled at their first call, so each source calls all of its functions.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench.measure import ATONCE, measure, row

FUNCTION = """\
f{next} :: Int -> [Int] -> Int
f{next} n [] = n + {i}
f{next} n (x : xs)
  | even x = f{i} (n + y) xs
  | otherwise = case xs of {{ [] -> y; z : _ -> z * n }}
  where y = sum [k * x | k <- [1 .. 3]]
"""


def functions(count: int) -> str:
    """Functions with guards, a `case`, a `where` and a comprehension, which call each other in a chain."""
    chain = "".join(FUNCTION.format(i=i, next=i + 1) for i in range(count))
    return f"{chain}f0 n _ = n\nmain = print (f{count} 0 (repeat 2))"


def equations(count: int) -> str:
    """One function by cases."""
    return "".join(f"f {i} = {i} * 2\n" for i in range(count)) + f"main = print (sum (map f [0 .. {count - 1}]))"


def literal(count: int) -> str:
    """A list of constants."""
    return f"main = print (sum {list(range(count))})"


SOURCES: list[tuple[Callable[[int], str], int]] = [(functions, 15_000), (equations, 100_000), (literal, 2_000_000)]


def start_up(path: Path) -> float:
    """The median wall time of a run, in milliseconds."""
    path.write_text("main = print 1")
    times = []
    for _ in range(200):
        start = time.perf_counter()
        subprocess.run([ATONCE, "run", path], stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return median(times) * 1000


def main() -> None:
    """Print the start-up time, then a row for each source and size."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.hs"
        print(f"main = print 1: {start_up(path):.1f} ms\n")
        row("source", "count", "source MB", "seconds", "peak MB")
        for source, largest in SOURCES:
            for count in (largest // 10, largest):
                size = path.write_text(source(count))
                cost = measure(ATONCE, "run", path, runs=3)
                row(source.__name__, count, f"{size / 1e6:.1f}", f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}")


if __name__ == "__main__":
    main()
