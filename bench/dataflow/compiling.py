"""The time to compile Python for the dataflow schedule: PYTHONPATH=build/python python3 -m bench.dataflow.compiling

A file is compiled as a whole up to Bezoar, and a function at its first call from there to bytecode. Times are this
thread's processor time, at the best of five runs, each on a copy of the source under a name of its own.
"""

import linecache
import time
from collections.abc import Callable
from itertools import count
from typing import Any

from bench.measure import ROOT, row

from atonce import opportunistic

RUNS = 5
STATEMENTS = """\
    if n > {0}:
        total += len(f"{{n}} of {0}".split())
    for k in range(n % 3):
        total = max(total, k * {0})
"""
copies = count()


def long_function(lines: int) -> str:
    return "".join(["def main(n=2, total=0):\n", *map(STATEMENTS.format, range(lines // 4)), "    return total\n"])


def example(name: str, main: str) -> str:
    return f"{(ROOT / 'examples' / name).read_text()}\nmain = lambda: {main}\n"


def milliseconds(work: Callable[[], object]) -> float:
    start = time.thread_time()
    work()
    return (time.thread_time() - start) * 1000


def times(source: str) -> tuple[float, float]:
    """Of CPython's own compiler, and of a first call under the schedule, less a second."""
    name = f"<copy {next(copies)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    module: dict[str, Any] = {"__name__": "copy", "print": str}
    exec(compile(source, name, "exec"), module)
    module["LATENCY"] = 0
    main = opportunistic(module["main"], schedule="dataflow")
    first, second = milliseconds(main), milliseconds(main)
    return milliseconds(lambda: compile(source, name, "exec")), first - second


def main() -> None:
    """Print the milliseconds for the examples, and for ever longer functions."""
    sources = {
        "fib.py": example("sharing/fib.py", "fib(2)"),
        "kmp.py": example("sharing/kmp.py", "search('ab', 'aab')"),
        "tree_of_thoughts": example("tree_of_thoughts.py", "tree_of_thoughts('')"),
    } | {f"{lines} lines": long_function(lines) for lines in (40, 400, 4000)}
    row("program", "lines", "CPython", "dataflow")
    for name, source in sources.items():
        plain, compiled = map(min, zip(*(times(source) for _ in range(RUNS)), strict=True))
        row(name, source.count("\n"), f"{plain:.2f}", f"{compiled:.2f}")


if __name__ == "__main__":
    main()
