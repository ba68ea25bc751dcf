"""The one model of Python's objects: whose each is, what kind, which methods change it, and when two are the same.

Nothing here runs code of the user's. The walks are in C, in the folder `objects/`, and ask these modules about types.
"""

from atonce._engine import (
    CHANGING_METHODS,
    UPDATING_METHODS,
    Incomparable,
    State,
    are_same,
    changes,
    digest,
    forget_states,
    state_of,
)
from atonce._objects.classes import attributes_of, class_name, is_written_in_python
from atonce._objects.code import code_digest
from atonce._objects.kinds import Kind, kind_of, kind_of_type
from atonce._objects.owners import adopt, is_users, is_users_file, package_of

# The bits of `State.change()`, as in objects/state.h.
FILLED, CHANGED, LIBRARY = 1, 2, 4

__all__ = [
    "CHANGED",
    "CHANGING_METHODS",
    "FILLED",
    "LIBRARY",
    "UPDATING_METHODS",
    "Incomparable",
    "Kind",
    "State",
    "adopt",
    "are_same",
    "attributes_of",
    "changes",
    "class_name",
    "code_digest",
    "digest",
    "forget_states",
    "is_users",
    "is_users_file",
    "is_written_in_python",
    "kind_of",
    "kind_of_type",
    "package_of",
    "state_of",
]
