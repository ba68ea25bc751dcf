"""Where the `atonce` command enters Python, as a script: makes the package importable and hands over to `_command`."""

import os
import sys
from importlib.util import find_spec

STATUS_USAGE = 2


def make_importable() -> None:
    """Prefers the interpreter's own copy of the package, which is sure to be built for it."""
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    installed = find_spec("atonce")
    if installed is None or installed.origin is None:
        sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


if __name__ == "__main__":
    make_importable()
    try:
        from atonce._command import main
    except (ImportError, SyntaxError) as error:
        print(
            f"atonce: {sys.executable} (Python {sys.version.split()[0]}) cannot load the atonce package: {error}\n"
            "Install the package for it with pip, or set ATONCE_PYTHON to the interpreter that it was built for.",
            file=sys.stderr,
        )
        sys.exit(STATUS_USAGE)
    main()
