"""What the dataflow schedule needs written in Python."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from atonce._fallbacks import FallbackWarning
from atonce._objects import is_users_file

_FUTURE_ANNOTATIONS = 0x1000000
_warned: dict[str, dict[Any, Any]] = {}  # by file


def breathe() -> None:
    """Does nothing, in Python: so the interpreter switches threads and handles signals."""


def is_translated(filename: str) -> bool:
    """Whether the file is the user's, and its source can be had."""
    if filename.startswith("<"):
        return filename in linecache.cache
    return is_users_file(filename)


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


def _imported(node: ast.AST) -> Iterator[str]:
    """The names that a scope binds by importing."""
    if isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif not isinstance(node, ast.expr | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        for part in ast.iter_child_nodes(node):
            yield from _imported(part)


class _Script:
    def __init__(self, code: CodeType) -> None:
        with warnings.catch_warnings(action="ignore"):  # they were shown when the script was compiled
            self.tree = ast.parse("".join(linecache.getlines(code.co_filename)))
        self.statements = {
            (each.lineno, each.col_offset): each for each in ast.walk(self.tree) if isinstance(each, ast.stmt)
        }
        self.imported = set(_imported(self.tree))


_script = lru_cache(1)(_Script)


@lru_cache(256)
def statement(script: CodeType, line: int, column: int) -> CodeType:
    """One statement of a script, compiled by itself."""
    body = [_script(script).statements[line, column]]
    # CPython compiles calls on imported names differently, and the statement's functions are found by their code.
    if names := _script(script).imported & {each.id for each in ast.walk(body[0]) if isinstance(each, ast.Name)}:
        body += ast.parse(f"if False: import {', '.join(names)}").body
    flags = script.co_flags & _FUTURE_ANNOTATIONS
    code: CodeType = compile(ast.Module(body, []), script.co_filename, "exec", flags, dont_inherit=True)
    return code


def script_function(script: CodeType, namespace: dict[str, Any]) -> FunctionType:
    """The script as a function, once it has been given its docstring."""
    tree = _script(script).tree
    if ast.get_docstring(tree) is not None:
        exec(statement(script, tree.body[0].lineno, tree.body[0].col_offset), namespace)
    return FunctionType(script, namespace)


def is_awaited(code: CodeType, end_line: int, end_column: int) -> bool:
    """Whether the call that ends there is an argument of one of asyncio's functions."""
    from atonce._awaiting import taken_calls

    return (end_line, end_column) in taken_calls("".join(linecache.getlines(code.co_filename)))


def annotate(namespace: dict[str, Any], name: str, annotation: object) -> None:
    namespace.setdefault("__annotations__", {})[name] = annotation
