"""`atonce show`, for the stages that .hs and .rec programs have."""

import re
import shutil

import pytest

from support.paths import ROOT
from support.process import run

PROGRAMS = ROOT / "tests/cli/programs"
FIB = PROGRAMS / "fib.hs"
SQUARES = "square x = x * x\nscale k xs = map (\\x -> square k * x) xs\nmain = print (scale 3 [1, 2])\n"


def pictures(dot):
    """Each picture's title, and its graph as a term in which a shared node is `n=term` once and `n` after that."""
    found = {}
    for graph in dot.split("digraph {")[1:]:
        labels = dict(re.findall(r'^  (\w+) \[label="((?:\\.|[^"\\])*)"', graph, re.MULTILINE))
        edges = re.findall(r"^  (\w+) -> (\w+)", graph, re.MULTILINE)
        shared = re.findall(r"^  (\w+) .*fillcolor", graph, re.MULTILINE)
        found[labels["graph"]] = term("n1", labels, edges, shared, set())
    return found


def term(node, labels, edges, shared, seen):
    name = chr(ord("a") + shared.index(node)) if node in shared else ""
    if node in seen:
        return name
    seen.add(node)
    parts = ", ".join(term(to, labels, edges, shared, seen) for start, to in edges if start == node)
    return (name and name + "=") + labels[node] + (parts and f"({parts})")


@pytest.fixture
def draw(atonce, write):
    return lambda *words: pictures(atonce("show", write("a.hs", SQUARES), "--as", "dot", *words).stdout)


def test_the_rules_are_a_program_without_lambdas(atonce, write):
    rules = atonce("show", write("a.hs", SQUARES), "--as", "rules").stdout
    assert "\\" not in rules
    assert atonce("run", write("b.hs", rules)).stdout == "[9,18]\n"


def test_full_laziness_shows_in_the_rules(atonce, write):
    lazy, fully = (atonce("show", write("a.hs", SQUARES), "-s", name).stdout for name in ["lazy", "fully-lazy"])
    assert re.search(r"^scale_\w+ .*square k", lazy, re.MULTILINE)
    assert not re.search(r"^scale_\w+ .*square k", fully, re.MULTILINE)


def test_one_function_comes_with_its_local_ones(atonce, write):
    rules = atonce("show", write("a.hs", SQUARES), "--function", "scale").stdout
    assert re.findall(r"^\w+", rules, re.MULTILINE) == ["scale", "scale_lambda"]


def test_rec_rules_are_written_as_rec(atonce):
    assert re.search(r"^plus\(d0, ?(\w+)\) -> \1$", atonce("show", PROGRAMS / "peano.rec").stdout, re.MULTILINE)


def test_a_parameter_is_one_node(draw):
    assert draw("--function", "square") == {"a.hs": "*(a=x, a)"}


def test_each_step_is_drawn_with_what_it_shares(draw):
    assert draw("-e", "square (square 3)", "--steps", "9") == {
        "step 0": "square(square(3))",
        "step 1": "*(a=square(3), a)",
        "step 4: done": "81",
    }


def test_steps_may_be_listed(draw):
    assert list(draw("-e", "square (square (square 3))", "--steps", "1..2")) == ["step 1", "step 2"]


def test_a_cycle_is_drawn_once_and_its_evaluation_ends(draw):
    assert draw("-e", "let xs = square 2 : xs in xs", "--steps", "9")["step 2: done"] == "a=:(4, a)"
    assert draw("-e", "let x = y; y = x in x")


def test_a_large_graph_is_cut_short(draw):
    [graph] = draw("-e", "[1 .. 10000]", "--steps", "1e6,1e6", "--max-nodes", "5").values()
    assert graph == ":(1, :(2, :(3, …)))"


@pytest.mark.parametrize("strategy", ["memo", "ultimate", "auto"])
def test_drawing_does_not_change_what_a_strategy_does(atonce, strategy):
    words = ["show", FIB, "--as", "dot", "-s", strategy, "-e", "fib 5", "--steps"]
    *_, last = pictures(atonce(*words, "200").stdout).items()
    assert [last] == list(pictures(atonce(*words, "200,200").stdout).items())
    assert last[1] == "5"


def test_steps_go_to_a_folder(atonce, tmp_path):
    done = atonce("show", PROGRAMS / "peano.rec", "--as", "dot", "--steps", "5", "-o", tmp_path / "new folder")
    files = sorted((tmp_path / "new folder").iterdir())
    assert (done.stdout, [file.name for file in files]) == ("", ["step-0000.dot", "step-0001.dot", "step-0002.dot"])
    assert pictures(files[-1].read_text()) == {"step 2: done": "s(s(d0))"}


def test_a_failure_comes_after_the_pictures_before_it(atonce):
    done = atonce("show", FIB, "--as", "dot", "-e", "fib 1 `div` 0", "--steps", "99", status=1)
    assert "step 0" in pictures(done.stdout)
    assert "zero" in done.stderr


def test_drawing_makes_no_external_call(atonce):
    words = ["show", "--as", "dot", "-e", 'llm "hello"', "--steps", "99"]
    assert "only running the program" in atonce(*words, status=1).stderr


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
@pytest.mark.parametrize(
    "words", [[], ["--steps", "8"], ["-e", r"""("é\"\\&lt;\n", '\0', 7 ^ 9999)""", "--steps", "999"]]
)
def test_graphviz_reads_the_pictures(atonce, words):
    done = run("dot", "-Tcanon", stdin=atonce("show", FIB, "--as", "dot", *words).stdout, env={"LD_PRELOAD": None})
    assert (done.stderr, "digraph" in done.stdout) == ("", True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--as", "dott"], "did you mean 'dot'?"),
        (["--as", "bezoar"], "stages of Python programs"),
        (["--steps", "3"], "are for --as dot"),
        (["--as", "dot", "-o", "a.dot"], "the folder for --steps"),
        (["--as", "dot", "--steps", "many"], "--steps takes a whole number"),
        (["--as", "dot", "--steps", "1", "-o", FIB], "cannot make the folder"),
        (["--function", "fob"], "did you mean 'fib'?"),
    ],
)
def test_wrong_usage(atonce, words, message):
    assert message in atonce("show", FIB, *words, status=2).stderr
