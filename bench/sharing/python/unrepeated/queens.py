"""Backtracking: the calls look equal, but the sets that they read differ."""

SIDE = 12
columns: set[int] = set()
rising: set[int] = set()
falling: set[int] = set()


def place(row: int) -> int:
    """In how many ways the remaining rows can be filled."""
    total = int(row == SIDE)
    for column in range(SIDE):
        if column not in columns and row + column not in rising and row - column not in falling:
            columns.add(column)
            rising.add(row + column)
            falling.add(row - column)
            total += place(row + 1)
            columns.remove(column)
            rising.remove(row + column)
            falling.remove(row - column)
    return total


print(place(0))
