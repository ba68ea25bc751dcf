"""A run's store, as the call layer sees it. Trouble with a store never fails a call: it costs a warning.

frontends/python/calls/stored.c calls the functions here at each stage of a call's life.
"""

from collections.abc import Awaitable
from typing import Any

from atonce._signals import let_through
from atonce._store.entry import Entry
from atonce._store.results import Asked, Found, NotEarly
from atonce._store.run import Store

Keywords = dict[str, Any] | None


def open_store(path: str, resume: bool, continuing: bool) -> Store:
    return Store(path, resume, continuing)


def _give_up(store: Store, function: Any, error: Exception) -> None:
    let_through(error)
    store.refuse_calls(function.name, error)


def consult(
    store: Store, function: Any, arguments: tuple[Any, ...], keywords: Keywords, early: bool, out_of_turn: bool
) -> tuple[Entry | None, Found] | None:
    """Returns None if the call is not to be started early."""
    asked, entry = Asked(function, arguments, keywords or {}, early, out_of_turn), None
    try:
        entry = Entry(store, store.file, asked) if store.file else None
        return entry, entry.look_up(asked) if entry else None
    except BaseException as error:
        if entry:
            entry.close()
        if isinstance(error, NotEarly):
            return None
        if not isinstance(error, Exception):
            raise
        _give_up(store, function, error)
        return None, None


def wait(entry: Entry, function: Any, arguments: tuple[Any, ...], keywords: Keywords) -> Awaitable[None] | None:
    try:
        return entry.wait_async(Asked(function, arguments, keywords or {}))
    except Exception as error:
        _give_up(entry.store, function, error)
        return None


def begin_attempt(
    entry: Entry, function: Any, arguments: tuple[Any, ...], keywords: Keywords, may_block: bool
) -> Found:
    try:
        return entry.begin_attempt(Asked(function, arguments, keywords or {}), may_block)
    except Exception as error:
        _give_up(entry.store, function, error)
        return None


end_attempt = Entry.end_attempt
settle = Entry.settle
commit = Entry.commit
drop = Entry.drop
close = Entry.close
