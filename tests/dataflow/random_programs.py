"""Writes random programs in the compiled fragment. They always end, and often raise."""

from random import Random

HEADER = """\
from random_world import *

total = 0
STEADY = (3, 1, 2)
shared = [1, 2]

def same(value):
    return value
"""
NUMBERS, SEQUENCES = ("a", "b", "c"), ("s", "t")


class Writer:
    """With `pure`, the functions have no effects, and call themselves twice. Half of those change containers too."""

    def __init__(self, seed, pure):
        self.random = Random(seed)
        self.pure = pure
        self.callees = []
        self.has_inner = False
        self.loops = 0
        self.makes = pure and seed % 2 == 1

    def pick(self, plain, effectful=(), making=()):
        return self.random.choice([*plain, *(() if self.pure else effectful), *making * self.makes])

    def fill(self, template, depth):
        """Replaces each N by a number, Q by a sequence and C by a condition."""
        makers = {"N": self.number, "Q": self.sequence, "C": self.condition}
        return "".join(makers[part](depth) if part in makers else part for part in template.split("`"))

    def number(self, depth):
        if depth <= 0 or self.random.random() < 0.2:
            return self.pick([*NUMBERS, *NUMBERS, "0", "1", "2", "7", "-3"], ["total"])
        calls = [form for name in self.callees for form in (f"{name}(`N` % 3, `N`)", f"{name}(1, s=`Q`, a=`N`)")]
        calls += [f"{name}(*(1, `N`), **{{'s': `Q`}})" for name in self.callees if not self.pure]
        template = self.pick(
            [
                *("(`N` + `N`)", "(`N` - `N`)", "(`N` * `N` % 101)", "(`N` // (`N` or 5))", "(`N` % (`N` + 9))"),
                *(
                    "(`N` if `C` else `N`)",
                    "(`N` and `N`)",
                    "(`N` or `N`)",
                    "len(`Q`)",
                    "sum(`Q`)",
                    "(`Q` or STEADY)[-1]",
                ),
                *(
                    "max(`Q`, default=0)",
                    "sum(x * `N` for x in `Q` if `C`)",
                    "len(f'{a}:{b!r:>{c % 4}}' + str(`N`))",
                    "int(`N` / 2)",
                ),
                *("{0: `N`, 1: 5}[`N` % 2]", "len({x % 3 for x in `Q`})", "(2**70 + `N`) % 11", "`Q`.count(`N`)"),
                *("str(`N`).split('-')[-1].count('1')", *calls),
            ],
            [
                *["slow(`N`)"] * 6,
                *("risky(`N`)", "peek(`N`)", "post(`N`)", "noted(`N`)", "measure(`Q`)", "measure(shared)", "box.value"),
                *("box.add(`N`)", "(lambda x, y=`N`: x + y + a)(`N`)", "len(shared)", *["inner(`N`)"] * self.has_inner),
            ],
            [
                *("len(u)", "sum(u)", "u[0]", "sum(d.values())", "d.get(`N` % 3, 0)", "[*w, 0][0]", "(`N` in w)"),
                *("max(`Q`, key=lambda x: (x + a) % 3, default=0)", "min(`N`, `N`, key=lambda x: x % (len(u) + 2))"),
                *("(lambda x, y=2: x + y + b)(`N`)", "Pair(`N`, `N`).total()", "Sealed(`N`).twice", "box.value"),
                *(
                    "(Pair(`N` % 2, 1) == (1, 1))",
                    "(Sealed(`N` % 2) in {Sealed(1)})",
                    *["inner(`N`)"] * self.has_inner * 3,
                ),
            ],
        )
        return self.fill(template, depth - 1)

    def sequence(self, depth):
        if depth <= 0 or self.random.random() < 0.3:
            return self.pick([*SEQUENCES, *SEQUENCES, "STEADY", "()"], ["shared"])
        template = self.pick(
            [
                *("(`N`, `N`)", "[`N`, `N`, 4]", "(*`Q`, `N`)[-4:]", "`Q`[1:]", "tuple(range(`N` % 4))", "sorted(`Q`)"),
                *("[x + `N` for x in `Q` if `C`]", "tuple(x + y for x in `Q`[:2] for y in `Q`[:2])"),
                *("[i * x for i, x in enumerate(`Q`)]", "[x - y for x, y in zip(`Q`, `Q`)]"),
                "list({x: `N` for x in `Q`}.values())",
            ],
            ["slow(tuple(`Q`))", "[f() for f in [lambda: x + b for x in `Q`]]", "list(map(slow, `Q`[:2]))"],
            ["u[-4:]", "tuple(w)[:4]", "sorted(`Q`, key=lambda x: x * c % 5)", "Pair(`N`, `N`)"],
        )
        return self.fill(template, depth - 1)

    def condition(self, depth):
        forms = ["`N` < `N`", "`N` % 2", "`N` == `N`", "`N` in `Q`", "not `Q`", "0 <= `N` < `N`", "`Q` == ()"]
        if depth > 0:
            forms += ["(`C` and `C`)", "(`C` or not `C`)", "any(x > `N` for x in `Q`)", "all(x != `N` for x in `Q`)"]
        return self.fill(self.pick(forms), depth - 1)

    def simple(self, in_loop):
        number, sequence = self.random.choice(NUMBERS), self.random.choice(SEQUENCES)
        template = self.pick(
            [
                *(f"{number} = `N`", f"{number} += `N`", f"{sequence} = `Q`", f"{sequence} = `Q`", "a, b = b, `N`"),
                *("b, *t = `N`, `N`, c", "a, c = `Q`[:2] or (1, 2)", "if `C`: return `N`", f"{number} = `N`"),
                *(["if `C`: break", "if `C`: continue"] * 2 * in_loop),
                self.random.choice(["assert `C`, `N`", "if `C`: raise KeyError(`N`)", "if `C`: del c", *["pass"] * 6]),
            ],
            [
                *("log.append(`N`)", "log.append((`N`, tuple(`Q`)))", "total = `N`", "box.value = `N`", "post(`N`)"),
                *(
                    "shared[0] = `N`",
                    "if len(shared) < 5: shared.append(`N`)",
                    f"{sequence} += (`N`,) * (len({sequence}) < 5)",
                ),
                *(f"{number} = slow(`N`)", f"{number} = slow(`N`)", "b = (c := `N`) + c"),
            ],
            [
                *(
                    "u.append(`N`)",
                    "u[0] = `N`",
                    "u[-1] += `N`",
                    "u += `Q`[:2]",
                    "u.extend(`Q`[:2])",
                    "u = [`N`, *`Q`]",
                ),
                *(
                    "d[`N` % 3] = `N`",
                    "c = d.setdefault(`N` % 3, `N`)",
                    "w.add(`N` * 8)",
                    "w.discard(`N`)",
                    "w = {*`Q`}",
                ),
                *("u.sort(key=lambda x: x * a % 4)", "if len(u) > 1: c = u.pop()", "u = same([`N`])", "u = u[:]"),
                self.random.choice(["t = u", "t = same(u)", "t = [`N`]; u = same(t)", "t = u = [1]", "t = d.values()"]),
            ],
        )
        return [self.fill(template, 2)]

    def block(self, depth, in_loop):
        return ["    " + line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth, in_loop)]

    def statement(self, depth, in_loop=False):
        form = self.random.randrange(7) if depth > 0 else None
        if form == 0:
            head = [f"if {self.condition(2)}:", *self.block(depth - 1, in_loop)]
        elif form == 1:
            head = [f"for {self.random.choice(NUMBERS)} in {self.sequence(1)}:", *self.block(depth - 1, True)]
        elif form == 2:
            self.loops += 1
            turns = f"turns{self.loops}"
            head = [f"{turns} = 0", f"while {turns} < 3 and {self.condition(1)}:", f"    {turns} += 1"]
            head += self.block(depth - 1, True)
        else:
            return self.simple(in_loop)
        return head + (["else:", *self.block(depth - 1, in_loop)] if self.random.random() < 0.4 else [])

    def function(self, name):
        lines = ["b, c, t = a + 1, 2, (a, 5)"]
        self.has_inner = False
        if self.pure:
            lines += ["u, d = [a], {}", "w = set(s)"] * self.makes
            lines += ["if n > 0:", f"    b = {name}(n - 1, a % 2, s) + {name}(n - 1, {self.number(1)} % 2)"]
        else:
            lines.insert(0, "global total")
        if not self.pure and self.random.random() < 0.4:
            change = ["    nonlocal b", f"    b = {self.number(1)} + x"] * (self.random.random() < 0.5)
            lines += ["once = slow(a)", "def inner(x):", *change, f"    return once + {self.number(2)}"]
            self.has_inner = True
        if self.makes:
            lines += ["def inner(x, k=2):", f"    return inner(x + 1, k - 1) if k else x + {self.number(1)}"]
            self.has_inner = True
        lines += [line for _ in range(self.random.randint(2, 5)) for line in self.statement(2)]
        lines.append(f"return {self.number(2)}" + " + hash((*u, *w, *t, *d.items())) % 7" * self.makes)
        self.callees.append(name)
        return "".join([f"\ndef {name}(n, a, s=(4, 6)):\n", *(f"    {line}\n" for line in lines)])


def program(seed, pure):
    """The source of a module whose function `main` takes two numbers."""
    writer = Writer(seed, pure)
    return HEADER + "".join(writer.function(name) for name in ("first", "second", "main"))
