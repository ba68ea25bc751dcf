#!/usr/bin/env python3
"""Write the two libraries' files as C data: embed.py OUTPUT DEPFILE TYPED_FOLDER UNTYPED_FOLDER"""

import re
import sys
from pathlib import Path


def literal(text: str) -> str:
    """A C string, with a line for each line."""
    escaped = (re.sub(r'[\\"?]', r"\\\g<0>", line).replace("\n", "\\n") for line in text.splitlines(keepends=True))
    return "\n".join(f'"{line}"' for line in escaped)


def row(module: str, name: str, file: Path) -> str:
    """The initializer of an HsLibraryFile."""
    text = file.read_text(encoding="utf-8")
    return f"{{{literal(module)}, {{{literal(name)},\n{literal(text)},\n{len(text.encode())}}}}},\n"


def typed_row(folder: Path, file: Path) -> str:
    """A file's place in the folder gives its module's name, and all the files in Base/ are one module."""
    parts = file.relative_to(folder).with_suffix("").parts
    return row("Base" if parts[0] == "Base" else ".".join(parts), f"<{'/'.join(parts)}>", file)


def main() -> None:
    """Define what library.h declares, and tell the build which files and folders that depends on."""
    output, depfile, typed, untyped = map(Path, sys.argv[1:])
    typed_rows = "".join(typed_row(typed, file) for file in sorted(typed.rglob("*.hs")))
    untyped_rows = "".join(row("Base", "<prelude>", file) for file in sorted(untyped.glob("*.hs")))
    output.write_text(
        '#include "frontends/haskell/names/library.h"\n\n'
        f"const HsLibraryFile hs_typed_library[] = {{\n{typed_rows}{{0}},\n}};\n\n"
        f"const HsLibraryFile hs_untyped_library[] = {{\n{untyped_rows}{{0}},\n}};\n",
        encoding="utf-8",
    )
    inputs = (str(path).replace(" ", "\\ ") for folder in (typed, untyped) for path in (folder, *folder.rglob("*")))
    depfile.write_text(f"{output}: {' '.join(inputs)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
