"""Reviews a function before it first runs in a world (sharing/world.h): what it reads, and what it may change."""

import dis
import sys
from abc import ABCMeta
from collections import Counter, OrderedDict, defaultdict, deque
from enum import Enum
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from atonce._objects import classes, is_users
from atonce._objects.bytecode import usage_of
from atonce._objects.owners import full_name
from atonce._objects.usage import IS_FUNCTION, Use
from atonce._sharing import GENERATED, Cause
from atonce._sharing.causes import ANY_ATTRIBUTE, cause_at
from atonce._sharing.effects import ITEM, MADE, NEW, Effects, Origin, Role
from atonce._sharing.library import Verdict, serves, verdict_on
from atonce.library._code import is_generated

ABSENT: Any = object()
_ASYNCHRONOUS = 0x80 | 0x200  # the flags of a coroutine's code, and of an asynchronous generator's
_MAKERS = (list, dict, set, bytearray, sorted, Counter, OrderedDict, defaultdict, deque)
# Through these any object can be reached.
_ESCAPES = frozenset(
    """__builtins__ __closure__ __code__ __defaults__ __getattribute__ __globals__ __kwdefaults__ __reduce__
    __reduce_ex__ __self__ __subclasses__ __traceback__ gi_frame""".split()  # noqa: SIM905
)
_CLOCK = frozenset({"now", "today", "utcnow"})


class Review(NamedTuple):
    """What a function reads and may change. sharing/members.c reads these fields by position."""

    cause: Cause | None = None  # why it is not pure
    is_library: bool = False
    names: list[tuple[dict[str, Any], str]] = []  # each namespace and name that it reads or assigns
    values: list[tuple[str, object]] = []  # what it finds there, each with the name that the code has for it
    mentioned: dict[str, CodeType] = {}  # the names of the attributes that it may take
    doubt: Cause | None = None  # where it may change an object that it has not made
    own_change: Cause | None = None  # where it changes one that an operator has made


class _Findings(NamedTuple):
    """What follows from the bytecode, for as long as these globals have these roles."""

    roles: dict[Origin, Role]
    cause: Cause | None
    doubt: Cause | None
    own_change: Cause | None


_findings: WeakKeyDictionary[CodeType, dict[tuple[str, int], _Findings]] = WeakKeyDictionary()
_minding: WeakKeyDictionary[CodeType, bool] = WeakKeyDictionary()  # see `_compares_identity`
_programs: WeakKeyDictionary[CodeType, bool] = WeakKeyDictionary()  # see `minds_identity`


def builtins_of(function: Any) -> dict[str, Any]:
    builtins: dict[str, Any] = function.__builtins__
    return builtins


def global_at(origin: Origin, namespace: dict[str, Any], builtins: dict[str, Any]) -> Any:
    """The value of a global, or of an attribute of a module that is one."""
    value = namespace.get(origin[1], builtins.get(origin[1], ABSENT)) if origin[0] == "global" else ABSENT
    for name in origin[2:]:
        value = classes.namespace_of(value).get(name, ABSENT) if type(value) is ModuleType else ABSENT
    return value


def is_library_function(value: Any) -> bool:
    return type(value) is BuiltinFunctionType or (type(value) in (FunctionType, type) and not is_users(value))


def role_of(value: Any) -> Role:
    if type(value) is ModuleType:
        return Role.MODULE
    if any(value is each for each in _MAKERS):
        return Role.MAKER
    if is_library_function(value):
        return Role.CHANGER if verdict_on(value) is Verdict.CHANGES else Role.OTHER
    is_plain_class = type(value) in (type, ABCMeta) and classes.member_of(value, "__new__") is object.__new__
    return Role.MAKER if is_plain_class else Role.OTHER


def effects_of(
    code: CodeType, namespace: dict[str, Any], builtins: dict[str, Any]
) -> tuple[Effects, dict[Origin, Role]]:
    """An analysis that has yet to walk the code, and a dict that gets the role of each global that it asks about."""
    roles: dict[Origin, Role] = {}

    def role(origin: Origin) -> Role:
        if origin[0] == "global" and origin not in roles:
            roles[origin] = role_of(global_at(origin, namespace, builtins))
        return roles.get(origin, Role.OTHER)

    return Effects(code, role), roles


def roles_hold(roles: dict[Origin, Role], namespace: dict[str, Any], builtins: dict[str, Any]) -> bool:
    """Whether the globals still have these roles, so that an analysis which relied on them is still right."""
    return all(role_of(global_at(origin, namespace, builtins)) is role for origin, role in roles.items())


def _spelt(origin: Origin) -> str:
    return "".join([origin[1], *("[...]" if step == ITEM else f".{step}" for step in origin[2:])])


def _cause_in_bytecode(effects: Effects) -> Cause | None:
    code = effects.code
    if code.co_flags & _ASYNCHRONOUS or not code.co_flags & IS_FUNCTION:
        return Cause(f"it runs {code.co_name}, which is no plain function", code.co_filename, code.co_firstlineno)
    for instruction in effects.instructions:
        effects.at = instruction
        name = effects.at.argval if "ATTR" in effects.at.opname or "METHOD" in effects.at.opname else None
        if effects.at.opname == "DELETE_GLOBAL":
            return Cause(f"it deletes the global '{effects.at.argval}'", code.co_filename, effects.line())
        if effects.at.opname == "LOAD_BUILD_CLASS":
            return Cause("it defines a class", code.co_filename, effects.line())
        if name in _ESCAPES or (name in _CLOCK and "datetime" in sys.modules):
            return Cause(
                f"it uses the attribute '{name}', which is not known to be pure", code.co_filename, effects.line()
            )
    return None


def _examine(function: FunctionType) -> _Findings:
    code = function.__code__
    effects, roles = effects_of(code, function.__globals__, builtins_of(function))
    effects.walk_function()
    doubts = [
        Cause(f"it assigns '{name}', which outlives the call", code.co_filename, line)
        for name, line in effects.rebound.items()
    ]
    own_change = None
    for target, line in effects.changes.values():
        named = sorted(f"'{_spelt(each)}'" for each in target if each[0] in ("global", "variable"))
        cause = Cause(
            f"it changes {named[0] if named else 'an object'}, which is older than the call", code.co_filename, line
        )
        if target - {NEW, MADE}:
            doubts.insert(0 if named else len(doubts), cause)
        elif MADE in target:
            own_change = own_change or cause
    surest = min(doubts, key=lambda cause: ("'" not in cause.text, cause.line), default=None)
    return _Findings(roles, _cause_in_bytecode(effects), surest, own_change)


def _findings_on(function: FunctionType) -> _Findings:
    code = function.__code__
    known = _findings.setdefault(code, {})  # code objects are equal though they lie in different files
    found = known.get((code.co_filename, code.co_firstlineno))
    if not found or not roles_hold(found.roles, function.__globals__, builtins_of(function)):
        found = known[code.co_filename, code.co_firstlineno] = _examine(function)
    return found


class _Reads:
    """Follows the usage of a function's globals and imports through the modules that they are."""

    def __init__(self, function: FunctionType) -> None:
        self.code = function.__code__
        self.names: list[tuple[dict[str, Any], str]] = []
        self.values: list[tuple[str, object]] = []
        self.cause: Cause | None = None
        self._followed: set[tuple[int, int]] = set()
        usage = usage_of(self.code, function.__globals__)
        for name, use in usage.globals.items():
            if name not in function.__globals__:
                self.names.append((function.__globals__, name))
            self._read(function.__globals__ if name in function.__globals__ else builtins_of(function), name, name, use)
        for wanted, use in usage.imports.items():
            if wanted.level or wanted.name not in sys.modules:
                self.cause = cause_at(self.code, wanted.name, f"it imports {wanted.name}")
            else:
                name = wanted.name if wanted.names else wanted.name.partition(".")[0]
                self._read(sys.modules, name, name, use)

    def _read(self, namespace: dict[str, Any], name: str, way: str, use: Use) -> None:
        self.names.append((namespace, name))
        value = namespace.get(name, ABSENT)
        if type(value) is ModuleType:
            self._read_module(value, way, use)
        elif is_library_function(value):
            verdict = verdict_on(value)
            is_only_called = bool(use.route) and not (use.whole or use.passed or use.aliases or use.attributes)
            if isinstance(verdict, str):
                self._refuse(way, use, verdict)
            elif verdict is Verdict.PRINTS or not (is_only_called and _is_plain(value)):
                # A function that is only called stays out of the world, since each of those calls has been judged.
                self.values.append((way, value))
        elif value is not ABSENT:
            self.values.append((way, value))

    def _refuse(self, way: str, use: Use, verdict: str) -> None:
        text = f"it {'calls' if use.calls else 'uses'} {way}, {verdict.partition(', ')[2] or 'which is not pure'}"
        self.cause = self.cause or cause_at(self.code, way.partition(".")[0], text)

    def _read_module(self, module: ModuleType, way: str, use: Use) -> None:
        if (id(module), id(use)) in self._followed:
            return
        self._followed.add((id(module), id(use)))
        if use.whole or use.passed or use.lookups or use.stores or use.forwarded or "__dict__" in use.attributes:
            self.values.append((way, module))
        for name, inner in use.attributes.items():
            self._read(classes.namespace_of(module), name, f"{way}.{name}", inner)
        for alias in use.aliases:
            self._read_module(module, way, alias)


def _is_plain(function: Any) -> bool:
    """Whether the function is anything but a built-in method, which would bring its object along."""
    return type(function) is not BuiltinFunctionType or type(function.__self__) is ModuleType


def _review_librarys(function: FunctionType) -> Review:
    if serves(function) or not isinstance(verdict_on(function), str):
        return Review(is_library=True)
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_back and not is_users(frame.f_globals):
        frame = frame.f_back
    place = (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
    return Review(Cause(f"it calls {full_name(function)}, which is not known to be pure", *place))


def review(function: FunctionType) -> Review:
    code = function.__code__
    if code.co_qualname.startswith(GENERATED) and is_generated(function):
        held = [*(cell.cell_contents for cell in function.__closure__ or ()), *(function.__defaults__ or ())]
        return Review(is_library=True, values=[(code.co_name, each) for each in held])
    if not is_users(function):
        return _review_librarys(function)
    findings, reads = _findings_on(function), _Reads(function)
    texts = (constant for constant in code.co_consts if type(constant) is str and "attrgetter" in code.co_names)
    mentioned = dict.fromkeys([code.co_name, *code.co_names, *texts], code)
    if not {"getattr", "__dict__"}.isdisjoint(code.co_names) or dis.opmap["MATCH_CLASS"] in code.co_code[::2]:
        mentioned[ANY_ATTRIBUTE] = code
    cause = findings.cause or reads.cause
    return Review(cause, False, reads.names, reads.values, mentioned, findings.doubt, findings.own_change)


def _compares_identity(code: CodeType, namespace: dict[str, Any]) -> bool:
    """Whether the code, or code inside it, may use `id`, `is` or `pickle` on two values that could be equal tuples."""
    if code not in _minding:
        found = not {"id", "marshal", "pickle"}.isdisjoint(code.co_names)
        instructions = list(dis.get_instructions(code)) if dis.opmap["IS_OP"] in code.co_code[::2] else []
        for before, each in zip(instructions, instructions[1:], strict=False):
            if each.opname == "IS_OP" and before.opname not in ("LOAD_CONST", "LOAD_COMMON_CONSTANT"):
                is_global = before.opname in ("LOAD_GLOBAL", "LOAD_NAME")
                value = (
                    namespace.get(before.argval, vars(sys.modules["builtins"]).get(before.argval, ()))
                    if is_global
                    else ()
                )
                found |= not (isinstance(value, type | FunctionType | Enum) or type(value) is object)
        inner = (each for each in code.co_consts if isinstance(each, CodeType))
        _minding[code] = found or any(_compares_identity(each, namespace) for each in inner)
    return _minding[code]


def minds_identity(function: FunctionType) -> bool:
    """Whether the program could tell equal tuples apart, by the code of the function's module and of its callers."""
    if function.__code__ not in _programs:
        namespace = function.__globals__
        functions = [each for each in (function, *namespace.values()) if type(each) is FunctionType and is_users(each)]
        codes = {id(each.__code__): (each.__code__, each.__globals__) for each in functions}
        frame: FrameType | None = sys._getframe()
        while frame:
            if id(frame.f_code) not in codes and is_users(frame.f_code):
                codes[id(frame.f_code)] = frame.f_code, frame.f_globals
            frame = frame.f_back
        _programs[function.__code__] = any(_compares_identity(*each) for each in codes.values())
    return _programs[function.__code__]
