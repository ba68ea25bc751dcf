"""For each example automaton, tapes of any length on which it makes many moves."""

from collections.abc import Callable

from bench.measure import ROOT

EXAMPLES = ROOT / "examples" / "sharing"

TAPES: dict[str, Callable[[int], str]] = {
    "doubling": lambda n: "a" * n,
    "substring": lambda n: "a" * (n - n // 3 - 3) + "b#" + "a" * (n // 3) + "b",
    "palindrome": lambda n: "a" * (n // 3) + "b" + "a" * (n - n // 3 - 1),
    **dict.fromkeys(["words", "hanoi", "unique", "tree", "bits"], lambda n: "a" * (n - 1) + "b"),
}


def simulator_input(automaton: str, length: int) -> str:
    """The automaton's table, and its tape."""
    return (EXAMPLES / "automata" / f"{automaton}.txt").read_text() + TAPES[automaton](length) + "\n"
