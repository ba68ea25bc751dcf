"""The naive Fibonacci function, which CPython would need some thousands of years for.

atonce run examples/sharing/fib.py -s auto -- 90
"""

import sys


def fib(n: int) -> int:
    return n if n < 2 else fib(n - 1) + fib(n - 2)


if __name__ == "__main__":
    print(fib(int(sys.argv[1]) if len(sys.argv) > 1 else 25))
