"""Answers the scout's questions about types and functions (ahead/overlay/library.h)."""

import sys
from _weakref import ref
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from functools import partial
from types import (
    BuiltinFunctionType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

from atonce import _objects
from atonce._engine import Annotated
from atonce._objects import Kind, class_name, classes
from atonce._objects.classes import ancestry, members
from atonce._objects.owners import full_name
from atonce.library import _entries, _installed, _table, _table_packages
from atonce.library._code import (
    counts_as_users,
    is_followed,
    is_generated,
    is_genuine,
    package_of,
    verdict_on,
)
from atonce.library._entries import ANSWERS, FUNCTIONS, TYPES, Entry, member_of

# In the order of the enumerations of library.h.
_SHAPES = "opaque value tuple view array record instance exception list dict set state".split()  # noqa: SIM905
_DEPTHS = ("holds", "arranges", "compares", "reads")
_BEHAVIOURS = "anything follow computes changes inspects output effect varies stops primitive use".split()  # noqa: SIM905
_TRAITS = "grows shares resumes users passes drives front fills drains outputs trusted readable tried asks sets".split()  # noqa: SIM905
_CHANGING = {*_objects.UPDATING_METHODS, *_table.CHANGING_FUNCTIONS.split()}
METHOD_USES = {
    name: use
    for use, names in enumerate((_table.TEXT_METHODS.split(), _table.READING_METHODS.split(), _CHANGING), 1)
    for name in names
}

_COMPARING = frozenset({"__eq__", "__ne__", "__hash__", "__lt__", "__le__", "__gt__", "__ge__"})
_IDLE = frozenset(
    {"__init__", "__new__", "__post_init__", "__init_subclass__", "__class_getitem__", "__annotate_func__"}
)
_PASSIVE = _COMPARING | {"__repr__", "__str__", "__format__", "__enter__", "__exit__", "__setattr__", "__del__"}
_OVERRIDABLE = _IDLE | {"__doc__", "__repr__", "__str__"}
# The special methods that Python itself calls, as opposed to data and to the conventions of libraries.
_RARE = """aenter aexit aiter anext await bytes complex copy deepcopy del enter exit fspath getattr ifloordiv ilshift
    imatmul imod ipow irshift itruediv length_hint matmul missing rmatmul"""
_SPECIAL = {name for kind in (int, list, dict, set, property, partial, enumerate) for name in dir(kind)}
_SPECIAL -= {"__class__", "__dict__", "__isabstractmethod__", "__subclasshook__"}
_SPECIAL |= {f"__{name}__" for name in _RARE.split()}
_EMPTY_BASES = frozenset({"builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol"})

_unread = {**_table.TABLE, **_table_packages.TABLE}
_by_name = {prefix: Entry(None, text) for prefix, text in {**_table.BY_NAME, **_table_packages.BY_NAME}.items()}
_patched: dict[str, dict[str, str]] = {}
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
    indexed: Any = type("Indexed", (), {"__getitem__": None})()
    _entries.add(type(iter(indexed)), "type twin=iterators.of_indexed")
    _entries.add(type(iter(int, 0)), "type twin=iterators.of_callable")


def read_new_sections() -> None:
    global _module_count
    for name, section in list(_patched.items()):  # the real functions may be back
        if (rest := _entries.add_section(name, section, is_genuine)) != section:
            _patched[name] = rest
            ANSWERS.clear()
    if _module_count == len(sys.modules):
        return
    count = len(sys.modules)
    for name, section in list(_unread.items()):
        module = sys.modules.get(name.partition(":")[0])
        if module and getattr(member_of(module, "__spec__"), "_initializing", False):
            count = 0
        elif module:
            if patched := _entries.add_section(name, section, is_genuine):
                _patched[name] = patched
            _unread.pop(name, None)
            ANSWERS.clear()
    _module_count = count


def adopt(function: FunctionType) -> None:
    """The package in which a run begins is the user's, even if it is installed."""
    if package_of(function):
        _objects.adopt(function)
        ANSWERS.clear()


# Types.


def _inherited(table: dict[Any, Entry], kind: type) -> Entry | None:
    found = (table.get(id(each)) for each in ancestry(kind))
    return next((entry for entry in found if entry and (entry.target is kind or "family" in entry.words)), None)


def _is_hook(name: str, member: object) -> bool:
    if not name.startswith("__") or name in _IDLE or name == "__doc__" or issubclass(type(member), type):
        return False
    if type(member) is FunctionType:  # `total_ordering` adds functions that call the user's, which count already
        return (
            is_followed(member)
            and not is_generated(member)
            or "__wrapped__" in vars(member)
            and _is_hook_inside(member)
        )
    is_built_in = type(member) in (MethodDescriptorType, WrapperDescriptorType)
    return name in _SPECIAL and not is_built_in and (callable(member) or member_of(type(member), "__get__") is not None)


def _is_hook_inside(wrapper: FunctionType) -> bool:
    return not is_generated(wrapper) and _is_hook("__", vars(wrapper)["__wrapped__"])


def hooks_of(kind: type) -> set[str]:
    """The special methods that the user has written for a class."""
    owners = (members(each) for each in ancestry(kind) if is_followed(each))
    return {name for owner in owners for name, member in owner.items() if _is_hook(name, member)}


def _is_enumeration(kind: type) -> bool:
    return "enum.Enum" in map(class_name, ancestry(kind))


def shape_of(kind: type) -> str:
    if entry := _inherited(TYPES, kind):
        return next((shape for shape in _SHAPES if shape in entry.words), "opaque")
    if issubclass(kind, BaseException):
        return "exception"
    if _objects.kind_of_type(kind) in (Kind.ATOM, Kind.VALUE) and (_is_enumeration(kind) or not is_followed(kind)):
        return "value"
    if classes.is_named_tuple(kind) or (issubclass(kind, tuple) and member_of(kind, "n_fields")):
        return "tuple"
    if classes.is_model(kind):
        return "record" if _entries.function_at("records.is_plain_model")(kind) else "instance"
    if all(is_followed(each) or full_name(each) in _EMPTY_BASES for each in ancestry(kind)):
        return "record" if classes.is_dataclass(kind) else "instance"
    return _extended_shape(kind)


def _extended_shape(kind: type) -> str:
    """The shape of a user's subclass of list, dict or str. It is the base's if the subclass only adds methods."""
    *own, base = (each for each in ancestry(kind) if full_name(each) not in _EMPTY_BASES)
    names = {name for each in own for name in members(each)} - _OVERRIDABLE
    if not own or not all(map(counts_as_users, own)) or names & {*members(base), "__del__"}:
        return "opaque"
    return "list" if base is list else "dict" if base is dict else "value" if base is str else "opaque"


def _is_rebuilt_by_user(kind: type) -> bool:
    """Whether `deepcopy` and `asdict` would call a constructor of the user's, in a subclass of a built-in type."""
    makers = (members(each).keys() & {"__init__", "__new__"} for each in ancestry(kind) if counts_as_users(each))
    return issubclass(kind, (list, dict, str)) and not _is_enumeration(kind) and any(makers)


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
    read_new_sections()
    return _remembered(_kind_of, kind, kind, len(members(kind)))


def _kind_of(kind: type) -> tuple[int, int, bool, bool, bool, bool, bool, object]:
    entry = _inherited(TYPES, kind)
    shape = shape_of(kind)
    followed = is_followed(kind)
    hooks = hooks_of(kind) if followed and not (entry and entry.by_user) else set()
    is_active = shape == "opaque" or bool(hooks - _PASSIVE) or (shape == "state" and bool(member_of(kind, "__next__")))
    if shape in ("opaque", "instance"):
        depth = "compares" if member_of(kind, "__eq__") is object.__eq__ and not hooks & _COMPARING else "arranges"
    elif hooks & _COMPARING or "__del__" in hooks or (is_active and shape in ("value", "tuple")):
        depth = "arranges"
    elif hooks - {"__enter__", "__exit__"} or kind is MethodType or _is_rebuilt_by_user(kind):
        depth = "compares"
    else:
        depth = "reads"
    has_slots = shape != "value" and any(members(each).get("__slots__") for each in ancestry(kind))
    is_stand_in = full_name(kind).startswith("atonce.library.")
    twin = entry.function("twin") if entry else None
    is_transparent = bool(is_stand_in or twin or (entry and "transparent" in entry.words))
    flags = is_active, followed, is_stand_in, has_slots, is_transparent
    return _SHAPES.index(shape), _DEPTHS.index(depth), *flags, twin


# Functions.


def _class_entry(kind: type) -> Entry | None:
    if entry := _inherited(FUNCTIONS, kind):
        return entry
    if issubclass(kind, BaseException):
        return Entry(kind, "holds" if classes.module_name(kind) == "builtins" and not is_followed(kind) else "follow")
    if _is_enumeration(kind):
        return Entry(kind, "reads")
    if classes.is_model(kind):
        return Entry(kind, "reads shares" if shape_of(kind) == "record" else "")
    if is_followed(kind) or shape_of(kind) == "tuple":
        return Entry(kind, "follow")
    return None if _inherited(TYPES, kind) else Entry(kind, _installed.words_for_class(kind))


def _function_entry(function: FunctionType) -> Entry:
    name = full_name(function)
    if name.startswith("namedtuple_"):
        return Entry(function, "holds")
    if function.__code__.co_qualname.startswith("__create_fn__."):
        words = {"__init__": "use=records.initialize bound", "__setattr__": "use=records.refuse", "__repr__": "reads"}
        return Entry(function, words.get(function.__name__, "compares"))
    if is_followed(function):
        return Entry(function, "follow users" if counts_as_users(function) else "follow")
    named = next((entry for prefix, entry in _by_name.items() if f"{name}.".startswith(prefix)), None)
    return named or Entry(function, _installed.words_for_function(function))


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
    method = member_of(type(thing), "__call__")
    is_tried = type(method) is FunctionType and "tried" in _function_entry(method).words
    return Entry(thing, "follow") if is_tried or id(method) in FUNCTIONS or type(method) is Annotated else None


def entry_of(thing: Any) -> Entry | None:
    """What the table says of a function or a class."""
    read_new_sections()
    return _entry_of(thing)


def description_of(thing: Any) -> Any:
    read_new_sections()
    if id(thing) in FUNCTIONS:
        return _remembered(_description_of, thing, thing)
    if type(thing) is FunctionType and is_followed(thing) and not is_generated(thing):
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
    name = full_name(thing).removeprefix("builtins.")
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
    "operate": "arrays.operate",
    "output": "output.output",
    "send": "primitives.send",
    "throw": "primitives.throw",
    "until": "iterators.until",
}


def function_named(name: str) -> object:
    return _entries.function_at(_NAMED[name])


is_users = counts_as_users
is_held_by_library = _installed.is_held_by_library


def drains(method: str) -> bool:
    return method in _table.DRAINING_METHODS.split()


def verdict_of(function: Any) -> Any:
    is_function = type(function) is FunctionType
    return _remembered(verdict_on, function, function.__code__) if is_function else verdict_on(function)


# Objects.


def private_copy(thing: Any) -> object:
    if isinstance(thing, (list, dict)) and counts_as_users(type(thing)):
        return refilled(thing, thing)
    if member_of(type(thing), "copy"):
        return thing.copy()
    from copy import deepcopy

    return deepcopy(thing)


def safe_to_read(table: Any) -> object:
    if type(table) is not defaultdict:
        return table
    factory = table.default_factory
    is_plain = any(factory is each for each in (dict, float, int, list, set, str))
    return defaultdict(factory if is_plain else None, table)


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


def slots_of(thing: object) -> dict[str, object]:
    names = {slot.__name__ for slot in classes.slots_of(ancestry(type(thing)))}
    return {name: value for name, value in _objects.attributes_of(thing).items() if name in names}


def rebuilt(record: object, attributes: dict[str, object] | None, slots: dict[str, object] | None) -> object:
    kind: Any = type(record)
    copy = kind() if kind.__module__ == "types" else object.__new__(kind)
    if attributes:
        object.__getattribute__(copy, "__dict__").update(attributes)
    for slot in classes.slots_of(ancestry(kind)):
        if slots and slot.__name__ in slots:
            slot.__set__(copy, slots[slot.__name__])
    return copy


def loaded_module(name: str, namespace: dict[str, Any], level: int, names: object) -> ModuleType | None:
    """What an import statement gives, if that would load nothing."""
    if level:
        package = str(namespace.get("__package__")).rsplit(".", level - 1)[0]
        name = f"{package}.{name}" if name else package
    return sys.modules.get(name if names else name.partition(".")[0]) if name in sys.modules else None


def calls_taken_by_asyncio(file: str) -> frozenset[object]:
    import linecache

    from atonce._awaiting import taken_calls

    source = "".join(linecache.getlines(file))
    return taken_calls(source) if "asyncio" in source else frozenset()


_add_nameless_types()
