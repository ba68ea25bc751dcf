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
    data = [part.encode(errors="surrogatepass") if isinstance(part, str) else part for part in parts]
    return sha256(b"".join([b"%d:%b" % (len(each), each) for each in data])).digest()
