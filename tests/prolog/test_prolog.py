"""Running Prolog programs: output, goals, errors, refusals and sizes. Each .out file is what SWI-Prolog printed."""

from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parent / "programs"
WAYS = [["-s", "lazy"], ["-s", "memo"], ["-s", "auto"]]


@pytest.fixture
def ask(atonce, write):
    def run(goal, *flags, text="", status=0):
        return atonce("run", write("a.pl", text), "-e", goal, *flags, status=status)

    return run


@pytest.mark.parametrize("flags", WAYS, ids=" ".join)
@pytest.mark.parametrize("program", sorted(PROGRAMS.glob("*.pl")), ids=lambda path: path.stem)
def test_prints_what_swi_prolog_prints(atonce, program, flags):
    assert atonce("run", program, *flags).stdout == program.with_suffix(".out").read_text()


@pytest.mark.parametrize("flags", [["-s", "name"], ["-s", "ultimate"], ["--no-native"]], ids=" ".join)
def test_the_other_ways_agree(atonce, flags):
    program = PROGRAMS / "repeated_calls.pl"
    assert atonce("run", program, *flags).stdout == program.with_suffix(".out").read_text()


@pytest.mark.parametrize(
    ("goal", "answers"),
    [
        ("member(X, [1, 'a b']), Y = [X]", "X = 1, Y = [1]\nX = 'a b', Y = ['a b']\n"),
        ("member(1, [1, 1]).", "true\ntrue\n"),
        ("fail", "false\n"),
        ("X = Y, Z = f(X, W), _Hidden = 1", "X = Y, Z = f(X,W)\n"),
        ("X = (a :- b, c)", "X = (a:-b,c)\n"),
        ("write(hello)", "hello\ntrue\n"),
        ("_X = f(_X), _Y = f(f(_Y)), _X = _Y, _X == _Y", "true\n"),
    ],
)
def test_a_goal_prints_a_line_for_each_answer(ask, goal, answers):
    assert ask(goal, text=":- initialization(write(skipped)).").stdout == answers


def test_directives_run_in_order_and_initialization_last(atonce, write):
    text = ":- initialization(write(c)).\n:- write(a).\n:- fail.\n:- write(b).\n"
    done = atonce("run", write("a.pl", text))
    assert done.stdout == "abc"
    assert "a.pl:3:4: this goal has failed" in done.stderr


def test_an_error_does_not_keep_later_directives_from_running(atonce, write):
    done = atonce("run", write("a.pl", ":- throw(one).\n:- write(b).\n:- throw(two).\n"), status=1)
    assert done.stdout == "b"
    assert "a.pl:1:4: uncaught exception one" in done.stderr
    assert "a.pl:3:4: uncaught exception two" in done.stderr


@pytest.mark.parametrize("status", [0, 7])
def test_halt_ends_the_run(atonce, write, status):
    text = f":- write(a), catch(halt({status}), _, true).\n:- write(b).\n"
    assert atonce("run", write("a.pl", text), status=status).stdout == "a"


def test_a_program_replaces_a_library_predicate_only_for_itself(ask):
    text = "append(_, _, mine).\nforall(a, b).\n:- dynamic none/1.\n"
    assert ask("append(a, b, X), union([1], [2], Y), forall(P, Q), \\+ none(_)", text=text).stdout == (
        "X = mine, Y = [1,2], P = a, Q = b\n"
    )


def test_a_program_on_standard_input_is_recognised(atonce):
    assert atonce("run", "-", "-e", "p(X)", stdin="p(1).\n").stdout == "X = 1\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("apend([], [], _)", "2:9: unknown predicate apend/3; did you mean 'append/3'?"),
        ("true, main(1)", "2:15: unknown predicate main/1; did you mean 'main/0'?"),
        ("G = mian, G", "2:19: unknown predicate mian/0; did you mean 'main/0'?"),
        ("catch(_ is a, other, true)", "2:15: uncaught error type_error(evaluable,a/0)"),
        ("maplist(mian, [1])", "2:9: unknown predicate mian/1"),
        ("true, length(_, a)", "2:15: uncaught error type_error(integer,a)"),
        ("fail", "1:19: this goal has failed"),
    ],
)
def test_an_error_in_the_run_has_its_place(atonce, write, body, message):
    path = write("a.pl", f":- initialization(main).\nmain :- {body}.\n")
    assert f"a.pl:{message}" in atonce("run", path, status=1).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p :- assertz(q).", "1:6: atonce does not have assert, retract or clause/2, so assertz/1 cannot run"),
        (":- G = assertz(q), catch(G, _, true).", "so assertz/1 cannot run"),
        ("p(1.5).", "1:3: atonce does not have floats"),
        (":- _ is 1 / 2.", "1:4: atonce does not have floats"),
        (":- _ is sqrt(4).", "1:4: atonce does not have floats"),
        ('p("text").', "1:3: atonce does not have strings"),
        ("p :- string_concat(a, b, _).", "1:6: atonce does not have strings"),
        (":- module(m, []).", "1:4: atonce does not have modules"),
        ("p :- lists:append(_, _, _).", "1:6: atonce does not have modules"),
        (":- use_module(library(clpfd)).", "1:15: atonce does not have constraints"),
        ("p :- dif(_, a).", "1:6: atonce does not have constraints"),
        (":- table p(_, lattice(or/3)).", "1:15: atonce does not have this mode"),
        (":- table p.", "1:10: expected Name/Arity"),
        (":- table p/1.\np(X) :- findall(Y, p(Y), X).\n:- p(_).", "a table that is still being evaluated"),
        (":- X = f(X), copy_term(X, _).", "atonce does not have cyclic terms"),
        ("length(a, b).", "1:1: length/2 is built in"),
        ("p :- 1.", "1:6: this stands where a goal must"),
        ("1.", "1:1: the head of a clause"),
        pytest.param("p :- " + " ; ".join(["a"] * 3000) + ".", "split it", id="many branches"),
        pytest.param("p([" + ",".join(["_"] * 3000) + "]).", "2047 variables", id="many variables"),
    ],
)
def test_what_is_lacking_is_refused_by_name(atonce, write, text, message):
    assert message in atonce("run", write("a.pl", text), status=2).stderr


LOOPS = """
count(0) :- !.
count(N) :- step(N, M), count(M).
step(N, M) :- member(D, [1, 2]), M is N - D, !.
guarded(N) :- ( N =:= 0 -> ! ; catch(step(N, M), _, fail), guarded(M) ).
indexed(N) :- tag(N, T), next(N, T).
tag(N, T) :- ( N > 0 -> T = more ; T = done ).
next(N, more) :- M is N - 1, indexed(M).
next(_, done).
grow(X) :- grow(f(X)), true(X).
"""


@pytest.mark.parametrize("strategy", ["lazy", "memo", "auto"])
def test_last_calls_take_constant_space(ask, strategy):
    goal = "count(400000), guarded(400000), indexed(400000)"
    assert ask(goal, "-s", strategy, "--max-memory", "16M", text=LOOPS).stdout == "true\n"


@pytest.mark.parametrize(
    ("goal", "flags", "message"),
    [
        ("catch(grow(a), _, true)", ["--max-memory", "30M"], "out of memory"),
        ("catch((repeat, fail), _, true)", ["--max-steps", "100000"], "limit of 100000 steps"),
        ("_ is 7 ** (7 ** 30)", [], "out of memory"),
        ("between(1, inf, _N), atom_concat(a, _N, _), fail", ["--max-memory", "20M"], "out of memory"),
        ("_X = _X + 1, _ is _X", ["--max-memory", "30M"], "out of memory"),
    ],
)
def test_a_limit_ends_the_run_and_is_not_caught(ask, goal, flags, message):
    assert message in ask(goal, *flags, text=LOOPS, status=3).stderr


def test_large_clauses_and_predicates(ask):
    facts = "".join(f"fact({n}, k{n % 50}).\n" for n in range(3000))
    steps = ", ".join(f"X{n + 1} is X{n} + 1" for n in range(1500))
    text = f"{facts}long(X0, X1500) :- {steps}.\nlist(X, [{'X,' * 20000}X]).\n"
    goal = "fact(2999, K), aggregate_all(count, fact(_, k7), C), long(0, N), list(a, _L), length(_L, M)"
    assert ask(goal, text=text).stdout == "K = k49, C = 60, N = 1500, M = 20001\n"


def test_wide_heads_and_long_sums(ask):
    nested = ", ".join(f"f(g(X{n}), a)" for n in range(1000))
    wide = "w(" + ", ".join(["1"] * 20000) + ")"
    text = f"head({nested}).\nwide({wide}).\nwide(other).\nsum(X, S) :- S is {'min(X, 2) + ' * 1500}0.\n"
    goal = "functor(_H, head, 1000), _H, arg(1000, _H, f(_, A)), once(wide(_W)), wide(_W), sum(1, S)"
    assert ask(goal, text=text).stdout == "A = a, S = 1500\n"
