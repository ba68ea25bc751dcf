"""The Python side of the `atonce` command. Its words are COMMAND FILE name=value... -- ARGS."""

import sys
from importlib import import_module
from typing import NoReturn

STATUS_FAILED, STATUS_USAGE, STATUS_LIMIT = 1, 2, 3

# Each module has `main(request)`.
_MODULES = {
    "explain": "atonce._explain",
    "rules": "atonce._rules",
    "run": "atonce._script",
    "show": "atonce._show",
    "tune": "atonce._tune",
}


class Request:
    def __init__(self, words: list[str]) -> None:
        end = words.index("--", 2)
        self.command, self.file = words[:2]
        self.arguments = words[end + 1 :]
        self._settings = [word.partition("=")[::2] for word in words[2:end]]

    def add(self, name: str, value: str) -> None:
        self._settings.append((name, value))

    def all(self, name: str) -> list[str]:
        """The values that an option was given, in order."""
        return [value for setting, value in self._settings if setting == name]

    def text(self, name: str) -> str | None:
        return next(reversed(self.all(name)), None)

    def number(self, name: str) -> int | None:
        text = self.text(name)
        return None if text is None else int(text)


def complain(message: str) -> None:
    print(f"atonce: {message}", file=sys.stderr, flush=True)


def refuse(message: str) -> NoReturn:
    complain(message)
    sys.exit(STATUS_USAGE)


def main() -> None:
    request = Request(sys.argv[1:])
    if request.command not in _MODULES:
        refuse(f"{request.command} needs a .hs or .rec program, not a Python one")
    import_module(_MODULES[request.command]).main(request)
