"""A naive simulator of two-way deterministic pushdown automata, which partial evaluation makes linear (Cook, 1971).

    atonce run examples/sharing/pda.py -s partial --share simulate:1,2,3,4,5 -- doubling 1000
    atonce run examples/sharing/pda.py -s partial --share simulate:1,2,3,4,5 -- substring 1000

What happens above the top symbol does not depend on the rest of the stack, which is the one dynamic argument. The stack
is nested pairs, so that a push does not read it.
"""

import sys
from typing import Any

# State, letter and top symbol, with "?" for any; then the new state, the head's step, and what replaces the top: no
# symbol pops it and two push. The first move that fits is made. An automaton halts in a state that has none.
Move = tuple[str, str, str, str, int, str]
Automaton = tuple[Move, ...]
Stack = tuple[str, Any] | None

# Walks a binary tree as deep as the tape is long, and counts its leaves modulo 3: more than 2 ** n moves.
DOUBLING: Automaton = (
    *((f"down {n}", ">", "?", f"up {(n + 1) % 3}", 0, "?") for n in range(3)),
    *((f"down {n}", "?", "?", f"down {n}", 1, "L?") for n in range(3)),
    *((f"up {n}", "?", "L", f"down {n}", 0, "R") for n in range(3)),
    *((f"up {n}", "?", "R", f"up {n}", -1, "") for n in range(3)),
)

# Is the pattern in the text, on a tape "<text#pattern>"? Pushes the text, and tries it at each place: n * m moves.
SUBSTRING: Automaton = (
    ("seek", "#", "?", "load", -1, "?"),
    ("seek", "?", "?", "seek", 1, "?"),
    ("load", "<", "?", "rewind", 1, "?"),
    *(("load", letter, "?", "load", -1, letter + "?") for letter in "ab"),
    ("rewind", "#", "?", "compare", 1, "?"),
    ("rewind", "?", "?", "rewind", 1, "?"),
    ("compare", ">", "?", "found", 0, "?"),
    ("compare", "?", "$", "absent", 0, "?"),
    *(("compare", letter, letter, "compare", 1, "") for letter in "ab"),
    ("compare", "?", "?", "restore", -1, "?"),
    ("restore", "#", "?", "compare", 1, ""),
    *(("restore", letter, "?", "restore", -1, letter + "?") for letter in "ab"),
)


def choose(automaton: Automaton, state: str, letter: str, top: str) -> tuple[str, int, str] | None:
    for source, read, wanted, target, step, written in automaton:
        if source == state and read in (letter, "?") and wanted in (top, "?"):
            return target, step, written.replace("?", top)
    return None


def simulate(automaton: Automaton, tape: str, state: str, head: int, top: str, rest: Stack) -> str:
    """Returns the state in which the automaton halts."""
    while move := choose(automaton, state, tape[head], top):
        state, step, written = move
        head += step
        if len(written) == 2:
            top, rest = written[0], (written[1], rest)
        elif written:
            top = written
        elif rest is not None:
            top, rest = rest
        else:
            break
    return state


def main(name: str = "doubling", size: str = "10") -> None:
    n = int(size)
    if name == "doubling":
        print(simulate(DOUBLING, "a" * n + ">", "down 0", 0, "$", None))
    elif name == "substring":
        print(simulate(SUBSTRING, f"<{'a' * 2 * n}b#{'a' * n}b>", "seek", 0, "$", None))
    else:
        sys.exit("usage: pda.py doubling|substring SIZE")


if __name__ == "__main__":
    main(*sys.argv[1:])
