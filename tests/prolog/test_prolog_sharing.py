"""Sharing in Prolog programs: growth, and the commands that show it."""

import json

import pytest

NAIVE = """\
fib(0, 0).
fib(1, 1).
fib(N, F) :- N > 1, A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB.

distance([], Ys, D) :- length(Ys, D).
distance([X|Xs], [], D) :- length([X|Xs], D).
distance([X|Xs], [Y|Ys], D) :-
    distance(Xs, [Y|Ys], A), distance([X|Xs], Ys, B), distance(Xs, Ys, C),
    ( X == Y -> Cost = 0 ; Cost = 1 ), D is min(min(A, B) + 1, C + Cost).

sum --> item, [+], sum.
sum --> item.
item --> [x].
item --> [open], sum, [close].
nest(0) --> !, [x].
nest(N) --> { M is N - 1 }, [open], nest(M), [close].

higher(N, F) :- ( N < 2 -> F = N ; A is N - 1, B is N - 2, maplist(higher, [A, B], Fs), sum_list(Fs, F) ).

noisy(N) :- ( N < 2 -> write('') ; A is N - 1, B is N - 2, noisy(A), noisy(B) ).

pair(N, f(X, Y, X, N), Y) :- fib(N, _).
"""


@pytest.fixture
def naive(write):
    return write("naive.pl", NAIVE)


def counted(atonce, *arguments):
    done = atonce("run", *arguments, "--stats", "-")
    return done.stdout, json.loads(done.stderr)


@pytest.mark.parametrize("strategy", ["memo", "auto"])
@pytest.mark.parametrize(
    ("goal", "answers"),
    [
        ("fib(90, F)", "F = 2880067194370816120\n"),
        ("higher(90, F)", "F = 2880067194370816120\n"),
        ("numlist(1, 40, _A), numlist(3, 42, _B), distance(_A, _B, D)", "D = 4\n"),
        ("phrase(nest(200), _Ts), phrase(sum, _Ts)", "true\n"),
        ("phrase(nest(200), _Ts, [+]), phrase(sum, _Ts)", "false\n"),
    ],
)
def test_naive_programs_become_polynomial(atonce, naive, strategy, goal, answers):
    assert atonce("run", naive, "-e", goal, "-s", strategy, "--max-steps", "1000000").stdout == answers


def test_lazy_derives_nothing(atonce, naive):
    assert counted(atonce, naive, "-e", "fib(15, F)", "-s", "lazy")[1]["rules"] == 0


@pytest.mark.parametrize("flags", [["--max-rules", "3"], ["--max-level", "2"], ["--share", "higher/2"]], ids=" ".join)
def test_bounds_cost_steps_and_keep_the_answer(atonce, naive, flags):
    output, bounded = counted(atonce, naive, "-e", "fib(16, F)", "-s", "memo", *flags)
    assert output == "F = 987\n"
    assert bounded["steps"] > counted(atonce, naive, "-e", "fib(16, F)", "-s", "memo")[1]["steps"]


def test_share_must_name_a_predicate(atonce, naive):
    assert "did you mean 'fib'?" in atonce("run", naive, "--share", "fob", status=2).stderr


def test_rules_are_listed_as_facts(atonce, naive):
    listing = atonce("rules", naive, "-e", "pair(5, _, _), once(sum([x], _)), \\+ item([y], _)").stdout
    for rule in ["fib(5,5).", "pair(5,f(A,B,A,5),B).", "sum([x],[]).", "item([y],A) :- fail."]:
        assert f"  {rule}" in listing
    only = atonce("rules", naive, "-e", "pair(5, _, _)", "--function", "pair").stdout
    assert "fib(" not in only


def test_a_store_answers_a_later_run_until_the_program_changes(atonce, write, naive, tmp_path):
    flags = ["-e", "pair(200, P, y), fib(100, F), P = f(x, _, _, _)", "--store", tmp_path / "store"]
    first, cold = counted(atonce, naive, *flags)
    again, warm = counted(atonce, naive, *flags)
    assert first == again == "P = f(x,y,x,200), F = 354224848179261915075\n"
    assert warm["steps"] < 50 < cold["steps"]
    write("naive.pl", NAIVE.replace("fib(1, 1)", "fib(1, 0)"))
    assert counted(atonce, naive, *flags)[0] == "P = f(x,y,x,200), F = 0\n"


def test_explain_says_what_is_shared_and_why_not(atonce, naive):
    assert "calls were replayed" in atonce("explain", naive, "-e", "fib(500, _)").stdout
    text = atonce("explain", naive, "-e", "noisy(22)").stdout
    assert "no: its calls have effects" in text
    assert "naive.pl:20" in text
    assert "Try -s auto" in atonce("explain", naive, "-e", "fib(22, _)", "-s", "lazy").stdout


def test_compare_runs_each_strategy(atonce, naive):
    table = atonce("compare", naive, "-e", "fib(12, F)").stdout
    assert all(strategy in table for strategy in ("lazy", "memo", "auto"))


def test_rules_last_from_line_to_line_at_the_prompt(atonce, naive):
    done = atonce("repl", naive, stdin="fib(10, F)\nthrow(x)\nfib(3, G).\n:rules fib\n", status=None)
    assert "F = 55\n" in done.stdout
    assert "G = 2\n" in done.stdout
    assert "fib(10,55)." in done.stdout
