"""Input and output, exceptions, mutable state and numbers. Each .out file is what the program prints under GHC 9.0."""

import subprocess
from pathlib import Path

import pytest

from support.paths import COMMAND, SANITIZED
from support.process import started
from support.provider import together

PROGRAMS = sorted((Path(__file__).parent / "actions").glob("*.hs"))
STRATEGIES = ["name", "lazy", "fully-lazy", "memo", "ultimate", "auto"]
IMPORTS = "".join(
    f"import {name}\n"
    for name in ["Control.Exception", "Control.Monad", "Data.IORef", "System.Environment", "System.Exit", "System.IO"]
)


@pytest.fixture
def haskell(atonce, write, tmp_path):
    def run(main, *flags, command="run", **options):
        write("a.hs", f"{IMPORTS}main = {main}\n")
        return atonce(command, "a.hs", *flags, cwd=tmp_path, **options)

    return run


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_prints_what_ghc_prints(atonce, write, tmp_path, program, strategy):
    write(program.name, program.read_bytes())
    given = program.with_suffix(".in")
    stdin = given.read_bytes() if given.exists() else b""
    done = atonce("run", program.name, "-s", strategy, "--", "one", "two é", stdin=stdin, cwd=tmp_path)
    assert (done.stdout, done.stderr) == (program.with_suffix(".out").read_bytes(), b"")


@pytest.mark.parametrize("share", ["staged:1", "staged:2", "keeps:1", "through:1", "pair", "nested", "fresh"])
def test_no_derived_rule_holds_mutable_state(atonce, share):
    program = Path(__file__).parent / "actions/state.hs"
    assert atonce("run", program, "-s", "partial", "--share", share).stdout == program.with_suffix(".out").read_text()


@pytest.mark.parametrize("strategy", ["memo", "ultimate", "auto"])
def test_a_function_that_uses_st_is_still_shared(atonce, write, strategy):
    path = write(
        "fib.hs",
        "import Control.Monad.ST\nimport Data.STRef\nfib :: Int -> Integer\n"
        "fib n | n < 2 = toInteger n\n"
        "      | otherwise = runST (newSTRef (fib (n - 1)) >>= \\r -> modifySTRef' r (+ fib (n - 2)) >> readSTRef r)\n"
        "main = print (fib 90)",
    )
    assert atonce("run", path, "-s", strategy, "--max-steps", "5000000").stdout == "2880067194370816120\n"


@pytest.mark.parametrize(
    ("main", "status", "errors"),
    [
        ('putStr "a" >> exitWith (ExitFailure 3)', 3, ""),
        ('putStr "a" >> exitWith (ExitFailure 130)', 130, ""),
        ('putStr "a" >> exitWith (ExitFailure 256)', 255, ""),
        ('putStr "a" >> exitSuccess >> putStr "b"', 0, ""),
        ('putStr "a" >> die "why"', 1, "why\n"),
        ('putStr "a" >> throwIO Overflow', 1, "atonce: arithmetic overflow\n"),
        ('putStr "a" >> readFile "no"', 1, "atonce: no: openFile: does not exist (No such file or directory)\n"),
        ('error "no" `finally` putStr "a"', 1, "a.hs:7:8: no\n"),
        ('putStr "a" >> writeFile "b\\0c" ""', 1, "atonce: ?: openFile: invalid argument (a path cannot hold a NUL)\n"),
    ],
)
def test_how_a_program_ends(haskell, main, status, errors):
    done = haskell(main, status=status)
    assert (done.stdout, done.stderr) == ("a", errors)


@pytest.mark.parametrize(
    "main",
    ["forever (return ())", "forever (print (length [1 ..]) `catch` \\e -> print (e :: SomeException))"],
)
def test_a_limit_is_no_exception(haskell, main):
    assert haskell(main, "--max-steps", "20000", status=3).stdout == ""


def test_a_value_that_depends_on_itself_can_be_caught(haskell):
    assert haskell("let n = n + 1 in print n `catch` \\NonTermination -> print NonTermination").stdout == "<<loop>>\n"


def test_the_name_and_the_environment(haskell):
    done = haskell(
        'getProgName >>= putStr >> mapM lookupEnv ["SET", "UNSET"] >>= print', env={"SET": "a=é", "UNSET": None}
    )
    assert done.stdout == 'a.hs[Just "a=\\233",Nothing]\n'


def test_a_flushed_prompt_comes_before_the_program_goes_on(write):
    path = write("a.hs", IMPORTS + 'main = putStr "name? " >> hFlush stdout >> getLine >>= putStrLn . reverse')
    with started([COMMAND, "run", path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.read(6) == b"name? "
        assert process.communicate(b"abc\n")[0] == b"cba\n"


@pytest.mark.parametrize(
    "main",
    [
        "forM_ [1 .. 300000] (\\n -> when (n == 300000) (print n))",
        "newIORef 0 >>= \\r -> replicateM_ 300000 (modifyIORef' r (+ 1)) >> readIORef r >>= print",
        'writeFile "big" (unlines (replicate 300000 "ab")) >> readFile "big" >>= print . length . lines',
        'writeFile "a" "ab" >> replicateM_ 3000 (readFile "a") >> print 300000',
        "let loop n = if n == 300000 then print n else evaluate (n + 1) >>= loop in loop 0",
    ],
)
def test_a_long_action_takes_constant_space(haskell, main):
    bound = [] if SANITIZED else ["--max-memory", "12M"]  # the sanitizer's padding keeps stale pointers on the stack
    assert haskell(main, *bound).stdout == "300000\n"


@pytest.mark.parametrize("command", [["compare", "-s", "lazy,memo"], ["explain"], ["tune"]], ids=lambda words: words[0])
def test_a_run_that_is_only_measured_changes_no_file(haskell, write, tmp_path, command):
    write("log", "old ")
    main = (
        'do\n  [word] <- getArgs\n  appendFile "log" word\n  writeFile "new" "x"\n'
        '  texts <- mapM readFile ["log", "new"]\n  when (texts /= ["old more", "x"]) exitFailure'
    )
    done = haskell(main, *command[1:], "--", "more", command=command[0])
    assert "status 1" not in done.stdout + done.stderr
    assert {path.name for path in tmp_path.iterdir()} == {"a.hs", "log"}
    assert (tmp_path / "log").read_text() == "old "


def test_stored_rules_hold_doubles(atonce, write, tmp_path):
    path = write(
        "a.hs", "f :: Double -> Double\nf x = if x < 2 then x else f (x - 1) + f (x - 2)\nmain = print (f 30.5)"
    )
    command = ["run", path, "-s", "memo", "--store", tmp_path / "rules.db"]
    assert atonce(*command).stdout == atonce(*command, "--max-steps", "20").stdout == "1505174.5\n"


@pytest.mark.parametrize(
    "main",
    [
        'forM_ ["a", "b", "c"] (\\p -> getArgs >> putStr (llm p))',
        'mapM (evaluate . pure) "abc" >>= mapM_ (hPutStr stdout . llm)',
        'do\n  putStr (llm "a") `finally` return (llm "no")\n  putStr (llm "b")\n  _ <- putStr (llm "c")\n  return ()',
    ],
)
def test_calls_in_later_actions_start_early(haskell, provider, main):
    provider.plan(*[together(3)] * 3)
    assert [letter for letter in haskell(main).stdout if letter.isalpha()] == ["A", "B", "C"]
    assert sorted(provider.prompts) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "later",
    [
        'return (llm "no")',
        'newIORef "" >>= (`writeIORef` llm "no")',
        'let text = llm "no" in return () >>= \\_ -> when False (putStr text)',
        'return () `catch` \\(SomeException _) -> putStr (llm "no")',
    ],
)
def test_what_an_action_only_holds_is_not_asked_for(haskell, provider, later):
    haskell(f'putStr (llm "a") >> ({later})')
    assert provider.prompts == ["a"]
