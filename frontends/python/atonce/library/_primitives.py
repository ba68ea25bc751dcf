"""What stand-ins are written with. The scout does each of these itself (ahead/evaluate/primitives.c)."""

from typing import Any

from atonce.library._entries import Function, add, native


def _primitive(function: Function) -> Function:
    add(function, f"primitive={function.__name__}")
    return function


def _refuse() -> Any:
    raise RuntimeError("this has a meaning only in a stand-in, which the scout follows and the program does not call")


@_primitive
def unknown(*sources: object) -> Any:
    """A value that only the program will know. It may be, or hold, any part of `sources`."""
    return _refuse()


@_primitive
def unknown_code(*arguments: object) -> Any:
    """The result of code that may do anything to its arguments."""
    return _refuse()


@_primitive
def effect() -> Any:
    """A change to the world, which later readonly calls have to follow."""
    return _refuse()


@native("stops")
def stop(*arguments: object) -> Any:
    """No call starts until the program has gone past this."""
    return _refuse()


@_primitive
def note_change(real: object) -> Any:
    """The object that a twin stands for changes, so an annotated function that reads it has to wait."""
    return _refuse()


@_primitive
def is_known(value: object) -> Any:
    """Whether the value itself is known, though its parts may not be."""
    return _refuse()


@_primitive
def is_certain(container: object) -> Any:
    """Whether the program is certain to come here, and it is known which items the container has then."""
    return _refuse()


@_primitive
def files_changed() -> Any:
    """False, or an unknown if the scout has passed code that may have changed any file."""
    return _refuse()


@_primitive
def cursor(sequence: object, index: int) -> Any:
    """An iterator over a sequence, from an index on."""
    return _refuse()


@_primitive
def previous(iterator: object) -> Any:
    """A tuple of the item that an iterator over a sequence gave last; None for any other iterator."""
    return _refuse()


@_primitive
def fields(iterator: object) -> Any:
    """The hidden state of an iterator or a text file, or None; see objects/layout.h."""
    return _refuse()


@_primitive
def descending() -> Any:
    """Whether the stand-in takes over a call that is under way. The next function that it calls is then running."""
    return _refuse()


@_primitive
def runs(function: object) -> Any:
    """Whether this is the function that is running."""
    return _refuse()


@_primitive
def running_argument(index: int) -> Any:
    """A tuple of that argument of the running function, or an empty one."""
    return _refuse()


@_primitive
def finish() -> Any:
    """Lets the running function end, when nothing more is known."""
    return _refuse()


@_primitive
def send(generator: object, value: object) -> Any:
    """`generator.send(value)`."""
    return _refuse()


@_primitive
def throw(generator: object, *exception: object) -> Any:
    """`generator.throw(exception)`."""
    return _refuse()
