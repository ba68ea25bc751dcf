"""What a function's code is, and what it names, read from its bytecode."""

import dis
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile
from types import CodeType
from typing import Any

_MUTATORS = frozenset(
    [
        "add",
        "append",
        "appendleft",
        "clear",
        "discard",
        "extend",
        "insert",
        "pop",
        "popleft",
        "remove",
        "setdefault",
        "update",
    ]
)
_CONSTRUCTORS = frozenset({"__init__", "__post_init__", "__new__"})
_ATTRIBUTE_LOADS = frozenset({"LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"})
_WHOLE_VIEWS = frozenset({"__dict__", "model_dump", "model_dump_json", "_asdict"})


@dataclass
class Uses:
    globals: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)  # with a dot in front for each level of a relative one
    # Variables, and attributes under `self` or a closure's variable, that the code changes: its tallies and logs.
    written: set[str] = field(default_factory=set)
    whole_self: bool = False  # `self` is used other than for its attributes

    def add(self, other: "Uses") -> None:
        self.globals |= other.globals
        self.attributes |= other.attributes
        self.imports |= other.imports
        self.written |= other.written
        self.whole_self |= other.whole_self


def shape(code: CodeType) -> tuple[Any, ...]:
    """All that decides what the code does, and nothing of where it stands in its file."""
    return (
        code.co_code,
        code.co_exceptiontable,
        tuple(shape(constant) if isinstance(constant, CodeType) else constant for constant in code.co_consts),
        (code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars),
        (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags),
    )


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _variables(instruction: dis.Instruction) -> tuple[str, ...]:
    """The variables that it loads; from 3.13 one instruction may load two."""
    if "LOAD_FAST" not in instruction.opname and instruction.opname != "LOAD_DEREF":
        return ()
    return instruction.argval if isinstance(instruction.argval, tuple) else (instruction.argval,)


def _paths(code: CodeType, instructions: list[dis.Instruction]) -> Iterator[tuple[list[str], int]]:
    """Each `self.a.b`, or the like from an outer variable, with the place of its first instruction."""
    for start, instruction in enumerate(instructions):
        path = list(_variables(instruction)[-1:])
        if path and (path[0] in ("self", "cls") or path[0] in code.co_freevars):
            loads = takewhile(lambda each: each.opname in _ATTRIBUTE_LOADS, islice(instructions, start + 1, None))
            yield path + [each.argval for each in loads], start


def _start(instruction: dis.Instruction) -> tuple[int | None, int | None] | None:
    place = instruction.positions
    return (place.lineno, place.col_offset) if place and place.col_offset is not None else None


def _written(code: CodeType, instructions: list[dis.Instruction]) -> set[str]:
    written = {each.argval for each in instructions if each.opname == "STORE_GLOBAL"}
    written |= {each.argval for each in instructions if each.opname == "STORE_DEREF"} & set(code.co_freevars)
    # The store of `a.b[key] = x` or `a.b += x` stands in the source where its `a` does.
    stores: dict[object, dis.Instruction] = {
        _start(each): each for each in instructions if each.opname in ("STORE_ATTR", "STORE_SUBSCR")
    }
    for path, start in _paths(code, instructions):
        store = stores.get(_start(instructions[start]) or ())
        if len(path) > 1 and path[-1] in _MUTATORS:
            written.add(path[-2])
        elif store:
            written.add(store.argval if store.opname == "STORE_ATTR" else path[-1])
    return written


def _uses_whole_self(instructions: list[dis.Instruction]) -> bool:
    for instruction, following in pairwise(instructions):
        loaded = _variables(instruction)
        for_attribute = following.opname in (*_ATTRIBUTE_LOADS, "STORE_ATTR", "COPY")  # COPY begins `self.a += x`
        if "self" in loaded[:-1] or ("self" in loaded and (not for_attribute or following.argval in _WHOLE_VIEWS)):
            return True
    return False


def uses_of(function_code: CodeType) -> Uses:
    uses = Uses()
    for code in _nested(function_code):
        instructions = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
        for place, instruction in enumerate(instructions):
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                uses.globals.add(instruction.argval)
            elif instruction.opname in _ATTRIBUTE_LOADS:
                uses.attributes.add(instruction.argval)
            elif instruction.opname == "IMPORT_NAME":
                uses.imports.add("." * instructions[place - 2].argval + instruction.argval)
        if function_code.co_name not in _CONSTRUCTORS:
            uses.written |= _written(code, instructions)
            # A dataclass's own `__eq__` asks whether `self is other`, which reads nothing.
            uses.whole_self |= function_code.co_name != "__eq__" and _uses_whole_self(instructions)
    return uses
