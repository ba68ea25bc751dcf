"""Decides which functions, classes and objects a shared call may reach.

For the standard library it goes by the table in atonce/library/, which the scout (the evaluator that runs ahead of the
program) uses too.
"""

from enum import IntEnum
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, ModuleType, WrapperDescriptorType
from typing import Any

from atonce._objects import CHANGING_METHODS, Kind, class_name, classes, is_users, kind_of_type
from atonce._objects.owners import full_name, is_pythons
from atonce._sharing import SETTING_UP
from atonce._sharing.causes import type_name
from atonce.library._entries import Entry
from atonce.library._lookup import entry_of


class Verdict(IntEnum):
    """How a thing may enter a world. sharing/world.c has the same numbers. A thing that may not gets a text instead."""

    FINE = 1  # it may enter, and what it holds must be judged too
    INERT = 2  # it may enter, and nothing in it can change or matter
    CHANGES = 3  # as INERT, but it is a function that changes its first argument
    PRINTS = 4  # it is `print`, whose calls are noticed as they are made


CHANGING = CHANGING_METHODS | {"__delattr__", "__delete__", "__set__", "__setattr__", "__setstate__", *SETTING_UP}

_COMPUTING = frozenset({"holds", "arranges", "compares", "reads", "inspects"})
_PURE_PRIMITIVES = frozenset({"bool", "iter", "len", "list", "next", "super", "type"})
_PURE_STAND_INS = (
    "containers.",
    "iterators.",
    "objects.has_attribute",
    "objects.is_instance",
    "objects.shallow_copy",
    "records.replaced",
    "wrappers.first_argument",
    "wrappers.fold",
    "wrappers.keep_wrapper",
)
# The scout needs a result only to stay the same for a moment. These read the process's state or an object's address.
_UNSTEADY = tuple(
    """builtins.id contextvars. _contextvars. configparser. decimal. inspect. _io. io. os.
    operator.methodcaller pathlib. posix. posixpath. random. uuid.""".split()  # noqa: SIM905
)
# These are pure too, but the scout could not call or follow them.
_ALSO_PURE = ("_functools.cmp_to_key", "heapq.merge", "itertools.tee", "sys.exit", "_operator.", "typing.")
_ALSO_CHANGING = tuple(
    """builtins.getattr builtins.setattr builtins.delattr _operator.setitem _operator.delitem
    operator.attrgetter _operator.i""".split()  # noqa: SIM905
)
_ABSTRACT = ("abc.", "collections.abc.", "enum.", "numbers.", "typing.")

# The modules whose Python code may run unseen: it serves the classes that are accepted here, and the user's.
_SERVING = frozenset(
    """_collections_abc abc collections copyreg dataclasses enum fractions functools heapq numbers re reprlib types
    typing""".split()  # noqa: SIM905
)
_HOLDING_CODE = frozenset(
    """atonce._engine.Opportunistic builtins.classmethod builtins.method builtins.property builtins.staticmethod
    functools.partial operator.itemgetter""".split()  # noqa: SIM905
)
_INERT = tuple(
    """builtins.object builtins.member_descriptor builtins.getset_descriptor
    _collections._tuplegetter collections._tuplegetter dataclasses. enum.property
    types.DynamicClassAttribute typing.""".split()  # noqa: SIM905
)
_OPERATORS = {name for name in dir(int) if name.startswith("__") and f"__r{name[2:]}" in dir(int)}
_OPERATORS |= {f"__{side}{name[2:]}" for name in _OPERATORS for side in "ri"} | {"__getitem__", "__matmul__", "copy"}


def _table_verdict(entry: Entry | None) -> Verdict | None:
    if entry is None or entry.words & {"outputs", "follow"}:
        return None
    if entry.words & _COMPUTING or entry.options.get("primitive") in _PURE_PRIMITIVES:
        return Verdict.CHANGES if "changes" in entry.words else Verdict.INERT
    return Verdict.INERT if entry.options.get("use", "").startswith(_PURE_STAND_INS) else None


def _verdict_on_librarys(thing: Any) -> Verdict | str:
    name, entry = full_name(thing), entry_of(thing)
    verdict = _table_verdict(entry)
    if entry and entry.by_user and verdict:
        return verdict
    if name.startswith(_ALSO_CHANGING):
        return Verdict.CHANGES
    if name.startswith(_ALSO_PURE) or (isinstance(thing, type) and name.startswith(_ABSTRACT)):
        return Verdict.INERT
    if isinstance(thing, type) and issubclass(thing, BaseException):
        return Verdict.INERT
    if verdict and is_pythons(name.partition(".")[0]) and not name.startswith(_UNSTEADY):
        return verdict
    if entry and entry.words & {"varies"} or name.startswith(("random.", "_random.", "time.")):
        return f"{name.removeprefix('builtins.')}, whose result varies"
    return f"{name.removeprefix('builtins.')}, which is not known to be pure"


def verdict_on(thing: Any) -> Verdict | str:
    """Whether a function, a class or a module may enter a world; if not, a text that says why."""
    kind = type(thing)
    if issubclass(kind, ModuleType):
        return f"the module {full_name(thing)} as a whole"
    if kind is BuiltinFunctionType and full_name(thing) == "builtins.print":
        return Verdict.PRINTS
    if kind is MethodDescriptorType or kind is WrapperDescriptorType:
        return Verdict.CHANGES if thing.__name__ in CHANGING else Verdict.INERT
    if kind is BuiltinFunctionType and not (thing.__self__ is None or isinstance(thing.__self__, ModuleType)):
        owner = thing.__self__
        if isinstance(owner, type):
            return verdict_on(owner) if thing.__name__ not in ("now", "today", "utcnow") else "the clock"
        return Verdict.CHANGES if thing.__name__ in CHANGING else Verdict.INERT  # the object is judged as data
    if kind is BuiltinFunctionType or not is_users(thing):
        is_method = kind is FunctionType and serves(thing) and "." in thing.__qualname__ and thing.__name__ != "wrapper"
        return Verdict.INERT if is_method and thing.__name__ not in CHANGING else _verdict_on_librarys(thing)
    if kind is FunctionType:
        return Verdict.FINE
    if classes.member_of(thing, "__del__"):
        return f"the class {type_name(thing)}, which has a __del__"
    # A library's base lends the class its functions. Those that are written in Python are judged when they run.
    natives = (base for base in classes.ancestry(thing) if not classes.is_written_in_python(base))
    unknown = (verdict for base in natives if isinstance(verdict := _verdict_on_librarys(base), str))
    return next(unknown, Verdict.FINE)


def serves(function: FunctionType) -> bool:
    """Whether it belongs to one of the standard modules whose Python code may run without review."""
    module = str(function.__globals__.get("__name__")).partition(".")[0]
    return (module in _SERVING or module.startswith("namedtuple_")) and not is_users(function)


def verdict_on_instances(kind: type, is_hidden: bool) -> Verdict | str:
    name, sort = class_name(kind), kind_of_type(kind)
    if name.startswith(_INERT):
        return Verdict.INERT
    is_pythons_data = sort in (Kind.ATOM, Kind.VALUE, Kind.CONTAINER, Kind.RECORD) or name == "array.array"
    if name in _HOLDING_CODE or (is_pythons_data and is_pythons(name.partition(".")[0]) and not is_users(kind)):
        return f"a {name}, which depends on the process's state" if name.startswith(_UNSTEADY) else Verdict.FINE
    if name == "atonce._engine.Annotated":
        return "an annotated function, whose calls are external"
    if name == "functools._lru_cache_wrapper":
        return "a function with a cache of its own"
    if sort is Kind.ITERATOR:
        return f"an iterator or a file ({type_name(kind)}), which changes as it is read"
    if not is_users(kind) or is_hidden:
        return f"a {type_name(kind)}, whose state is not plain data"
    return verdict_on(kind)


def _unwrapped(name: str, member: Any) -> object:
    """What a world must hold for a member of a class. The wrappers of methods never change."""
    if type(member) is FunctionType and member.__code__.co_name in SETTING_UP and name not in SETTING_UP:
        return member, object.__init__  # under this name it changes an old object, as that function does
    if type(member) is FunctionType and serves(member) and "__wrapped__" not in vars(member):
        return None  # such as `dataclass` and `total_ordering` add
    if type(member) is property:
        return member.fget, member.fset, member.fdel
    return member.__func__ if type(member) in (staticmethod, classmethod) else member


def members_of_class(kind: type) -> tuple[dict[str, object], tuple[type, ...], bool]:
    """Returns the class's own members, its bases and metaclass, and whether it defines an operator or `copy`."""
    members = {name: _unwrapped(name, member) for name, member in classes.members(kind).items()}
    for name in ("__abstractmethods__", "__annotate_func__", "__annotations__", "__dataclass_fields__", "_abc_impl"):
        members.pop(name, None)
    return members, (*classes.ancestry(kind)[1:], type(kind)), not _OPERATORS.isdisjoint(members)
