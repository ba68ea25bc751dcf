"""`llm` and `httpGet` in Haskell programs."""

import json
import random
import re
import signal
import subprocess
import threading

import pytest

from support.paths import COMMAND
from support.process import started
from support.provider import KEY, PATIENCE, answer, completion, refusal, sending, silence, together

SHARING = ["lazy", "fully-lazy", "memo", "ultimate", "auto"]


@pytest.fixture
def haskell(atonce, write):
    def execute(text, *options, **settings):
        return atonce("run", write("program.hs", text), *options, **settings)

    return execute


def unnumbered(text):
    return re.sub(r" #\d", "", text)


def test_llm_asks_the_environments_server_and_model(haskell, provider):
    assert haskell('main = putStrLn (llm "caf\\233 \\"a\\"")').stdout == 'CAFÉ "A" #1\n'
    [request] = provider.requests
    assert request.json == {"model": "small", "messages": [{"role": "user", "content": 'café "a"'}]}
    assert request.headers["Authorization"] == f"Bearer {KEY}"


def test_http_get_gives_the_body_as_text(haskell, provider):
    provider.plan(sending(b"caf\xe9", headers={"Content-Type": "text/plain; charset=ISO-8859-1"}), sending(b"a\xffb"))
    program = f'main = putStr (httpGet "{provider.root}/a")'
    assert [haskell(program).stdout for _ in range(2)] == ["café", "a\ufffdb"]
    assert "Authorization" not in provider.requests[0].headers


def test_a_program_may_define_these_names_itself(haskell):
    assert haskell('llm p = reverse p\nhttpGet = 1\nmain = print (llm "ab", httpGet)').stdout == '("ba",1)\n'


@pytest.mark.parametrize("strategy", ["lazy", "fully-lazy", "ultimate", "auto"])
@pytest.mark.parametrize(
    ("main", "printed"),
    [
        ("mapM_ (putStrLn . llm) ps", "A\nB\nC\n"),
        ('do\n  putStr (llm "a")\n  print (length (llm "b"))\n  putStr (llm "c")', "A4\nC"),
        ("putStr (unlines (map llm ps))", "A\nB\nC\n"),
        ('putStr (llm "a" ++ llm "b" ++ llm "c")', "ABC"),
        ('putStr (intercalate ", " [llm p | p <- ps])', "A, B, C"),
        ("putStr (foldr (\\p rest -> llm p ++ rest) [] ps)", "ABC"),
        ("putStr (llm (concatMap llm ps))", "ABC"),
        ("print (map llm ps)", '["A","B","C"]\n'),
        ("print [(p, Just (llm p)) | p <- ps]", '[("a",Just "A"),("b",Just "B"),("c",Just "C")]\n'),
        ('print (length (llm "a") + length (llm "b") * length (llm "c"))', "20\n"),
        ("print (sum (map (length . llm) ps))", "12\n"),
        ("print (foldl (\\n p -> n + length (llm p)) 0 ps)", "12\n"),
        ("print (maximum [head (llm p) | p <- ps])", "'C'\n"),
        ('putStr (concat [p | p <- ps, let a = llm p, a > "B" && p /= "c"])', "b"),
        ("print (length (filter (\\p -> null (llm p)) ps))", "0\n"),
        ("print (total ps)", "12\n"),
        ('print (x == y, x < z, y < z)\nx = llm "a"\ny = llm "b"\nz = llm "c"', "(False,True,True)\n"),
        ('putStr (let b = llm "b" ++ llm "c" in if null (llm "a") then b else \'-\' : b)', "-BC"),
    ],
)
def test_calls_that_are_sure_to_be_needed_overlap(haskell, provider, main, printed, strategy):
    rest = 'ps = ["a", "b", "c"]\ntotal [] = 0\ntotal (p : rest) = length (llm p) + total rest'
    provider.plan(*[together(3)] * 3)
    assert unnumbered(haskell(f"import Data.List\nmain = {main}\n{rest}", "-s", strategy).stdout) == printed
    assert sorted(provider.prompts[:3]) == ["a", "b", "c"]


def test_chains_go_on_while_an_earlier_call_waits(haskell, provider):
    provider.usual = lambda exchange: (last if exchange.prompt[0] in "sB" else answer)(exchange)
    last = together(2)
    assert unnumbered(haskell('main = mapM_ putStrLn [llm "slow", llm (llm "b")]').stdout) == "SLOW\nB\n"


@pytest.mark.parametrize("strategy", ["name", *SHARING])
@pytest.mark.parametrize(
    "main",
    [
        'putStr (if null (llm "a") then llm "no" else "")',
        'print (fst (llm "a", llm "no"))',
        'print (take 1 (llm "a" ++ llm "no"))',
        'print (null (llm "a") && null (llm "no"))',
        'print (head (filter (not . null) (map llm ["a", "no"])))',
        'print (length (llm "a") + length [llm "no"])',
        'print (zip (llm "a") (replicate 4 \'x\' ++ llm "no"))',
        'putStr (llm "a" ++ error "stop" ++ llm "no")',
    ],
)
def test_a_call_that_may_not_be_needed_is_not_made(haskell, provider, main, strategy):
    haskell(f"main = {main}", "-s", strategy, status=int("stop" in main))
    assert set(provider.prompts) == {"a"}


FORMS = [
    "(S ++ S)",
    "(take 1 S)",
    "(drop 2 S)",
    "(reverse S)",
    "(if even (length S) then S else S)",
    "(if null S || S < S then S else S)",
    "(case S of { [] -> S; c : cs -> c : S ++ cs })",
    "(let { x = S; y = S } in if null x then y else x ++ take 1 y)",
    "(fst (S, S))",
    "(show (length S + length [S, S]))",
    "(concat (filter (odd . length) [S, S, S]))",
    "(concat (takeWhile (not . null) [S, S]))",
    "(foldr (\\a rest -> if null a then [] else a ++ rest) S [S, S])",
    "(foldl (\\_ a -> a) S [S, S])",
    "(zipWith max S S)",
    "(show [Just S, Nothing])",
    "(llm ('N' : S))",
]


def random_string(chance, depth):
    form = chance.choice(FORMS) if depth > 0 else 'llm "N"'
    return "(" + re.sub(r"\bS\b", lambda _: random_string(chance, depth - chance.randint(1, 2)), form) + ")"


def test_looking_ahead_makes_the_calls_of_lazy_evaluation_and_no_others(haskell, provider):
    """Call by name does not look ahead. It would repeat calls, so they are taken as pure."""
    provider.usual = lambda exchange: exchange.send(completion("xyz"[: sum(exchange.prompt.encode()) % 4]))
    chance = random.Random(3)
    for _ in range(25):
        names = iter("abcdefghijklmnopqrstuvwxyz" * 9)
        text = re.sub(r"(?<=[\"'])N", lambda _, names=names: next(names), random_string(chance, 3))
        outcomes = []
        for strategy in ("name", "lazy", "auto"):
            provider.requests.clear()
            printed = haskell(f"main = putStr {text}", "-s", strategy, "--pure", "llm").stdout
            outcomes.append((printed, sorted(provider.prompts)))
        assert outcomes[0] == outcomes[1] == outcomes[2], text


@pytest.mark.parametrize("strategy", [*SHARING, "partial"])
@pytest.mark.parametrize(
    "samples",
    [
        '[llm "a" | _ <- [1 .. 100]]',
        'map (\\_ -> llm "a") [1 .. 100]',
        '[ask "a" | _ <- [1 .. 100]]',
        '[through llm "a" | _ <- [1 .. 100]]',
        "map (again llm) [1 .. 100]",
        'concat [if even i then [llm "a", llm "a"] else [llm "a", llm "a"] | i <- [1 .. 50]]',
    ],
)
def test_no_strategy_merges_unordered_calls(haskell, provider, samples, strategy):
    program = f'ask p = llm p\nthrough f x = f x\nagain f = \\_ -> f "a"\nmain = mapM_ putStrLn ({samples})'
    share = ["--share", "through"] if strategy == "partial" else []
    assert len(set(haskell(program, "-s", strategy, *share).stdout.splitlines())) == len(provider.requests) == 100


@pytest.mark.parametrize("strategy", SHARING)
def test_a_named_answer_is_asked_for_once(haskell, provider, strategy):
    assert haskell('main = let a = llm "a" in putStr (a ++ a)', "-s", strategy).stdout == "A #1A #1"


def test_calls_that_are_taken_as_pure_are_made_once(haskell, provider):
    done = haskell('main = putStr (concatMap llm ["a", "a", "a"])', "--pure", "llm", "--stats", "-")
    assert done.stdout == "A #1" * 3
    assert (json.loads(done.stderr)["calls"], json.loads(done.stderr)["calls_shared"]) == (1, 2)
    assert "no external call" in haskell("main = print 1", "--pure", "f", status=2).stderr


def test_a_deep_evaluation_does_not_start_again_after_each_answer(haskell):
    program = "x = foldr (\\i n -> length (take 1 (llm (show i))) + n) 0 [1 .. 1000]\nmain = print (x + 1, x + 2)"
    assert haskell(program, "--max-memory", "15M").stdout == "(1001,1002)\n"


def test_a_long_computation_does_not_hide_a_later_call(haskell, provider):
    provider.usual = together(2)
    assert unnumbered(haskell('main = print (llm "a", sum [1 .. 10 ^ 6] > 0, llm "b")').stdout) == '("A",True,"B")\n'


def test_an_endless_output_does_not_hold_up_an_answer(write, provider):
    program = write("endless.hs", 'main = putStrLn (llm "a") >> print [1 ..]')
    with started([COMMAND, "run", program], stdout=subprocess.PIPE) as process:
        assert process.stdout.read(10) == b"A #1\n[1,2,"
        process.kill()


def test_input_that_is_there_is_read_ahead_and_other_input_is_not_waited_for(haskell, write, provider):
    program = "main = interact (unlines . map llm . lines)"
    provider.plan(*[together(2)] * 2)
    assert unnumbered(haskell(program, stdin="a\nb\n").stdout) == "A\nB\n"

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with started([COMMAND, "run", write("chat.hs", program)], bufsize=0, **pipes) as process:
        for line, reply in [(b"c\n", b"C #3\n"), (b"d\n", b"D #4\n")]:
            process.stdin.write(line)
            assert process.stdout.readline() == reply


def test_a_failure_comes_in_program_order(haskell, provider):
    failed = threading.Event()

    def reply(exchange):
        if exchange.prompt == "b":
            refusal(401, f"not with {KEY}")(exchange)
            failed.set()
        elif failed.wait(PATIENCE):
            answer(exchange)

    provider.usual = reply
    done = haskell('main = mapM_ (putStrLn . llm) ["a", "b"]', status=1)
    assert unnumbered(done.stdout) == "A\n"
    assert f"llm: POST {provider.url}/chat/completions: status 401: not with [hidden]" in done.stderr


def test_a_passing_failure_is_retried(haskell, provider):
    provider.plan(refusal(429, headers={"Retry-After-Ms": 1}))
    assert haskell('main = putStr (llm "a")').stdout == "A #2"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('llm "a"', "the reply is not JSON: {oops"),
        ("llm [1]", "takes a string"),
        ('llm "a\\0b"', "takes a string"),
        ('httpGet "file:///a"', "must start with http:// or https://"),
    ],
)
def test_a_fault_has_a_message(haskell, provider, call, message):
    provider.plan(sending(b"{oops"))
    assert message in haskell(f"main = putStr ({call})", status=1).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (completion(None), "holds no answer"),
        (completion("", refusal="I cannot"), "the model refused"),
        (completion("", finish_reason="length"), "cut off before its first word"),
        (completion("a", finish_reason="content_filter"), "content filter"),
    ],
)
def test_a_reply_without_an_answer_is_a_failure(haskell, provider, content, message):
    provider.plan(sending(content))
    assert message in haskell('main = putStr (llm "a")', status=1).stderr


def test_the_limit_on_calls(haskell, provider):
    done = haskell("main = mapM_ (putStrLn . llm . show) [1 ..]", "--max-calls", 5, status=3)
    assert unnumbered(done.stdout) == "1\n2\n3\n4\n5\n"
    assert "limit of 5 calls" in done.stderr
    assert len(provider.requests) == 5


def test_ctrl_c_ends_a_wait(write, provider):
    with started([COMMAND, "run", "-", "--language=hs"], stdin=subprocess.PIPE) as process:
        provider.plan(lambda exchange: (process.send_signal(signal.SIGINT), silence(exchange)))
        process.communicate(b'main = putStr (llm "a")', timeout=PATIENCE)
    assert process.returncode in (130, -signal.SIGINT)


def test_the_trace_holds_the_calls_and_no_key(haskell, provider, tmp_path):
    trace = tmp_path / "trace.jsonl"
    provider.plan(sending(b"a"))
    url = provider.root.replace("//", "//0123456789@") + "/?n=1&api_key=0123456789&sig=0123456789"
    haskell(f'main = putStr (llm (httpGet "{url}"))', "--trace", trace)
    records = [json.loads(line) for line in trace.read_text().splitlines()]
    calls = [(record["function"], record["result"]) for record in records if "function" in record]
    assert calls == [("httpGet", "a"), ("llm", "A #2")]
    assert url.replace("0123456789", "[hidden]") in trace.read_text()


PLACED = """\
ask topic = llm ("on " ++ topic)
pages = map httpGet ["{0}/a", "{0}/b"]
main = putStr (concat pages ++ ask "x" ++
               llm "y")
"""


@pytest.mark.parametrize("strategy", ["name", *SHARING])
def test_each_call_is_traced_at_the_line_that_names_its_function(haskell, provider, tmp_path, strategy):
    haskell(PLACED.format(provider.root), "-s", strategy, "--trace", tmp_path / "t.jsonl")
    records = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()[1:-1]]
    assert {record["file"] for record in records} == {str(tmp_path / "program.hs")}
    lines = {(record["arguments"]["args"][0][-1], record["line"]) for record in records}
    assert lines == {("x", 1), ("a", 2), ("b", 2), ("y", 4)}


def test_check_and_report_show_the_line_of_a_call(haskell, atonce, tmp_path):
    for trace in ("a.jsonl", "b.jsonl"):
        haskell('\nmain = putStr (llm "a")', "--trace", trace, cwd=tmp_path)
    assert "program.hs:2: unordered llm" in atonce("check", "a.jsonl", "b.jsonl", cwd=tmp_path, status=1).stdout
    assert "program.hs:2" in atonce("report", "a.jsonl", cwd=tmp_path).stdout


def test_equal_pure_calls_on_different_lines_are_made_once(haskell, provider):
    assert haskell('main = putStr (llm "a" ++\n  llm "a")', "--pure", "llm").stdout == "A #1A #1"


def test_a_call_is_folded_whatever_its_line(atonce, write):
    program = write("a.hs", 'h x = (llm x ++ "!") ++ "?"\nmain = putStr (h "a")')
    script = write("steps", '\ndefine g x = llm x ++ "!"\nselect h\nfold g')
    assert 'h x = g x ++ "?"' in atonce("transform", program, script).stdout
