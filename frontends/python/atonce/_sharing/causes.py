"""Says why a call could not be shared, and where."""

import dis
from types import CodeType, FrameType
from typing import Any

from atonce._objects import class_name
from atonce._sharing import Cause

ANY_ATTRIBUTE = "*"  # stands for every name, in code that takes attributes by computed names

# Python calls these by itself, so no code needs to name them.
_IMPLICIT = {name for kind in (int, list, dict, property, enumerate) for name in dir(kind) if name.startswith("__")}
_IMPLICIT |= {"__call__", "__enter__", "__exit__", "__getattr__", "__missing__"}
_IMPLICIT -= {"__class__", "__class_getitem__", "__doc__", "__init_subclass__", "__subclasshook__"}


def cause_at(code: CodeType, name: str, text: str) -> Cause:
    """A cause at the first line of the code that uses `name`, or else at the code's first line."""
    lines = (each.positions.lineno for each in dis.get_instructions(code) if each.positions and each.argval == name)
    return Cause(text, code.co_filename, next(filter(None, lines), code.co_firstlineno))


def type_name(kind: type) -> str:
    return class_name(kind).removeprefix("builtins.").removeprefix("__main__.")


def cause_of_objection(code: CodeType, way: str | None, objection: str | None) -> Cause:
    """`way` is the name through which the code reaches the thing, or None for a default value."""
    objection = objection or "something that could not be examined"
    if way is None:
        return Cause(f"a default value of {code.co_name} holds {objection}", code.co_filename, code.co_firstlineno)
    return cause_at(code, way.partition(".")[0], f"it uses '{way}', which is or holds {objection}")


def cause_of_mention(mentioned: dict[str, CodeType], forbidden: dict[str, str | None]) -> Cause | bool:
    """False unless some code names an attribute whose value, in some object, may not be used."""
    for name, objection in forbidden.items():
        code = mentioned.get(name) or mentioned.get(ANY_ATTRIBUTE)
        if code := code or (next(iter(mentioned.values()), None) if name in _IMPLICIT else None):
            what = objection or "something that could not be examined"
            return cause_at(code, name, f"it may use the attribute '{name}', which is or holds {what}")
    return False


def cause_of_change(code: CodeType, doubt: Cause | None) -> Cause:
    return doubt or Cause("data that it reads changed during a call", code.co_filename, code.co_firstlineno)


def cause_of_write(container: object, frame: FrameType) -> Cause:
    """The cause for a change to `container`, or for a call of `print` if that is None."""
    change = f"it changes a {type_name(type(container))} that is older than the call"
    text = "it calls print" if container is None else change
    return Cause(text, frame.f_code.co_filename, frame.f_lineno)


def cause_of_result(code: CodeType, result: Any) -> Cause:
    text = f"its result, of type {type_name(type(result))}, is or holds an argument or something that cannot be copied"
    return Cause(text, code.co_filename, code.co_firstlineno)
