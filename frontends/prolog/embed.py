#!/usr/bin/env python3
"""Write the Prolog library as C data: embed.py INPUT OUTPUT"""

import sys
from pathlib import Path


def main() -> None:
    """Define the text that load.h declares."""
    source, output = map(Path, sys.argv[1:])
    codes = ",".join(map(str, source.read_bytes()))
    output.write_text(f'#include "frontends/prolog/load.h"\n\nconst char pl_library_text[] = {{{codes},0}};\n')


if __name__ == "__main__":
    main()
