"""Writes random programs with containers, aliases, branches, exceptions and all four annotations."""

import random

PRELUDE = """
import time, zlib
from dataclasses import dataclass, field
from atonce import pure, readonly, sequential, unordered

CALLS, RAISED, STORE, SETTING = [], [], {"x": 0, "y": 0}, 0

def digest(*parts):
    return zlib.crc32(repr(parts).encode())

def work(name, *arguments):
    time.sleep(digest(ORDER, name, arguments) % 4 / 2000)
    CALLS.append(repr((name, arguments)))
    return digest(name, arguments) % 7

@unordered
def ask(value): return work("ask", value)
@unordered
def tuned(value): return work("tuned", value) + SETTING
@unordered
def several(value): return list(range(work("several", value) % 3))
@unordered
def weigh(box): return work("weigh") + box.number + len(box.items)
@pure
def embed(value): return work("embed", value)
@unordered
def risky(value):
    if (number := work("risky", value)) < 2:
        RAISED.append(value)
        raise KeyError(number)
    return number
@readonly(on="x")
def read_x(value): return STORE["x"] + work("read_x", value)
@readonly
def read_all(value): return sum(STORE.values()) + work("read_all", value)
@sequential(on="x")
def write_x(value): STORE["x"] = value; print("write_x", value); return 1
@sequential
def write_y(value): STORE["y"] += value; print("write_y", value); return 2

@dataclass
class Box:
    number: int
    items: list = field(default_factory=list)

    def bump(self, by):
        self.number += by
        return self.number

    @property
    def size(self):
        return len(self.items)

class Scope:
    def __init__(self, items): self.items = items
    def __enter__(self): self.items.append(-1)
    def __exit__(self, kind, *rest):
        self.items.append(-2)
        return kind is KeyError

def invert(number):
    if number % 5 == 0:
        RAISED.append(number)
        raise ZeroDivisionError
    return number % 5
"""
NUMBERS, LISTS, DICTS, BOXES = "abc", ["xs", "ys", "box.items"], ["d", "e"], ["box", "other"]
START = """global SETTING
a, b, c, xs, d, seen, named = 1, 2, 3, [1, 2], {0: 1}, set(), {"k1": 1}
ys, e, box = xs if ALIASED else [5], d if ALIASED else {}, Box(1)
other = box if ALIASED else Box(2, ys)"""


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.helpers = 0

    def fill(self, templates, depth):
        """Chooses a template, and fills in its N(umbers), V(ariables), L(ists), D(icts), B(oxes) and T(ests)."""
        choose = self.random.choice
        makers = {
            "N": lambda: self.number(depth - 1),
            "T": lambda: self.test(depth - 1),
            "V": lambda: choose(NUMBERS),
            "L": lambda: choose(LISTS),
            "D": lambda: choose(DICTS),
            "B": lambda: choose(BOXES),
            "K": lambda: str(self.random.randrange(4)),
            "H": lambda: str(self.random.randrange(self.helpers)),
        }
        pieces = choose(templates).split("$")
        return pieces[0] + "".join(makers[piece[0]]() + piece[1:] for piece in pieces[1:])

    def number(self, depth):
        if depth <= 0:
            return self.fill(["$V", "$V", "$K", "len($L)", "$B.number", "$B.size", "len($D)", "len(seen)"], 0)
        templates = ["ask($N)"] * 5 + [
            "$N", "ask($L)", "ask({'k': $D})", "tuned($N)", "embed($N % 2)", "weigh($B)", "read_x($N)", "read_all($N)",
            "($N + $N) % 9", "($N if $T else $N)", "($N or $N)", "$D.get($N % 3, $N)", "sum($L[:3])", "$B.bump($N)",
            "sum(ask(n) for n in range($K))", "len([n for n in $L[:3] if ask(n) > 2])", "len(f'{$V}' * $N)",
            "max(range(3), key=lambda n: ask([n, $V]))", "$D.setdefault($N % 3, $N)", "($L + [0])[0]",
            "named.get('k$K', $K)", "named.setdefault('k' + str($N % 4), $N)", "named.get(($K, $V % 2), 0)",
        ]  # fmt: skip
        if self.random.random() < 0.15:
            templates = ["risky($N)", "invert($N)"]
        return self.fill(templates + ["helper$H($N)", "sum(stream$H($N))"] * (self.helpers > 0), depth)

    def test(self, depth):
        return self.fill(
            ["$N > 2", "$N % 2", "$N in $L", "$N % 3 in $D", "$N in seen", "not $N", "$N < $N <= 5"], depth
        )

    def simple(self, in_loop):
        templates = ["$V = $N"] * 3 + [
            "$V += $N", "c, a = $N, $N", "$L.append($N)", "$L.append($N)", "$D[$N % 3] = $N", "$D.pop($N % 3, 0)",
            "print($N)", "seen.add($N)", "$B.number = $N", "ys = $L if $T else $L", "other = (box, other)[$N % 2]",
            "$L.extend(several($N))", "$L[:] = $L[-2:]", "(xs, ys)[$N % 2].append($N)", "$L.sort()", "write_x($N)",
            "write_y($N)", "STORE['x'] = $N", "SETTING = $N", "e = dict($D)", "xs = [$N, $N]", "ys += [$N]",
            "named['{}{}'.format('jk'[$K % 2], $N % 4)] = $N", "named[f'k{$V % 4}'] = $N", "named[$K, $N % 2] = $N",
        ]  # fmt: skip
        if self.random.random() < 0.15:
            templates = ["if $T: return $N"] + ["if $T: break", "if $T: continue"] * in_loop
        return [self.fill(templates, 2)]

    def statement(self, depth, in_loop):
        if depth <= 0 or self.random.random() < 0.6:
            return self.simple(in_loop)
        shapes = [
            ["if $T:"], ["if $T:", "else:"], ["for $V in range($K):"], ["for $V in $L[:2]:", "else:"],
            ["for $V in several($N):"], ["for $V, $V in enumerate(list($D)):"], ["for $V in map(ask, range(2)):"],
            ["try:", "except KeyError:"], ["try:", "except (KeyError, ZeroDivisionError):", "finally:"],
            ["with Scope($L):"], *[["for $V in stream$H($N):"]] * (self.helpers > 0),
        ]  # fmt: skip
        lines = []
        for head in self.random.choice(shapes):
            is_final = head == "finally:"
            body = [self.fill(["$L.append($N)"], 2)] if is_final else self.block(depth - 1, in_loop or "for" in head)
            lines += [self.fill([head], 2), *indent(body)]
        return lines

    def block(self, depth, in_loop=False, most=3):
        return [line for _ in range(self.random.randint(1, most)) for line in self.statement(depth, in_loop)]

    def program(self):
        lines = START.splitlines()
        for number in range(self.random.randrange(3)):
            shared = ["global SETTING", "nonlocal b, c, xs, ys, e, other"]
            lines += [f"def helper{number}(a):", *indent([*shared, *self.block(1), self.fill(["return $N"], 1)])]
            stream = [*self.block(0), self.fill(["yield $N"], 2), self.fill(["if $T: yield $N"], 1)]
            lines += [f"def stream{number}(a):", *indent([*shared, *stream])]
            self.helpers += 1
        body = [*self.block(2, most=6), *self.block(2, most=6), "return ask([a, b, c, xs, ys, d, e, named])"]
        lines += ["try:", *indent(body), "finally:", "    print(a, b, c, xs, ys, d, e, box, other, sorted(seen))"]
        aliased = self.random.random() < 0.5
        return "\n".join([PRELUDE, f"ALIASED = {aliased}", "def main():", *indent(lines), ""])


def indent(lines):
    return [f"    {line}" for line in lines]
