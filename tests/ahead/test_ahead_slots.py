"""Every kind of value that the scout reads from CPython's value stack, in every place where one may lie.

Each program computes a value and then waits for its first call with that value on the stack. A second call takes the
value as its argument, so the two overlap only if the scout has read the right slot.
"""

import itertools
import textwrap

import pytest

from support.rounds import check, load

PRELUDE = """
import contextlib, itertools, math
from support.rounds import ask

GLOBAL = "global"

class Box:
    field = "field"
    def first(self, value, *others, **named):
        return value
    def __enter__(self):
        return self
    def __exit__(self, *failure):
        self.field = "left"

def first(value, *others, **named):
    return value
"""
VALUES = [
    "next(numbers)",
    "local",
    "GLOBAL",
    "box.field",
    "-next(numbers) * 2",
    "[next(numbers), 5]",
    "{'k': next(numbers)}['k']",
    "(next(numbers) if local else 0)",
    "(None or next(numbers))",
    "f'{next(numbers)!r:>4} {local}'",
    "[each + next(numbers) for each in range(2)]",
    "(box\n.first(next(numbers)))",
    "(bound := next(numbers))",
    "math.floor(next(numbers))",
    "2 * 3",
]
HOLDERS = [
    "(VALUE, CALL)[0]",
    "[local, VALUE, local, CALL][1]",
    "{'a': VALUE, 'b': CALL}['a']",
    "list({local: VALUE, GLOBAL: CALL}.values())[0]",
    "first(VALUE, CALL)",
    "first(VALUE, name=CALL)",
    "box.first(VALUE, first(1, CALL))",
    "[first][0](VALUE, CALL if local else 0)",
    "[VALUE] + [CALL][:0]",
    "(VALUE, [CALL for _ in 'x'])[0]",
    "(VALUE, local and CALL)[0]",
    "(VALUE, f'{local} {CALL}')[0]",
]
SURROUNDINGS = [
    "STATEMENT",
    "for _ in iter([1]):\n    for _ in {1: 2}:\n        STATEMENT",
    "with Box() as inner, contextlib.suppress(KeyError):\n    STATEMENT\nfound = found, inner.field",
    "try:\n    {}[1]\nexcept KeyError:\n    for _ in 'x':\n        STATEMENT",
    "for _ in 'x':\n    pass\nelse:\n    while True:\n        STATEMENT\n        break",
    "found = [[found for _ in 'y' for found in [EXPRESSION]] for _ in 'x']",
    "for _ in 'x':\n    for _ in 'y':\n        pass\n    for _ in 'z':\n        STATEMENT",
    "found = {key: EXPRESSION for key in 'x'}",
    "match local:\n    case str():\n        STATEMENT",
]


def program(value, holder, surrounding):
    expression = "(" + holder.replace("VALUE", value).replace("CALL", "ask(0)") + ")"
    if "EXPRESSION" in surrounding and ":=" in value:
        surrounding = "STATEMENT"
    body = surrounding.replace("STATEMENT", "found = EXPRESSION").replace("EXPRESSION", expression)
    body = f"numbers, local, box = itertools.count(10), 'local', Box()\n{body}\nreturn ask(found)"
    return f"{PRELUDE}\ndef main():\n{textwrap.indent(body, '    ')}\n"


@pytest.mark.parametrize("holder", HOLDERS)
def test_pending_operands(write, holder):
    surroundings = itertools.cycle(SURROUNDINGS[HOLDERS.index(holder) % len(SURROUNDINGS) :] + SURROUNDINGS)
    for number, (value, surrounding) in enumerate(zip(VALUES, surroundings, strict=False)):
        source = program(value, holder, surrounding)
        try:
            check(load(write(f"slots{number}.py", source)).main, [2])
        except AssertionError as error:
            raise AssertionError(source.partition("def main")[2]) from error


@pytest.mark.parametrize(
    "body",
    [
        "box.field += 'x' + first('', ask(1)); found = box.field",
        "table = {'k': 1}; table['k'] += first(1, ask(1)); found = table",
        "found = next(numbers) < 11 < first(12, ask(1))",
        "found = [number if number < 2 else first(number, ask(1)) for number in range(3)]",
        "found = {number if number != 1 else first(number, ask(1)) for number in range(3)}",
        "found = {number: number != 1 or first(number, ask(1)) for number in range(3)}",
        "found = f'{next(numbers)} and {next(numbers)} {first(1, ask(1))}'",
        "table = {}; table[first('k', ask(1))] = next(numbers); found = table",
    ],
)
def test_targets_and_collections(write, body):
    source = (
        f"{PRELUDE}\ndef main():\n    numbers, box = itertools.count(10), Box()\n    {body}\n    return ask(found)\n"
    )
    check(load(write("targets.py", source)).main, [2])
