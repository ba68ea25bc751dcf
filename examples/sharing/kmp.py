"""A naive string matcher whose derived rules are a Knuth-Morris-Pratt automaton.

    printf abababcab | atonce rules examples/sharing/kmp.py -s partial --share advance -- ababc

After each letter it slides the pattern one place at a time, and compares all over again. What that finds depends on the
pattern, on how much had matched and on the letter, and not on the text: so each rule for `advance` is one transition,
and a letter costs the same however long the pattern is.
"""

import sys


def fits(pattern: str, seen: str, shift: int) -> bool:
    """Whether what has been seen, from `shift` on, is the start of the pattern."""
    return all(pattern[place - shift] == seen[place] for place in range(shift, len(seen)))


def advance(pattern: str, matched: int, letter: str) -> int:
    """How much of the pattern has matched after one more letter."""
    seen = pattern[:matched] + letter
    for shift in range(len(seen)):
        if fits(pattern, seen, shift):
            return len(seen) - shift
    return 0


def search(pattern: str, text: str) -> int:
    """As `text.find(pattern)`."""
    matched = 0
    for place in range(len(text)):
        if matched == len(pattern):
            return place - matched
        matched = advance(pattern, matched, text[place])
    return len(text) - matched if matched == len(pattern) else -1


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: kmp.py PATTERN < TEXT")
    print(search(sys.argv[1], sys.stdin.read().removeprefix("\N{BYTE ORDER MARK}")))
