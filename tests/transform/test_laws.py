"""Laws and the library's functions in atonce transform."""

import json
import shutil

import pytest

from support.paths import EXAMPLES
from support.process import run

FOLDER = EXAMPLES / "transform"

PROGRAM = """\
import qualified Data.Map as M
data Tree a = Leaf | Node (Tree a) a (Tree a)
data Nat = Z | S Nat
data Rose = Rose !Int [Rose]
data Stream = Cons Int Stream
data Nest a = Nil | Nest a (Nest (a, a))
add Z y = y
add (S x) y = S (add x y)
app [] ys = ys
app (x : xs) ys = x : app xs ys
rev [] = []
rev (x : xs) = app (rev xs) [x]
mirror Leaf = Leaf
mirror (Node l x r) = Node (mirror r) x (mirror l)
size (Rose _ roses) = 1 + sum (map size roses) :: Int
same xs = rev (rev xs)
plus a b = add a b
loop, gap, spread :: Int -> Int
loop n = loop (n + 1)
gap n = if n == 4242 then 0 else n
spread n = n * (n + 2)
triangle :: Integer -> Integer
triangle 0 = 0
triangle n = n + triangle (n - 1)
ints :: [Int] -> [Int] -> Int
ints xs ys = sum (xs ++ ys)
reals :: [Double] -> [Double] -> Double
reals xs ys = sum (xs ++ ys)
three :: Double -> Double -> Double -> Double
three x y z = x + y + z
ratios :: Rational -> Rational -> Rational -> Rational
ratios x y z = x + y + z
unused x y = x + y + 0.5
twofold x y z = x + y + z
main = print (twofold 1 2 (3 :: Integer), twofold 0.1 0.2 (0.3 :: Double))
"""


@pytest.fixture
def transform(atonce, write):
    source = write("a.hs", PROGRAM)
    return lambda script, *flags, status=0: atonce("transform", source, "-", *flags, stdin=script, status=status)


def growth(atonce, path):
    """How many times the steps grow when the list doubles."""
    flags = ("-s", "lazy", "--no-optimize", "--stats", "-")
    small, large = (atonce("run", path, "-e", f"length (rev [1 .. {n}])", *flags).stderr for n in (400, 800))
    return json.loads(large)["steps"] / json.loads(small)["steps"]


def test_reverse_becomes_linear_only_by_the_law(atonce, write):
    source, script = FOLDER / "reverse.hs", (FOLDER / "reverse.steps").read_text()
    text = atonce("transform", source, "-", stdin=script).stdout
    assert "onto [] ys = ys\nonto (x : xs) ys = onto xs (x : ys)\n" in text
    assert text.endswith("-- Used the built-in law (x ++ y) ++ z = x ++ (y ++ z).\n")
    target = write("target.hs", text)
    assert atonce("run", target).stdout == "desserts\n"
    assert growth(atonce, target) == pytest.approx(2, abs=0.1)

    lawless = script.replace("use associativity ++\n", "").replace("unfold ++\n", "")
    target = write("lawless.hs", atonce("transform", source, "-", stdin=lawless).stdout)
    assert growth(atonce, target) == pytest.approx(4, abs=0.1)


@pytest.fixture
def classics(atonce, write):
    return write("classics.hs", atonce("transform", FOLDER / "classics.hs", FOLDER / "classics.steps").stdout)


def test_the_classics_get_their_textbook_forms(atonce, classics):
    for rule in [
        "times n acc = times (n - 1) (acc * n)",
        "plus (x : xs) acc = plus xs (x + acc)",
        "before (Node l x r) rest = before l (x : before r rest)",
        "squares (x : xs) = x * x + squares xs",
        "both (x : xs) ys = 1 + both xs ys",
        "fourthPowers xs = map (square . square) xs",
    ]:
        assert rule + "\n" in classics.read_text()
    assert "-- Assumed the law 'fusion', which passed " in classics.read_text()
    edges = (
        "(factorial 25, total [maxBound, 5], sumOfSquares [2 ^ 40], lengthOfBoth [undefined] [undefined],"
        " take 3 (flatten (let t = Node Leaf 1 t in t)), head (fourthPowers (2 : undefined)))"
    )
    for flags in [(), ("-e", edges)]:
        assert atonce("run", classics, *flags).stdout == atonce("run", FOLDER / "classics.hs", *flags).stdout


@pytest.mark.skipif(not shutil.which("runghc"), reason="needs GHC")
def test_ghc_runs_the_classics(atonce, classics):
    assert run("runghc", classics).stdout == atonce("run", FOLDER / "classics.hs").stdout


def test_the_library_is_unfolded_by_textbook_equations(transform):
    unfolded = {
        "concat": "x ++ concat xs",
        "concatMap rev": "rev x ++ concatMap rev xs",
        "reverse": "reverse xs ++ [x]",
        "length": "1 + length xs",
        "product": "x * product xs",
        "foldr add Z": "add x (foldr add Z xs)",
        "all not": "not x && all not xs",
    }
    script = "".join(f"define g{i} x xs = {f} (x : xs)\nunfold {f.split()[0]}\n" for i, f in enumerate(unfolded))
    text = transform(script).stdout
    for i, right in enumerate(unfolded.values()):
        assert f"\ng{i} x xs = {right}\n" in text


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (
            "law a: app (app x y) z =\n  app x (app y z) -- x = y\ndefine g xs ys = app (rev xs) ys\n"
            "instantiate xs = x : xs\nunfold rev in 1\nuse a\nunfold app\nunfold app\nfold g in 1",
            ["g (x : xs) ys = g xs (x : ys)", "is not proved: app (app x y) z = app x (app y z).\n"],
        ),
        ("law a: rev (rev xs) = xs\nselect same\nuse a", ["same xs = xs", "a result where the source fails"]),
        ("law a total: add x y = add y x\nselect plus\nuse a", ["plus a b = add b a", "only finite values"]),
        (
            "law a: sum (xs ++ ys) = sum xs + sum ys\nselect ints\nuse a",
            ["ints xs ys = sum xs + sum ys", "'a' at Int,"],
        ),
        ("law a: x + y + z = x + (y + z :: Rational)\nselect ratios\nuse a", ["ratios x y z = x + (y + z)"]),
        ('law a: forall add. map add . rev = rev . map add\nlaw b: rev "a=b" = "b=a"', []),
        ("define g a n = a * gap n\nunfold gap using commutativity", ["| otherwise = a * n", "another error"]),
        ("select spread\nuse distribution", ["spread n = n * n + n * 2"]),
        ("define g n = gap n * 2 + gap n * n\nuse distribution backwards", ["g n = gap n * (2 + n)"]),
        ("define g n = gap n * (n + 2)\nuse distribution", ["where x = gap n"]),
        (
            "law a: rev (app xs ys) = app (rev ys) (rev xs)\ndefine g xs = rev (rev xs)\n"
            "instantiate xs = [] | x : xs\nunfold rev\nuse a\nfold g in 2",
            ["g (x : xs) = app (rev [x]) (g xs)"],
        ),
    ],
)
def test_a_true_law_is_used(transform, script, expected):
    text = transform(script).stdout
    assert text.startswith("import")
    assert [part for part in expected if part not in text] == []


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (
            "\nlaw a: xs ++ ys = ys ++ xs",
            ":2:8: the law 'a' of line 2 is false: with xs = [1], ys = [4], the left side",
        ),
        ("law a: mirror t = t", "is false: with t = Node "),
        ("law a: size r = 1", "is false: with r = Rose "),
        ("law a: (\\(Cons x _) -> x) s = 0", "is false: with s = Cons "),
        ("law a: map f (map g xs) = map (g . f) xs", "is false: with f = \\x -> "),
        ("law a: map f . rev = map f", ", the argument ["),
        ("law a: gap n = n", "with n = 4242, the left side is 0"),
        ("law a: (n + 1 > n) = (n == (n :: Int))", "with n = 9223372036854775807"),
        ("law a: head (xs ++ ys) = head xs", "and the right side fails"),
        (
            "law a: sum (xs ++ ys) = sum xs + sum ys\nselect reals\nuse a",
            ":3:1: the law 'a' of line 1 is false at Double",
        ),
        ("law a total: rev (xs :: [()]) = xs\nselect same\nuse a", ":3:1: the law 'a' of line 1 is false"),
        ("define g x = rev x\nlaw a: g x = rev x", "so 'g' is a variable here"),
        ("law a: loop n = 0", "only 0 tests gave a result"),
        ("law a: M.size m = 0", "no values of the type 'Map Integer Integer'"),
        ("law a: [Nest x n] = []", "parts of too many types"),
        ("law a: llm x = x", "it makes an external call"),
        ("law a: [\\x -> x] = [id]", "cannot be compared"),
        ("law a: add x y = add y x\nselect plus\nuse a", "could lose a result: with x = S Z, y = undefined,"),
        ("law a: n * (n + 1) `div` 2 = triangle n\ndefine g n = n * (n + 1) `div` 2\nuse a", "no result within"),
        ("law a: app (rev xs) [x] = rev (x : xs)\nselect rev\nuse a", ":3:1: after this step 'rev' may loop"),
        (
            "law a: app (rev xs) [x] = rev (x : xs)\ndefine g xs = rev xs\n"
            "instantiate xs = x : xs\nunfold rev in 1\nuse a\nfold g in 1",
            ":6:1: after this step 'g' may loop",
        ),
        ("select three\nuse associativity +", "this '+' is on Double or Float"),
        ("select ratios\nuse associativity +", "this '+' is another; state it with 'law'"),
        ("select unused\nuse associativity +", "nothing says at which 'unused' is used"),
        ("select twofold\nuse associativity +", "'twofold' would use '+' at another type"),
        ("define g x y z = x + y + z\nuse associativity +\nselect three\nfold g", "there is no instance"),
        ("define g x xs = three x x (sum (x : xs))\nunfold sum", "only on a list of Int or Integer"),
        ("define g n a = a + triangle n\ninstantiate n = 0", "end this step with 'using commutativity'"),
        ("define g x = rev x\nselect same\nfold g using unit", "needs a definition such as"),
        ("law a: rev (rev xs) = xs\nselect same\nuse a backwards", "the right side of 'a' is a variable"),
        ("law a: const x y = id x\nselect same\nuse a backwards", "does not say what 'y' is"),
        ("select spread\nuse commutativity + at 2", "there is no instance 2 of 'x + y'"),
        ("select same\nuse commutativity ++", ":2:19: 'commutativity' is built in for '+' and '*'"),
        ("select same\nuse asociativity ++", "did you mean 'associativity'?"),
        ("define g a n = a * gap n\nunfold gap\nuse unit *", "'unfold NAME using commutativity' moves"),
        ("define g x y = sum (x ++ y)\nselect ints\nfold g", "it uses 'sum' at another type"),
        ("law a rev xs = xs", ":1:7: a ':' must follow"),
        ("law a: rev xs == xs", "a law has two sides"),
        ("law a: rev xs =\n  rev (xs", ":2:7: this '(' is not closed"),
        ("law a: rev xs = not xs", ":1:21: expected Bool"),
        ("law a: id x = x\nlaw a: id x = x", ":2:5: there is a law 'a' already"),
    ],
)
def test_a_law_that_does_not_hold_or_apply_is_refused(transform, script, message):
    assert message in transform(script, status=2).stderr


def test_without_types_only_the_laws_of_lists_are_known(atonce, write):
    source = write("a.hs", "f x y = (x ++ y) ++ x\ng x = x + 0\n")

    def untyped(script, status):
        return atonce("transform", source, "-", "--untyped", stdin=script, status=status)

    assert "f x y = x ++ y ++ x" in untyped("select f\nuse associativity ++", 0).stdout
    assert "any number may be a Double" in untyped("select g\nuse unit +", 2).stderr
    assert "runs without types" in untyped("law a: g x = x", 2).stderr
