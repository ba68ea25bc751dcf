"""Puts the catalog's annotations in place, and decides for each call whether its annotation holds."""

import os
import sys
from functools import cached_property
from importlib import import_module
from types import FunctionType, MethodType, ModuleType
from typing import TYPE_CHECKING, Any

from atonce import _catalog, _engine
from atonce._annotations import annotated_copy
from atonce._catalog import LAYERS, package_of
from atonce._catalog.resending import Resender
from atonce._catalog.table import OPTIONAL, TABLE, TableRow, names_in
from atonce._limits import Limit
from atonce._objects import is_users_file
from atonce._requests import follow_threads
from atonce._requests.owners import employer
from atonce._signals import let_through

if TYPE_CHECKING:
    from atonce._catalog.inspection import Rules

# These answer requests from a list or a recording, in the order in which they come.
_MOCKING = ("betamax", "httpretty", "pytest_httpx", "requests_cache", "requests_mock", "responses", "respx", "vcr")
# What looking inside a library raises when its release is not built as the catalog expects.
_MISFITTING = (AttributeError, LookupError, ImportError, TypeError, ValueError)

_entries: dict[str, "CatalogEntry"] = {}
# The entries that do not fit the installed release of their library, each with the reason.
_misfits: dict[str, str] = {}
_limits: dict[str, Limit] = {}  # by package


def _function_at(owner: Any, attribute: str) -> Any:
    """Returns the function behind an attribute. It uses `getattr`, since a method may lie in any kind of descriptor."""
    member = getattr(owner, attribute)
    return member.__func__ if type(member) is MethodType else member


class CatalogEntry:
    """One annotated function of a library, which `owner` has as its `attribute`."""

    def __init__(self, module: str, name: str, row: TableRow, owner: Any, attribute: str) -> None:
        self.package = package_of(module) or module
        self.row, self.owner, self.attribute = row, owner, attribute
        self.name = f"{module}.{name}"
        self.is_method = isinstance(owner, type)
        # The lowest layer returns a refusal as a response. The others raise an exception.
        self.returns_refusals = LAYERS[self.package] == 0
        self.reason: str | None = None
        self.function = _function_at(owner, attribute)
        limit = _limits.setdefault(self.package, Limit())
        self.annotated = annotated_copy(self.function, "unordered", {"limit": limit, **_catalog.options})
        self.annotated._entry = self
        self.annotated._limits_only_early = "limit" not in _catalog.options

    @cached_property
    def rules(self) -> "Rules":
        """The entry's conditions. They are loaded, and the function's parameters are checked, at its first call."""
        from inspect import signature

        if self.row.parameter not in signature(self.function).parameters:
            raise LookupError(f"it has no parameter '{self.row.parameter}'")
        module, _, name = self.row.rules.partition(".")
        rules: Rules = getattr(import_module(f"atonce._catalog.for_{module}"), name)(self.function, self.is_method)
        return rules

    def _is_below(self, package: str) -> bool:
        return LAYERS[package] < LAYERS[self.package]

    def _interference(self) -> str | None:
        """Says how the program has changed a function that this one may call, or returns None.

        Inside an early call, the program's replacement would run out of order.
        """
        for name, package in list(_catalog.taken_over.items()):
            is_beside = LAYERS[package] <= 2 and any(each.annotated.name == name for each in list(_entries.values()))
            if self._is_below(package) or (package == self.package and not is_beside):
                return f"you have annotated {name}, which it may call"
        for name in _MOCKING:
            if name in sys.modules:
                return f"{name} may be answering its requests"
        for other in list(_entries.values()):
            current = vars(other.owner).get(other.attribute)
            if current is not other.annotated and self._is_below(other.package) and is_replacement(current):
                return f"the program has replaced {other.name}"
        return None

    def objection(self, arguments: tuple[Any, ...], keywords: dict[str, Any], is_whole: bool) -> type | None:
        """None if the annotation holds for the call, and otherwise the class of the exception that says why not."""
        from atonce._catalog.inspection import InOrder, NoModelCall

        try:
            self.rules.check(arguments, keywords, is_whole)
            if reason := self._interference():
                raise InOrder(reason)
        except InOrder as objection:
            self.reason = str(objection)
            return type(objection)
        except NoModelCall:
            return NoModelCall
        except _MISFITTING as error:
            self.note_misfit(error)
            return type(error)
        _misfits.pop(self.name, None)
        return None

    def note_misfit(self, error: Exception) -> None:
        let_through(error)
        _misfits[self.name] = f"this release is built otherwise: {error}"


# calls/catalog.c calls the next five.


def admits(entry: CatalogEntry, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> bool:
    """Whether the call is scheduled. One from a thread that works for another call is part of that call instead."""
    is_employed = employer() and not _engine.running_call()
    return not is_employed and not entry.objection(arguments, keywords or {}, True)


def may_admit(entry: CatalogEntry, known: tuple[Any, ...]) -> bool:
    """Whether a call might be scheduled, when only its first arguments are `known`."""
    return not known or not entry.objection(known, {}, False)


def resender(entry: CatalogEntry, arguments: tuple[Any, ...], keywords: dict[str, Any] | None) -> Resender | None:
    """Returns what repeats an unscheduled call after a refusal, or None.

    Only the layers that send one request for each call can repeat it.
    """
    try:
        if LAYERS[entry.package] <= 2 and entry.rules.may_be_for_model(arguments, keywords or {}):
            return Resender(entry, employer(), arguments, keywords or {})
    except _MISFITTING as error:
        entry.note_misfit(error)
    return None


def with_twin(entry: CatalogEntry, arguments: tuple[Any, ...]) -> tuple[Any, ...] | None:
    """Returns the arguments with the scout's twin in place of the program's client, or None if there is no twin."""
    twin = entry.rules.twin_of(arguments[0]) if arguments else None
    return None if twin is None else (twin, *arguments[1:])


def finish(entry: CatalogEntry, arguments: tuple[Any, ...], result: object) -> None:
    if call := _engine.running_call():
        entry.rules.finish(call, arguments, result)


def is_replacement(member: object) -> bool:
    """Whether `member` is a mock or a function of the user's. `taken_over` covers what the user has annotated."""
    if type(member) is FunctionType:
        return is_users_file(member.__code__.co_filename) or "mock" in vars(member)
    return type(member).__module__ == "unittest.mock"


def _is_librarys(member: object) -> bool:
    """Whether nobody has annotated or replaced it. A decorator of another library's may lie around it."""
    is_function = type(member) is not _engine.Annotated and isinstance(member, FunctionType)
    return is_function and not is_replacement(member)


def _annotate(module: ModuleType, name: str, row: TableRow) -> CatalogEntry | None:
    kind, _, attribute = name.rpartition(".")
    owner: Any = vars(module).get(kind) if kind else module
    if owner is None or not hasattr(owner, attribute):
        _misfits[f"{module.__name__}.{name}"] = "this release has no such function"
        return None
    if not _is_librarys(_function_at(owner, attribute)):
        return None
    entry = CatalogEntry(module.__name__, name, row, owner, attribute)
    is_of_class = type(vars(owner).get(attribute)) is classmethod
    setattr(owner, attribute, classmethod(entry.annotated) if is_of_class else entry.annotated)
    _entries[entry.name] = entry
    return entry


def annotate_module(module: ModuleType) -> list[CatalogEntry]:
    """Annotates a module's functions, unless the module is a file of the user's that has a library's name."""
    package = sys.modules.get(package_of(module.__name__) or "")
    if not _is_installed(package):
        return []
    made = (_annotate(module, name, row) for row in TABLE.get(module.__name__, ()) for name in names_in(row))
    entries = [entry for entry in made if entry]
    if entries:
        follow_threads()
    return entries


def _is_installed(package: ModuleType | None) -> bool:
    folders = list(getattr(package, "__path__", ()))
    return bool(folders) and not is_users_file(folders[0] + os.sep)


def annotate_loaded() -> None:
    """Annotates what was imported before the catalog, and points the names that have been taken from it there."""
    modules = [sys.modules[name] for name in TABLE if sys.modules.get(name)]
    annotated = {id(entry.function): entry.annotated for module in modules for entry in annotate_module(module)}
    for name, module in list(sys.modules.items()) if annotated else ():
        # A library's inner modules keep their own functions, as they do when the catalog comes first.
        if type(module) is ModuleType and package_of(name) in (None, name):
            for variable, value in list(vars(module).items()):
                if id(value) in annotated:
                    vars(module)[variable] = annotated[id(value)]
                elif type(value) is MethodType and id(value.__func__) in annotated:
                    vars(module)[variable] = MethodType(annotated[id(value.__func__)], value.__self__)


def _has_file(module: str, package: ModuleType) -> bool:
    inner = module.split(".")[package.__name__.count(".") + 1 :]
    paths = (os.path.join(folder, *inner) for folder in package.__path__)
    return any(os.path.isdir(path) or os.path.exists(f"{path}.py") for path in paths)


def skipped() -> dict[str, str]:
    found = dict(_misfits)
    for module, rows in TABLE.items():
        package = sys.modules.get(package_of(module) or "")
        is_optional = module.startswith(OPTIONAL) or any(
            name.startswith(OPTIONAL[0]) and module.startswith("openai.") for name in _entries
        )
        if package and _is_installed(package) and not is_optional and not _has_file(module, package):
            found |= {f"{module}.{name}": "this release has no such module" for row in rows for name in names_in(row)}
    return found


def kept_in_order() -> dict[str, str]:
    return {entry.annotated.name: entry.reason for entry in _entries.values() if entry.reason}
