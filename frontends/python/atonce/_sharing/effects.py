"""Follows where the values in a piece of bytecode come from, to find which objects it may change and what it calls.

An *origin* is a root and the steps from there, such as `("variable", "board", ITEM)` for an item of a parameter. A
value stands for the set of its possible origins. Whatever is not understood comes from `UNKNOWN`, so a gap costs
precision and never hides a change. `x += y` is left out, because sharing/writes.c sees that as it happens.
"""

import dis
import opcode
import sys
from collections.abc import Callable, Container, Iterable
from enum import Enum, auto
from types import CodeType
from typing import NamedTuple

from atonce._sharing import SETTING_UP
from atonce._sharing.library import CHANGING

Origin = tuple[str, ...]
Value = frozenset[Origin]

ITEM = "[]"
ITERATOR_SLOTS = 1 + dis.stack_effect(dis.opmap["GET_ITER"])  # from 3.15 on, an index lies above a loop's iterator
NEW: Origin = ("new",)  # made by this frame, or a constant
MADE: Origin = ("made",)  # made by an operator, a slice or `copy`; new unless the user's code defines that
UNKNOWN: Origin = ("unknown",)

_NEW, _MADE, _UNKNOWN = frozenset({NEW}), frozenset({MADE}), frozenset({UNKNOWN})
_NULL: Value = frozenset({("null",)})  # the slot beside a callee that is no method
_SLICE: Value = frozenset({("slice",)})
_COMPREHENSION: Value = frozenset({("comprehension",)})
_LONGEST_ORIGIN = 7

_IDLE = (
    "RESUME",
    "NOP",
    "NOT_TAKEN",
    "EXTENDED_ARG",
    "MAKE_CELL",
    "COPY_FREE_VARS",
    "PRECALL",
    "KW_NAMES",
    "DELETE_FAST",
)
_CONSUMING = tuple(
    """POP_ END_FOR END_ASYNC RAISE_ RERAISE RETURN_VALUE LIST_APPEND LIST_EXTEND SET_ADD SET_UPDATE
    MAP_ADD DICT_UPDATE DICT_MERGE""".split()  # noqa: SIM905
)
_ENDING = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE")
_GIVING_TWO = ("CHECK_EG_MATCH", "CLEANUP_THROW")
_JUMPING = frozenset(opcode.hasjrel)


class Role(Enum):
    """What calling a global, or an attribute of an imported module, is known to do."""

    OTHER = auto()
    MODULE = auto()
    MAKER = auto()  # its calls give new objects
    CHANGER = auto()  # a library's function that changes its first argument


class Change(NamedTuple):
    target: Value
    line: int


class _State(NamedTuple):
    stack: list[Value]
    variables: dict[str, Value]  # those that have been assigned

    def copy(self) -> "_State":
        return _State([*self.stack], {**self.variables})


def step_from(value: Value, step: str) -> Value:
    """The origins of an attribute or an item of `value`. Nothing is known of the items in a new container."""
    ends = (NEW, MADE, UNKNOWN) if step == ITEM else ()
    return frozenset(UNKNOWN if each in ends or len(each) > _LONGEST_ORIGIN else (*each, step) for each in value)


class Effects:
    """What one code object may change and call, found by going through its instructions until nothing new is learnt.

    `step` hands each instruction to the method that has its name in lower case, if there is one.
    """

    def __init__(self, code: CodeType, role_of: Callable[[Origin], Role]) -> None:
        self.code = code
        self.role_of = role_of
        self.changes: dict[int, Change] = {}  # by offset
        self.rebound: dict[str, int] = {}  # the globals and free variables that it assigns, with a line for each
        self.callees: dict[int, Value] = {}  # by offset
        self.depths: dict[int, int] = {}  # of the stack before each instruction that has been reached
        self.named: set[Origin] = set()  # the variables and the attributes that it takes
        bytecode = dis.Bytecode(code)
        self.instructions = list(bytecode)
        self.handlers = bytecode.exception_entries  # type: ignore[attr-defined]
        self.stack: list[Value] = []
        self.variables: dict[str, Value] = {}
        self.at = self.instructions[0]

    def walk_function(self) -> None:
        code = self.code
        count = code.co_argcount + code.co_kwonlyargcount + (code.co_flags & 4 > 0) + (code.co_flags & 8 > 0)
        own = {*code.co_varnames, *code.co_cellvars} - {*code.co_varnames[:count]}
        variables: dict[str, Value] = dict.fromkeys(own, frozenset())
        if code.co_name in SETTING_UP and code.co_argcount:
            variables[code.co_varnames[0]] = _NEW
        self.walk(0, [], variables, range(len(code.co_code)))

    def walk(self, start: int, stack: list[Value], variables: dict[str, Value], within: Container[int]) -> None:
        """Follows control from the offset `start` for as long as it stays `within` those offsets."""
        numbers = {each.offset: number for number, each in enumerate(self.instructions)}
        targets = {each.argval for each in self.instructions if each.opcode in _JUMPING}
        arrived = {start: _State(stack, variables)}
        waiting = {start}

        def arrive(offset: int, stack: list[Value]) -> None:
            if offset in within and self.join(arrived, offset, stack):
                waiting.add(offset)

        while waiting:
            waiting.remove(offset := min(waiting))
            self.stack, self.variables = arrived[offset].copy()
            for instruction in self.instructions[numbers[offset] :]:
                self.at = instruction
                if self.at.offset != offset and self.at.offset in targets or self.at.offset not in within:
                    arrive(self.at.offset, self.stack)
                    break
                self.depths[self.at.offset] = len(self.stack)
                for handler in self.handlers:
                    if handler.start <= self.at.offset < handler.end:
                        kept = self.stack[: handler.depth]  # on 3.15 a handler may cover a shallower stack
                        arrive(handler.target, kept + [_UNKNOWN] * (handler.depth - len(kept) + 1 + handler.lasti))
                if self.at.opcode in _JUMPING:
                    arrive(self.at.argval, self.after_jump(True))
                    self.stack = self.after_jump(False)
                    if self.at.opname.startswith("JUMP") and "_IF_" not in self.at.opname:
                        break
                else:
                    self.step(self.at.opname.replace("_BORROW", "").replace("_CHECK", ""))
                    if self.at.opname in _ENDING:
                        break

    def join(self, arrived: dict[int, _State], offset: int, stack: list[Value]) -> bool:
        """Merges the present state into the one known at `offset`, and returns whether that changed it."""
        state = _State(stack, self.variables).copy()
        if (known := arrived.get(offset)) is not None:
            for slot, value in enumerate(known.stack):
                state.stack[slot] |= value
            for name in {*state.variables, *known.variables}:
                state.variables[name] = self.variable(name) | known.variables.get(name, self.at_start(name))
        arrived[offset] = state
        return state != known

    def after_jump(self, jumps: bool) -> list[Value]:
        effect = dis.stack_effect(self.at.opcode, self.at.arg, jump=jumps)
        if self.at.opname == "FOR_ITER" and effect > 0:
            return [*self.stack, self.item_from(self.stack[-ITERATOR_SLOTS])]
        if self.at.opname == "SEND":
            return [*self.stack[: -1 + effect], _UNKNOWN]
        return self.stack[: len(self.stack) + effect]

    def step(self, name: str) -> None:
        if handler := getattr(self, name.lower(), None):
            handler()
        elif not name.startswith(_IDLE):
            effect = dis.stack_effect(self.at.opcode, self.at.arg)
            if name.startswith(_CONSUMING):
                taken = -effect
            elif name.startswith("BUILD_") or (
                effect == 1 and name.startswith(("LOAD_", "RETURN_")) and "SPEC" not in name
            ):
                taken = 1 - effect
            else:
                taken = 2 if name in _GIVING_TWO else max(1, 1 - effect)
            result = _SLICE if name == "BUILD_SLICE" else _NEW if name.startswith("BUILD_") else _UNKNOWN
            self.stack += [result] * (len(self.pop(taken)) + effect)

    def pop(self, count: int) -> list[Value]:
        taken = self.stack[max(len(self.stack) - count, 0) :]
        del self.stack[len(self.stack) - len(taken) :]
        return taken

    def line(self) -> int:
        return (self.at.positions and self.at.positions.lineno) or self.code.co_firstlineno

    def change(self, target: Value) -> None:
        self.changes[self.at.offset] = Change(target, self.line())

    def item_from(self, iterable: Value) -> Value:
        return step_from(iterable, ITEM)

    # The stack.

    def push_null(self) -> None:
        self.stack.append(_NULL)

    def copy(self) -> None:
        self.stack.append(self.stack[-self.at.argval])

    def swap(self) -> None:
        self.stack[-1], self.stack[-self.at.argval] = self.stack[-self.at.argval], self.stack[-1]

    def load_const(self) -> None:
        constant = self.at.argval
        is_comprehension = isinstance(constant, CodeType) and constant.co_varnames[:1] == (".0",)
        self.stack.append(_COMPREHENSION if is_comprehension else _SLICE if type(constant) is slice else _NEW)

    load_small_int = load_const

    def make_function(self) -> None:
        function = self.stack[-1]
        self.pop(1 - dis.stack_effect(self.at.opcode, self.at.arg))
        self.stack.append(function if function == _COMPREHENSION else _UNKNOWN)

    set_function_attribute = make_function

    def import_name(self) -> None:
        self.callees[self.at.offset] = _UNKNOWN
        self.stack[-2:] = [_UNKNOWN]

    def get_iter(self) -> None:
        """An iterator stands for what it goes through."""
        self.stack += [_NEW] * (ITERATOR_SLOTS - 1)

    def unpack_sequence(self) -> None:
        self.stack += [self.item_from(self.stack.pop())] * self.at.argval

    # Variables.

    def at_start(self, name: str) -> Value:
        return frozenset({("global", name[1:]) if name.startswith(" ") else ("variable", name)})

    def variable(self, name: str) -> Value:
        """The value that a variable has here. A global's name is given with a space before it."""
        return self.variables.get(name, self.at_start(name))

    def push_named(self, value: Value) -> None:
        self.named |= value
        self.stack.append(value)

    def names(self) -> Iterable[str]:
        return self.at.argval if isinstance(self.at.argval, tuple) else (self.at.argval,)

    def load_fast(self) -> None:
        for name in self.names():
            self.push_named(self.variable(name))

    load_fast_load_fast = load_fast_and_clear = load_deref = load_fast

    def store_fast(self) -> None:
        for name in self.names():
            self.variables[name] = self.stack.pop()

    store_fast_store_fast = store_fast

    def store_fast_load_fast(self) -> None:
        self.variables[self.at.argval[0]] = self.stack.pop()
        self.push_named(self.variable(self.at.argval[1]))

    def delete_deref(self) -> None:
        if self.at.argval in self.code.co_freevars:
            self.rebound[self.at.argval] = self.line()

    def store_deref(self) -> None:
        self.delete_deref()
        self.store_fast()

    def load_global(self) -> None:
        null = [_NULL] * (self.at.opname == "LOAD_GLOBAL" and (self.at.arg or 0) & 1)
        value = self.variable(f" {self.at.argval}")
        self.named |= value
        self.stack += [value, *null] if sys.version_info >= (3, 13) else [*null, value]

    load_name = load_global

    def delete_global(self) -> None:
        self.rebound[self.at.argval] = self.line()

    delete_name = delete_global

    def store_global(self) -> None:
        self.delete_global()
        self.variables[f" {self.at.argval}"] = self.stack.pop()

    store_name = store_global

    # Attributes and items.

    def take_attribute(self, owner: Value, pushes_two: bool) -> None:
        name = self.at.argval
        sets_up = self.code.co_name in SETTING_UP and (name in SETTING_UP or owner == {("global", "object")})
        if name in CHANGING and not sets_up and any(self.role_of(each) is not Role.MODULE for each in owner):
            self.change(owner)
        self.push_named(step_from(owner, name))
        self.stack += [_NULL] * pushes_two

    def load_attr(self) -> None:
        self.take_attribute(self.stack.pop(), dis.stack_effect(self.at.opcode, self.at.arg) > 0)

    load_method = load_attr

    def load_super_attr(self) -> None:
        self.take_attribute(self.pop(3)[-1], bool((self.at.arg or 0) & 1))

    def store_attr(self) -> None:
        self.change(self.pop(2)[1])

    def delete_attr(self) -> None:
        self.change(self.stack.pop())

    def store_subscr(self) -> None:
        self.change(self.pop(3)[1])

    def store_slice(self) -> None:
        self.change(self.pop(4)[1])

    def delete_subscr(self) -> None:
        self.change(self.pop(2)[0])

    def binary_slice(self) -> None:
        self.stack[-3:] = [_MADE]

    def binary_subscr(self) -> None:
        owner, key = self.pop(2)
        self.stack.append(_MADE if key == _SLICE else step_from(owner, ITEM))

    def binary_op(self) -> None:
        if self.at.argrepr == "[]":
            self.binary_subscr()
        else:
            left, _ = self.pop(2)
            self.stack.append(left | _MADE if self.at.argrepr.endswith("=") else _MADE)

    # Calls.

    def result_of(self, callee: Origin) -> Value:
        role = self.role_of(callee)
        if role is Role.MAKER or callee in _COMPREHENSION:
            return _NEW
        return _MADE if callee[-1] == "copy" and len(callee) > 1 + (callee[0] in ("global", "variable")) else _UNKNOWN

    def invoke(self, first: Value, second: Value, arguments: list[Value]) -> None:
        callee = second if first == _NULL else first
        self.callees[self.at.offset] = callee - _COMPREHENSION
        arguments = arguments if _NULL in (first, second) else [second, *arguments]
        if any(self.role_of(each) is Role.CHANGER for each in callee):
            self.change(arguments[0] if arguments else _UNKNOWN)
        self.stack.append(frozenset().union(*(self.result_of(each) for each in callee)))

    def call(self) -> None:
        first, second, *arguments = self.pop(self.at.argval + 2)
        self.invoke(first, second, arguments)

    def call_kw(self) -> None:
        self.stack.pop()
        self.call()

    def call_function_ex(self) -> None:
        first, second, *_ = self.pop(1 - dis.stack_effect(self.at.opcode, self.at.arg))
        self.invoke(first, second, [_UNKNOWN])
