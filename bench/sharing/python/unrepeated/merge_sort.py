"""Lists as arguments and results."""

from random import Random


def merged(left: list[float], right: list[float]) -> list[float]:
    """Both are sorted."""
    result, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if left[i] <= right[j]:
            result.append(left[i])
            i += 1
        else:
            result.append(right[j])
            j += 1
    return result + left[i:] + right[j:]


def ordered(items: list[float]) -> list[float]:
    """A sorted copy."""
    half = len(items) // 2
    return merged(ordered(items[:half]), ordered(items[half:])) if half else items


generator = Random(1)
print(ordered([generator.random() for _ in range(400_000)])[1000])
