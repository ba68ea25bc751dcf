"""Stand-ins and helpers for dataclasses, enumerations, pydantic's models and generators of random numbers."""

import sys
from functools import lru_cache
from types import FunctionType, MethodType
from typing import Any

from atonce.library._code import counts_as_users, is_named
from atonce.library._entries import member_of, native
from atonce.library._primitives import descending, finish, unknown, unknown_code
from atonce.library._table_packages import MESSAGE_MODELS


@native("inspects")
@lru_cache(maxsize=256)
def _layout_of(initializer: Any, kind: Any) -> Any:
    """The number of positional parameters, whether `__post_init__` is called, and the fields that are set."""
    dataclasses = sys.modules["dataclasses"]
    owner = next(each for each in kind.__mro__ if vars(each).get("__init__") is initializer)
    code = initializer.__code__
    names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
    declared = vars(owner)["__dataclass_fields__"]
    layout = []
    for name, field in declared.items():
        if name in names or field._field_type is dataclasses._FIELD:
            place = names.index(name) if name in names[: code.co_argcount - 1] else sys.maxsize
            default = () if field.default is dataclasses.MISSING else (field.default,)
            factory = None if field.default_factory is dataclasses.MISSING else field.default_factory
            if name in names or factory or (default and "__slots__" in vars(owner)):
                layout.append((name, place, field.init, default, factory, field._field_type is dataclasses._FIELD))
    store = object.__setattr__ if vars(owner)["__dataclass_params__"].frozen else setattr
    return code.co_argcount - 1, "__post_init__" in code.co_names, store, tuple(layout)


def initialize(initializer: Any, record: Any, /, *arguments: Any, **keywords: Any) -> None:
    positional, finishes, store, layout = _layout_of(initializer, record.__class__)
    passed_on, named, count = [], 0, len(arguments)
    for name, place, is_parameter, default, factory, is_stored in layout:
        if place < count:
            value = arguments[place]
        elif is_parameter and name in keywords:
            value, named = keywords[name], named + 1
        elif default or factory:
            value = default[0] if default else factory()
        else:
            raise TypeError(name)
        if is_stored:
            store(record, name, value)
        else:
            passed_on.append(value)
    if named < len(keywords) or count > positional:
        raise TypeError("too many arguments")
    if finishes:
        record.__post_init__(*passed_on)


def refuse(record: Any, name: str, value: Any) -> None:
    raise AttributeError(name)


def replaced(record: Any, /, **changes: Any) -> Any:
    if descending():
        return finish()
    for field in sys.modules["dataclasses"].fields(type(record)):
        if field.init and field.name not in changes:
            changes[field.name] = getattr(record, field.name)
    return type(record)(**changes)


def _runs_code(schema: Any) -> bool:
    if type(schema) in (list, tuple):
        return any(map(_runs_code, schema))
    if type(schema) is not dict:
        function = schema.__func__ if type(schema) is MethodType else schema
        is_wrapper = type(function).__name__ == "_lru_cache_wrapper"  # it counts a call before the guard sees it
        return is_wrapper or (type(function) is FunctionType and counts_as_users(function))
    if schema.get("custom_init") is True or type(schema.get("post_init")) in (str, FunctionType):
        return True
    if callable(schema.get("default_factory")) and schema["default_factory"] not in (list, dict, set, tuple):
        return True
    return schema.get("post_init") is True or any(map(_runs_code, schema.values()))


@lru_cache(maxsize=256)
def is_plain_model(kind: type) -> bool:
    """Whether pydantic validates and dumps the model with no code of the user's."""
    if is_named(kind, MESSAGE_MODELS):
        return True
    schema = member_of(kind, "__pydantic_core_schema__")
    decorators = member_of(kind, "__pydantic_decorators__")
    return type(schema) is dict and not _runs_code(schema) and not decorators.computed_fields


def on_plain_model(method: Any, kind: type, /, *arguments: object, **options: object) -> Any:
    return method(kind, *arguments, **options) if is_plain_model(kind) else NotImplemented


def on_plain_adapter(method: Any, adapter: object, /, *arguments: object, **options: object) -> Any:
    schema = vars(adapter).get("core_schema")
    return method(adapter, *arguments, **options) if type(schema) is dict and not _runs_code(schema) else NotImplemented


def get_hidden(model: Any, name: str) -> Any:
    """A model keeps its private attributes and its extra fields outside its dict."""
    if name in ("__pydantic_private__", "__pydantic_extra__"):  # it is not yet initialized
        return unknown(model)
    is_private = name in type(model).__private_attributes__
    values = model.__pydantic_private__ if is_private else model.__pydantic_extra__
    if values is not None and name in values:
        return values[name]
    if is_private:
        return unknown(model)
    raise AttributeError(name)


def seeded_by(maker: Any, seed: object = None) -> Any:
    return NotImplemented if seed is None else maker(seed)


def seeded(seed: object = None) -> Any:
    return seeded_by(sys.modules["random"].Random, seed)


@native("changes reads")
def _seed(generator: Any, *arguments: object) -> None:
    generator.seed(*arguments)


def seed(generator: Any, a: Any = None, version: int = 2) -> None:
    if a is None:
        unknown_code(generator)
    else:
        _seed(generator, a, version)


@native("changes reads")
def _permutation(generator: Any, size: int) -> list[int]:
    order = list(range(size))
    generator.shuffle(order)
    return order


def shuffle(generator: Any, x: Any) -> None:
    order = _permutation(generator, len(x))
    x[:] = [x[order[place]] for place in range(len(x))] if type(x) is list else unknown(x)
