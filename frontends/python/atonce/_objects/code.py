"""The digest of a code object: what it does, wherever it stands in whichever file."""

from bisect import bisect_left
from types import CodeType
from weakref import WeakKeyDictionary

from atonce import _engine

_IDLE = frozenset({"NOP", "EXTENDED_ARG", "NOT_TAKEN"})  # how many there are depends on the layout of the source
_CALLING_FLAGS = 0x4 | 0x8 | 0x20 | 0x80 | 0x100 | 0x200  # *args, **keywords, and the kinds of generator

_digests: WeakKeyDictionary[CodeType, bytes] = WeakKeyDictionary()


def _shape(code: CodeType) -> object:
    import dis  # it is slow to import, and only a run with a store needs it

    bytecode = dis.Bytecode(code)
    instructions = [each for each in bytecode if each.opname not in _IDLE]
    offsets = [each.offset for each in instructions]
    steps: list[tuple[str, object]] = []
    for each in instructions:
        if each.opname == "STORE_NAME" and each.argval == "__firstlineno__":
            steps.pop()
        elif each.opcode in dis.hasconst:
            steps.append((each.opname, code.co_consts[each.arg or 0]))
        elif each.opcode in dis.hasjrel:
            steps.append((each.opname, bisect_left(offsets, each.argval)))
        else:
            steps.append((each.opname, each.arg))
    handlers = [
        (*(bisect_left(offsets, offset) for offset in (entry.start, entry.end, entry.target)), entry.depth, entry.lasti)
        for entry in vars(bytecode)["exception_entries"]
    ]
    names = code.co_names, code.co_varnames, code.co_cellvars, code.co_freevars
    signature = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags & _CALLING_FLAGS
    return steps, handlers, names, signature


def code_digest(code: CodeType) -> bytes:
    """Covers the instructions, constants and names, and those of the code inside. A docstring does not count."""
    found = _digests.get(code)
    if found is None:
        found = _digests[code] = _engine.digest(_shape(code), loose=True)
    return found
