"""The code that entries are labelled with, by which `atonce store` tells the stale ones.

A code is a digest of its parts: the version, and each of the user's functions that ran. Two calls of one function may
take different branches, so an entry is stale only if one of its own parts has changed since; see rules/store/notes.h.
"""

from atonce._engine import Results
from atonce._store.keys import Key, digest_of

_ANONYMOUS = (">", "._")  # many functions have such a name, so another digest under it shows no edit


class Labels:
    """A run writes the parts of each code that it uses once, which makes them the latest."""

    def __init__(self) -> None:
        self.latest: dict[str, bytes] = {}  # by function
        self._noted: set[bytes] = set()
        self._renewed: set[tuple[str, bytes]] = set()

    def code(self, file: Results, owner: Key, version: bytes, ran: dict[str, bytes], former: bytes | None) -> bytes:
        """`former` is the code that format 1 would have given the call, if the store has such entries."""
        parts = {name: part for name, part in ran.items() if not name.endswith(_ANONYMOUS)}
        parts |= {"version=": version, "": former} if former else {"version=": version}
        code = digest_of("code", owner.function, *(each for pair in sorted(parts.items()) for each in pair))
        if code not in self._noted:
            self._noted.add(code)
            for name, part in parts.items():
                file.put_note(owner._replace(code=code), code, name.encode(errors="surrogatepass"), part)
        self.latest[owner.function] = code
        return code

    def renew(self, file: Results, key: Key, number: int, places: bytes) -> None:
        """An entry has answered a call, so its code is in use again."""
        if (key.function, places) not in self._renewed:
            self._renewed.add((key.function, places))
            code = file.code_of(key, number)
            for name, part in file.notes(code):
                file.put_note(key._replace(code=code), code, name, part)
