"""The catalog: annotations for the model calls of well-known libraries. docs/catalog.md is the manual.

The first run of a process installs it. From then on a library's functions are annotated as soon as the program has
imported them, and only this module is loaded until it does.

- `table` lists the functions, and `entries` puts them in place and decides each call.
- `inspection` looks through a call's objects for anything that has to stay in program order.
- Each `for_` module holds the conditions of one library, or of one family.
"""

import sys
from types import ModuleType
from typing import TYPE_CHECKING

from atonce._imports import ImportWatcher

if TYPE_CHECKING:
    from atonce._annotations import Options

# The *layer* of each package. A library makes its requests through the packages of lower layers.
LAYERS = {
    **dict.fromkeys(("httpx", "httpx2", "requests"), 0),
    **dict.fromkeys(("anthropic", "google.genai", "ollama", "openai"), 1),
    "litellm": 2,
    **dict.fromkeys(("dspy", "instructor", "langchain_core", "llama_index", "pydantic_ai"), 3),
}
_PREFIXES = tuple(f"{package}." for package in LAYERS)

options: "Options" = {}  # from the command line, for every entry
taken_over: dict[str, str] = {}  # the functions of these packages that the user has annotated, each with its package


def package_of(name: str) -> str | None:
    """The package of the catalog in which a dotted name lies."""
    dotted = name + "."
    return next(each[:-1] for each in _PREFIXES if dotted.startswith(each)) if dotted.startswith(_PREFIXES) else None


def _is_wanted(module: str) -> bool:
    if not package_of(module):
        return False
    from atonce._catalog.table import TABLE

    return module in TABLE


def _annotate(module: ModuleType) -> None:
    from atonce._catalog.entries import annotate_module

    annotate_module(module)


def install() -> None:
    """Starts to annotate the libraries, now and as they are imported. calls/catalog.c calls this once."""
    sys.meta_path.insert(0, ImportWatcher(_is_wanted, _annotate))
    if not sys.modules.keys().isdisjoint(LAYERS):
        from atonce._catalog.entries import annotate_loaded

        annotate_loaded()


def skipped() -> dict[str, str]:
    """The entries that do not fit the libraries that have been imported, each with the reason."""
    if sys.modules.keys().isdisjoint(LAYERS):
        return {}
    from atonce._catalog import entries

    return entries.skipped()


def kept_in_order() -> dict[str, str]:
    """The entries whose annotation did not hold for some call, each with the latest reason."""
    entries = sys.modules.get("atonce._catalog.entries")
    return entries.kept_in_order() if entries else {}
