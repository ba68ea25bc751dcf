"""Makes a program's independent external calls at once, and its equal pure calls once.

Say what each slow function promises with `unordered`, `pure`, `readonly` or `sequential`. Then put `opportunistic` on
the function that uses them, or start the script with `atonce run`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from atonce import _engine
from atonce._annotations import pure, readonly, sequential, unordered
from atonce._fallbacks import FallbackWarning
from atonce._foreign import annotate
from atonce._limits import Limit, LimitReached, count_tokens
from atonce._runs import Run, opportunistic

__version__: str = _engine.version
__all__ = [
    "FallbackWarning",
    "Limit",
    "LimitReached",
    "Run",
    "annotate",
    "count_tokens",
    "opportunistic",
    "pure",
    "readonly",
    "sequential",
    "unordered",
]


def load_ipython_extension(shell: object) -> None:
    """`%load_ext atonce` makes every later cell a run."""
    import_module("atonce._notebook").load(shell)


def unload_ipython_extension(shell: object) -> None:
    import_module("atonce._notebook").unload(shell)


if TYPE_CHECKING:
    from atonce import ai as ai
else:

    def __getattr__(name: str) -> object:
        """Imports `atonce.ai` on first use."""
        if name != "ai":
            raise AttributeError(f"module 'atonce' has no attribute '{name}'")
        return import_module("atonce.ai")
