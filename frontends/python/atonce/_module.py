"""`atonce run -m MODULE`: finds the file that `python -m` would run."""

import os
from importlib.machinery import ModuleSpec
from importlib.util import find_spec

from atonce._command import refuse


def _find(name: str) -> ModuleSpec | None:
    try:
        return find_spec(name)  # imports the packages around it
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        return None
    except ValueError:  # it is loaded, and has no spec
        return None


def find_main(name: str) -> ModuleSpec:
    """Finds the module to run, which for a package is its `__main__`. Ends the process if there is no source."""
    if name.endswith(".py") and os.path.isfile(name):
        refuse(f"-m takes a module's name; to run the file {name}, leave -m out")
    if not all(name.split(".")) or os.sep in name:
        refuse(f"-m takes a name such as package.module, not '{name}'")
    spec = _find(name)
    if not spec:
        refuse(f"there is no module '{name}'")
    if spec.submodule_search_locations is not None and not (spec := _find(f"{name}.__main__")):
        refuse(f"'{name}' is a package without a __main__ module, so it cannot be run")
    if not hasattr(spec.loader, "get_code"):
        refuse(f"the module '{name}' is not written in Python")
    return spec
