"""Derived programs keep the types of a typed source, and use only names that it can use."""

import shutil

import pytest

from support.process import run

LIBRARY = """\
import qualified Data.Map as M
import Data.List (sortOn)
import Data.Ord (Down (..))
import Data.Ratio
import Data.Word
import Control.Monad.State

data Shape = Square {side :: Double} | Dot deriving (Eq, Show)
class Scored a where
  score :: a -> Int
instance Scored Shape where
  score (Square s) = bonus + round s
  score Dot = 0
bonus :: Int
bonus = 7

overflows :: [a] -> Int -> Bool
overflows [] n = n < 0
overflows (_ : rest) n = overflows rest (n * 1000003 + 1)
power :: Num a => Int -> a -> a
power 0 _ = 1
power n x = x * power (n - 1) x
both :: Int -> (Int, Integer, Double)
both n = (power 3 n, power 3 (toInteger n), sqrt (power 2 (fromIntegral n)))
prices :: M.Map String Int
prices = M.fromList [("a", 1), ("b", 2)]
bill :: Int -> [String] -> Int
bill k names = k * sum [M.findWithDefault 0 n prices | n <- names]
grow :: Double -> Shape -> Shape
grow k s = s {side = k * side s}
tick :: Int -> State Int ()
tick k = get >>= \\n -> put (n + k)
falling :: Int -> [Int] -> [Int]
falling k = sortOn (\\x -> Down (x * k))
half :: Rational -> Rational
half x = x * 0.5
byte :: Word8 -> Word8 -> Word8
byte a b = a * b + 200
greet :: Int -> String -> IO ()
greet 0 _ = return ()
greet n s = putStrLn s >> greet (n - 1) s
"""

# An expression with the one unknown `u`, a value for that, and something that the residual program must not have.
CASES = [
    ("overflows u 1", "(replicate 5 ())", None),
    ("both u", "3000000", "power ::"),
    ("power 3 (u :: Float)", "1.1", "power ::"),
    ("bill 3 u", '["a", "b", "c"]', "bill ::"),
    ("(score (grow 2 u), grow 3 (Square 1))", "(Square 2)", "grow ::"),
    ("execState (tick 2 >> tick u) 1", "5", None),
    ("falling 2 u", "[1, 3, 2]", None),
    ("half u", "(1 % 3)", None),
    ("byte 3 u", "100", None),
    ("greet 2 u", '"hello"', "greet ::"),
]


@pytest.mark.parametrize(("expression", "value", "gone"), CASES, ids=[case[0] for case in CASES])
def test_the_residual_program_has_types_and_prints_the_same(atonce, write, expression, value, gone):
    source = write("a.hs", LIBRARY)
    text = atonce("specialize", source, "-e", expression, "--max-versions", "20").stdout
    done = atonce("run", write("residual.hs", text), "-e", f"residual {value}")
    assert done.stdout == atonce("run", source, "-e", f"(\\u -> {expression}) {value}").stdout
    assert done.stderr == ""
    assert not gone or gone not in text


@pytest.mark.skipif(not shutil.which("runghc"), reason="needs GHC")
def test_ghc_prints_the_same(atonce, write):
    source = write("a.hs", LIBRARY)
    expression = "(overflows xs 1, both n, bill 3 xs, score (grow 2 s))"
    values = '["a", "b", "c", "a", "a"] 3000000 (Square 2)'
    flags = ("--max-versions", "20", "--main", f"print (residual {values})")
    residual = write("residual.hs", atonce("specialize", source, "-e", expression, *flags).stdout)
    assert run("runghc", residual).stdout == atonce("run", source, "-e", f"(\\xs n s -> {expression}) {values}").stdout


def test_an_annotation_keeps_an_int_that_nothing_else_would(atonce, write):
    source = write("a.hs", "f :: Int -> Int -> [a] -> Bool\nf _ n [] = n < 0\nf k n (_ : r) = f k (n * k + 1) r\n")
    text = atonce("specialize", source, "-e", "f 1000003 1 u", "--max-versions", "20").stdout
    assert ":: Int)" in text
    assert atonce("run", write("residual.hs", text), "-e", "any (residual . enumFromTo 1) [1 .. 20]").stdout == "True\n"


def test_a_function_that_cannot_be_rewritten_is_left_with_a_note(atonce, write):
    done = atonce("specialize", write("a.hs", LIBRARY), "-e", "(falling 2 xs, power 2 n)")
    assert "left 'falling' as it is" in done.stderr
    assert "Down" in done.stdout
    assert "n * n" in done.stdout


def test_a_function_of_another_module_is_specialized(atonce, write):
    write(
        "Powers.hs",
        "module Powers (cube) where\ncube :: Int -> Int\ncube = go 3\ngo 0 _ = 1\ngo n x = x * go (n - 1) x\n",
    )
    text = atonce("specialize", write("a.hs", "import Powers\n"), "-e", "cube x", "--main", "print (residual 2)").stdout
    assert "x * (x * x)" in text
    assert atonce("run", write("residual.hs", text)).stdout == "8\n"


def test_an_expression_without_a_type_is_specialized_without_types(atonce, write):
    done = atonce("specialize", write("a.hs", "second (_ : y : _) = y\n"), "-e", "second [True, 1 + n]")
    assert "took the expression without types" in done.stderr
    assert atonce("run", write("residual.hs", done.stdout), "-e", "residual 2").stdout == "3\n"


def test_a_table_takes_its_types_from_the_function(atonce, write):
    source = write(
        "a.hs", "f :: Int -> Double\nf 0 = 1\nf n = f (n - 1) / 2\ng n = max 2 n\nh :: Double -> Double\nh x = x\n"
    )
    text = atonce("tabulate", source, "f", "0..2").stdout
    assert "f 2 = 0.25" in text
    assert atonce("run", write("table.hs", text), "-e", "f 3").stdout == "0.125\n"
    assert "g 1 = 2" in atonce("tabulate", source, "g", "0..3").stdout
    assert "types of the arguments" in atonce("tabulate", source, "f", '"ab"', status=2).stderr
    assert "is not a range" in atonce("tabulate", source, "h", "0..2", status=2).stderr


def test_rules_that_hold_for_one_of_two_instances_are_refused(atonce, write):
    source = write(
        "a.hs", "f :: Num a => Int -> a\nf 0 = 1\nf n = 2 * f (n - 1)\nmain = print (f 70 :: Int, f 70 :: Integer)\n"
    )
    assert "cannot be written with the source's types" in atonce("tabulate", source, "f", "0..70", status=2).stderr


def test_the_prompt_adds_definitions_to_a_literate_file(atonce, write):
    for text in ("Prose.\n\n> f x = x + 1\n\nMore.", "\\begin{code}\nf x = x + 1\n\\end{code}\nMore."):
        assert "42" in atonce("repl", write("a.lhs", text), stdin="g x = 2 * f x\ng 20\n").stdout
