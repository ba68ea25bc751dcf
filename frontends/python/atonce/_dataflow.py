"""What the dataflow schedule needs written in Python."""

import ast
import linecache
import os
import sys
import warnings
from dataclasses import is_dataclass
from enum import Enum
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from atonce._fallbacks import FallbackWarning

_FUTURE_ANNOTATIONS = 0x1000000
_LIBRARIES = (
    os.path.dirname(os.__file__),
    os.path.dirname(__file__),
    f"{os.sep}site-packages",
    f"{os.sep}dist-packages",
)
_warned: dict[str, dict[Any, Any]] = {}  # by file


def breathe() -> None:
    """Does nothing, in Python: so the interpreter switches threads and handles signals."""


def is_users(filename: str) -> bool:
    if filename.startswith("<"):
        return filename in linecache.cache
    return not any(library + os.sep in filename for library in _LIBRARIES)


@lru_cache(256)
def is_frozen(kind: Any) -> bool:
    if issubclass(kind, tuple):
        return bool(kind.__dictoffset__ == 0)
    if is_dataclass(kind):
        return bool(vars(kind).get("__dataclass_params__") and vars(kind)["__dataclass_params__"].frozen)
    return issubclass(kind, Enum) or bool(vars(kind).get("model_config", {}).get("frozen"))


def fields(record: Any) -> tuple[object, ...]:
    """What an instance of a frozen class holds."""
    if isinstance(record, tuple):
        return tuple.__getitem__(record, slice(None))
    if isinstance(record, Enum):
        return (record._value_,)
    names = getattr(type(record), "__dataclass_fields__", None) or vars(record)
    return tuple(object.__getattribute__(record, name) for name in names)


def warn(code: CodeType, line: int, name: str | None, reason: str) -> None:
    subject = "this statement" if name is None else "the script" if name == "<module>" else f"{name}()"
    message = f"{subject} runs in CPython as one sequential call: {reason}"
    warnings.warn_explicit(
        message, FallbackWarning, code.co_filename, line, registry=_warned.setdefault(code.co_filename, {})
    )


def stand_in(code: CodeType, line: int, end_line: int, column: int, end_column: int) -> CodeType:
    """The code of a function that calls its argument, and that seems to be `code` at the given place."""
    tree = ast.parse("lambda proceed: proceed()", mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.expr | ast.arg):
            node.lineno, node.end_lineno, node.col_offset, node.end_col_offset = line, end_line, column, end_column
    inner = next(part for part in compile(tree, code.co_filename, "eval").co_consts if isinstance(part, CodeType))
    return inner.replace(co_name=code.co_name, co_qualname=code.co_qualname)


@lru_cache(1)
def _statements(script: CodeType) -> dict[tuple[int, int], ast.stmt]:
    with warnings.catch_warnings(action="ignore"):  # they were shown when the script was compiled
        tree = ast.parse("".join(linecache.getlines(script.co_filename)))
    return {(node.lineno, node.col_offset): node for node in ast.walk(tree) if isinstance(node, ast.stmt)}


@lru_cache(256)
def statement(script: CodeType, line: int, column: int) -> CodeType:
    """One statement of a script, compiled by itself."""
    module = ast.Module([_statements(script)[line, column]], [])
    flags = script.co_flags & _FUTURE_ANNOTATIONS
    code: CodeType = compile(module, script.co_filename, "exec", flags, dont_inherit=True)
    return code


def script_function(script: CodeType, namespace: dict[str, Any]) -> FunctionType:
    """The script as a function, once it has been given its docstring."""
    first = _statements(script)
    opening = first[min(first)] if first else None
    if isinstance(opening, ast.Expr) and isinstance(opening.value, ast.Constant) and not sys.flags.optimize > 1:
        exec(statement(script, *min(first)), namespace)
    return FunctionType(script, namespace)


def is_awaited(code: CodeType, end_line: int, end_column: int) -> bool:
    """Whether the call that ends there is an argument of one of asyncio's functions."""
    from atonce._awaiting import taken_calls

    return (end_line, end_column) in taken_calls("".join(linecache.getlines(code.co_filename)))


def annotate(namespace: dict[str, Any], name: str, annotation: object) -> None:
    namespace.setdefault("__annotations__", {})[name] = annotation
