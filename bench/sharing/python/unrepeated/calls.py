"""Nothing but small calls, all different."""


def leaves(low: int, high: int) -> int:
    """Counts the numbers in a range by halving it."""
    return 1 if high - low == 1 else leaves(low, (low + high) // 2) + leaves((low + high) // 2, high)


print(leaves(0, 8_000_000))
