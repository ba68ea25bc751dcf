"""Knuth, Morris and Pratt's matcher. It reads what match.hs does, and prints the start of what that prints."""

import sys


def borders(wanted: str) -> list[int]:
    """For each prefix, by its length, the length of the longest shorter prefix that it ends with."""
    lengths = [-1]
    for letter in wanted:
        length = lengths[-1]
        while length >= 0 and wanted[length] != letter:
            length = lengths[length]
        lengths.append(length + 1)
    return lengths


def search(wanted: str, text: str) -> str:
    """Where a pattern that is not empty first occurs."""
    fallback, size, matched = borders(wanted), len(wanted), 0
    for place, letter in enumerate(text):
        while matched >= 0 and wanted[matched] != letter:
            matched = fallback[matched]
        matched += 1
        if matched == size:
            return f"found at {place + 1 - size}"
    return "not found"


if __name__ == "__main__":
    print(search(sys.stdin.readline().rstrip("\n"), sys.stdin.read()))
