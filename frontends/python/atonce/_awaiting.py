"""Decides what a plain call of an annotated `async def` function gives: its result, or a coroutine.

As a rule it gives the result. It gives a coroutine where the caller passes that on to be awaited: in
`asyncio.run(f(x))`, in a comprehension or lambda of an `async def`, in a helper whose result is awaited, and in a
library while a loop runs. Programs that were written without atonce do all of these.
"""

import ast
import dis
import linecache
import sys
from functools import lru_cache
from itertools import islice
from types import CodeType, FrameType

from atonce._annotations import ASYNC_GENERATOR, COROUTINE
from atonce._loop import is_shared
from atonce._objects import is_users_file

_TAKERS = frozenset({"run_until_complete", "run_coroutine_threadsafe", "ensure_future", "create_task", "gather"})


def _is_taker(callee: ast.expr) -> bool:
    name = ast.unparse(callee)
    return name.startswith("asyncio.") or name == "runner.run" or name.rpartition(".")[2] in _TAKERS


@lru_cache(maxsize=64)
def taken_calls(source: str) -> frozenset[tuple[int | None, int | None]]:
    """The line and column at which each call ends that is an argument of one of asyncio's functions."""
    try:
        nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError):
        return frozenset()
    pending = [each for node in nodes if isinstance(node, ast.Call) and _is_taker(node.func) for each in node.args]
    ends = set()
    while pending:
        match pending.pop():
            case ast.Starred(value=inner) | ast.ListComp(elt=inner) | ast.GeneratorExp(elt=inner):
                pending.append(inner)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                pending += items
            case ast.Call() as call:
                ends.add((call.end_lineno, call.end_col_offset))
    return frozenset(ends)


@lru_cache(maxsize=1024)
def _use_of_result(code: CodeType, file: str, offset: int) -> str:
    """The instruction that follows a call. Code objects of two files may be equal, hence `file`."""
    _, line, _, column = next(islice(code.co_positions(), offset // 2, None))
    if (line, column) in taken_calls("".join(linecache.getlines(file))):
        return "GET_AWAITABLE"
    later = (each.opname for each in dis.get_instructions(code) if each.offset > offset and each.opname != "CALL")
    return next(later, "")


def _is_in_async_def(frame: FrameType) -> bool:
    """Whether the frame runs an `async def`, or a comprehension or a lambda that was made in one.

    The maker is sought on the stack. A lambda whose maker is not there goes by its caller.
    """
    code, caller = frame.f_code, frame.f_back
    while caller and code.co_name.startswith("<"):
        if any(constant is code for constant in caller.f_code.co_consts):
            code = caller.f_code
        caller = caller.f_back
    if code is frame.f_code and code.co_name == "<lambda>" and frame.f_back:
        code = frame.f_back.f_code
    return bool(code.co_flags & (COROUTINE | ASYNC_GENERATOR))


def passes_coroutine_on(loop: object) -> bool:
    """Whether the frame that called the annotated function wants a coroutine. `loop` is this thread's, or None."""
    caller = sys._getframe(1)
    if loop and (is_shared(loop) or _is_in_async_def(caller) or not is_users_file(caller.f_code.co_filename)):
        return True
    frame: FrameType | None = caller
    while frame and (use := _use_of_result(frame.f_code, frame.f_code.co_filename, frame.f_lasti)) == "RETURN_VALUE":
        frame = frame.f_back
    return use == "GET_AWAITABLE"
