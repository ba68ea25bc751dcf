"""Cook's simulation of a two-way pushdown automaton, in linear time. It reads and prints what pda.hs does.

A configuration is a state, a place and a top symbol. What follows from one, until that symbol is popped, does not
depend on the symbols beneath, so the state and the place after the pop are kept for each.
"""

import sys

Configuration = tuple[str, int, str]
Row = tuple[str, str, str, int, str, str]
MOVES = {"left": -1, "stay": 0, "right": 1}


def read_table(lines: list[str]) -> dict[str, list[Row]]:
    """The rows of each state, in order."""
    table: dict[str, list[Row]] = {}
    for line in lines:
        if line.strip() and not line.startswith("--"):
            state, letter, top, after, move, action, *symbol = line.split()
            table.setdefault(state, []).append((letter, top, after, MOVES[move], action, "".join(symbol)))
    return table


def simulate(table: dict[str, list[Row]], tape: str) -> tuple[str, int]:
    """The state and the place in which the automaton halts."""
    exits: dict[Configuration, tuple[str, int]] = {}
    beneath: list[tuple[str, list[Configuration]]] = []
    unresolved: list[Configuration] = []  # those met since the top symbol was pushed
    state, place, top = next(iter(table)), 1, "$"
    while True:
        configuration = state, place, top
        leaving = exits.get(configuration)
        if leaving is None:
            letter = tape[place]
            for row in table.get(state, ()):
                if row[0] in (letter, "any") and (row[1] in (top, "any") or (row[1] == "letter" and top == letter)):
                    break
            else:
                return state, place
            _, _, state, move, action, symbol = row
            place += move
            unresolved.append(configuration)
            if action == "push":
                beneath.append((top, unresolved))
                unresolved = []
            if symbol:
                top = letter if symbol == "letter" else symbol
            if action != "pop":
                continue
            leaving = state, place
        for configuration in unresolved:
            exits[configuration] = leaving
        state, place = leaving
        top, unresolved = beneath.pop()


if __name__ == "__main__":
    *rows, text = sys.stdin.read().splitlines()
    print("{} at {}".format(*simulate(read_table(rows), f"<{text}>")))
