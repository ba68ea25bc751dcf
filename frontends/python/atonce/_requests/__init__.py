"""Stores a call by the requests that it sends to models, so that no setting that a library hides can be missed.

The HTTP clients are watched while an `unordered` or `pure` call runs. A request that was sent before is answered with
the reply that it got then, and the function runs as if the server had answered. docs/models.md is the manual.

- `endpoints` tells which requests go to a model, and `identity` when two of them are the same.
- `replies` holds a reply, and tells whether it is whole and good.
- `exchanges` follows the requests of one call, and `owners` finds the call that a request belongs to.
- Each `watch_` module adapts one family of clients, or of caches.
  None is imported before the program has imported its library.
"""

import re
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from atonce._imports import ImportWatcher

# For each of this package's modules, the names of the modules that its `watch` function is given.
_WATCHERS = {
    "watch_httpx": r"httpx\d*",
    "watch_aiohttp": r"aiohttp",
    "watch_urllib3": r"urllib3",
    "watch_http_client": r"http\.client",
    "watch_lm15": r"(?:[\w.]+\.)?lm15\.transports\._a?sync",
    "watch_caches": r"dspy\.clients\.cache|litellm\.caching\.caching",
    "owners": r"threading|concurrent\.futures\.thread",
}
_WATCHED = re.compile("|".join(f"(?P<{watcher}>{names})" for watcher, names in _WATCHERS.items()))
_watched: dict[int, ModuleType] = {}


def _watch(module: ModuleType) -> None:
    match = _WATCHED.fullmatch(module.__name__)
    if match and id(module) not in _watched:
        # A module of the user's with such a name, or a release that is built otherwise, must still be importable.
        with suppress(AttributeError):
            import_module(f"{__name__}.{match.lastgroup}").watch(module)
        _watched[id(module)] = module


_finder = ImportWatcher(_WATCHED.fullmatch, _watch)
_thread_finder = ImportWatcher("concurrent.futures.thread".__eq__, _watch)


def follow_threads() -> None:
    """Only finds out, from now on, which call a thread works for."""
    if _thread_finder not in sys.meta_path:
        sys.meta_path.insert(0, _thread_finder)
        for name in ("threading", "concurrent.futures.thread"):
            if sys.modules.get(name):
                _watch(import_module(name))


def install() -> None:
    """Watches the clients that are imported now or later. Outside a watched call they work as before."""
    if _finder not in sys.meta_path:
        sys.meta_path.insert(0, _finder)
    for name in filter(_WATCHED.fullmatch, list(sys.modules)):
        if sys.modules.get(name):
            _watch(import_module(name))  # waits if another thread is still importing it
