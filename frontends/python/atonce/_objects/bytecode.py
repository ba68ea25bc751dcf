"""Works out the `Usage` of a code object from its bytecode alone.

Whatever is not understood here counts as reading the whole value, so a gap costs precision and never hides a read.
"""

import dis
import opcode
import sys
from collections.abc import Iterable
from types import CodeType
from typing import Any, NamedTuple, cast

from atonce import _engine
from atonce._objects.usage import CallSite, Constant, Import, Lookup, Usage, Use

# These built-ins compute a value from their arguments and keep none of them.
_COMPUTING = frozenset({"abs", "float", "int", "max", "min", "repr", "round", "str"})
_KNOWN_BUILTINS = _COMPUTING | {"getattr", "globals", "hasattr", "len", "super"}
_SETTING_UP = frozenset({"__init__", "__new__", "__post_init__", "__setstate__"})
_SEEING_LOCALS = frozenset({"eval", "exec", "locals", "vars"})

_WITHOUT_OPERANDS = ("RESUME", "NOP", "NOT_TAKEN", "EXTENDED_ARG", "MAKE_CELL", "COPY_FREE_VARS", "PRECALL", "TO_BOOL")
_WITHOUT_RESULT = ("STORE_", "DELETE_", "POP_", "END_FOR", "END_ASYNC", "RAISE_", "RERAISE", "PRINT_")
_ADDING = ("LIST_APPEND", "LIST_EXTEND", "SET_ADD", "SET_UPDATE", "MAP_ADD", "DICT_UPDATE", "DICT_MERGE", "IMPORT_STAR")
_COMBINING = ("BINARY_OP", "FORMAT_", "CONVERT_VALUE", "BUILD_STRING", "UNARY_NEGATIVE")
_ENDING = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE")
_JUMPING = frozenset(opcode.hasjrel)
_PUSH_TWO = ("CHECK_EXC_MATCH", "CHECK_EG_MATCH", "CLEANUP_THROW")


class _Computed(NamedTuple):
    """A new value that was made of these and refers to none of them."""

    sources: tuple[Use, ...]


_NULL = Constant(object())  # the slot beside a callee that is no method
_SUPER = Constant(object())
_Value = Use | _Computed | Constant | None


def _sources(*values: _Value) -> tuple[Use, ...]:
    nested = (
        (each,) if isinstance(each, Use) else each.sources if isinstance(each, _Computed) else () for each in values
    )
    return tuple(source for sources in nested for source in sources)


def _escape(*values: _Value) -> None:
    """Marks all that these values come from as read whole, because they go where the analysis does not follow."""
    for source in _sources(*values):
        source.whole = True


def _flow(value: _Value, target: _Value) -> None:
    if isinstance(value, Use) and isinstance(target, Use):
        if value is not target and target not in value.aliases:
            value.aliases.append(target)
    elif value is not target:
        _escape(value)


def _store(value: _Value, is_target: "Iterable[Use]", root: Use) -> None:
    """Notes that `value` is stored in a place. `is_target` yields the uses of that same place among its sources.

    If there are any, the code only keeps up a total, as in `count += 1`, which does not count as reading the place.
    """
    targets = list(is_target)
    if not targets or not isinstance(value, _Computed):
        _escape(value)
        return
    for source in value.sources:
        source.mentioned = True
        source.is_total |= source in targets
        # An object that the code was given may be new, and be read afterwards with this source in it.
        source.whole |= source not in targets and not root.is_shared and (source.root or source) is not root


class _Walker:
    """Goes through the instructions once, with a stack of what each slot stands for.

    `step` hands each instruction to the method that has its name in lower case, if there is one.
    """

    def __init__(self, code: CodeType, namespace: dict[str, Any], usage: Usage) -> None:
        self.code = code
        self.namespace = namespace
        self.usage = usage
        self.stack: list[_Value] = []
        self.keywords: tuple[str, ...] = ()
        self.offset = 0
        self.following = ""
        self.passed: set[int] = set()

    def walk(self) -> None:
        bytecode = dis.Bytecode(self.code)
        instructions = list(bytecode)
        handlers = bytecode.exception_entries  # type: ignore[attr-defined]
        arriving: dict[int, list[_Value]] = {each.target: [None] * (each.depth + each.lasti + 1) for each in handlers}
        targets = {each.argval for each in instructions if each.opcode in _JUMPING} | arriving.keys()
        left = dict(enumerate(instructions))
        while starts := [index for index, each in left.items() if index == 0 or each.offset in arriving]:
            for index in starts:
                self.stack = []
                is_live = index == 0
                while index in left and (is_live or instructions[index].offset in arriving):
                    each = left.pop(index)
                    if each.offset in targets:
                        self.stack = list(self.arrive(arriving, each.offset) if is_live else arriving[each.offset])
                        self.passed.add(each.offset)
                    index += 1
                    self.following = instructions[index].opname if index < len(instructions) else ""
                    is_live = self.step(each, arriving)
                if is_live and index < len(instructions):
                    self.arrive(arriving, instructions[index].offset)
        if _SEEING_LOCALS & self.usage.globals.keys():
            _escape(*map(self.variable, (*self.code.co_varnames, *self.code.co_cellvars, *self.code.co_freevars)))

    def arrive(self, arriving: dict[int, list[_Value]], offset: int) -> list[_Value]:
        """Joins the stack with those of the other ways to an instruction."""
        joined = arriving.setdefault(offset, [*self.stack])
        for slot, (value, other) in enumerate(zip(self.stack, joined, strict=False)):
            if value is other:
                continue
            if offset not in self.passed:
                joined[slot] = either = Use()
                _flow(value, either)
                _flow(other, either)
            else:
                _escape(value, other)
        return joined

    def step(self, instruction: dis.Instruction, arriving: dict[int, list[_Value]]) -> bool:
        """Returns whether control may go on to the next instruction."""
        name, self.offset = instruction.opname, instruction.offset
        if instruction.opcode in _JUMPING:
            return self.jump(instruction, arriving)
        if handler := getattr(self, name.lower().replace("_borrow", "").replace("_check", ""), None):
            handler(instruction)
        elif not name.startswith(_WITHOUT_OPERANDS):
            self.unknown(instruction, dis.stack_effect(instruction.opcode, instruction.arg))
        return name not in _ENDING

    def jump(self, instruction: dis.Instruction, arriving: dict[int, list[_Value]]) -> bool:
        name = instruction.opname
        if self.stack and ("_IF_" in name or not name.startswith("JUMP")):
            top = self.stack[-1]
            if isinstance(top, Use) and "_IF_" in name:
                top.seen = True
                top.tested |= "NONE" not in name
            else:
                _escape(top)
        before = self.stack
        for jumps in (True, False):
            effect = dis.stack_effect(instruction.opcode, instruction.arg, jump=jumps)
            self.stack = [*before, *[None] * effect] if effect >= 0 else before[:effect]
            if jumps:
                self.arrive(arriving, instruction.argval)
        return "_IF_" in name or not name.startswith("JUMP")

    def unknown(self, instruction: dis.Instruction, effect: int) -> None:
        name = instruction.opname
        if name.startswith(_WITHOUT_RESULT + _ADDING) or name == "SETUP_ANNOTATIONS":
            taken = -effect
        elif effect == 1 and name.startswith(("LOAD_", "BUILD_", "RETURN_")) and name != "LOAD_SPECIAL":
            taken = 0
        else:
            taken = 2 if name in _PUSH_TWO else max(1, 1 - effect)
        operands = self.pop(taken)
        if name.startswith(_COMBINING):
            self.stack.append(_Computed(_sources(*operands)))
        else:
            _escape(*operands)
            self.stack += [None] * (len(operands) + effect)

    def pop(self, count: int) -> list[_Value]:
        taken = self.stack[max(len(self.stack) - count, 0) :]
        del self.stack[len(self.stack) - len(taken) :]
        return taken

    def top(self) -> Use | None:
        """Pops the top value, and returns it if it is a `Use`. The sources of any other value count as read whole."""
        value = self.stack.pop()
        if isinstance(value, Use):
            return value
        _escape(value)
        return None

    # The stack.

    def return_generator(self, _: dis.Instruction) -> None:
        self.stack.append(None)

    def return_value(self, _: dis.Instruction) -> None:
        _escape(self.stack.pop())

    def push_null(self, _: dis.Instruction) -> None:
        self.stack.append(_NULL)

    def pop_top(self, _: dis.Instruction) -> None:
        self.top()

    def copy(self, instruction: dis.Instruction) -> None:
        self.stack.append(self.stack[-instruction.argval])

    def swap(self, instruction: dis.Instruction) -> None:
        self.stack[-1], self.stack[-instruction.argval] = self.stack[-instruction.argval], self.stack[-1]

    def load_const(self, instruction: dis.Instruction) -> None:
        if isinstance(inner := instruction.argval, CodeType):
            self.usage.inner.append(inner)
            usage = usage_of(inner, self.namespace)
            self.usage.stored_cells |= usage.stored_cells & {*self.code.co_freevars}
            for name in inner.co_freevars:
                _flow(self.variable(name), usage.variables.get(name, Use()))
        self.stack.append(Constant(instruction.argval))

    load_small_int = load_const

    # Variables.

    def variable(self, name: str) -> Use:
        if name not in self.usage.variables:
            self.usage.variables[name] = Use(is_shared=name in self.code.co_freevars)
        return self.usage.variables[name]

    def global_(self, name: str) -> Use:
        if name not in self.usage.globals:
            self.usage.globals[name] = Use(route=(name,), is_shared=True)
        return self.usage.globals[name]

    def load_fast(self, instruction: dis.Instruction) -> None:
        is_cell = instruction.argval in (*self.code.co_cellvars, *self.code.co_freevars)
        self.stack.append(None if is_cell else self.variable(instruction.argval))

    load_fast_and_clear = load_fast

    def load_fast_load_fast(self, instruction: dis.Instruction) -> None:
        cells = (*self.code.co_cellvars, *self.code.co_freevars)
        self.stack += [None if name in cells else self.variable(name) for name in instruction.argval]

    def load_deref(self, instruction: dis.Instruction) -> None:
        self.stack.append(self.variable(instruction.argval))

    load_classderef = load_deref

    def load_from_dict_or_deref(self, instruction: dis.Instruction) -> None:
        self.stack[-1] = self.variable(instruction.argval)

    def store_fast(self, instruction: dis.Instruction) -> None:
        _flow(self.stack.pop(), self.variable(instruction.argval))

    def store_fast_store_fast(self, instruction: dis.Instruction) -> None:
        for name in instruction.argval:
            _flow(self.stack.pop(), self.variable(name))

    def store_fast_load_fast(self, instruction: dis.Instruction) -> None:
        _flow(self.stack.pop(), self.variable(instruction.argval[0]))
        self.stack.append(self.variable(instruction.argval[1]))

    def store_deref(self, instruction: dis.Instruction) -> None:
        variable, value = self.variable(instruction.argval), self.stack.pop()
        if not variable.is_shared:
            _flow(value, variable)
            return
        self.usage.stored_cells.add(instruction.argval)
        # The cell may belong to an enclosing function that is part of the same call, and that reads it afterwards.
        _store(value, (each for each in _sources(value) if each is variable), Use())

    def load_global(self, instruction: dis.Instruction) -> None:
        null = [_NULL] * (instruction.opname == "LOAD_GLOBAL" and (instruction.arg or 0) & 1)
        value = self.global_(instruction.argval)
        self.stack += [value, *null] if sys.version_info >= (3, 13) else [*null, value]

    load_name = load_global

    def load_from_dict_or_globals(self, instruction: dis.Instruction) -> None:
        self.stack[-1] = self.global_(instruction.argval)

    def store_global(self, instruction: dis.Instruction) -> None:
        self.usage.stored_globals.add(instruction.argval)
        target, value = self.global_(instruction.argval), self.stack.pop()
        _store(value, (each for each in _sources(value) if each is target), target)

    def import_name(self, instruction: dis.Instruction) -> None:
        level, names = (each.value if isinstance(each, Constant) else None for each in self.pop(2))
        self.stack.append(self.usage.imports.setdefault(Import(instruction.argval, level or 0, names or ()), Use()))

    def import_from(self, instruction: dis.Instruction) -> None:
        module = self.stack[-1]
        self.stack.append(module.attribute(instruction.argval) if isinstance(module, Use) else None)

    # Attributes and items.

    def load_attr(self, instruction: dis.Instruction) -> None:
        is_super, owner = self.stack[-1] is _SUPER, self.top()
        if is_super:
            self.stack.append(self.inherited(self.variable(self.first_parameter()), instruction.argval))
        else:
            self.stack.append(owner.attribute(instruction.argval) if owner else None)
        self.stack += [_NULL] * dis.stack_effect(instruction.opcode, instruction.arg)

    load_method = load_attr

    def load_super_attr(self, instruction: dis.Instruction) -> None:
        owner = self.top()
        self.pop(2)
        self.stack.append(self.inherited(owner, instruction.argval) if owner else None)
        self.stack += [_NULL] * ((instruction.arg or 0) & 1)

    def first_parameter(self) -> str:
        return self.code.co_varnames[0] if self.code.co_argcount else ""

    def inherited(self, owner: Use, name: str) -> Use:
        return owner.supers.setdefault(name, owner.child())

    def store_attr(self, instruction: dis.Instruction) -> None:
        owner, value = self.top(), self.stack.pop()
        self.usage.stored_attributes.add(instruction.argval)
        if not owner:
            _escape(value)
            return
        owner.stores.add(instruction.argval)
        self.usage.changes_objects = True
        target = owner.attributes.get(instruction.argval)
        _store(value, (each for each in _sources(value) if each is target), owner.root or owner)

    def look_up(self, kind: str, owner: Use, key: _Value, slots: tuple[int, int]) -> Lookup:
        _escape(key)
        is_constant = isinstance(key, Constant) and type(key.value) in (str, int, bytes, bool)
        lookup = Lookup(kind, key if is_constant else None, owner.child(), self.usage, self.offset)  # type: ignore[arg-type]
        lookup.result.key = key
        if not is_constant:
            self.usage.slots[self.offset] = slots
        return lookup

    def read_at(self, kind: str, owner: _Value, key: _Value, slots: tuple[int, int]) -> None:
        if isinstance(owner, Use):
            owner.lookups.append(self.look_up(kind, owner, key, slots))
            self.stack.append(owner.lookups[-1].result)
        else:
            _escape(owner, key)
            self.stack.append(None)

    def binary_subscr(self, _: dis.Instruction) -> None:
        owner, key = self.pop(2)
        self.read_at("item", owner, key, (len(self.stack), len(self.stack) + 1))

    def binary_op(self, instruction: dis.Instruction) -> None:
        if instruction.argrepr == "[]":
            self.binary_subscr(instruction)
        else:
            self.unknown(instruction, -1)

    def contains_op(self, _: dis.Instruction) -> None:
        key, owner = self.pop(2)
        self.read_at("contains", owner, key, (len(self.stack) + 1, len(self.stack)))
        _escape(self.stack[-1])

    def store_subscr(self, _: dis.Instruction) -> None:
        _escape(key := self.stack.pop())
        owner, value = self.top(), self.stack.pop()
        if not owner:
            _escape(value)
            return
        self.usage.changes_objects = True
        if isinstance(key, Constant) and type(key.value) in (str, int):
            owner.stores.add(key.value)
        else:
            owner.changed = True
        _store(
            value, (each for each in _sources(value) if each.parent is owner and each.key == key), owner.root or owner
        )

    def is_op(self, _: dis.Instruction) -> None:
        left, right = self.pop(2)
        if isinstance(left, Use) and isinstance(right, Constant):
            left.seen = True
        else:
            _escape(left, right)
        self.stack.append(None)

    # Calls.

    def kw_names(self, instruction: dis.Instruction) -> None:
        self.keywords = self.code.co_consts[instruction.arg or 0]

    def call_kw(self, instruction: dis.Instruction) -> None:
        names = self.stack.pop()
        self.keywords = names.value if isinstance(names, Constant) else ()
        self.call(instruction)

    def callee(self, first: _Value, second: _Value) -> Use | None:
        callee = second if first is _NULL else first
        if first is not _NULL:
            _escape(second)
        if not isinstance(callee, Use):
            _escape(callee)
        return callee if isinstance(callee, Use) else None

    def call(self, instruction: dis.Instruction) -> None:
        first, second, *arguments = self.pop(instruction.argval + 2)
        keywords, self.keywords = self.keywords, ()
        callee = self.callee(first, second)
        name = callee.route[0] if callee and len(callee.route) == 1 else ""
        if callee and name in _KNOWN_BUILTINS and name not in self.namespace and not keywords:
            callee.seen = True
            if self.call_builtin(name, arguments):
                return
        is_redirected = "file" in keywords or "redirect_stdout" in self.code.co_names
        call = CallSite(callee, self.following == "POP_TOP", is_redirected)
        positions = [*range(len(arguments) - len(keywords)), *keywords]
        for position, argument in zip(positions, arguments, strict=True):
            for source in _sources(argument):
                source.passed.append((call, position if source is argument else None))
        if callee:
            callee.calls.append(call)
        if arguments and isinstance(arguments[0], Constant):
            call.first = arguments[0]
        if callee and callee.parent and callee.name in ("get", "setdefault") and arguments and not keywords:
            call.get = self.look_up("get", callee.parent, arguments[0], (len(self.stack) + 1, len(self.stack) + 2))
        self.stack.append(call.get.result if call.get else None)

    def call_builtin(self, name: str, arguments: list[_Value]) -> bool:
        first = arguments[0] if arguments else None
        if name in _COMPUTING:
            self.stack.append(_Computed(_sources(*arguments)))
        elif name == "len" and isinstance(first, Use):
            first.size = first.size or first.child()
            self.stack.append(first.size)
        elif name in ("getattr", "hasattr") and len(arguments) >= 2:
            _escape(*arguments[2:])
            self.read_at("attribute", first, arguments[1], (len(self.stack) + 2, len(self.stack) + 3))
            if isinstance(found := self.stack[-1], Use):
                found.seen = True
        elif name in ("globals", "super") and not arguments:
            self.stack.append(self.usage.namespace if name == "globals" else _SUPER)
        else:
            return False
        return True

    def call_function_ex(self, instruction: dis.Instruction) -> None:
        first, second, arguments, *keywords = self.pop(1 - dis.stack_effect(instruction.opcode, instruction.arg))
        if callee := self.callee(first, second):
            callee.calls.append(CallSite(callee))
        if isinstance(arguments, Use):
            arguments.forwarded = True
        _escape(None if isinstance(arguments, Use) else arguments, *keywords)
        self.stack.append(None)


def usage_of(code: CodeType, namespace: dict[str, Any]) -> Usage:
    """The usage of a piece of the user's code whose globals are `namespace`. It is worked out once."""
    usage = _engine.note_on(code)
    if not isinstance(usage, Usage):
        usage = Usage(frozenset(code.co_names), code.co_name in _SETTING_UP or code.co_filename == "<string>")
        _Walker(code, namespace, usage).walk()
        usage = _engine.set_note(code, usage)
    return cast(Usage, usage)
