"""How entries and notes are addressed. docs/store.md gives the format."""

from hashlib import sha256
from typing import NamedTuple

DIGEST_BYTES = 32


class Key(NamedTuple):
    """The entries of equal calls, which differ by their numbers. The function and the code only label them."""

    kind: str
    function: str
    code: bytes
    digest: bytes
    by_digest: bool = True  # in format 1, an entry was found by all four


def digest_of(*parts: bytes | str) -> bytes:
    """Callers begin with a word for the purpose, so that digests for two purposes never meet."""
    hasher = sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass") if isinstance(part, str) else part
        hasher.update(len(data).to_bytes(8, "little"))
        hasher.update(data)
    return hasher.digest()
