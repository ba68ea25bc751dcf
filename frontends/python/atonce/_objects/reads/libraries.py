"""The settings that libraries keep in their modules, such as the model that `dspy.configure` chose.

They count within one process only: an early call is void, and a pure one is not shared, if the program has changed one
since the call began. A setting is a variable that is named by code of an installed package which has run in a call.
"""

import os
import re
from contextvars import ContextVar
from types import CodeType
from typing import Any

from atonce import _engine
from atonce._objects import FILLED, Kind, State, are_same, kind_of
from atonce._objects.classes import namespace_of
from atonce._objects.owners import is_pythons
from atonce._objects.reads.places import ABSENT, is_module

_BUDGET = 64  # places under one variable; settings are small, and a library's tables are not settings
_PRIVATE_SETTING = re.compile(r"config|default|option|setting", re.IGNORECASE)
_SETTINGS = (Kind.ATOM, Kind.VALUE, Kind.CONTAINER, Kind.RECORD, Kind.INSTANCE, Kind.LIBRARY)
_READ_BY_THE_ENGINE = (b"OPENAI_API_KEY", b"OPENAI_BASE_URL", b"OPENAI_MODEL")

_met: set[tuple[int, Any]] = set()
_settings: dict[tuple[int, Any], tuple[dict[Any, Any], Any, Any, State | None]] = {}
_checked = 0
changes = 0  # how many changes to settings the program has made


def _watch(names: dict[Any, Any], name: Any) -> None:
    value = names.get(name, ABSENT)
    has_parts = kind_of(value) not in (Kind.ATOM, Kind.VALUE) and value is not ABSENT
    _settings[id(names), name] = names, name, value, State(value, budget=_BUDGET) if has_parts else None


def _note_names(names: dict[str, Any], wanted: tuple[str, ...]) -> None:
    for name in wanted:
        if name in names and (id(names), name) not in _met:
            _met.add((id(names), name))
            is_named_so = not name.startswith("_") or _PRIVATE_SETTING.search(name)
            if is_named_so and kind_of(names[name]) in _SETTINGS and type(names[name]) is not ContextVar:
                _watch(names, name)


def _is_installed(names: dict[str, Any]) -> bool:
    return not is_pythons(str(names.get("__name__")).partition(".")[0])


def note_code(code: CodeType, names: dict[str, Any]) -> None:
    """Starts to watch the settings that a library's code names, when that code first runs in a call."""
    if not _is_installed(names) or code.co_name == "<module>":
        return
    _note_names(names, code.co_names)
    for name in code.co_names:
        if is_module(module := names.get(name)) and _is_installed(namespace_of(module)):  # type: ignore[arg-type]
            _note_names(namespace_of(module), code.co_names)  # type: ignore[arg-type]


def check() -> None:
    """Counts the settings that have changed, unless that was while the program waited: those are the calls' own."""
    global _checked, changes
    by_calls = _checked == _engine.current_wait() != 0
    for spot, (names, name, value, state) in list(_settings.items()):
        now = names.get(name, ABSENT)
        if now is value and not state:
            continue
        is_replaced = not are_same(now, value)
        change = state.change() & ~FILLED if state and not is_replaced else 0
        if not is_replaced and not change:
            continue
        changes += not by_calls
        if by_calls and state and not is_replaced:
            state.excuse()
        is_restless = by_calls and (state.change() & ~FILLED if state and not is_replaced else value is not None)
        if is_restless:
            _settings.pop(spot, None)
        else:
            _watch(names, name)
    _checked = _engine.current_wait()


def check_lately() -> None:
    """As `check`, unless that has been done since the program began to wait."""
    if not _checked == _engine.current_wait() != 0:
        check()


for _name in _READ_BY_THE_ENGINE:
    _watch(os.environ._data, _name)  # type: ignore[attr-defined]
_checked = _engine.current_wait()
