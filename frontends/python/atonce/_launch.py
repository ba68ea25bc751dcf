"""Where the `atonce` command enters Python, as a script: makes the package importable and calls one of `_commands`.

The words after the command's name come in threes: a type, a setting's name and a value.
"""

from __future__ import annotations

import os
import sys

STATUS_USAGE = 2


def read_settings(words: list[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    lists: dict[str, list[str]] = {}
    for start in range(0, len(words), 3):
        kind, option, text = words[start : start + 3]
        name = option.replace("-", "_")
        if kind == "item":
            lists.setdefault(name, []).append(text)
        else:
            settings[name] = {"flag": bool, "number": int, "text": str}[kind](text)
    return {**settings, **lists}


def import_commands() -> object:
    """Prefers the interpreter's own copy of the package, which is sure to be built for it."""
    from importlib import import_module
    from importlib.util import find_spec

    installed = find_spec("atonce")
    if installed is None or installed.origin is None:
        sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    return import_module("atonce._commands")


def main() -> object:
    if not getattr(sys.flags, "safe_path", False):
        del sys.path[0]
    try:
        commands = import_commands()
    except (ImportError, SyntaxError) as error:
        version = ".".join(map(str, sys.version_info[:2]))
        print(
            f"atonce: {sys.executable} (Python {version}) cannot load the atonce package: {error}\n"
            "Install the package for it with pip, or set ATONCE_PYTHON to the interpreter that it was built for.",
            file=sys.stderr,
        )
        return STATUS_USAGE
    command = getattr(commands, sys.argv[1])
    settings = read_settings(sys.argv[2:])
    return command(settings.pop("operands"), settings.pop("arguments", []), settings)


if __name__ == "__main__":
    raise SystemExit(main())
