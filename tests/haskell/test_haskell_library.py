"""The typed library shows what GHC 9.0 shows; `support.haskell_tables` describes the tables and how to extend them."""

from pathlib import Path

import pytest

from support.haskell_tables import programs, rows

TABLES = sorted((Path(__file__).parent / "library").glob("*.txt"))


@pytest.mark.parametrize("strategy", ["lazy", "ultimate"])
@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.stem)
def test_each_row_is_shown_as_by_ghc(atonce, path, strategy):
    table = path.read_text(encoding="utf-8")
    expected = rows(table)
    for program in programs(table):
        shown = atonce("run", "-", "-s", strategy, stdin=program).stdout.splitlines()
        assert [(expression, text) for (expression, _), text in zip(expected, shown, strict=True)] == expected
