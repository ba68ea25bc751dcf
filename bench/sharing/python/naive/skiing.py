"""A loop of outer calls that read a large list."""

SIDE = 500
heights = [[(row * 7 + column * 3) % 211 for column in range(SIDE)] for row in range(SIDE)]


def descent(row: int, column: int) -> int:  # cached
    """The longest way down from here."""
    longest = 0
    for y, x in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
        if 0 <= y < SIDE and 0 <= x < SIDE and heights[y][x] < heights[row][column]:
            longest = max(longest, 1 + descent(y, x))
    return longest


print(sum(descent(row, column) for row in range(SIDE) for column in range(SIDE)))
