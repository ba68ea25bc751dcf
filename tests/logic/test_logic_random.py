"""Random programs give what plain resolution gives: under every strategy, after random steps, and once specialized.

ATONCE_SEEDS=FIRST:END tries other programs.
"""

import os

import pytest
from random_clauses import Program, conjunction
from resolution import SHOW, replace, text, transcript, variables

SEEDS = range(*map(int, os.environ.get("ATONCE_SEEDS", "0:30").split(":")))
STRATEGIES = ["lazy", "memo", "auto", "name", "partial", "ultimate"]


def decided(clauses, goals):
    """Returns pairs of a call of show/2 and its output, for pairs of a goal to run and the goal that it stands for."""
    found = [(run, transcript(clauses, meant, ("t", "t", *variables(run)))) for run, meant in goals]
    return [(text(("show", run, ("t", "t", *variables(run)))), output) for run, output in found if output]


@pytest.fixture
def check(atonce, write):
    def run(program, cases, strategy, about=""):
        calls = "".join(f"case :- {call}.\n" for call, _ in cases)
        path = write("run.pl", f"{program}\n{SHOW}{calls}case.\n:- initialization(forall(case, true)).\n")
        printed = atonce("run", path, "-s", strategy, "--max-steps", 50_000_000, status=None)
        outputs = [each + "end\n" for each in printed.stdout.split("end\n")]
        for (call, expected), output in zip(cases, outputs, strict=False):
            assert output == expected, f"{about}\n{call}\n{program if about else ''}\n{printed.stderr[-500:]}"
        assert (printed.returncode, len(outputs)) == (0, len(cases) + 1), printed.stderr

    return run


@pytest.fixture(scope="module")
def many_programs():
    programs = [Program(seed) for seed in range(SEEDS.start * 4, SEEDS.stop * 4)]
    cases = [case for each in programs for case in decided(each.clauses, [(each.query(),) * 2 for _ in range(6)])]
    assert len(cases) > 2 * len(programs)
    assert sum("t(" in output for _, output in cases) > len(cases) / 4
    return "".join(each.text for each in programs), cases * 2  # the second round meets the rules of the first


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_gives_the_answers_of_resolution(check, many_programs, strategy):
    check(*many_programs, strategy)


def test_accepted_steps_keep_answers_and_termination(atonce, write, check):
    accepted = []
    for seed in SEEDS:
        program = Program(seed)
        source = write("source.pl", program.text)
        script, target, definitions = "", program.text, []

        def attempt(step, source=source):
            nonlocal script, target
            done = atonce("transform", source, write("steps", f"{script}{step}\n"), status=None)
            assert done.returncode in (0, 2), done.stderr
            if done.returncode == 0:
                script, target = f"{script}{step}\n", done.stdout
                accepted.append(step.split()[0])
            return done.returncode == 0

        for name in ("first", "second"):
            head, goals = program.definition(name)
            if not attempt(f"define {text((':-', head, conjunction(goals)))}" if head[1:] else "define"):
                continue
            definitions.append((head, conjunction(goals)))
            defined = [each[0][0] for each in definitions]
            called = [goal[0] for goal in goals if goal[0] in program.predicates] or program.predicates
            for _ in range(3):
                attempt(program.step(defined, called))
            attempt(f"fold {name}")
            attempt(f"select {program.random.choice(program.predicates)}\n{program.step(defined, program.predicates)}")
        goals = [program.query(name) for name in program.predicates * 2]
        goals += [program.instance(head) for head, _ in definitions * 5]
        cases = decided(program.clauses + definitions, [(goal, goal) for goal in goals])
        check(target, cases, STRATEGIES[seed % 2], f"seed {seed}:\n{program.text}\n{script}")
    assert accepted.count("unfold") > len(SEEDS) and accepted.count("fold") > len(SEEDS) / 6


def test_a_residual_program_gives_the_answers_of_its_goal(atonce, write, check):
    for seed in SEEDS:
        program = Program(seed)
        goals = program.pipeline()
        shown = [name for name in variables(("", *goals)) if name != "Z"]
        goal = replace(conjunction(goals), {"Z": "_Z"})
        source = write("source.pl", program.text)
        residual = atonce("specialize", source, "-e", text(goal), "--max-steps", 200_000).stdout
        pairs = []
        for _ in range(10):
            values = program.instance(("residual", *shown))
            meant = replace(goal, {"_Z": "Hidden", **dict(zip(shown, values[1:], strict=True))})
            pairs.append((values if shown else "residual", meant))
        about = f"seed {seed}:\n{program.text}\n{text(goal)}"
        check(residual, decided(program.clauses, pairs), STRATEGIES[seed % 2], about)
