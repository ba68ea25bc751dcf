"""Tables of Haskell expressions with what GHC 9.0 shows for each, as in tests/haskell/library/.

A row is `EXPRESSION  ==>  TEXT`, and every other line is an import or a definition. ⊥ stands where the showing fails;
the error's message follows it unless the expression names `undefined`. A table that imports `A | B` is run with each.

    python tests/support/haskell_tables.py TABLE...

fills in the texts by running GHC. End a new row with the arrow.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ARROW = "  ==>"
CHOICE = re.compile(r"[\w.]+(?: \| [\w.]+)+(?= as )")
RUNNER = """
row :: Bool -> String -> IO ()
row explains text = Exception.catch (mapM_ putChar text) failed >> putChar '\\n'
  where
    failed e = putStr ('\\8869' : if explains then takeWhile (/= '\\n') (show (e :: Exception.SomeException)) else "")

main :: IO ()
main = do
"""


def rows(table):
    """The expressions and their texts."""
    parts = (line.partition(ARROW) for line in table.splitlines())
    return [(expression, text.strip()) for expression, arrow, text in parts if arrow]


def programs(table):
    """The programs that print each row's text on a line."""
    others = [line for line in table.splitlines() if ARROW not in line]
    prints = [f"  row {'undefined' not in expression} (show ({expression}))" for expression, _ in rows(table)]
    text = "\n".join(["import qualified Control.Exception as Exception", *others, RUNNER, *prints, ""])
    choice = CHOICE.search(text)
    return [text.replace(choice[0], module) for module in choice[0].split(" | ")] if choice else [text]


def by_ghc(program):
    with tempfile.NamedTemporaryFile("w", suffix=".hs", encoding="utf-8") as file:
        file.write(program)
        file.flush()
        return subprocess.check_output(["runghc", "-w", file.name], encoding="utf-8", timeout=60).splitlines()


def record(path):
    table = path.read_text(encoding="utf-8")
    first, *others = map(by_ghc, programs(table))
    assert all(other == first for other in others), f"the modules that {path} imports in turn do not agree"
    texts = iter(first)
    lines = [
        f"{line.partition(ARROW)[0]}{ARROW}  {next(texts)}" if ARROW in line else line for line in table.splitlines()
    ]
    path.write_text("\n".join([*lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        record(Path(name))
