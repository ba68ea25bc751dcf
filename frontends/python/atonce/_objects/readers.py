"""How to read the objects whose attributes do not show their state, or show more than their state.

A *reader* returns a tuple of the parts that make up an object now. Reading an unchanged object again must give the
same objects, equal atoms, or tuples of those. A memoryview among the parts stands for its bytes. A *speller* returns
one atom that stands for an object which never changes. Either returns None, or raises, if the object cannot be read.
Classes are listed by name, so that no module is imported for them.
"""

import builtins
import gc
import re
import sys
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from operator import attrgetter
from types import FunctionType, GenericAlias, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

from atonce._objects import arrays
from atonce._objects.arrays import Parts
from atonce._objects.attributes import is_bookkeeping, is_scratch
from atonce._objects.classes import (
    ancestry,
    bases,
    class_name,
    is_written_in_python,
    members,
    module_name,
    namespace_of,
    qualified_name,
)
from atonce._objects.code import code_digest
from atonce._objects.owners import is_users

Reader = Callable[[Any], Parts | None]

_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
_IDENTIFIER = re.compile(r"[^\W\d]\w*")


def _field(value: object, name: str) -> Any:
    """Reads a field that a built-in class defines, whatever a derived class has put in its way."""
    for owner in ancestry(type(value)):
        member: Any = members(owner).get(name)
        if type(member) is MemberDescriptorType or type(member) is GetSetDescriptorType:
            return member.__get__(value)
    raise AttributeError(name)


def _fields(*names: str) -> Reader:
    return lambda value: tuple([_field(value, name) for name in names])


def _namespaces() -> Iterator[dict[str, Any]]:
    """The globals of every module, the user's first."""
    found = [namespace_of(each) for each in list(sys.modules.values()) if issubclass(type(each), ModuleType)]
    return iter(sorted(found, key=lambda namespace: not is_users(namespace)))


@lru_cache(256)
def _name_of_sentinel(sentinel: object) -> str | None:
    """The name of a variable that holds a bare `object()`, which is all that tells it from another; or None."""
    for namespace in _namespaces():
        for name, value in list(namespace.items()):
            if value is sentinel:
                return f"{namespace.get('__name__')}.{name}"
            if issubclass(type(value), type) and module_name(value) == namespace.get("__name__"):
                for attribute, member in list(members(value).items()):
                    if member is sentinel:
                        return f"{class_name(value)}.{attribute}"
    return None


def _name_of_named_sentinel(sentinel: Any) -> str | None:
    """The name of a Python 3.15 `sentinel`. The name that it gives itself is used only if it is found there."""
    module = sys.modules.get(sentinel.__module__)
    is_there = getattr(module, "__dict__", {}).get(sentinel.__name__) is sentinel
    return f"{sentinel.__module__}.{sentinel.__name__}" if is_there else _name_of_sentinel(sentinel)


def _of_frozendict(mapping: Any) -> Parts:
    return tuple(part for item in vars(builtins)["frozendict"].items(mapping) for part in item)


# Code. A reading of one part, the name, says that the code is a library's, and that nothing inside it counts.


def _annotations_of(function: Any) -> Parts:
    """Reads a function's annotations. From Python 3.14 that would run code, so the code is read in their place."""
    compute = getattr(function, "__annotate__", None)
    if type(compute) is not FunctionType:
        return tuple(function.__annotations__.items()) if compute is None else (compute,)
    return compute.__code__, *(compute.__globals__.get(name) for name in compute.__code__.co_names)


def _of_function(function: Any) -> Parts:
    """Reads a function. objects/digest.c relies on the first two parts being its name and its code."""
    code = function.__code__
    name = f"{function.__globals__.get('__name__')}.{code.co_qualname}"
    defaults = function.__defaults__, function.__kwdefaults__
    cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
    cells.pop("__classdict__", None)  # code that computes annotations sees its whole class
    if is_users(function):
        described = function.__name__, function.__doc__, _annotations_of(function)
        return name, code, *defaults, tuple(cells.values()), *described
    is_generated = code.co_filename.startswith("<") and not code.co_filename.startswith("<frozen ")
    if "<" not in name and not is_generated:
        return (name,)
    return name, code, *defaults, *(cell for variable, cell in cells.items() if not is_scratch(variable))


def _is_known_by_name(kind: type) -> bool:
    """Whether a class counts by its name alone. One that a library makes for the program, as a schema, does not."""
    found: Any = sys.modules.get(module_name(kind))
    for name in qualified_name(kind).split("."):
        if not issubclass(type(found), ModuleType | type):
            break
        found = (members(found) if issubclass(type(found), type) else namespace_of(found)).get(name)
    return not is_users(kind) if found is kind else not is_written_in_python(kind)


def _quoted_names(annotation: Any) -> list[str]:
    if type(annotation) is GenericAlias:
        return [name for part in annotation.__args__ for name in _quoted_names(part)]
    if qualified_name(type(annotation)) == "ForwardRef":
        annotation = annotation.__forward_arg__
    return _IDENTIFIER.findall(annotation) if type(annotation) is str else []


def _named_classes(kind: type, annotations: dict[str, Any]) -> Parts:
    """The classes that annotations name in quotes. They shape a schema as the others do."""
    module = sys.modules.get(module_name(kind))
    namespace = namespace_of(module) if type(module) is ModuleType else {}
    fields = [field.type for field in members(kind).get("__dataclass_fields__", {}).values()]
    names = [name for annotation in fields or annotations.values() for name in _quoted_names(annotation)]
    return tuple(namespace[name] for name in names if name in namespace and not is_bookkeeping(name))


def _of_class(kind: type) -> Parts:
    if _is_known_by_name(kind):
        return (class_name(kind),)
    text, annotations = members(kind).get("__doc__"), members(kind).get("__annotations__")
    annotations = annotations if type(annotations) is dict else {}
    text = _ADDRESS.sub("", text) if type(text) is str else None  # `dataclass` writes its defaults there
    return class_name(kind), bases(kind), text, tuple(annotations.items()), _named_classes(kind, annotations)


def _of_enumeration(kind: type) -> Parts:
    """Reads an enum's class. Values stand for the members, so the digest is the same whichever member leads here."""
    if len(parts := _of_class(kind)) == 1:
        return parts
    constants = members(kind).get("_member_map_", {})
    values = [(name, object.__getattribute__(member, "_value_")) for name, member in constants.items()]
    others = [
        (name, member)
        for name, member in members(kind).items()
        if name not in constants and (type(member) is FunctionType or not name.startswith("_"))
    ]
    return *parts, *values, *others


def _of_member(member: Enum) -> Parts:
    state = object.__getattribute__(member, "__dict__")
    return state.get("_name_"), state.get("_value_"), *(item for item in state.items() if item[0][0] != "_")


def _of_module(module: ModuleType) -> Parts:
    name = str(namespace_of(module).get("__name__"))
    return (name, None) if is_users(module) else (name,)


def _of_built_in(function: Any) -> Parts:
    owner = function.__self__
    if owner is None or issubclass(type(owner), ModuleType):
        return (f"{function.__module__}.{function.__name__}",)
    return function.__name__, owner


def _of_cell(cell: Any) -> Parts:
    try:
        return (cell.cell_contents,)
    except ValueError:  # the variable has no value yet
        return ()


def _of_wrapper(wrapper: object) -> Parts:
    state = object.__getattribute__(wrapper, "__dict__")
    return state["__wrapped__"], state.get("version")


# A load balancer sets these anew with any reply. They choose a machine, and not an answer.
_ROUTING_COOKIES = ("__cf", "_cfuvid", "ARRAffinity", "AWSALB", "AWSELB", "GCLB", "INGRESSCOOKIE")


def _of_cookie_jar(jar: object) -> Parts:
    domains = list(object.__getattribute__(jar, "__dict__").get("_cookies", {}).values())
    cookies = [each for paths in domains for names in list(paths.values()) for each in list(names.values())]
    counted = (each for each in cookies if not each.name.startswith(_ROUTING_COOKIES))
    return tuple(part for each in counted for part in (each.domain, each.path, each.name, each.value))


def _order_of(table: OrderedDict[Any, Any]) -> Parts:
    """The keys in order, as the collector sees them. Iterating would hash them, which may run their code."""
    keys = set(map(id, dict.keys(table)))
    return tuple([each for each in gc.get_referents(table) if id(each) in keys][: len(keys)])


def _of_generator(generator: Any) -> Parts:
    """Reads a random generator. The one behind the functions of `random` counts as noise, as the clock does."""
    is_shared = generator is getattr(sys.modules.get("random"), "_inst", None)
    return () if is_shared else sys.modules["_random"].Random.getstate(generator)


def _of_file(file: Any) -> Parts | None:
    """Reads a file. One that is only written has no parts, and one that is readable has state that cannot be seen."""
    if any(file is each for each in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__)):
        return ()
    for inner in ("buffer", "raw"):
        file = getattr(file, inner, file) if module_name(type(file)) == "_io" else file
    return () if class_name(type(file)) == "_io.FileIO" and not file.readable() else None


def _of_exception(error: BaseException) -> Parts:
    details = ("filename", "filename2") if issubclass(type(error), OSError) else ()
    return tuple([_field(error, name) for name in ("args", *details)])


def _of_variable(variable: Any) -> Parts:
    with suppress(LookupError):
        return variable.name, variable.get()
    return (variable.name,)


def _of_moment(kind: str) -> Reader:
    return lambda value: getattr(sys.modules["datetime"], kind).__reduce_ex__(value, 4)[1]


def _spelt_by(module: str, kind: str, method: str) -> Callable[[Any], object]:
    """Calls the method of that class, and not one that overrides it."""
    return lambda value: getattr(getattr(sys.modules[module], kind), method)(value)


def _referents(value: object) -> Parts:
    return tuple(gc.get_referents(value))


def _items(table: Any) -> Parts:
    return tuple((str(name), value) for name, value in table.items())


def _reduced(value: Any) -> Parts:
    return tuple(value.__reduce__()[1])


def of_structure(value: Any) -> Parts:
    """The fields that a tuple such as `os.stat_result` has beside its items."""
    return tuple(value.__reduce__()[1][1].items())


def _descriptor_name(descriptor: Any) -> str:
    return f"{qualified_name(descriptor.__objclass__)}.{descriptor.__name__}"


SPELLERS: dict[str, Callable[[Any], object]] = {
    "builtins.NotImplementedType": repr,
    "builtins.ellipsis": repr,
    "builtins.range": repr,
    "datetime.timezone": repr,
    "numpy.dtype": repr,
    "pandas._libs.missing.NAType": repr,
    "pandas.api.typing.NAType": repr,
    "pandas._libs.tslibs.nattype._NaT": repr,
    "pandas._libs.tslibs.period._Period": repr,
    "pandas._libs.tslibs.timedeltas._Timedelta": lambda value: repr((value.unit, value.asm8)),
    "pandas._libs.tslibs.timestamps._Timestamp": lambda value: repr((value.unit, value.fold, value)),
    "pandas._libs.interval.Interval": repr,
    "pyarrow.lib.Array": arrays.arrow_text,
    "pyarrow.lib.ChunkedArray": arrays.arrow_text,
    "pyarrow.lib.RecordBatch": arrays.arrow_text,
    "pyarrow.lib.Table": arrays.arrow_text,
    "pydantic_core._pydantic_core.PydanticUndefinedType": repr,
    "pydantic_core._pydantic_core.TzInfo": repr,
    "pydantic_core._pydantic_core.Url": repr,
    "re.Pattern": lambda value: repr((value.pattern, value.flags)),
    "_struct.Struct": attrgetter("format"),
    "zoneinfo.ZoneInfo": attrgetter("key"),
}

# Spellers for the classes that programs derive their own from.
BASE_SPELLERS: dict[str, Callable[[Any], object]] = {
    "builtins.bytes": lambda value: bytes.__getitem__(value, slice(None)),
    "builtins.complex": complex.__complex__,
    "builtins.float": float.__float__,
    "builtins.int": int.__int__,
    "builtins.str": str.__str__,
    "datetime.date": _spelt_by("datetime", "date", "toordinal"),
    "datetime.timedelta": _spelt_by("datetime", "timedelta", "__repr__"),
    "decimal.Decimal": _spelt_by("decimal", "Decimal", "__str__"),
    "fractions.Fraction": lambda value: f"{_field(value, '_numerator'):x}/{_field(value, '_denominator'):x}",
    "pathlib.PurePath": _spelt_by("pathlib", "PurePath", "__str__"),
    "pathlib._local.PurePath": _spelt_by("pathlib", "PurePath", "__str__"),
    "uuid.UUID": lambda value: _field(value, "int"),
}

# Spellers for what is not data, and is the same only as itself within a process.
NAME_SPELLERS: dict[str, Callable[[Any], object]] = {
    "builtins.classmethod_descriptor": _descriptor_name,
    "builtins.code": code_digest,
    "builtins.getset_descriptor": _descriptor_name,
    "builtins.member_descriptor": _descriptor_name,
    "builtins.method_descriptor": _descriptor_name,
    "builtins.wrapper_descriptor": _descriptor_name,
    "builtins.object": _name_of_sentinel,
    "builtins.sentinel": _name_of_named_sentinel,
    "_collections._tuplegetter": lambda getter: getter.__reduce__()[1][0],
    "collections._tuplegetter": lambda getter: getter.__reduce__()[1][0],
    "numpy.ufunc": attrgetter("__name__"),
    "numpy._ArrayFunctionDispatcher": lambda function: f"{function.__module__}.{function.__name__}",
    "typing.NoDefaultType": repr,
    "builtins.NoDefaultType": repr,
    "typing.ParamSpec": repr,
    "typing.TypeVar": repr,
    "typing.TypeVarTuple": repr,
}

# Readers of objects that never change, though their parts may.
VALUES: dict[str, Reader] = {
    "builtins.slice": _fields("start", "stop", "step"),
    "datetime.datetime": _of_moment("datetime"),
    "datetime.time": _of_moment("time"),
    "enum.Enum": _of_member,
    "numpy.bool": arrays.of_array,
    "numpy.bool_": arrays.of_array,
    "numpy.character": arrays.of_array,
    "numpy.datetime64": arrays.of_array,
    "numpy.number": arrays.of_array,
    "re.Match": lambda match: (match.re, match.string, match.regs, match.pos, match.endpos),
    "types.GenericAlias": _fields("__origin__", "__args__"),
    "types.UnionType": _fields("__args__"),
    "typing.Union": _fields("__args__"),
}

ARRAYS: dict[str, Reader] = {
    "array.array": arrays.of_buffer,
    "builtins.memoryview": arrays.of_buffer,
    "numpy.ndarray": arrays.of_array,
    "numpy.void": arrays.of_array,
    "pandas.DataFrame": arrays.of_frame,
    "pandas.Index": arrays.of_index,
    "pandas.Series": arrays.of_series,
    "pandas.core.frame.DataFrame": arrays.of_frame,
    "pandas.core.indexes.base.Index": arrays.of_index,
    "pandas.core.series.Series": arrays.of_series,
    "polars.dataframe.frame.DataFrame": arrays.of_polars,
    "polars.series.series.Series": arrays.of_polars,
    "torch.Tensor": arrays.of_tensor,
}

# What these hold beside the items of the list, dict, set or tuple that they may be.
CONTAINERS: dict[str, Reader | None] = {
    "builtins.bytearray": arrays.of_buffer,
    "builtins.cell": _of_cell,
    "builtins.dict": None,
    "builtins.dict_items": _referents,
    "builtins.dict_keys": _referents,
    "builtins.dict_values": _referents,
    "builtins.frozendict": _of_frozendict,
    "builtins.frozenset": None,
    "builtins.list": None,
    "builtins.mappingproxy": _referents,
    "builtins.set": None,
    "builtins.tuple": None,
    "collections.OrderedDict": _order_of,
    "collections.defaultdict": _fields("default_factory"),
    "collections.deque": lambda queue: (_field(queue, "maxlen"), tuple(deque.__iter__(queue))),
}

CODE: dict[str, Reader] = {
    "atonce._engine.Annotated": _of_wrapper,
    "atonce._engine.Opportunistic": _of_wrapper,
    "builtins.builtin_function_or_method": _of_built_in,
    "builtins.builtin_method": _of_built_in,
    "builtins.classmethod": _fields("__func__"),
    "builtins.function": _of_function,
    "builtins.method": _fields("__func__", "__self__"),
    "builtins.method-wrapper": _fields("__name__", "__self__"),
    "builtins.module": _of_module,
    "builtins.property": _fields("fget", "fset", "fdel"),
    "builtins.staticmethod": _fields("__func__"),
    "builtins.type": _of_class,
    "enum.EnumType": _of_enumeration,
    "functools._lru_cache_wrapper": _of_wrapper,
    "functools.partial": _fields("func", "args", "keywords"),
    "operator.attrgetter": _reduced,
    "operator.itemgetter": _reduced,
}

OTHERS: dict[str, Reader] = {
    "http.cookiejar.CookieJar": _of_cookie_jar,
    "_contextvars.ContextVar": _of_variable,
    "_io._IOBase": _of_file,
    "_random.Random": _of_generator,
    "builtins.BaseException": _of_exception,
    "xml.etree.ElementTree.Element": lambda node: (node.tag, node.attrib, node.text, node.tail, *node),
    "multidict._multidict.CIMultiDict": _items,
    "multidict._multidict.MultiDict": _items,
    "sqlite3.Row": lambda row: (tuple(row.keys()), tuple(row)),
    "weakref.ReferenceType": lambda reference: (sys.modules["_weakref"].ref.__call__(reference),),
}
