"""Overloading leaves no trace in the rules, costs nothing, and does not stand in the way of sharing."""

import json
import math

import pytest

FIB = """
fib :: (Ord a, Num a) => a -> a
fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)
"""

FIRST_ORDER = """
data Tree = Leaf | Node Tree Integer Tree deriving (Eq, Ord)

build 0 = Leaf
build n = Node (build (n - 1)) (-n) (build (n `div` 2))

weigh tree = go 0 tree
  where
    go total Leaf = total
    go total (Node left x right)
      | left == right = go (total + x) left
      | left < right = go (total * 2) right
      | otherwise = go (go total left) right
"""

NESTING = """
nest :: Show a => Int -> a -> String
nest 0 x = show x
nest n x = nest (n - 1) [x]
"""


@pytest.fixture
def steps(atonce):
    """Returns a run's count of steps."""
    return lambda *arguments: json.loads(atonce("run", *arguments, "--stats", "-").stderr)["steps"]


def test_a_first_order_program_has_the_rules_that_it_has_without_types(atonce, write, steps):
    path = write("a.hs", FIRST_ORDER + "main = weigh (build 12) `seq` return ()\n")
    for name in ("build", "weigh"):
        command = ("show", path, "--function", name)
        assert atonce(*command).stdout == atonce(*command, "--untyped").stdout
    for strategy in ("lazy", "ultimate"):
        assert abs(steps(path, "-s", strategy) - steps(path, "-s", strategy, "--untyped")) < 5


def test_a_function_that_nothing_uses_is_listed_as_it_is_written(atonce, write):
    path = write("a.hs", FIB + "main = return ()\n")
    listed = atonce("show", path, "--as", "rules", "--function", "fib").stdout
    assert "fib (n - 1) + fib (n - 2)" in listed
    assert "never called" in atonce("run", path, "-s", "partial", "--share", "fib:1").stderr


def test_each_type_of_an_overloaded_function_is_shared_under_its_name(atonce, write):
    path = write("a.hs", FIB + "main = print (fib 80 :: Int, fib 100 :: Integer, fib 60 :: Double)\n")
    done = atonce("run", path, "-s", "partial", "--share", "fib:1", "--max-steps", 20000)
    assert done.stdout == "(23416728348467685,354224848179261915075,1.54800875592e12)\n"
    assert "fib 10 = 55" in atonce("rules", write("b.hs", FIB), "-s", "memo", "-e", "fib 10").stdout


def test_positions_do_not_count_dictionaries_that_are_passed_at_run_time(atonce, write):
    source = """
paths :: Show a => Int -> a -> Integer
paths 0 x = toInteger (length (show x))
paths n x = paths (n - 1) [x] + paths (n - 1) [x]
main = print (paths 40 'x')
"""
    done = atonce("run", write("a.hs", source), "-s", "partial", "--share", "paths:1,2", "--max-steps", 100000)
    assert done.stdout == f"{2**40 * (3 + 2 * 39)}\n"


def test_a_dictionary_is_no_unknown_function_beside_external_calls(atonce, write):
    source = """
count :: Num a => Int -> a -> a
count n x | n < 2 = x
          | otherwise = let Wrap y = count (n - 1) (Wrap x) + count (n - 2) (Wrap x) in y
newtype Wrap a = Wrap a deriving Num
ask = llm "unused"
main = print (count 30 1)
"""
    path = write("a.hs", "{-# LANGUAGE GeneralizedNewtypeDeriving #-}" + source)
    done = atonce("run", path, "-s", "partial", "--share", "count", "--max-steps", 100000)
    assert (done.stdout, done.stderr) == ("1346269\n", "")


def test_a_later_expression_may_pass_dictionaries_of_new_instances(atonce, write):
    path = write("a.hs", NESTING + "main = putStrLn (nest 5 ())\n")
    assert atonce("run", path, "-e", "putStrLn (nest 5 (Just 1.5))").stdout == "[[[[[Just 1.5]]]]]\n"
    answers = atonce("repl", path, stdin="nest 4 True\nnest 4 (1, LT)\n").stdout
    assert '"[[[[True]]]]"' in answers
    assert '"[[[[(1,LT)]]]]"' in answers


def test_versions_that_double_at_each_function_stay_few(atonce):
    lines = ["f0 :: Show a => Bool -> a -> Int", "f0 _ = length . show"]
    for i in range(1, 41):
        lines += [
            f"f{i} :: Show a => Bool -> a -> Int",
            f"f{i} b x = if b then f{i - 1} b [x] else f{i - 1} b (Just x)",
        ]
    assert atonce("run", "-", stdin="\n".join([*lines, "main = print (f40 True ())"])).stdout == "82\n"


def test_versions_that_double_at_each_local_function_stay_few(atonce):
    body = "1"
    for i in range(30):
        body = f"let {{ f{i} :: Num a => a -> Int; f{i} x = (x + 1) `seq` ({body}) }} in if b then f{i} 1 else f{i} 0.5"
    assert atonce("run", "-", stdin=f"g b = {body}\nmain = print (g True, g False)").stdout == "(1,1)\n"


def test_a_do_block_may_be_of_any_length(atonce):
    lines = ["sums = do", "  x0 <- Just (0 :: Int)"]
    for i in range(1, 2001):
        lines += [f"  (y{i}, _) <- Just (x{i - 1}, ())", f"  let x{i} = y{i} + 1", "  Just ()"]
    lines += ["  return (x0, x1000, x2000)", "main = print sums"]
    assert atonce("run", "-", stdin="\n".join(lines)).stdout == "Just (0,1000,2000)\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("data T = T\ninstance Num T\nmain = (T + T) `seq` print 1", "2:1: this instance of 'Num' does not define '+'"),
        ("data T = T { x :: Int }\nmain = print (x T {})", "this record is built without its field 'x'"),
        ("data T = T { x :: Int } | U\nmain = print (x U)", "1:14: the value's constructor has no field 'x'"),
    ],
)
def test_what_is_missing_fails_with_its_place(atonce, source, message):
    error = atonce("run", "-", stdin=source, status=1).stderr
    assert error.startswith("<stdin>:")
    assert message in error


GRAMMAR = """
expr, atom :: Parser Integer
expr = do { a <- atom; char '-'; b <- expr; return (a - b) } <|> (+) <$> atom <* char '+' <*> expr <|> atom
atom = char '(' *> expr <* char ')' <|> 1 <$ char '1'
main = print (fst <$> run expr (iterate (\\s -> "(" ++ s ++ ")+1") "1" !! 60))
"""

PARSER_MONADS = {
    "library": """
type Parser = StateT String Maybe
run = runStateT
char c = do { x : rest <- get; guard (x == c); put rest }
""",
    "own": """
newtype Parser a = Parser { run :: String -> Maybe (a, String) }
instance Functor Parser where fmap = liftM
instance Applicative Parser where { pure x = Parser (\\s -> Just (x, s)); (<*>) = ap }
instance Monad Parser where p >>= f = Parser (\\s -> run p s >>= \\(x, rest) -> run (f x) rest)
instance Alternative Parser where { empty = Parser (const Nothing); p <|> q = Parser (\\s -> run p s <|> run q s) }
char c = Parser (\\s -> case s of { x : rest | x == c -> Just ((), rest); _ -> Nothing })
""",
}


@pytest.mark.parametrize("strategy", ["auto", "ultimate"])
@pytest.mark.parametrize("monad", PARSER_MONADS)
def test_a_backtracking_parser_is_shared(atonce, monad, strategy):
    source = "import Control.Applicative\nimport Control.Monad.State\n" + PARSER_MONADS[monad] + GRAMMAR
    assert atonce("run", "-", "-s", strategy, "--max-steps", 500000, stdin=source).stdout == "Just 61\n"


def test_calls_on_records_of_maps_and_sets_are_shared(atonce):
    source = """
import qualified Data.Map as Map
import qualified Data.Set as Set
data Stock = Stock { left :: Map.Map Char Int, seen :: Set.Set Char }
orders :: Num n => Stock -> n
orders stock | Map.null (left stock) = fromIntegral (Set.size (seen stock))
             | otherwise = sum [orders (use c stock) | c <- Map.keys (left stock)]
use c stock = stock { left = Map.update fewer c (left stock), seen = Set.insert c (seen stock) }
fewer n = if n > 1 then Just (n - 1) else Nothing
main = print (orders (Stock (Map.fromList (zip "abc" [10, 10, 10])) Set.empty))
"""
    done = atonce("run", "-", "--max-steps", 2000000, stdin=source)
    assert done.stdout == f"{3 * math.comb(30, 10) * math.comb(20, 10)}\n"


def test_stored_rules_keep_apart_the_constructors_of_two_modules(atonce, write, tmp_path):
    for name in "AB":
        text = "data T = Leaf | Node T deriving Show\ntower 0 = Leaf\ntower n = Node (tower (n - 1))\n"
        write(f"{name}.hs", f"module {name} where\n{text}")
    path = write("main.hs", "import qualified A\nimport qualified B\nmain = print (A.tower 2, B.tower 2)\n")
    for _ in range(2):
        done = atonce("run", path, "-s", "memo", "--store", tmp_path / "rules.db")
        assert done.stdout == "(Node (Node Leaf),Node (Node Leaf))\n"
