"""The analysis of bytecode, on each version of Python. The engine reads operands at the depths that it gives."""

import argparse
import asyncio.tasks
import dataclasses
import types
from pathlib import Path

import pytest

from atonce._objects import bytecode
from atonce._objects.usage import Usage


def codes_in(code):
    yield code
    for each in code.co_consts:
        if isinstance(each, types.CodeType):
            yield from codes_in(each)


class CheckedWalker(bytecode._Walker):
    def arrive(self, arriving, offset):
        assert len(arriving.get(offset, self.stack)) == len(self.stack), (self.code, offset)
        return super().arrive(arriving, offset)

    def step(self, instruction, arriving):
        goes_on = super().step(instruction, arriving)
        assert len(self.stack) <= self.code.co_stacksize, (self.code, instruction)
        return goes_on


@pytest.mark.parametrize("module", [argparse, asyncio.tasks, dataclasses], ids=lambda module: module.__name__)
def test_the_stack_has_one_depth_at_each_instruction(module):
    for code in codes_in(compile(Path(module.__file__).read_bytes(), module.__file__, "exec")):
        CheckedWalker(code, {}, Usage(frozenset(), False)).walk()


def use_of_x(statement):
    names = {}
    exec("async def f(a):\n    global total\n    " + statement, names)
    return bytecode.usage_of(names["f"].__code__, names).globals["X"]


def is_whole(use):
    return use.whole or use.forwarded or bool(use.passed) or any(map(is_whole, use.aliases))


READING = [
    *("return X", "yield X", "await X", "raise X", "raise a from X", "assert a, X", "a.b = X", "a[0] = X", "a[X] = 0"),
    *("total = X", "return -X", "return X + 1", "return 1 < X", "return a < X < 3", "return not X", "return ~X"),
    *("return [X]", "return (*X,)", "return {X}", "return {X: 1}", "return {1: X}", "return {**X}", "return a[X:]"),
    *("return X * 2", "return f'{X}'", "return f'{a:{X}}'", "return f'{X!r}'", "return X if a else 0", "return a or X"),
    *("return a(X)", "return a(b=X)", "return a(*X)", "return a(**X)", "return a.b(X)", "return X in a"),
    *("return X is a", "return max(X, 1)", "b = X; return b", "return (b := X)", "b, c = X", "b, *c = X", "del a[X]"),
    *("for b in X: pass", "async for b in X: pass", "with X: pass", "async with X as b: pass", "a += X; return a"),
    *("return [b for b in X]", "return lambda b=X: b", "b = X; return lambda: b", "class C(X): pass"),
    *("try: a()\n    except X: pass", "try: return X\n    finally: a()", "match X:\n        case [b]: pass"),
    *("match X:\n        case {1: b}: pass", "match X:\n        case a(b): pass", "match X:\n        case 1: pass"),
]


@pytest.mark.parametrize("statement", READING)
def test_a_value_that_goes_anywhere_is_read_as_a_whole(statement):
    assert is_whole(use_of_x(statement))


@pytest.mark.parametrize("statement", ["total += X", "total = max(total, X)", "X.n += 1", "X[a] += 1", "X.b = a"])
def test_a_total_that_is_kept_up_is_not_read(statement):
    use = use_of_x(statement)
    parts = [*use.attributes.values(), *(lookup.result for lookup in use.lookups)]
    assert not is_whole(use) and not any(part.is_read for part in parts)
