"""The statements at a module's top level that give its variables their values."""

import ast
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache


@dataclass
class Definition:
    statements: list[str] = field(default_factory=list)  # without comments or layout
    names: set[str] = field(default_factory=set)  # the variables and attributes that they mention
    sources: list[tuple[str, str]] = field(default_factory=list)  # the modules and names that it is imported from
    is_text: bool = False  # it is a string literal or the contents of a file, so its value is part of the program


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.expr):
            yield child
            yield from _top_level(child)


def _assigned(target: ast.expr) -> Iterator[str]:
    if isinstance(target, ast.Name):
        yield target.id
    elif isinstance(target, ast.Subscript | ast.Attribute | ast.Starred):
        yield from _assigned(target.value)
    elif isinstance(target, ast.Tuple | ast.List):
        for element in target.elts:
            yield from _assigned(element)


def _add_assignment(definition: Definition, statement: ast.stmt, value: ast.expr) -> None:
    attributes = {node.attr for node in ast.walk(value) if isinstance(node, ast.Attribute)}
    definition.statements.append(ast.unparse(statement))
    definition.names |= attributes | {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
    is_literal = isinstance(value, ast.Constant) and isinstance(value.value, str)
    definition.is_text |= is_literal or bool(attributes & {"read", "read_text"})


@cache
def definitions_in(file: str | None, load: int) -> dict[str, Definition] | None:
    """By variable, or None without source. Each `load` of a file is read once, so later edits are not taken for it."""
    try:
        with tokenize.open(file or "") as source:
            tree = ast.parse(source.read())
    except (OSError, SyntaxError, ValueError):
        return None
    found: defaultdict[str, Definition] = defaultdict(Definition)
    for node in _top_level(tree):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                found[alias.asname or alias.name].sources.append(("." * node.level + (node.module or ""), alias.name))
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in _assigned(target):
                    _add_assignment(found[name], node, node.value)
    return dict(found)
