"""The dataflow schedule's warning. It has a module of its own so that importing it stays quick."""


class FallbackWarning(RuntimeWarning):
    """A function is outside the fragment that the dataflow schedule compiles, and runs in CPython."""

    __module__ = "atonce"
