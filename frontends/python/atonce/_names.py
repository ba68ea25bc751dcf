"""--unordered, --readonly and --pure: annotations by name.

Nothing is imported ahead of the script, which may first set up its path or environment. A module's function is
annotated as soon as the module has been imported, and the script's own as soon as it has been defined.
"""

import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from importlib.machinery import PathFinder
from importlib.util import find_spec
from inspect import getattr_static
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple, NoReturn

from atonce import _catalog
from atonce._annotations import Annotation, wrap
from atonce._foreign import annotate, annotated_in
from atonce._imports import ImportWatcher

MAIN = "__main__"


class Wish(NamedTuple):
    """An annotation that the command line asks for, and the name of its function."""

    annotation: Annotation
    name: str


def _lacks(owner: str, name: str, known: Sequence[str]) -> str:
    near = get_close_matches(name, known, n=1)
    return f"{owner} has no '{name}'" + (f"; did you mean '{near[0]}'?" if near else "")


def _annotate_member(owner: Any, name: str, annotation: Annotation) -> None:
    options = _catalog.options
    if isinstance(owner, type) and not annotated_in(getattr(owner, name)):
        # An inherited method is annotated here, and not in its base class.
        setattr(owner, name, wrap(getattr_static(owner, name), annotation, options))
        return
    function = getattr(owner, name)
    if already := annotated_in(function):
        already.annotation = annotation  # its options stay
        return
    annotated = annotate(function, annotation, **options)
    if not annotated_in(getattr(owner, name)):
        setattr(owner, name, annotated)


class Names:
    """The annotations that are still to be made."""

    def __init__(self, wishes: list[Wish], script: CodeType, refuse: Callable[[str], NoReturn]) -> None:
        self._script = script
        self._refuse = refuse
        self._pending = {wish: self._path_of(wish) for wish in wishes}

    def _fail(self, wish: Wish, reason: object) -> NoReturn:
        self._refuse(f"--{wish.annotation} {wish.name}: {reason}")

    def _path_of(self, wish: Wish) -> list[str]:
        path = wish.name.replace(":", ".").split(".")
        if not all(part.isidentifier() for part in path):
            self._fail(wish, "expected a name such as package.module.function or __main__.function")
        names = self._script.co_names
        if len(path) == 1 or path[0] == Path(self._script.co_filename).stem:
            path = [MAIN, *path[len(path) > 1 :]]
        if path[0] == MAIN and path[1] not in names:
            self._fail(wish, _lacks("the script", path[1], names))
        if path[0] not in sys.modules and not find_spec(path[0]) and "path" not in names:
            self._fail(wish, f"there is no module '{path[0]}'; the script's own names begin with {MAIN}")
        return path

    def install(self) -> None:
        for name in sorted({".".join(path[:end]) for path in self._pending.values() for end in range(1, len(path))}):
            if name != MAIN and name in sys.modules:
                self._annotate_in(sys.modules[name])
        sys.meta_path.insert(0, ImportWatcher(self._is_wanted, self._annotate_in))
        if self._awaits_script():
            sys.settrace(self._trace)

    def unused(self) -> list[Wish]:
        return list(self._pending)

    def _awaits_script(self) -> bool:
        return any(path[0] == MAIN for path in self._pending.values())

    def _annotate_in(self, module: ModuleType) -> None:
        start = module.__name__.split(".")
        for wish, path in list(self._pending.items()):
            if path[: len(start)] == start and len(path) > len(start):
                try:
                    self._try(wish, module, path[len(start) :])
                except Exception as error:
                    self._pending.clear()
                    self._fail(wish, error)

    def _try(self, wish: Wish, module: ModuleType, rest: list[str]) -> None:
        owner: Any = module
        for depth, name in enumerate(rest, 1):
            if isinstance(owner, ModuleType) and name not in vars(owner):
                is_submodule = hasattr(owner, "__path__") and PathFinder.find_spec(name, owner.__path__)
                if owner.__name__ == MAIN or is_submodule:
                    return
            if getattr(owner, name, None) is None:
                if module.__name__ == MAIN and (owner is module or not isinstance(owner, type | ModuleType)):
                    return  # the script may yet set it
                raise LookupError(_lacks(getattr(owner, "__name__", type(owner).__name__), name, dir(owner)))
            if depth < len(rest):
                owner = getattr(owner, name)
        if not callable(getattr(owner, rest[-1])):
            raise TypeError("it is not a function")
        _annotate_member(owner, rest[-1], wish.annotation)
        del self._pending[wish]

    def _is_wanted(self, module: str) -> bool:
        return any(".".join(path).startswith(module + ".") for path in self._pending.values())

    def _trace(self, frame: FrameType, event: str, argument: object) -> Any:
        """Looks at the script's names before each of its own lines, until all have been found."""
        if frame.f_globals.get("__name__") != MAIN:
            return None
        self._annotate_in(sys.modules[MAIN])
        if self._awaits_script():
            return self._trace if frame.f_code.co_name == "<module>" else None
        sys.settrace(None)
        frame.f_trace = None
        return None
