"""The warning of the dataflow schedule, apart from what is slow to import."""


class FallbackWarning(RuntimeWarning):
    """A function is outside the fragment that the dataflow schedule compiles, and runs in CPython."""

    __module__ = "atonce"
