#!/usr/bin/env python3
"""Write the prelude's files as C data: embed.py OUTPUT FILE..."""

import sys
from pathlib import Path

BYTES_PER_LINE = 64


def source(path: Path) -> str:
    """The initializer of a Source."""
    text = path.read_bytes()
    pieces = (text[start : start + BYTES_PER_LINE] for start in range(0, len(text), BYTES_PER_LINE))
    literal = "\n".join('"' + "".join(f"\\{byte:o}" for byte in piece) + '"' for piece in pieces)
    return f'{{"<prelude>/{path.name}",\n{literal},\n{len(text)}}},\n'


def main() -> None:
    """Define hs_prelude, as prelude.h declares it."""
    output, *files = map(Path, sys.argv[1:])
    header = '#include "frontends/haskell/prelude/prelude.h"\n\n'
    output.write_text(header + "const Source hs_prelude[] = {\n" + "".join(map(source, files)) + "{0},\n};\n")


if __name__ == "__main__":
    main()
