"""Answers the scout's questions about types and functions (ahead/library.h). It runs none of the user's code."""

import os
import sys
from _weakref import ref
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from functools import partial
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any

from atonce.library import _entries, _table, _table_packages
from atonce.library._entries import ANSWERS, FUNCTIONS, TYPES, Entry, member_of

# In the order of the enumerations of library.h.
_SHAPES = "opaque value tuple view array record instance exception list dict set state".split()  # noqa: SIM905
_DEPTHS = ("holds", "arranges", "compares", "reads")
_BEHAVIOURS = "anything follow computes changes inspects output effect varies stops primitive use".split()  # noqa: SIM905
_TRAITS = ("grows", "shares", "resumes", "users", "passes", "drives", "front", "fills")
METHOD_USES = {
    name: use
    for use, names in enumerate((_table.TEXT_METHODS, _table.READING_METHODS, _table.CHANGING_METHODS), 1)
    for name in names.split()
}

_COMPARING = frozenset({"__eq__", "__ne__", "__hash__", "__lt__", "__le__", "__gt__", "__ge__"})
_IDLE = frozenset(
    {"__init__", "__new__", "__post_init__", "__init_subclass__", "__class_getitem__", "__annotate_func__"}
)
_PASSIVE = _COMPARING | {"__repr__", "__str__", "__format__", "__enter__", "__exit__", "__setattr__", "__del__"}
_OVERRIDABLE = _IDLE | {"__doc__", "__repr__", "__str__"}
_EMPTY_BASES = frozenset({"builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol"})
_STANDARD = os.path.dirname(os.__file__) + os.sep

_unread = {**_table.TABLE, **_table_packages.TABLE}
_by_name = {prefix: Entry(None, text) for prefix, text in {**_table.BY_NAME, **_table_packages.BY_NAME}.items()}
_module_count = 0
_MOST_ANSWERS = 10_000


def _add_nameless_types() -> None:
    sequences: Any = ([], (), "", "é", b"", range(0), range(1 << 70), {}, {}.values(), {}.items(), set(), deque())
    tables: Any = ({}, OrderedDict())
    reversible: Any = ([], {}, {}.values(), {}.items())
    for iterator in [*map(iter, [*sequences, *tables]), *map(reversed, reversible)]:
        _entries.add(type(iterator), "type twin=iterators.of_sequence")
    for view in (getattr(each, part)() for each in tables for part in ("keys", "values", "items")):
        _entries.add(type(view), "type view")
    _entries.add(type(iter(int, 0)), "type twin=iterators.of_callable")


def _read_new_sections() -> None:
    global _module_count
    if _module_count == len(sys.modules):
        return
    count = len(sys.modules)
    for name, section in list(_unread.items()):
        module = sys.modules.get(name.partition(":")[0])
        if module and getattr(member_of(module, "__spec__"), "_initializing", False):
            count = 0
        elif module:
            _entries.add_section(name, section)
            _unread.pop(name, None)
            ANSWERS.clear()
    _module_count = count


# Whose code it is.


def _namespace_of(thing: Any) -> dict[str, Any]:
    if type(thing) is FunctionType:
        return thing.__globals__
    module = thing if issubclass(type(thing), ModuleType) else sys.modules.get(_module_name(thing))
    return object.__getattribute__(module, "__dict__") if module else {"__name__": _module_name(thing)}


def _module_name(thing: Any) -> str:
    name = type.__dict__["__module__"].__get__(thing) if issubclass(type(thing), type) else None
    if name is None and type(thing) is BuiltinFunctionType:
        name = thing.__module__ or type(thing.__self__).__module__
    return name if type(name) is str else _module_name(getattr(thing, "__objclass__", type(thing)))


def qualified_name(thing: Any) -> str:
    if type(thing) is FunctionType:
        return f"{thing.__globals__.get('__name__')}.{thing.__code__.co_qualname}"
    if issubclass(type(thing), type):
        return f"{_module_name(thing)}.{type.__dict__['__qualname__'].__get__(thing)}"
    if issubclass(type(thing), ModuleType):
        return str(member_of(thing, "__name__"))
    is_built_in = type(thing).__module__ == "builtins" and hasattr(thing, "__qualname__")
    return f"{_module_name(thing)}.{thing.__qualname__}" if is_built_in else qualified_name(type(thing))


def _origin(thing: Any) -> Any:
    """One of "user", "package" and "python"."""
    if type(thing) is FunctionType:
        return _remembered(_find_origin, thing, thing.__code__, id(thing.__globals__))
    return (
        _remembered(_find_origin, thing, thing) if issubclass(type(thing), (type, ModuleType)) else _find_origin(thing)
    )


def _find_origin(thing: Any) -> str:
    namespace = _namespace_of(thing)
    name, file = str(namespace.get("__name__")), namespace.get("__file__")
    top = name.partition(".")[0]
    if top == "atonce" or name.startswith("namedtuple_"):
        return "python"
    if f"{qualified_name(thing)}.".startswith(tuple(_entries.FOLLOWED)):
        return "user"
    if type(file) is not str:
        is_known = top in sys.stdlib_module_names or top in sys.builtin_module_names
        return "python" if is_known else "user" if name in sys.modules and "__path__" not in namespace else "package"
    if f"{os.sep}site-packages{os.sep}" in file or f"{os.sep}dist-packages{os.sep}" in file:
        return "package"
    return "python" if file.startswith(_STANDARD) else "user"


def is_users(thing: object) -> bool:
    return bool(_origin(thing) == "user")


def _is_followed(thing: object) -> bool:
    return is_users(thing) or f"{qualified_name(thing)}.".startswith(_table.FOLLOWED)


def package_of(thing: object) -> ModuleType | None:
    top = str(_namespace_of(thing).get("__name__")).partition(".")[0]
    return sys.modules.get(top) if _origin(thing) == "package" else None


def adopt(function: FunctionType) -> None:
    """The package in which a run begins is the user's, even if it is installed."""
    if package_of(function):
        _entries.follow(qualified_name(function).partition(".")[0] + ".")


def is_generated(function: object) -> bool:
    """Whether `dataclasses` wrote it."""
    while type(function) is FunctionType and not is_users(function) and "__wrapped__" in vars(function):
        function = vars(function)["__wrapped__"]
    return type(function) is FunctionType and function.__code__.co_qualname.startswith("__create_fn__.")


# Types.


def _inherited(table: dict[Any, Entry], kind: type) -> Entry | None:
    found = (table.get(id(each)) for each in kind.__mro__)
    return next((entry for entry in found if entry and (entry.target is kind or "family" in entry.words)), None)


def _is_hook(name: str, member: object) -> bool:
    if not name.startswith("__") or name in _IDLE or issubclass(type(member), type):
        return False
    if type(member) is FunctionType:  # `total_ordering` adds functions that call the user's, which count already
        return (
            _is_followed(member)
            and not is_generated(member)
            or "__wrapped__" in vars(member)
            and _is_hook_inside(member)
        )
    return type(member).__name__ in ("Annotated", "Opportunistic", "_lru_cache_wrapper", "partialmethod")


def _is_hook_inside(wrapper: FunctionType) -> bool:
    return not is_generated(wrapper) and _is_hook("__", vars(wrapper)["__wrapped__"])


def hooks_of(kind: type) -> set[str]:
    """The special methods that the user has written for a class."""
    owners = (vars(each) for each in kind.__mro__ if _is_followed(each))
    return {name for members in owners for name, member in members.items() if _is_hook(name, member)}


def _derives_from(kind: type, module: str, name: str) -> bool:
    base = _entries.owner_named(f"{module}:{name}")
    return any(each is base for each in kind.__mro__)


def shape_of(kind: type) -> str:
    if entry := _inherited(TYPES, kind):
        return next((shape for shape in _SHAPES if shape in entry.words), "opaque")
    if issubclass(kind, BaseException):
        return "exception"
    if _derives_from(kind, "enum", "Enum"):
        return "value"
    if issubclass(kind, tuple) and (member_of(kind, "_fields") is not None or member_of(kind, "n_fields")):
        return "tuple"
    if _derives_from(kind, "pydantic.main", "BaseModel"):
        return "record" if _entries.function_at("records.is_plain_model")(kind) else "instance"
    if all(_is_followed(each) or qualified_name(each) in _EMPTY_BASES for each in kind.__mro__):
        return "record" if member_of(kind, "__dataclass_fields__") is not None else "instance"
    return _extended_shape(kind)


def _extended_shape(kind: type) -> str:
    """That of a list, a dict or a string, if the user's subclass only adds to its methods."""
    *own, base = (each for each in kind.__mro__ if qualified_name(each) not in _EMPTY_BASES)
    names = {name for each in own for name in vars(each)} - _OVERRIDABLE
    if not own or not all(map(is_users, own)) or names & {*vars(base), "__del__"}:
        return "opaque"
    return "list" if base is list else "dict" if base is dict else "value" if base is str else "opaque"


def _is_rebuilt_by_user(kind: type) -> bool:
    """`deepcopy` and `asdict` call the constructor of a subclass of a built-in type."""
    makers = (vars(each).keys() & {"__init__", "__new__"} for each in kind.__mro__ if is_users(each))
    return issubclass(kind, (list, dict, str)) and not _derives_from(kind, "enum", "Enum") and any(makers)


def _remembered(question: Callable[[Any], Any], thing: object, lasting: Any, size: int = 0) -> Any:
    """Asks once for as long as `lasting` lives and has that size. It keeps nothing of the user's alive."""
    key = question, id(lasting), size
    reference, answer = ANSWERS.get(key, (None, None))
    if not reference or reference() is not lasting:
        answer = question(thing)
        if len(ANSWERS) > _MOST_ANSWERS:
            ANSWERS.clear()
        try:
            ANSWERS[key] = ref(lasting), answer
        except TypeError:  # a method of a built-in type, which never goes
            ANSWERS[key] = (lambda: lasting), answer
    return answer


def kind_of(kind: type) -> Any:
    _read_new_sections()
    return _remembered(_kind_of, kind, kind, len(vars(kind)))


def _kind_of(kind: type) -> tuple[int, int, bool, bool, bool, bool, bool, object]:
    entry = _inherited(TYPES, kind)
    shape = shape_of(kind)
    is_followed = _is_followed(kind)
    hooks = hooks_of(kind) if is_followed and not (entry and entry.by_user) else set()
    is_active = shape == "opaque" or bool(hooks - _PASSIVE)
    if shape in ("opaque", "instance"):
        depth = "compares" if member_of(kind, "__eq__") is object.__eq__ and not hooks & _COMPARING else "arranges"
    elif hooks & _COMPARING or (is_active and shape in ("value", "tuple")):
        depth = "arranges"
    elif hooks - {"__enter__", "__exit__"} or kind is MethodType or _is_rebuilt_by_user(kind):
        depth = "compares"
    else:
        depth = "reads"
    has_slots = shape != "value" and any(vars(each).get("__slots__") for each in kind.__mro__)
    is_stand_in = qualified_name(kind).startswith("atonce.library.")
    twin = entry.function("twin") if entry else None
    is_transparent = bool(is_stand_in or twin or (entry and "transparent" in entry.words))
    flags = is_active, is_followed, is_stand_in, has_slots, is_transparent
    return _SHAPES.index(shape), _DEPTHS.index(depth), *flags, twin


# Functions.


def _class_entry(kind: type) -> Entry | None:
    if entry := _inherited(FUNCTIONS, kind):
        return entry
    if issubclass(kind, BaseException):
        return Entry(kind, "holds" if _origin(kind) == "python" and kind.__module__ == "builtins" else "follow")
    if _derives_from(kind, "enum", "Enum"):
        return Entry(kind, "reads via=records.enum_member bound")
    if _derives_from(kind, "pydantic.main", "BaseModel"):
        return Entry(kind, "reads shares" if shape_of(kind) == "record" else "")
    return Entry(kind, "follow") if _is_followed(kind) or shape_of(kind) == "tuple" else None


def _function_entry(function: FunctionType) -> Entry | None:
    name = qualified_name(function)
    if name.startswith("namedtuple_"):
        return Entry(function, "holds")
    if function.__code__.co_qualname.startswith("__create_fn__."):
        words = {"__init__": "use=records.initialize bound", "__setattr__": "use=records.refuse", "__repr__": "reads"}
        return Entry(function, words.get(function.__name__, "compares"))
    if _is_followed(function):
        return Entry(function, "follow users" if is_users(function) else "follow")
    return next((entry for prefix, entry in _by_name.items() if f"{name}.".startswith(prefix)), None)


def _entry_of(thing: Any) -> Entry | None:
    if entry := FUNCTIONS.get(id(thing)):
        return entry
    if type(thing) is FunctionType:
        return _function_entry(thing)
    if issubclass(type(thing), type):
        return _class_entry(thing)
    if type(thing) is BuiltinFunctionType:
        return FUNCTIONS.get((id(thing.__self__), thing.__name__))
    if type(thing).__name__ == "wrapper_descriptor" and issubclass(thing.__objclass__, BaseException):
        return Entry(thing, "primitive=initialize" if thing.__name__ == "__init__" else "reads")
    return Entry(thing, "follow") if id(member_of(type(thing), "__call__")) in FUNCTIONS else None


def description_of(thing: Any) -> Any:
    _read_new_sections()
    if id(thing) in FUNCTIONS:
        return _remembered(_description_of, thing, thing)
    if type(thing) is FunctionType and _is_followed(thing) and not is_generated(thing):
        return _remembered(_description_of, thing, thing.__code__)
    return _description_of(thing)


def _description_of(thing: Any) -> tuple[int, int, int, object, object, object, object, str]:
    entry = _entry_of(thing) or Entry(thing, "")
    words, native, stand_in = entry.words, entry.function("via"), entry.function("use")
    if "bound" in words:
        native, stand_in = native and partial(native, thing), stand_in and MethodType(stand_in, thing)
    depth = next((each for each in _DEPTHS if each in words), None)
    behaviour = next((each for each in _BEHAVIOURS if each in words), None)
    behaviour = behaviour or ("computes" if depth else "use" if stand_in else "anything")
    if "primitive" in entry.options:
        behaviour, native = "primitive", entry.options["primitive"]
    traits = sum(1 << bit for bit, trait in enumerate(_TRAITS) if trait in words)
    package = package_of(thing) if behaviour == "anything" else None
    name = qualified_name(thing).removeprefix("builtins.")
    numbers = _BEHAVIOURS.index(behaviour), _DEPTHS.index(depth or "holds"), traits
    return *numbers, native, stand_in, entry.function("twin"), package, name


_NAMED = {
    "__next__": "iterators.advance",
    "by_index": "iterators.by_index",
    "close": "iterators.close",
    "formatted": "text.formatted",
    "is_among": "containers.is_among",
    "match_class": "objects.match_class",
    "match_mapping": "objects.match_mapping",
    "match_sequence": "objects.match_sequence",
    "operate": "wrappers.operate",
    "send": "primitives.send",
    "throw": "primitives.throw",
    "until": "iterators.until",
}


def function_named(name: str) -> object:
    return _entries.function_at(_NAMED[name])


# Objects.


def private_copy(thing: Any) -> object:
    if isinstance(thing, (list, dict)) and is_users(type(thing)):
        return refilled(thing, thing)
    if member_of(type(thing), "copy"):
        return thing.copy()
    from copy import deepcopy

    return deepcopy(thing)


def safe_to_read(table: Any) -> object:
    if type(table) is not defaultdict:
        return table
    factory = table.default_factory
    return defaultdict(factory if factory in (dict, float, int, list, set, str) else None, table)


def refilled(model: Any, items: Any) -> object:
    """A container like `model`, which is a deque or of the user's subclass of list or dict."""
    if type(model) is deque:
        return deque(items, model.maxlen)
    base: Any = list if isinstance(model, list) else dict
    copy = base.__new__(type(model))
    base.__init__(copy, items)
    if type(model).__dictoffset__:
        object.__getattribute__(copy, "__dict__").update(object.__getattribute__(model, "__dict__"))
    return copy


def _slots_in(kind: type) -> list[tuple[str, Any]]:
    owners = (vars(each) for each in kind.__mro__ if "__slots__" in vars(each))
    return [(name, slot) for members in owners for name, slot in members.items() if type(slot) is MemberDescriptorType]


def slots_of(thing: object) -> dict[str, object]:
    found = {}
    for name, slot in _slots_in(type(thing)):
        try:
            found[name] = slot.__get__(thing)
        except AttributeError:  # it is empty
            continue
    return found


def rebuilt(record: object, attributes: dict[str, object] | None, slots: dict[str, object] | None) -> object:
    kind: Any = type(record)
    copy = kind() if kind.__module__ == "types" else object.__new__(kind)
    if attributes:
        object.__getattribute__(copy, "__dict__").update(attributes)
    for name, slot in _slots_in(kind):
        if slots and name in slots:
            slot.__set__(copy, slots[name])
    return copy


def loaded_module(name: str, namespace: dict[str, Any], level: int, names: object) -> ModuleType | None:
    """What an import statement gives, if that would load nothing."""
    if level:
        package = str(namespace.get("__package__")).rsplit(".", level - 1)[0]
        name = f"{package}.{name}" if name else package
    return sys.modules.get(name if names else name.partition(".")[0]) if name in sys.modules else None


def names_in(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if type(each) is CodeType for name in names_in(each))
    return [*code.co_names, *inner]


def calls_taken_by_asyncio(file: str) -> frozenset[object]:
    import linecache

    from atonce._awaiting import taken_calls

    source = "".join(linecache.getlines(file))
    return taken_calls(source) if "asyncio" in source else frozenset()


_add_nameless_types()
