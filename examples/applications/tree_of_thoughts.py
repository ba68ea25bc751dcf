"""Tree of Thoughts: beam search with a cache of values, for two puzzles.

Each of the three steps is a round of proposals and a round of values. The puzzles share only a counter and stdout.
"""

import itertools
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from model import listing, rate

from atonce import opportunistic

requests_made = 0
characters_read = 0


def tracked(endpoint: Callable[..., str], *args: Any, **options: Any) -> str:
    global requests_made, characters_read
    text = endpoint(*args, **options)
    requests_made += 1
    characters_read += len(text)
    return text


class Puzzle:
    steps = 3

    def __init__(self, goal: str) -> None:
        self.goal = goal
        self.value_cache: dict[str, Any] = {}

    def proposal_prompt(self, path: str) -> str:
        return f"Goal: {self.goal}\nMoves so far: {path or 'none'}\nList possible next moves."

    def value_prompt(self, path: str) -> str:
        return f"Goal: {self.goal}\nPieces in play: {sorted(set(path.split()))}\nRate this."

    @staticmethod
    def parse_value(reply: str) -> int:
        found = re.search(r"(\d+)/10", reply)
        return int(found.group(1)) if found else 0


def propose(puzzle: Puzzle, path: str, ask: Callable[..., str]) -> list[str]:
    reply = ask(listing, puzzle.proposal_prompt(path), 4)
    return [f"{path} {line.split('. ')[-1]}".strip() for line in reply.splitlines()]


def value_of(puzzle: Puzzle, path: str, ask: Callable[..., str]) -> int:
    prompt = puzzle.value_prompt(path)
    if prompt in puzzle.value_cache:
        return int(puzzle.value_cache[prompt])
    value = sum(puzzle.parse_value(ask(rate, prompt, seed=n)) for n in range(2))
    puzzle.value_cache[prompt] = value
    return value


def evaluate(puzzle: Puzzle, paths: list[str], ask: Callable[..., str]) -> list[int]:
    values, seen = [], set()
    for path in paths:
        if path in seen:
            values.append(0)
            continue
        seen.add(path)
        values.append(value_of(puzzle, path, ask))
    return values


def solve(puzzle: Puzzle, width: int) -> tuple[list[str], list[dict[str, int]]]:
    ask = partial(tracked, temperature=0.7)
    beam, history = [""], []
    for step in range(puzzle.steps):
        paths = list(itertools.chain(*[propose(puzzle, path, ask) for path in beam]))
        values = evaluate(puzzle, paths, ask)
        order = sorted(range(len(paths)), key=lambda i: values[i], reverse=True)
        beam = [paths[i] for i in order[:width]]
        history.append({"step": step, "candidates": len(paths), "best": max(values)})
        print(f"  step {step}: {values} -> {beam}")
    return beam, history


@opportunistic
def main(width: int = 3) -> None:
    for goal in ["cross the river", "light every lamp"]:
        print(goal)
        puzzle = Puzzle(goal)
        beam, history = solve(puzzle, width)
        print(f"  answer: {beam[0]}; cached values: {len(puzzle.value_cache)}; {history[-1]}")
    print("usage:", requests_made, characters_read)


if __name__ == "__main__":
    main()
