"""The code that is loaded: whose it is, and what classes it has made."""

import os
from collections.abc import Iterator

_OWN_PLACES = (os.path.dirname(os.__file__) + os.sep, os.path.dirname(__file__) + os.sep, "<frozen ")
_PACKAGE_FOLDERS = (f"{os.sep}site-packages{os.sep}", f"{os.sep}dist-packages{os.sep}")


def is_library(file: str) -> bool:
    """Whether a source file is Python's, atonce's or an installed package's, rather than the user's."""
    return file.startswith(_OWN_PLACES) or any(folder in file for folder in _PACKAGE_FOLDERS)


def all_classes() -> Iterator[type]:
    """Of two siblings, the newer comes first."""
    pending, seen = [object], {id(object)}
    while pending:
        yield (kind := pending.pop())
        fresh = [child for child in type.__subclasses__(kind) if id(child) not in seen]
        seen.update(map(id, fresh))
        pending += fresh
