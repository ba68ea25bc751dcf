"""Names: a program's own modules, imports and exports, records, and running without types."""

import pytest

QUEUE = """module Data.Queue (Queue, empty, push, Stats (..), stats, module Data.Char) where
import Data.Char (toUpper)
data Queue a = Queue [a] [a]
data Stats = Stats {front, back :: Int} deriving Show
empty = Queue [] []
infixl 5 `push`
push (Queue f b) x = Queue f (x : b)
stats (Queue f b) = Stats (length f) (length b)
hidden = 1
"""


@pytest.fixture
def program(atonce, write):
    def run(text, *flags, status=0):
        write("Data/Queue.hs", QUEUE)
        return atonce("run", write("main.hs", text), *flags, status=status)

    return run


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        (
            "import Data.Queue\nmain = print (stats (empty `push` 1 `push` 2), toUpper 'a')",
            "(Stats {front = 0, back = 2},'A')",
        ),
        (
            "import qualified Data.Queue as Q\nmain = print (Q.stats Q.empty) {Q.back = 7}",
            "Stats {front = 0, back = 7}",
        ),
        ("import Data.Queue (Stats (Stats, back))\nmain = print (back (Stats 1 2))", "2"),
        ("import Data.Queue hiding (empty)\nempty = 3\nmain = print empty", "3"),
        ("import Prelude hiding (lookup)\nimport Data.Queue ()\nlookup = 4\nmain = print lookup", "4"),
        ("import qualified Prelude as P\nmain = P.print (1 P.+ 2 P.* 3)", "7"),
        ("import Data.Queue ()\nmap = 5\nmain = print (Prelude.map (+ Main.map) [1])", "[6]"),
    ],
)
def test_imports_give_what_they_name(program, text, printed):
    done = program(text)
    assert (done.stdout, done.stderr) == (printed + "\n", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import Data.Queue\nmain = print hidden", "2:14: 'hidden' is not defined"),
        ("import Data.Queue\nf (Queue _ _) = 1", "2:4: the constructor 'Queue' is not defined"),
        ("import Data.Queue (psuh)", "1:20: the module Data.Queue does not export 'psuh'; did you mean 'push'?"),
        ("import Data.Queue (Queue (Queue))", "1:27: the module Data.Queue does not export 'Queue'"),
        (
            "import Data.Queue\nempty = 1\nx = empty",
            "3:5: 'empty' is ambiguous: it could be Main.empty or Data.Queue.empty",
        ),
        ("import Data.Queue\nmain = when True (print 1)", "2:8: 'when' is not defined; import it from Control.Monad"),
        ("import qualified Data.Queue as Q\nx = Q.emtpy", "2:5: 'Q.emtpy' is not defined; did you mean 'empty'?"),
        ("import Data.Qeue", "1:8: the module Data.Qeue is not available"),
        ("import Maybe", "did you mean 'Data.Maybe'?"),
        ("import Base", "1:8: the module Base is not available"),
        ("module Main (mian) where\nclass C a\nmain = print 1", "1:14: 'mian' is exported, but it is not defined"),
        ("class C a where f :: a\ninstance C Int where g = 1", "2:22: 'g' is not a method of the class C"),
        ("instance Maybe Int", "1:10: the name of a class must stand here"),
        ("class C a\nx :: Itn\nx = 1", "2:6: the type or class 'Itn' is not defined; did you mean 'Int'?"),
        ("data T = T {a :: Int, a :: Int}", "1:23: 'a' is bound twice here"),
        ("data T = T {a :: Int}\nx = T {a = 1, a = 2}", "2:15: the field 'a' is given twice"),
        ("data T = T {a :: !Int}\nx = T {}", "the strict field 'a' must be given"),
        ("data T = A {a :: Int} | B {b :: Int}\nx = A {b = 1}", "2:8: the constructor 'A' has no field 'b'"),
        ("data T = A {a :: Int} | B {b :: Int}\nf t = t {a = 1, b = 1}", "no constructor has all the fields"),
        ("data T = T {a :: Int}\nf t = t {f = 1}", "2:10: 'f' is not a field of any record"),
    ],
)
def test_a_wrong_name_is_refused_at_its_place(program, text, message):
    assert message in program(text + "\n", status=2).stderr.splitlines()[0]


def test_an_error_in_a_module_names_its_file(program, write):
    write("Util.lhs", "Prose.\n\n> module Util where\n> half = 'a' / 2\n")
    assert "Util.lhs:4:" in program("import Util\nmain = print half\n", status=2).stderr


def test_modules_cannot_import_each_other(program, write):
    write("A.hs", "module A where\nimport B\n")
    write("B.hs", "module B where\nimport A\n")
    assert "B.hs:2:8: the module A imports this one" in program("import A\n", status=2).stderr


def test_a_file_must_hold_the_module_that_it_is_named_for(program, write):
    write("A.hs", "module B where\n")
    assert "A.hs must start with 'module A where'" in program("import A\n", status=2).stderr


def test_main_may_come_from_another_module(program, write):
    write("Driver.hs", 'module Driver where\nmain = putStrLn "driven"\n')
    assert program("module Main (main) where\nimport Driver\n").stdout == "driven\n"


def test_records(program):
    text = """
data T a = A {key :: Int, load :: a} | B {key :: Int, load :: a, more :: Bool} | C deriving Show
name B {more = True, key = k} = show k
name B {} = "b"
name _ = "other"
main = do
  let key = 2 -- a local name does not hide a field
  print [t {load = "x", key = key} | t <- [A 1 (), B {more = False, load = (), key = 1}]]
  print (map name [B 5 () True, B 5 () False, C], load A {load = 'y'})
  print (Main.key C)
"""
    done = program(text, status=1)
    assert done.stdout == '[A {key = 2, load = "x"},B {key = 2, load = "x", more = False}]\n(["5","b","other"],\'y\')\n'
    assert "'key'" in done.stderr


@pytest.mark.parametrize(
    ("text", "printed", "cause"),
    [
        ("twice f = f f\nmain = print (twice (const 1))", "1", "main.hs:1:"),
        ("main = print (sort [2, 1])", "[1,2]", "main.hs:1:15: 'sort' is not defined; import it from Data.List"),
        ("data T = T\nmain = print T", "T", "main.hs:2:"),
        ("lookup = 1\nmain = print lookup", "1", "main.hs:2:14: 'lookup' is ambiguous"),
    ],
)
def test_a_program_without_a_type_runs_with_a_note(program, text, printed, cause):
    done = program(text)
    (note,) = done.stderr.splitlines()
    assert done.stdout == printed + "\n"
    assert "the program runs without types" in note
    assert cause in note
    assert program(text, "--untyped").stderr == ""


def test_types_decide_what_is_printed(program):
    text = 'main = print (2 ^ 64 :: Int, "")'
    assert program(text).stdout == '(0,"")\n'
    assert program(text, "--untyped").stdout == "(18446744073709551616,[])\n"


def test_each_expression_at_the_prompt_has_types_if_it_can(atonce, write):
    lines = ["T", "sort [2.5, 1]", "[T, T]", "Data.Map.singleton 1 ''", "Data.Map.singleton 1 'a'", ":type (T, fst)"]
    done = atonce("repl", write("a.hs", "data T = T\n"), stdin="\n".join([":stats", *lines]), status=None)
    assert done.stdout.splitlines() == ["T", "[1.0,2.5]", "[T,T]", "fromList [(1,'a')]", "(T, fst) :: (T, (a, b) -> a)"]
    assert done.stderr.count("the expression runs without types") == 2


def test_a_module_inside_a_hierarchy_finds_the_others(atonce, write):
    write("Data/Queue.hs", QUEUE)
    path = write("Data/Use/Two.hs", "module Data.Use.Two where\nimport Data.Queue\nn = back (stats (push empty 1))")
    assert atonce("run", path, "-e", "n").stdout == "1\n"


def test_main_need_be_an_action_only_in_the_module_main(atonce, write):
    done = atonce("run", write("Road.hs", 'module Road where\nmain = "High Street"'), "-e", "length main")
    assert (done.stdout, done.stderr) == ("11\n", "")
    done = atonce("run", write("Road.hs", "module Road where\nmain = print 0.5"))
    assert (done.stdout, done.stderr) == ("0.5\n", "")
