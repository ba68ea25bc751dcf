"""atonce transform, as a user runs it. random_test.c checks that targets agree with their sources."""

import json

import pytest

from support.paths import EXAMPLES

FOLDER = EXAMPLES / "transform"
ROTATE = FOLDER / "rotate.hs"
DEFINE = "define g x = f (f x)\n"


def steps(atonce, path, expression):
    return json.loads(atonce("run", path, "-s", "lazy", "--no-optimize", "-e", expression, "--stats", "-").stderr)[
        "steps"
    ]


def test_the_thesis_example_gives_four_rules_and_half_the_steps(atonce, write):
    text = atonce("transform", ROTATE, FOLDER / "rotate.steps").stdout
    assert "g [] = []\ng (A : x) = C : g x\ng (B : x) = A : g x\ng (C : x) = B : g x\n" in text
    assert "twice letters = g letters\n" in text
    assert text.startswith(ROTATE.read_text().split("twice letters")[0])
    target = write("target.hs", text)
    assert atonce("run", target).stdout == atonce("run", ROTATE).stdout

    query = "length ({} (take 3000 (cycle [A, B, C])))"
    around = steps(atonce, ROTATE, query.format(""))
    before, after = (steps(atonce, path, query.format("twice")) - around for path in (ROTATE, target))
    assert after / before == pytest.approx(0.5, abs=0.01)


def test_a_pipeline_is_fused(atonce, write):
    source = FOLDER / "pipeline.hs"
    done = atonce("transform", source, FOLDER / "pipeline.steps", "--steps")
    assert "fused (x : xs)\n  | odd x = x * x + fused xs\n  | otherwise = fused xs\n" in done.stdout
    assert "unfold total\n   1  fused [] = 0\n" in done.stderr
    assert atonce("run", write("target.hs", done.stdout)).stdout == atonce("run", source).stdout


def test_tupling_makes_fibonacci_linear_and_an_average_one_pass(atonce, write):
    source = FOLDER / "tupling.hs"
    text = atonce("transform", source, FOLDER / "tupling.steps").stdout
    assert "fibs n = (x + y, x)\n  where (x, y) = fibs (n - 1)\n" in text
    assert "both (x : xs) = (x + y, 1 + z)\n  where (y, z) = both xs\n" in text
    target = write("target.hs", text)
    assert atonce("run", target).stdout == atonce("run", source).stdout
    assert steps(atonce, target, "fib 200") < 2.1 * steps(atonce, target, "fib 100")


TREES = """\
data Tree = Leaf Int | Node Tree Tree
weight (Leaf n) = n
weight (Node l r) = weight l + weight r
leaves (Leaf _) = 1
leaves (Node l r) = leaves l + leaves r
stats t = (weight t, leaves t)
mean ts = case ts of { t : _ -> weight t `div` leaves t }
"""
TUPLED = "define g t = (weight t, leaves t)\n"
SPLIT = TUPLED + "instantiate t = Leaf n | Node l r\n"


def test_a_tupled_function_is_called_once_for_each_part_and_lazily(atonce, write):
    script = SPLIT + "unfold weight\nunfold leaves\nfold g\nselect stats\nfold g\nselect mean\nfold g\n"
    text = atonce("transform", write("a.hs", TREES), "-", stdin=script).stdout
    assert text.count("= g l\n") == text.count("= g r\n") == 1
    query = "(stats undefined `seq` 0, snd (stats (Node (Leaf undefined) (Leaf 2))), mean [Node (Leaf 4) (Leaf 2)])"
    assert atonce("run", write("target.hs", text), "-e", query).stdout == "(0,2,3)\n"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        (TUPLED + "fold g", "no progress"),
        (SPLIT + "unfold weight\nfold g", "no instance of all the components"),
        (TUPLED + "define h t = g t", "'g' is tupled, and only a fold may call it"),
        ("define g t = (weight t, [leaves t])\ninstantiate t = Leaf n", "not every component"),
        ("define g t = (weight t, const (leaves t) (id (weight t)))\nfold g", "no progress"),
    ],
)
def test_unsafe_tupling_is_refused(atonce, write, script, message):
    assert message in atonce("transform", write("a.hs", TREES), "-", stdin=script, status=2).stderr


@pytest.mark.parametrize(
    ("function", "other"),
    [
        ("(* 2)", "(* 3)"),
        ("(\\(a, b) -> a * k)", "(\\(a, b) -> b * k)"),
        ("(\\y -> [z | z <- y])", "(\\y -> [k | z <- y])"),
    ],
)
def test_a_fold_finds_a_lambda_that_is_written_again(atonce, write, function, other):
    source = write("a.hs", f"same k xs = map {function} xs\ndifferent k xs = map {other} xs\n")
    script = f"define g k xs = map {function} xs\nselect {{}}\nfold g\n"
    assert "same k xs = g " in atonce("transform", source, "-", stdin=script.format("same")).stdout
    assert "no instance" in atonce("transform", source, "-", stdin=script.format("different"), status=2).stderr


def test_a_fold_without_progress_is_refused_with_the_rules(atonce, write):
    script = write("s.steps", DEFINE + "instantiate x = A : x\n\nfold g\n")
    done = atonce("transform", ROTATE, script, status=2)
    assert f"{script}:4:1: this fold makes no progress: it gives 'g (A : x) = g (A : x)'" in done.stderr
    assert "The current rules:\n   1  g (A : x) = f (f (A : x))\n" in done.stderr
    assert done.stdout == ""


def test_unfolding_what_is_not_needed_is_no_progress(atonce, write):
    source = write("a.hs", "first x _ = x\nagain y = again y\n")
    script = "define g x = first x (again x)\nunfold again\nfold g\n"
    assert "no progress" in atonce("transform", source, "-", stdin=script, status=2).stderr


def test_two_definitions_cannot_fold_into_each_other(atonce):
    script = DEFINE + "define h x = f (f x)\nfold g\nselect g\nfold h\n"
    assert ":5:1: this fold makes no progress" in atonce("transform", ROTATE, "-", stdin=script, status=2).stderr


def test_unfolding_keeps_an_argument_shared(atonce, write):
    source = write("a.hs", "square y = y * y\nslow n = n + 1\n")
    text = atonce("transform", source, "-", stdin="define g n = square (slow n)\nunfold square\n").stdout
    assert "g n = y * y\n  where y = slow n\n" in text


def test_the_rule_for_other_values_knows_what_they_are_not(atonce, write):
    source = write("a.hs", "down 0 = 0\ndown n = go n where go k = down (k - 1)\n")
    text = atonce("transform", source, "-", stdin="define g n = down n\ninstantiate n = 0\nunfold down\n").stdout
    assert "g 0 = 0\ng n = go n\n\ngo k = down (k - 1)\n" in text


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("unfold f", ":1:1: there are no rules to work on yet"),
        ("-- a comment\nunfodl f", ":2:1: 'unfodl' is not a step"),
        ("define f x = x", "there is a function 'f' already"),
        ("define reverse x = f x", "there is a function 'reverse' already"),
        ("define g (A : x) = x", "patterns come from 'instantiate'"),
        ("define g x =\n  f (f x", ":2:5: this '(' is not closed"),
        ("define g x = twize x", "did you mean 'twice'?"),
        (DEFINE + "unfold f", ":2:1: the arguments in 'f (f x)' do not say which equation applies"),
        (DEFINE + "unfold twice", "there is no call of 'twice'"),
        (DEFINE + "unfold f in 2", "there is no rule 2"),
        (DEFINE + "unfold f in 1 at 3", "there is no call 3"),
        (DEFINE + "unfold f twice", ":2:10: this does not belong here"),
        (DEFINE + "instantiate y = []", "there is no variable 'y'"),
        (DEFINE + "instantiate x = [] | Q", ":2:22: the constructor 'Q' is not defined"),
        (DEFINE + "instantiate x = y", "a constructor or a small literal"),
        (DEFINE + "fold f", "only what the script defines can be folded"),
        (DEFINE + "select f\nfold g", "there is no instance of 'f (f x)'"),
        ("define g x = A : f x\ninstantiate x = []", "does not begin by evaluating"),
        ("define g x y = f y ++ f x\ninstantiate x = []", "evaluates 'y' first"),
        ("define g x = maximum (1 : x)\nunfold maximum", "the library defines it with a helper"),
    ],
)
def test_a_step_that_does_not_apply_says_where_and_why(atonce, script, message):
    assert message in atonce("transform", ROTATE, "-", stdin=script, status=2).stderr
