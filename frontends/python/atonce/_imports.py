"""Acting on a module as soon as the program has imported it, without importing it ahead of the program."""

import sys
import threading
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


class _ReportingLoader:
    def __init__(self, spec: ModuleSpec, report: Callable[[ModuleType], None]) -> None:
        self._spec, self._report = spec, report
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        self._report(module)


class ImportWatcher:
    """A finder for `sys.meta_path`. It reports each module whose name is `wanted`, once that module's code has run."""

    def __init__(self, wanted: Callable[[str], object], report: Callable[[ModuleType], None]) -> None:
        self._wanted, self._report = wanted, report
        self._finding: set[tuple[int, str]] = set()  # another finder of this kind asks this one in its turn

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        search = threading.get_ident(), name
        if search in self._finding or not self._wanted(name):
            return None
        self._finding.add(search)
        try:
            finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        finally:
            self._finding.discard(search)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = _ReportingLoader(spec, self._report)  # type: ignore[assignment]
        return spec
