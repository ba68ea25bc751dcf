"""Finds a stretch of the run in which a world's data cannot change, so that checks of it can be skipped.

sharing/calm.h calls such a stretch a *calm*, and the frame that runs it the *anchor*. It is a loop, or a call of `sum`
or the like, whose bytecode can change only objects that are known now. Python code that it starts is judged when it
starts, and must be *quiet*: it may change only objects that it has made.
"""

import dis
import gc
import io
import sys
from abc import ABCMeta
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator
from functools import partial
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, GeneratorType, MethodType, ModuleType
from typing import Any, NamedTuple

from atonce import _engine
from atonce._objects import Kind, attributes_of, classes, is_users, kind_of, kind_of_type
from atonce._objects.usage import IS_FUNCTION
from atonce._sharing.effects import ITEM, ITERATOR_SLOTS, MADE, NEW, UNKNOWN, Effects, Origin, Role, Value
from atonce._sharing.library import CHANGING, Verdict, verdict_on
from atonce._sharing.review import ABSENT, builtins_of, effects_of, global_at, roles_hold

_METHODS = {name for kind in (str, bytes, int, float, list, dict, set, deque, io.TextIOWrapper) for name in dir(kind)}
_STATEMENT_ENDS = ("STORE_", "POP_TOP", "POP_ITER", "END_FOR", "RESUME", "JUMP_BACKWARD", "DELETE_")
_LAST = ("RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD")
_DEEPEST_ITERATOR, _MOST_REMEMBERED = 4, 64


class Calm(NamedTuple):
    """The terms on which a calm lasts. sharing/calm.c reads these fields by position."""

    code: CodeType
    sites: bytes  # for each offset, whether it lies in the calm
    slot: int  # the slot of the anchor's stack that holds `iterator` for as long as the loop runs
    iterator: object  # or None, if the frame cannot come back to the loop once it has left
    generator: CodeType | None  # the calm ends when another generator expression of this code is made
    targets: list[object]  # all that the anchor may change
    rebound: frozenset[str]  # the globals and cells that it assigns


class _Stretch(NamedTuple):
    """What the bytecode alone says of a part of a frame's code."""

    sites: bytes
    slot: int | None
    generator: CodeType | None
    effects: Effects
    roles: dict[Origin, Role]


_stretches: dict[tuple[int, int], tuple[CodeType, list[_Stretch]]] = {}  # by a code's address and an offset in it


def _reached(start: int, edges: dict[int, list[int]], within: Container[int]) -> set[int]:
    found: set[int] = set()
    waiting = [start]
    while waiting:
        fresh = [offset for offset in edges.get(waiting.pop(), ()) if offset in within and offset not in found]
        found.update(fresh)
        waiting += fresh
    return found


def _loops_through(site: int, whole: Effects) -> Iterator[tuple[set[int], int | None]]:
    """The instructions on the ways from the site back to it, first all and then those inside each `for` loop."""
    after: dict[int, list[int]] = {}
    before: dict[int, list[int]] = {}
    for each, following in zip(whole.instructions, [*whole.instructions[1:], None], strict=True):
        ends = [handler.target for handler in whole.handlers if handler.start <= each.offset < handler.end]
        ends += [each.argval] if each.opcode in dis.hasjrel else []
        after[each.offset] = ends + ([following.offset] if following and not each.opname.startswith(_LAST) else [])
        for end in after[each.offset]:
            before.setdefault(end, []).append(each.offset)
    heads = [
        each.offset for each in whole.instructions if each.opname == "FOR_ITER" and each.offset < site < each.argval
    ]
    for slot in (None, *(whole.depths[head] - ITERATOR_SLOTS for head in heads)):
        within = {offset for offset, depth in whole.depths.items() if slot is None or depth > slot}
        yield _reached(site, after, within) & _reached(site, before, within), slot


def _find_stretches(frame: FrameType) -> list[_Stretch]:
    """The stretches around the frame's current instruction.

    Each is analysed from the start of the statement that is running, since the call under way is part of it.
    """
    whole, _ = effects_of(frame.f_code, frame.f_globals, frame.f_builtins)
    whole.walk_function()
    instructions, offsets = whole.instructions, [each.offset for each in whole.instructions]
    last = bisect_right(offsets, frame.f_lasti) - 1
    last += instructions[last].opname == "PRECALL"
    site = instructions[last]
    if site.opname not in ("CALL", "CALL_KW", "CALL_FUNCTION_EX", "FOR_ITER", "LIST_EXTEND"):
        return []
    # The slots below the instruction's operands are sure to be in use.
    first, live = last, min(whole.depths[site.offset], whole.depths[offsets[last + 1]] - site.opname.startswith("CALL"))
    while first > 0 and not (
        instructions[first - 1].opname.startswith(_STATEMENT_ENDS)
        and whole.depths.get(offsets[first], live + 1) <= live
    ):
        first -= 1
    statement = offsets[first : last + 1]
    stack: list[Value] = [frozenset({("slot", str(slot))}) for slot in range(whole.depths[offsets[first]])]

    parts: list[tuple[set[int], int | None, CodeType | None]] = [
        (loop, slot, None) for loop, slot in _loops_through(site.offset, whole)
    ]
    made = [each.argval for each in instructions[first:last] if isinstance(each.argval, CodeType)]
    if parts[0][0] and len(made) == 1 and made[0].co_name == "<genexpr>":
        parts.append((set(), None, made[0]))
    found = []
    for loop, slot, generator in parts:
        effects, roles = effects_of(frame.f_code, frame.f_globals, frame.f_builtins)
        effects.walk(statement[0], stack, {}, {*loop, *statement})
        ends = [*offsets[1:], len(frame.f_code.co_code)]
        inside = loop or statement
        sites = b"".join(bytes([start in inside]) * (end - start) for start, end in zip(offsets, ends, strict=True))
        if loop or slot is None:
            found.append(_Stretch(sites, slot, generator, effects, roles))
    return found


def _stretches_of(frame: FrameType) -> list[_Stretch]:
    key = id(frame.f_code), frame.f_lasti
    if key not in _stretches or not all(
        roles_hold(each.roles, frame.f_globals, frame.f_builtins) for each in _stretches[key][1]
    ):
        if len(_stretches) > _MOST_REMEMBERED:
            _stretches.clear()
        _stretches[key] = frame.f_code, _find_stretches(frame)
    return _stretches[key][1]


def _is_harmless(value: Any, depth: int = 0) -> bool:
    """Whether calling the value, or going through it, changes a container only by way of Python code."""
    kind = type(value)
    if sys.version_info[:2] == (3, 13) and isinstance(value, type) and is_users(value):
        return False  # this version may run its `__init__` past the hook
    if kind in (FunctionType, GeneratorType, ModuleType) or (isinstance(value, type) and is_users(value)):
        return True
    if sys.version_info < (3, 12) and type(classes.member_of(kind, "__getitem__")) is FunctionType and is_users(kind):
        return False  # this version may run that method past the hook
    if kind in (MethodType, partial) or kind_of(value) is Kind.ITERATOR and not isinstance(value, io.IOBase):
        parts = [value.__func__] if kind is MethodType else gc.get_referents(value)
        parts = [each for part in parts for each in (part if type(part) is tuple and len(part) < 16 else (part,))]
        return depth < _DEEPEST_ITERATOR and _are_harmless([part for part in parts if part is not kind], depth + 1)
    if kind is BuiltinFunctionType or isinstance(value, type) or kind.__name__.endswith("_descriptor"):
        return verdict_on(value) in (Verdict.INERT, Verdict.PRINTS)
    return not callable(value) or is_users(kind)


def _are_harmless(values: list[Any], depth: int = 0) -> bool:
    """Whether these values and all that they hold are harmless. It goes level by level, so that C does the loops."""
    seen: set[int] = set()
    while values:
        kinds = {kind: kind_of_type(kind) for kind in set(map(type, values))}
        samples = dict(zip(map(type, values), values, strict=True))
        active = {kind for kind, sort in kinds.items() if sort in (Kind.CODE, Kind.ITERATOR)}
        judged = [each for each in values if type(each) in active] if active else []
        if not all(_is_harmless(each, depth) for each in [*samples.values(), *judged]):
            return False
        holders = {kind for kind, sort in kinds.items() if sort in (Kind.CONTAINER, Kind.RECORD, Kind.INSTANCE)}
        inner = {id(each): each for each in values if type(each) in holders and id(each) not in seen}
        seen.update(inner)
        # A container that the collector does not track holds nothing that it tracks.
        parts = filter(gc.is_tracked, gc.get_referents(*filter(gc.is_tracked, inner.values())))
        values = [each for each in parts if type(each) not in (type, ABCMeta) or each not in kinds]
    return True


def _attribute(owner: Any, name: str) -> Any:
    if type(owner) is ModuleType:
        return classes.namespace_of(owner).get(name, ABSENT)
    member = classes.member_of(owner if isinstance(owner, type) else type(owner), name, ABSENT)
    member = member.__func__ if type(member) in (staticmethod, classmethod) else member
    return member if isinstance(owner, type) or not is_users(type(owner)) else attributes_of(owner).get(name, member)


class _Judge:
    """Follows origins through the real objects. `root` gives the value of a root, or ABSENT if that is not known."""

    def __init__(self, effects: Effects, root: Callable[[Origin], Any]) -> None:
        self.effects, self.root = effects, root
        self.passed: set[int] = set()  # the objects on the way to a target or a callee

    def objects_at(self, origin: Origin) -> list[Any] | None:
        found = [self.root(origin[:2]) if origin[:1] not in (NEW, MADE, UNKNOWN) else ABSENT]
        for step in origin[2:]:
            self.passed.update(map(id, found))
            if step != ITEM:
                found = [_attribute(each, step) if each is not ABSENT else each for each in found]
            elif all(type(each) in (list, tuple, dict) for each in found):
                found = [item for each in found for item in (each.values() if type(each) is dict else each)]
            else:
                return None
        return None if any(each is ABSENT or type(each) is property for each in found) else found

    def calls_are_harmless(self) -> bool:
        """Whether all that the code may call is harmless. Calls that change an argument are left to `targets`."""
        direct = frozenset().union(*self.effects.callees.values())
        for origin in self.effects.named | direct:
            is_method = len(origin) > 1 + (origin[:1] not in (NEW, MADE, UNKNOWN))
            if (
                is_method
                and origin[-1] in CHANGING
                or origin in direct
                and self.effects.role_of(origin) is Role.CHANGER
            ):
                continue
            found = None if ITEM in origin else self.objects_at(origin)
            if found is not None and not _are_harmless(found):
                return False
            if found is None and origin in direct and not (is_method and origin[-1] in _METHODS):
                return False
        return True

    def targets(self) -> list[object] | None:
        """The objects that the code may change, or None if some are unknown or if one is on the way to another."""
        self.passed.clear()
        targets: list[object] = []
        for origin in {origin for change in self.effects.changes.values() for origin in change.target} - {NEW}:
            if (found := self.objects_at(origin)) is None:
                return None
            targets += found
        return targets if self.passed.isdisjoint(map(id, targets)) else None


def _is_quiet(
    code: CodeType,
    namespace: dict[str, Any],
    builtins: dict[str, Any],
    cell: Callable[[str], Any],
    rebound: Container[str],
) -> bool:
    def root(origin: Origin) -> Any:
        if origin[1] in rebound:
            return ABSENT
        return (
            global_at(origin, namespace, builtins)
            if origin[0] == "global"
            else cell(origin[1])
            if origin[1] in code.co_freevars
            else ABSENT
        )

    if not code.co_flags & IS_FUNCTION or not is_users(namespace):
        return False
    effects, _ = effects_of(code, namespace, builtins)
    effects.walk_function()
    changes_nothing = all(change.target <= {NEW} for change in effects.changes.values()) and not effects.rebound
    return changes_nothing and _Judge(effects, root).calls_are_harmless()


def is_quiet(function: FunctionType, rebound: Container[str]) -> bool:
    code = function.__code__
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    return _is_quiet(code, function.__globals__, builtins_of(function), lambda name: cells[name].cell_contents, rebound)


def _peek(frame: FrameType, place: str | int) -> Any:
    return _engine.sharing_peek(frame, place, ABSENT)


def _calms_in(frame: FrameType) -> Iterator[Calm]:
    def root(origin: Origin) -> Any:
        if origin[0] == "global":
            return global_at(origin, frame.f_globals, frame.f_builtins)
        return _peek(frame, int(origin[1]) if origin[0] == "slot" else origin[1]) if len(origin) > 1 else ABSENT

    is_plain = (
        frame.f_code.co_flags & IS_FUNCTION or frame.f_code.co_name == "<module>" and frame.f_locals is frame.f_globals
    )
    for sites, slot, generator, effects, _ in _stretches_of(frame) if is_plain else ():
        iterator = None if slot is None else _peek(frame, slot)
        # An iterator that has a name could be taken up again by a later run of the loop.
        if slot is not None and (sys.getrefcount(iterator) > 3 or type(iterator) is GeneratorType):
            continue
        judge = _Judge(effects, root)
        slots = (_peek(frame, each) for each in range(next(iter(effects.depths.values()))))
        if _are_harmless([*slots]) and judge.calls_are_harmless() and (targets := judge.targets()) is not None:
            assigned = (
                each.argval
                for each in effects.instructions
                if each.opname == "STORE_DEREF" and each.offset in effects.depths
            )
            yield Calm(
                frame.f_code, sites, slot or 0, iterator, generator, targets, frozenset({*effects.rebound, *assigned})
            )
        del iterator


def _are_quiet(frames: Iterable[FrameType], rebound: Container[str]) -> bool:
    return all(
        _is_quiet(each.f_code, each.f_globals, each.f_builtins, partial(_peek, each), rebound) for each in frames
    )


def calms_around(caller: FrameType, most_frames: int) -> Iterator[tuple[FrameType, Calm]]:
    """Yields each possible calm with its anchor, the widest first. The frames inside the anchor are all quiet."""
    frames = [caller]
    while len(frames) < most_frames and (outer := frames[-1].f_back) and _are_quiet(frames[-1:], ()):
        frames.append(outer)
    while frames:
        anchor = frames.pop()
        for calm in _calms_in(anchor) if is_users(anchor.f_globals) else ():
            if _are_quiet(frames, calm.rebound):
                yield anchor, calm
