"""atonce transform and atonce specialize on clauses, as a user runs them, and the programs in examples/logic."""

import json
import shutil

import pytest

from support.paths import EXAMPLES
from support.process import run

FOLDER = EXAMPLES / "logic"
OUTPUTS = {
    "append3": "[a,b,c,d,e]\n",
    "matcher": "found\nabsent\n",
    "interpreter": "ancestor(oak,ash)\nancestor(oak,elm)\nancestor(oak,fir)\nfactorial(20,2432902008176640000)\n"
    "reversed([a,b,c],[],[c,b,a])\n",
    "pda": "up\n",
}
RULES = """\
:- table path/2.
path(X, X).
app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
colour(red).
colour(blue).
first(X) :- colour(X), !.
either(X) :- first(X).
either(green).
loop(X) :- loop(X).
same(X, X).
"""


def steps(atonce, path, goal, strategy="lazy"):
    return json.loads(atonce("run", path, "-s", strategy, "-e", goal, "--stats", "-").stderr)["steps"]


def clauses(text):
    return " ".join(" ".join(line for line in text.splitlines() if not line.startswith("%")).split())


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_example_and_its_residual_program_print_the_same(atonce, write, name):
    assert atonce("run", FOLDER / f"{name}.pl").stdout == OUTPUTS[name]
    residual = atonce("specialize", FOLDER / f"{name}.pl", "-e", "main", "--max-steps", 1_000_000).stdout
    path = write("residual.pl", residual)
    assert atonce("run", path).stdout == OUTPUTS[name]
    if shutil.which("swipl"):
        assert run("swipl", "-q", "-g", "true", "-t", "halt", path).stdout == OUTPUTS[name]


@pytest.mark.parametrize(
    "command", [("transform", FOLDER / "append3.steps"), ("specialize", "-e", "join(Xs, Ys, Zs, All)")], ids=str
)
def test_three_lists_are_joined_in_one_pass(atonce, write, command):
    source = FOLDER / "append3.pl"
    target = write("target.pl", atonce(command[0], source, *command[1:]).stdout)
    goal = "join([a,b], [c], [d], All)"
    assert atonce("run", target, "-e", goal).stdout == "All = [a,b,c,d]\n"

    def cost(path):
        short, long = (steps(atonce, path, f"join({[0] * length}, [], [], _)") for length in (100, 300))
        return long - short

    assert cost(target) / cost(source) == pytest.approx(0.5, abs=0.05)


def test_the_specialized_matcher_does_not_go_back(atonce, write):
    source = FOLDER / "matcher.pl"

    def costs(length):
        pattern = str([0] * length + [1])
        residual = write("kmp.pl", atonce("specialize", source, "-e", f"occurs({pattern}, Text)").stdout)
        return [steps(atonce, path, f"occurs({pattern}, {[0] * 500 + [1]})") for path in (source, residual)]

    (naive_short, short), (naive_long, long) = costs(3), costs(30)
    assert naive_long > 4 * naive_short
    assert long < 1.1 * short


def test_the_matcher_repeats_no_test_that_has_failed(atonce):
    text = atonce("specialize", FOLDER / "matcher.pl", "-e", "occurs([a,a,b], Text)").stdout
    assert "match_1([T|Ts]) :- ( a == T -> match_3(Ts) ; match_2(Ts) )." in clauses(text)


def test_the_interpreter_is_specialized_away(atonce):
    text = atonce("specialize", FOLDER / "interpreter.pl", "-e", "solve(factorial(N, F))").stdout
    assert clauses(text) == (
        "residual(0, 1). residual(N, F) :- N > 0, M is N-1, residual(M, G), F is N*G. "
        "solve(factorial(N, F)) :- residual(N, F)."
    )
    done = atonce("specialize", FOLDER / "interpreter.pl", "-e", "solve(reversed(Xs, [], Ys))")
    assert "solve_1([X|Xs], V, Y" in done.stdout
    assert "rule(" not in done.stdout
    assert done.stderr == "atonce: generalised the calls of solve/1 that keep growing\n"


def test_sharing_makes_the_automaton_linear(atonce):
    def growth(strategy, small, large):
        before, after = (steps(atonce, FOLDER / "pda.pl", f"run({n}, up)", strategy) for n in (small, large))
        return after / before

    assert growth("lazy", 11, 12) > 1.6
    assert growth("memo", 200, 400) < 2.2
    assert growth("auto", 200, 400) < 2.5


@pytest.mark.parametrize(
    ("program", "goal", "query", "answer"),
    [
        ("up(N, N). up(N, M) :- K is N + 1, up(K, M).", "up(0, M)", "once(residual(7))", "true"),
        ("grow(X) :- grow(f(X, X)).", "( Y = 1 ; grow(a) )", "once(residual(Y))", "Y = 1"),
        ("sq(X, Y) :- Z is X * X, ( Y = Z ; sq(Z, Y) ).", "sq(2, Y)", "once(residual(256))", "true"),
        ("c(0) :- !. c(N) :- M is N - 1, c(M).", "c(100000)", "residual", "true"),
        ("d(X, Y) :- Y is X // 0.", "catch(d(1, _), error(E, _), true)", "residual(E)", "E = evaluation_error("),
        ("same(X, X).", "same(X, f(X)), Y = a", "residual(a, Y)", "false"),
        ("t(X) :- var(X), X = a.", "t(X)", "residual(a)", "false"),
        ("t(X) :- X \\== a, X = a, X == a.", "t(X)", "residual(X)", "X = a"),
        ("t(X) :- ( X == f(L) -> fail ; L = a, X == f(a) ).", "t(X)", "residual(f(a))", "true"),
        ("t(G) :- G. u(1).", "t(G)", "residual(u(X))", "X = 1"),
        (":- op(200, xfy, of). t(a of B, B).", "t(X, b of c)", "residual(X), X == a of b of c", "X = a of b of c"),
        (":- table p/1. p(X) :- p(X). p(1). t(X) :- p(X).", "t(X)", "residual(X)", "X = 1"),
        ("s --> [a], s. s --> [].", "s(L, [])", "residual([a,a])", "true"),
        ("residual(1).", "residual(X)", "residual_1(X)", "X = 1"),
    ],
)
def test_specializing_ends_and_keeps_the_answer(atonce, write, program, goal, query, answer):
    text = atonce("specialize", write("source.pl", program), "-e", goal, "--max-steps", 500_000).stdout
    assert atonce("run", write("residual.pl", text), "-e", query, status=None).stdout.startswith(answer)


def test_main_and_output_and_the_smallest_bounds(atonce, tmp_path):
    path = tmp_path / "residual.pl"
    main = "join([a], [b], [c], L), write(L)"
    for bound in ("--max-steps", "--max-versions"):
        atonce("specialize", FOLDER / "append3.pl", "-e", "join(A, B, C, D)", "--main", main, bound, 1, "-o", path)
        assert atonce("run", path).stdout == "[a,b,c]"


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("define g(X) :- colour(X)\nfold g", "2:1: this fold makes no progress: it gives 'g(X) :- g(X)'"),
        ("define g(X) :- colour(X), loop(X)\nunfold loop\nfold g", "3:1: this fold makes no progress"),
        ("define g(X) :- app(X, X, Y)\ndefine h(X, Y) :- app(X, X, Y)\nfold g", "'g' hides its variable Y"),
        ("define g(X) :- same(X, Y)\ndefine h(X) :- same(X, a)\nfold g", "would change the answers"),
        ("define g(X, Y) :- app(X, _, X), colour(Y)\nunfold colour", "changes the order of answers"),
        ("select either\nunfold first", "its cut would also remove this rule's other choices"),
        ("define g(X) :- colour(X), !", "a definition cannot have a cut"),
        ("define g(X) :- same(X, f(X))\nunfold same", "a term that contains itself"),
        ("define g(X) :- path(X, a)\nunfold path", "since it is tabled"),
        ("select either\nfold first", "'first' is not a definition of this script"),
        ("define g(X) :- g(X)", "cannot use itself"),
        ("define colour(X) :- loop(X)", "the name 'colour' is in use"),
        ("\ndefine g(X) :-\n  color(X)", "3:3: the program has no color/1; did you mean 'colour'?"),
        ("define g(X) :- colour(X) loop(X)", "1:26: syntax error"),
        ("select eiter", "did you mean 'either'?"),
        ("unfold app", "start with define or select"),
        ("select app\nunfold app in 3", "there is no rule 3"),
        ("select app\nunfold app at", "write this step as: unfold NAME [at CALL] [in RULE]"),
    ],
)
def test_a_step_is_refused_with_its_reason(atonce, write, script, reason):
    done = atonce("transform", write("rules.pl", RULES), "-", stdin=script, status=2)
    assert reason in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        (":- module(m, []).", "1:4: no program can be derived from one that has modules"),
        (":- consult(other).", "loads another file"),
        ("p(X) :- X = f(a), setarg(1, X, b).", "1:19: no program can be derived from one that uses setarg/3"),
        ("X is X.", "a clause cannot define 'is', which is built in"),
        ("p(a, b).", "the program has no p/1; did you mean p/2?"),
    ],
)
def test_a_program_that_cannot_be_specialized_is_refused(atonce, write, program, reason):
    assert reason in atonce("specialize", write("a.pl", program), "-e", "p(X)", status=2).stderr


def test_a_binding_does_not_pass_a_test_or_an_effect(atonce, write):
    script = "define g(X) :- var(X), % not yet bound\n  write(X), same(X, a)\nunfold same -- stays behind\n"
    done = atonce("transform", write("rules.pl", RULES), "-", "--steps", stdin=script)
    assert done.stderr.endswith("unfold same\n   1  g(X) :- var(X), write(X), X = a.\n")
    assert done.stdout.startswith(RULES)


def test_a_long_list_in_the_source_is_copied(atonce, write):
    source = write("long.pl", f"data({list(range(50_000))}).\nsize(N) :- data(L), length(L, N).\n")
    residual = write("residual.pl", atonce("specialize", source, "-e", "size(N)").stdout)
    assert atonce("run", residual, "-e", "size(N)").stdout == "N = 50000\n"
