"""`atonce tune FILE.py`: runs a script under several settings, each in a process of its own, and prints the best flags.

A step is a call where CPython runs the program and an operation on the graph, so settings are ranked by processor time.
"""

import json
import math
import os
import resource
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from atonce._command import STATUS_FAILED, STATUS_LIMIT, Request, complain, refuse
from atonce._explain import table
from atonce._script import load

_MOST_SECONDS = 3  # of the processor, for one run
_PATIENCE = 3  # a run is stopped at this many times the best so far
_WAITING = 20  # and after this many times its allowance by the clock
_CLEAR_RATIO, _CLEAR_SECONDS = 0.8, 0.03  # by which a setting must beat a simpler one
_MOST_FUNCTIONS, _MOST_POSITIONS = 3, 8
_MEMORY = 1 << 30
_LAUNCHER = Path(__file__).with_name("_launch.py")

Setting = tuple[tuple[str, str], ...]  # options and their values
_NO_SHARING: Setting = (("schedule", "ahead"),)


class Trial(NamedTuple):
    setting: Setting
    seconds: float
    ended: bool
    steps: int
    output: bytes


def _flags(setting: Setting) -> str:
    return " ".join(f"-s {value}" if name == "strategy" else f"--{name} {value}" for name, value in setting)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _limit_process(seconds: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))


class _Search:
    def __init__(self, request: Request, folder: Path) -> None:
        self._request = request
        self._stats = folder / "stats.json"
        self._input = b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read()
        self.trials: list[Trial] = []

    def _launch(self, command: str, setting: Setting, seconds: int) -> subprocess.CompletedProcess[bytes] | None:
        limits = {"max-memory": str(_MEMORY)} | {
            name: value for name in ("max-memory", "max-steps") if (value := self._request.text(name))
        }
        options = (*setting, *limits.items(), ("max-calls", "0"), ("stats", str(self._stats)))
        words = [command, self._request.file, *map("=".join, options), "--", *self._request.arguments]
        self._stats.unlink(missing_ok=True)
        with suppress(subprocess.TimeoutExpired):
            return subprocess.run(
                [sys.executable, _LAUNCHER, *words],
                input=self._input,
                capture_output=True,
                env={"PYTHONHASHSEED": "0", **os.environ},
                preexec_fn=partial(_limit_process, seconds),
                timeout=_WAITING * seconds,
                check=False,
            )
        return None

    def census(self) -> list[dict[str, Any]]:
        """How each function fares under `auto`. Ends the process if the script fails."""
        done = self._launch("explain", (("strategy", "auto"), ("as", "json")), _MOST_SECONDS + 1)
        if done and done.returncode == 0:
            accounts: list[dict[str, Any]] = json.loads(done.stdout.splitlines()[-1])
            return accounts
        if done and done.returncode == STATUS_LIMIT and b"that it may" in done.stderr and b"calls" in done.stderr:
            refuse("tune runs a program many times, and this one makes external calls; give it the part that computes")
        sys.stderr.buffer.write(done.stderr if done else b"")
        complain("the program must run to its end to be tuned")
        sys.exit(done.returncode if done and done.returncode > 0 else STATUS_FAILED)

    def best(self) -> Trial | None:
        """The earliest setting that no later one clearly beats, among those that print what the first to end does."""
        best = None
        for trial in (each for each in self.trials if each.ended):
            is_better = best and trial.seconds < min(_CLEAR_RATIO * best.seconds, best.seconds - _CLEAR_SECONDS)
            if not best or (is_better and self.agrees(trial)):
                best = trial
        return best

    def agrees(self, trial: Trial) -> bool:
        return trial.output == next(each.output for each in self.trials if each.ended)

    def run(self, *setting: tuple[str, str]) -> Trial:
        best = self.best()
        allowance = min(math.ceil(_PATIENCE * best.seconds), _MOST_SECONDS) if best else _MOST_SECONDS
        before = _children_seconds()
        done = self._launch("run", setting, allowance)
        ended = done is not None and done.returncode == 0 and self._stats.exists()
        steps = json.loads(self._stats.read_text())["steps"] if ended else 0
        self.trials.append(Trial(setting, _children_seconds() - before, ended, steps, done.stdout if done else b""))
        return self.trials[-1]

    def try_partial(self, name: str, count: int) -> None:
        """Makes a function's arguments dynamic one by one, as long as that takes fewer steps."""

        def run(static: list[int]) -> Trial:
            return self.run(("strategy", "partial"), ("share", f"{name}:{','.join(map(str, static))}"))

        static = list(range(1, count + 1))
        kept = run(static)
        for position in reversed(range(1, count + 1)):
            fewer = [each for each in static if each != position]
            if fewer and (trial := run(fewer)).ended and (not kept.ended or trial.steps <= kept.steps):
                static, kept = fewer, trial


def _search(search: _Search) -> None:
    accounts = search.census()
    auto = search.run(("strategy", "auto"))
    search.run(*_NO_SHARING)
    search.trials.reverse()  # the simplest setting comes first
    shared = sorted((each for each in accounts if each["hits"]), key=lambda each: -each["saved"])
    if names := [each["code"][0] for each in shared[:_MOST_FUNCTIONS] if each["code"][0].isidentifier()]:
        search.run(("strategy", "memo"), *(("share", name) for name in dict.fromkeys(names)))
    ultimate = search.run(("strategy", "ultimate"))
    # Rules for parts of calls are worth a search only where they are seen to beat those for whole calls.
    if ultimate.ended and (not auto.ended or search.best() is ultimate):
        for each in sorted(accounts, key=lambda each: -each["seconds"])[:1]:
            name, count = each["code"]
            if name.isidentifier() and 0 < count <= _MOST_POSITIONS:
                search.try_partial(name, count)


def main(request: Request) -> None:
    if request.text("expression") is not None:
        refuse("-e needs a .hs or .rec program, not a Python one")
    if request.file == "-":
        refuse("tune needs a Python program as a file")
    load(request.file)
    with TemporaryDirectory() as folder:
        search = _Search(request, Path(folder))
        _search(search)
    best = search.best()
    rows = [("seconds", "setting", "")]
    for trial in sorted(search.trials, key=lambda each: (each is not best, not each.ended, each.seconds)):
        remark = "did not end" if not trial.ended else "" if search.agrees(trial) else "printed something else"
        rows.append((f"{trial.seconds:.2f}", _flags(trial.setting), remark))
    print(f"{len(search.trials)} runs of the program, by processor time:\n", *table(rows, right=1), "", sep="\n")
    if not best:
        complain(f"no setting ended within {_MOST_SECONDS} s; give it a smaller input, or try 'atonce explain -s auto'")
        sys.exit(STATUS_LIMIT)
    if best.setting == _NO_SHARING:
        print("Share nothing: no rule saves clearly more than it costs.\n")
    print(_flags(best.setting))
