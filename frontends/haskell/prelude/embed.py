#!/usr/bin/env python3
"""Write the prelude's files as C data, cut up by function: embed.py OUTPUT FILE..."""

import re
import sys
from collections import defaultdict
from pathlib import Path

# A line that is not indented and is no comment, with the indented lines after it. Its first word says what it declares.
DECLARATION = re.compile(r"^(?!--)\(?([^\s)]+).*\n(?:\n* .*\n)*", re.MULTILINE)
KEYWORDS = {"data", "newtype", "infix", "infixl", "infixr"}


def literal(text: str) -> str:
    """A C string, with a line for each line."""
    escaped = (re.sub(r'[\\"?]', r"\\\g<0>", line).replace("\n", "\\n") for line in text.splitlines(keepends=True))
    return "\n".join(f'"{line}"' for line in escaped)


def source(text: str) -> str:
    """The initializer of a Source."""
    return f'{{"<prelude>",\n{literal(text)},\n{len(text.encode())}}}'


def main() -> None:
    """Define what prelude.h declares."""
    output, *files = map(Path, sys.argv[1:])
    others = ""
    functions: dict[str, str] = defaultdict(str)
    for file in files:
        for declaration in DECLARATION.finditer(file.read_text(encoding="utf-8")):
            if declaration[1] in KEYWORDS:
                others += declaration[0]
            else:
                functions[declaration[1]] += declaration[0]
    rows = "".join(f"{{{literal(name)}, {source(text)}}},\n" for name, text in functions.items())
    output.write_text(
        '#include "frontends/haskell/prelude/prelude.h"\n\n'
        f"const Source hs_prelude_declarations = {source(others)};\n\n"
        f"const HsPreludeFunction hs_prelude_functions[] = {{\n{rows}{{0}},\n}};\n",
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()
