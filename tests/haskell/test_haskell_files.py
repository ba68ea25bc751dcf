"""Sources as people save them, and at the sizes that programs generate them."""

import pytest

from support.paths import SANITIZED

PROGRAM = """\
-- Größen, 大きさ
größe :: String -> Int
größe 語 = n
        where
        n = length 語

main = do
        putStrLn "é\\
        \\中"
        print (größe "añb")
"""


@pytest.mark.parametrize(
    "saved",
    [
        PROGRAM,
        "\ufeff" + PROGRAM,
        PROGRAM.replace("\n", "\r\n"),
        PROGRAM.replace("\n", "\r"),
        PROGRAM.replace(" " * 8, "\t"),
        PROGRAM.replace(" " * 8, "  \t", 2),
        PROGRAM.replace(" = ", "\u00a0=\u00a0"),
        PROGRAM.rstrip(),
        PROGRAM + "-- the end",
        "#!/usr/bin/env runghc\n" + PROGRAM,
    ],
    ids=["clean", "bom", "crlf", "cr", "tabs", "mixed", "no-break", "no-newline", "comment", "script"],
)
def test_any_way_of_saving_gives_the_same_result(atonce, write, saved):
    path = write("my földer/my program.HS", saved)
    assert atonce("run", path, env={"LC_ALL": "C"}).stdout == "é中\n3\n"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_another_encoding_is_named(atonce, write, encoding):
    path = write("a.hs", 'main = putStrLn "é"'.encode(encoding))
    assert "not UTF-8" in atonce("run", path, status=2).stderr


def each(count, template, between="\n"):
    return between.join(template.format(i=i, next=i + 1) for i in range(count))


LARGE = {
    "list literal": (lambda: f"main = print (length [{each(200_000, '{i}', ',')}])", 200_000),
    "list of calls": (lambda: f"f x = [{each(20_000, 'x + {i}', ',')}]\nmain = print (last (f 1))", 20_000),
    "equations": (lambda: each(10_000, "f {i} = {next}") + "\nmain = print (f 9999)", 10_000),
    "string equations": (lambda: each(10_000, 'f "k{i}" = {next}') + '\nmain = print (f "k9999")', 10_000),
    "guards": (lambda: "f x\n" + each(10_000, "  | x == {i} = {next}") + "\nmain = print (f 9999)", 10_000),
    "functions": (lambda: each(10_000, "f{next} x = f{i} x + 1") + "\nf0 x = x\nmain = print (f10000 0)", 10_000),
    "bindings": (lambda: "main = print x5000 where\n x0 = 0\n" + each(5000, " x{next} = x{i} + 1"), 5000),
    "local functions": (
        lambda: "main = print (f5000 0) where\n f0 x = x\n" + each(5000, " c{i} = abs 1\n f{next} x = f{i} x + c{i}"),
        5000,
    ),
    "terms": (
        lambda: "main = print (f 1)\nf x = length (reverse [1 .. 200000])" + (" + (x" + " + x" * 499 + ")") * 400,
        400_000,
    ),
    "statements": (lambda: "main = do\n" + each(10_000, ' putStr ""') + "\n print 1", 1),
    "string": (lambda: f'main = print (length "{"a" * 500_000}")', 500_000),
    "brackets": (lambda: "main = print " + "(abs " * 500 + "1" + ")" * 500, 1),
}


@pytest.mark.parametrize("kind", LARGE)
def test_a_large_source_runs(atonce, write, kind):
    source, value = LARGE[kind]
    assert atonce("run", write("large.hs", source())).stdout == f"{value}\n"


@pytest.mark.parametrize(
    ("start", "level"),
    [("x :: ", "("), ("f ", "~ "), *(("x = ", level) for level in ["(", "[", "do ", "\\_ -> ", "let y = ", "1 : "])],
)
def test_deep_nesting_is_refused(atonce, write, start, level):
    path = write("deep.hs", start + level * 50_000 + "[]")
    assert "nested more than 2000 deep" in atonce("run", path, status=2).stderr


def test_a_huge_pattern_is_refused(atonce, write):
    grid = "[" + each(150, '"' + "a" * 150 + '"', ",") + "]"
    path = write("grid.hs", f"main = print (f {grid})\nf {grid} = 1")
    assert "2:1: this is nested too deep, or its patterns are too large" in atonce("run", path, status=2).stderr


def test_a_wide_call_is_refused(atonce, write):
    assert "the limit is 250" in atonce("run", write("wide.hs", "x = id" + " 1" * 251), status=2).stderr


def test_a_huge_source_is_refused(atonce, tmp_path):
    with (tmp_path / "huge.hs").open("wb") as file:
        file.truncate(65 << 20)
    assert "at most 64 MB" in atonce("run", tmp_path / "huge.hs", status=2).stderr


@pytest.mark.skipif(SANITIZED, reason="the sanitizers keep stale pointers on the stack")
@pytest.mark.parametrize(
    ("main", "stdin"),
    [
        ("print (sum [1 .. 3000000], length (filter even [1 .. 3000000]), maximum [1 .. 3000000])", ""),
        ("mapM_ (putStr . show) [1 .. 1000000]", ""),
        ("print [1 .. 500000]", ""),
        ("print (accumArray (+) 0 (0, 9) [(i `mod` 10, 1) | i <- [1 .. 1000000]])", ""),
        ("interact (unwords . concatMap words . lines)", "one two three\n" * 200_000),
    ],
    ids=["folds", "actions", "show", "accumArray", "interact"],
)
def test_a_stream_takes_constant_space(atonce, write, main, stdin):
    assert atonce("run", write("stream.hs", f"main = {main}"), "-s", "lazy", "--max-memory", "24M", stdin=stdin).stdout


@pytest.mark.parametrize("value", ["listArray (0, 10 ^ 8) [] ! 0", "2 ^ 10 ^ 10", "length (reverse [1 ..])"])
def test_running_out_of_memory_is_a_limit(atonce, write, value):
    done = atonce("run", write("big.hs", f"main = print ({value})"), "--max-memory", "16M", status=3)
    assert "memory" in done.stderr
