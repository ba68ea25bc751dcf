"""`atonce explain FILE.py -s STRATEGY`: says which of a script's functions take the time, and whether they are shared.

The command has sent the script's output to standard error, and passes the real standard output as `report-to`.
"""

import json
import linecache
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from textwrap import fill
from threading import Lock
from types import CodeType

from atonce import _engine, _script, _sharing
from atonce._command import Request
from atonce._sharing import Account

RUN_SECONDS = 2  # of the processor
_POLL_SECONDS = 0.05
_MOST_ROWS = 8
_PART_LISTED, _PART_ADVISED = 0.01, 0.1  # of the time
_SHORT_SECONDS = 0.05  # a run this short needs no cure

# Each verdict's entry in the table, its cause, and its cure.
_VERDICTS = {
    "impure": (
        "no: not pure",
        "",
        "Move that out of the function, or move the work that repeats into a function of its own that only computes a "
        "result from what it reads.",
    ),
    "unrepeated": (
        "no: no call repeats",
        "its calls were not seen to repeat",
        "If an argument only carries a running total or the path so far, take it out and combine the results after the "
        "calls. Otherwise sharing cannot help here.",
    ),
    "unprofitable": (
        "no: would not pay",
        "its rules saved less than they cost",
        "Share a function that calls it, or pass it only what its result depends on.",
    ),
    "unselected": ("no: not named", "--share does not name it", "Name it too, or leave --share out."),
}


def table(rows: Sequence[Sequence[str]], right: int) -> Iterator[str]:
    """Yields the lines of a table, whose first `right` columns are aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell.rjust(widths[i]) if i < right else cell.ljust(widths[i]) for i, cell in enumerate(row))
        yield "  ".join(cells).rstrip()


def _place(file: str, line: int) -> str:
    return f"{file.removeprefix(os.getcwd() + os.sep)}:{line}"


def _name(code: CodeType) -> str:
    return code.co_qualname.replace(".<locals>", "")


def _paragraph(code: CodeType, state: str, file: str, line: int, cure: str) -> Iterator[str]:
    yield ""
    yield f"{_place(file, line)}: '{_name(code)}' {state}"
    if source := linecache.getline(file, line).strip():
        yield f"    | {source}"
    yield fill(cure, 100, initial_indent="    ", subsequent_indent="    ")


def _advise(account: Account) -> Iterator[str]:
    if account.verdict != "shared":
        _, cause, cure = _VERDICTS[account.verdict]
        state = f"is not shared: {cause or account.cause}"
        where = (account.code.co_filename, account.code.co_firstlineno) if cause else (account.file, account.line)
        yield from _paragraph(account.code, state, *where, cure)
    elif account.cause:
        state = f"is shared, but some of its calls are not: {account.cause}"
        yield from _paragraph(account.code, state, account.file, account.line, _VERDICTS["impure"][2])


def _of_accounts(accounts: list[Account], seconds: float) -> Iterator[str]:
    total = sum(each.seconds for each in accounts) or 1
    ranked = sorted(accounts, key=lambda each: -each.seconds)
    listed = [each for each in ranked if each.seconds >= _PART_LISTED * total or each.hits][:_MOST_ROWS]
    if not listed:
        yield "The program called no function of its own."
        return
    rows = [("time", "calls", "answered", "function", "place", "shared")]
    for each in listed:
        place = _place(each.code.co_filename, each.code.co_firstlineno)
        state = "yes" if each.verdict == "shared" else _VERDICTS[each.verdict][0]
        rows.append(
            (f"{each.seconds / total:.0%}", f"{each.calls:,}", f"{each.hits:,}", _name(each.code), place, state)
        )
    yield from table(rows, right=3)
    for each in listed:
        # A function that is not pure may leave most of its time to others, and still be the one to cure.
        if (each.verdict == "impure" and each.calls > 1) or (each.seconds >= _PART_ADVISED * total and each.calls > 1):
            yield from _advise(each)
    if seconds < _SHORT_SECONDS:
        yield "\nThe run is too short for more sharing to matter."
    elif total < seconds / 2:
        yield f"\nThese functions took {total:.2f} s. The rest was spent at the top level, or in starting Python."


def _of_the_graph(counters: dict[str, float]) -> Iterator[str]:
    yield f"It ran on the graph: {counters['steps']:,} steps, and rules answered {counters['hits']:,} calls."
    obstacles = sorted(_engine.graph_obstacles().items(), key=lambda each: -each[1][0])
    for code, (calls, cause, file, line) in obstacles[:_MOST_ROWS]:
        cure = f"Calls that were made without rules: {calls:,}. {_VERDICTS['impure'][2]}"
        yield from _paragraph(code, f"is not shared: {cause}", file, line, cure)
    yield "\nThe graph does not see what CPython calls, as through map. -s auto does, without --schedule and positions."


class _Report:
    def __init__(self, request: Request) -> None:
        self._descriptor = request.number("report-to") or 1
        os.set_inheritable(self._descriptor, False)
        self._strategy = request.text("strategy") or "auto"
        self._as_json = request.text("as") == "json"
        self._process = os.getpid()
        self._began = time.process_time()
        self._is_stopped = False
        self._once = Lock()
        self._run: _engine.Run | None = None

    def _lines(self, run: _engine.Run) -> Iterator[str]:
        seconds = time.process_time() - self._began
        counters = json.loads(run.counters_json())
        accounts = _sharing.accounts()
        if self._as_json:  # for `tune`
            yield json.dumps(
                [each._asdict() | {"code": (each.code.co_name, each.code.co_argcount)} for each in accounts]
            )
            return
        ending = "was stopped after" if self._is_stopped else "took"
        yield f"Under -s {self._strategy} the run {ending} {seconds:.2f} s of the processor.\n"
        if not accounts and (counters["steps"] or _engine.graph_obstacles()):
            yield from _of_the_graph(counters)
        else:
            yield from _of_accounts(accounts, seconds)

    def write(self) -> None:
        if self._run and os.getpid() == self._process and self._once.acquire(blocking=False):
            text = "\n".join(self._lines(self._run)) + "\n"
            with suppress(BrokenPipeError), open(self._descriptor, "w", errors="replace", closefd=False) as stream:
                stream.write(text)

    def watch(self, run: _engine.Run, finish: Callable[[], None]) -> Callable[[], None]:
        """Returns what a thread does beside the script: it ends a long run."""
        self._run, self._began = run, time.process_time()

        def end_a_long_run() -> None:
            while time.process_time() - self._began < RUN_SECONDS:
                time.sleep(_POLL_SECONDS)
            if not self._once.locked():
                self._is_stopped = True
                finish()
                self.write()
                os._exit(0)

        return end_a_long_run


def main(request: Request) -> None:
    report = _Report(request)
    _sharing.count_every_call()
    _engine.graph_obstacles()
    _script.main(request, after_run=report.write, watch=report.watch)
