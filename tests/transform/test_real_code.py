"""atonce specialize on matchers and interpreters as people write them. The programs are in programs/."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest

from support.process import run

PROGRAMS = Path(__file__).parent / "programs"

# Prints how many inputs there are on which two functions differ, in their text or in the error that ends it.
COMPARE = """
outcome :: String -> IO String
outcome text = try (evaluate text) >>= \\first -> case first of
  Left e -> return ('!' : takeWhile (/= '\\n') (show (e :: SomeException)))
  Right [] -> return []
  Right (c : rest) -> try (evaluate c) >>= \\known -> case known of
    Left e -> return ('!' : takeWhile (/= '\\n') (show (e :: SomeException)))
    Right _ -> fmap (c :) (outcome rest)
differences :: Show b => (a -> b) -> (a -> b) -> [a] -> IO ()
differences f g inputs = do
  same <- mapM (\\x -> (==) <$> outcome (show (f x)) <*> outcome (show (g x))) inputs
  print (length (filter not same))
"""

AUTOMATA = [
    *("prefixes", "infixed", "pointFree", "comprehension", "guarded", "taken", "looped", "windows", "zipped"),
    *("stripped", "after", "counted", "summed", "positions", "indices", "first", "indexed", "found"),
    *("folded", "iterated", "own"),
]


@pytest.fixture
def checked(atonce, write, tmp_path):
    """Specializes `function u`, checks it against the source on the inputs, and returns the residual file and notes."""

    def call(program, function, inputs):
        source = write("a.hs", "import Control.Exception\n" + (PROGRAMS / program).read_text() + COMPARE)
        residual = tmp_path / "residual.hs"
        action = f"differences residual (source ()) [{', '.join(inputs)}]"
        # The residual program has the source's functions too, since `source` uses them.
        source.write_text(source.read_text() + f"source () = {function}\n")
        notes = atonce("specialize", source, "-e", f"{function} u", "--main", action, "-o", residual).stderr
        assert atonce("run", residual).stdout == "0\n"
        return residual, notes

    return call


def steps(atonce, path, expression):
    return json.loads(atonce("run", path, "-s", "lazy", "-e", expression, "--stats", "-").stderr)["steps"]


def texts(seed):
    """Short texts, some of which end in an error or have one for a letter."""
    draw = random.Random(seed)
    for _ in range(40):
        front, back = ("".join(draw.choices("aab", k=draw.randrange(9))) for _ in range(2))
        yield f'"{front}" ++ ' + draw.choice([f'"{back}"', f'"{back}"', 'error "end"', f'error "letter" : "{back}"'])


def new_code(residual):
    """The equations of the functions that were derived, which follow a comment."""
    paragraphs = [text for text in residual.read_text().split("\n\n") if re.search(r"^-- [a-z]", text, re.MULTILINE)]
    assert paragraphs
    return re.sub(r"(?m)^--.*", "", "\n".join(paragraphs))


@pytest.mark.parametrize("matcher", AUTOMATA)
def test_a_naive_matcher_becomes_an_automaton(atonce, checked, tmp_path, matcher):
    text = "(replicate 1000 'a' ++ \"b\")"
    short, notes = checked("matchers.hs", f'{matcher} "aaab"', texts(matcher))
    assert notes == ""
    long = tmp_path / "long.hs"
    atonce("specialize", PROGRAMS / "matchers.hs", "-e", f'{matcher} "{"a" * 24}b" s', "-o", long)
    assert steps(atonce, long, f"residual {text}") <= 1.5 * steps(atonce, short, f"residual {text}")


def test_a_matcher_that_is_passed_on_becomes_an_automaton(checked):
    assert "('a' : 'a' : 'b' :" in new_code(checked("matchers.hs", 'grepped "aab"', texts(1))[0])


@pytest.mark.parametrize(
    ("matcher", "note"),
    [
        ("numbered", "generalised argument 1 of 'go', which keeps growing"),
        ("suffixed", "left a call of the library's 'isSuffixOf' with a known argument"),
        ("twice", "did not fuse 'map' with what uses its value, since that is used more than once"),
    ],
)
def test_what_stays_has_a_note(checked, matcher, note):
    assert note in checked("matchers.hs", f'{matcher} "abab"', texts(matcher))[1]


@pytest.mark.parametrize(
    ("program", "function"),
    [
        *(("closures.hs", f"direct {name}") for name in ("factorial", "fibonacci", "higher", "halving", "lazy")),
        *(("closures.hs", f"monadic {name}") for name in ("factorial", "fibonacci", "halving")),
        *(("closures.hs", f"hosted {name}") for name in ("fixed", "accumulating", "chosen")),
        ("closures.hs", 'global "even"'),
        ("languages.hs", 'tabled (Call "gcd" [Num 12, Ref "x"])'),
        *(("languages.hs", name) for name in ("listed nested", "mapped nested", "stateful factorial")),
        ("languages.hs", "failing remainders"),
    ],
)
def test_an_interpreter_loses_its_look_ups_and_tags(checked, program, function):
    residual, _ = checked(program, function, [*map(str, range(12)), 'error "input"'])
    assert not re.search(r'lookup|Map\.|"n"|IntV|NumV|Closure|Var |Ref ', new_code(residual))


def test_a_regular_expression_becomes_its_matcher(checked):
    residual, _ = checked("languages.hs", "matches ending", texts(0))
    assert "Letter" not in new_code(residual)


@pytest.mark.parametrize("expression", ["sort (take 20 xs)", "filter even (take 40 xs)", "length (lines xs)"])
def test_the_library_is_not_unrolled_for_nothing(atonce, write, expression):
    text = atonce("specialize", write("a.hs", "import Data.List\n"), "-e", expression).stdout
    assert len(text.splitlines()) < 15


def test_a_result_that_may_fail_stays_lazy(atonce, write):
    source = write("a.hs", "data V = V Int\nf :: Int -> Int -> V\nf k 0 = V (div k 0)\nf k n = f k (n - 1)\n")
    done = atonce("specialize", source, "-e", "case f 1 n of V _ -> True")
    assert "kept some results in a box" in done.stderr
    assert atonce("run", write("residual.hs", done.stdout), "-e", "residual 3").stdout == "True\n"


def test_a_list_with_two_consumers_is_computed_once(atonce, write):
    source = write(
        "a.hs",
        "import Data.List\nimport Debug.Trace\n"
        'f s = let ts = map (\\t -> trace "x" (null t)) (tails s) in (or ts, filter not ts)\n',
    )
    residual = write("residual.hs", atonce("specialize", source, "-e", "f s").stdout)
    assert atonce("run", residual, "-e", 'residual "abc"').stderr == "x\n" * 4


@pytest.mark.parametrize(
    ("expression", "answer"), [("member x [1 .. 1000000]", "True"), ("x + depth (deep 1000000)", "1000007")]
)
def test_huge_known_data_is_no_trouble(atonce, write, expression, answer):
    source = write(
        "a.hs",
        "data T = L | N T\ndeep :: Int -> T\ndeep 0 = L\ndeep n = N (deep (n - 1))\n"
        "depth :: T -> Int\ndepth L = 0\ndepth (N t) = 1 + depth t\n"
        "member :: Int -> [Int] -> Bool\nmember _ [] = False\nmember x (y : ys) = x == y || member x ys\n",
    )
    residual = write("residual.hs", atonce("specialize", source, "-e", expression, "--max-steps", "1e5").stdout)
    assert atonce("run", residual, "-e", "residual 7").stdout == answer + "\n"


@pytest.mark.skipif(not shutil.which("runghc"), reason="needs GHC")
@pytest.mark.parametrize(
    ("program", "expression", "value", "answer"),
    [
        ("matchers.hs", '(prefixes "abab" u, positions "aa" u)', '"aaababa"', "(True,[0,1])"),
        ("closures.hs", "(direct factorial u, monadic halving u, hosted fixed u)", "5", '(120,Left "zero",120)'),
    ],
)
def test_ghc_runs_them(atonce, write, program, expression, value, answer):
    text = atonce("specialize", PROGRAMS / program, "-e", expression, "--main", f"print (residual {value})").stdout
    assert run("runghc", write("residual.hs", text)).stdout == answer + "\n"
