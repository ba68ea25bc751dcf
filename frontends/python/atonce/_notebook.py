"""`%load_ext atonce`: every later cell of an IPython session or a notebook is a run."""

import ast
import sys
from typing import Any

from atonce import _engine
from atonce._command import complain
from atonce._notices import are_wanted, notice_of
from atonce._own_imports import given_trees
from atonce._runs import Plan

_VALUE = "_atonce_value_of_the_cell"


def _as_one_statement(nodes: list[ast.stmt], cell: str, interactivity: str) -> list[ast.stmt]:
    """Joins a cell's statements into one, so that calls can be started ahead across all of them.

    IPython compiles and runs each statement by itself, and the scout sees no further than the code that runs. So the
    statements become the body of one `if True`. A statement after it shows a final expression's value.
    """
    if len(nodes) < 2 or interactivity == "all":
        return nodes
    *body, last = nodes
    after: list[ast.stmt] = []
    if isinstance(last, ast.Expr) and interactivity != "none":
        body.append(ast.copy_location(ast.Assign([ast.Name(_VALUE, ast.Store())], last.value), last))
        after.append(ast.copy_location(ast.Expr(ast.Name(_VALUE, ast.Load())), last))
    else:
        (body if interactivity in ("last_expr", "none") else after).append(last)
    whole = ast.copy_location(ast.If(ast.Constant(True), body, []), body[0])
    whole.end_lineno, whole.end_col_offset = body[-1].end_lineno, body[-1].end_col_offset
    ast.fix_missing_locations(ast.Module([whole, *after], []))
    tree = ast.Module([whole], [])
    if not _compiles(tree, cell):
        return nodes
    given_trees[cell] = tree
    return [whole, *after]


def _compiles(tree: ast.Module, cell: str) -> bool:
    """Whether the joined cell compiles. Some statements are valid only alone, such as an import from `__future__`."""
    import warnings

    with warnings.catch_warnings(action="ignore"):  # IPython compiles it again, and warns then
        try:
            compile(tree, cell, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        except SyntaxError:
            return False
    return True


def load(shell: Any) -> None:
    run_nodes = shell.run_ast_nodes

    async def run_ast_nodes(nodes: list[ast.stmt], cell: str, interactivity: str = "last_expr", **options: Any) -> Any:
        run = Plan({}, cell).start()
        token = _engine.current.set(run.scope(sys._getframe().f_back))
        try:
            return await run_nodes(_as_one_statement(nodes, cell, interactivity), cell, interactivity, **options)
        finally:
            _engine.current.reset(token)
            shell.user_ns.pop(_VALUE, None)
            run.close()
            if are_wanted() and (notice := notice_of(run)):
                complain(
                    f"{notice}; to see why, run the code in `with atonce.Run(trace=FILE):` and `atonce explain FILE`"
                )

    shell.run_ast_nodes = run_ast_nodes


def unload(shell: Any) -> None:
    vars(shell).pop("run_ast_nodes", None)
