import sys

from atonce import unordered


@unordered
def shout(word):
    return word.upper()


for number in range(int(sys.argv[1])):
    print(shout(f"word {number}"))
