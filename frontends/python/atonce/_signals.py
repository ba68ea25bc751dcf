"""Tells the exceptions that signal handlers raise from those of the code that they interrupted."""

from itertools import pairwise
from types import FrameType, TracebackType


def _arguments(frame: FrameType) -> list[object]:
    code, variables = frame.f_code, frame.f_locals
    named = [variables.get(name) for name in code.co_varnames[: code.co_argcount]]
    rest = [variables.get(name) for name in code.co_varnames[code.co_argcount + code.co_kwonlyargcount :][:1]]
    return named + [each for value in rest if type(value) is tuple for each in value]


def passed_a_handler(traceback: TracebackType | None) -> bool:
    """Whether the traceback passes through a signal's handler, known by its arguments: a number, then a frame."""
    while traceback:
        kinds = map(type, _arguments(traceback.tb_frame))
        if any(first is int and second is FrameType for first, second in pairwise(kinds)):
            return True
        traceback = traceback.tb_next
    return False


def let_through(error: Exception) -> None:
    """For an `except Exception` that would swallow `error`: raises it again if it is a handler's."""
    if passed_a_handler(error.__traceback__):
        raise error
