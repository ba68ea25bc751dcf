"""Which calls are in flight together. A meeting that is not attended by all fails the script."""

import pytest

from support.paths import EXAMPLES

SHAPES = {
    "prints between": "for n in range(3):\n    print(meet(n))",
    "a tuple that grows": "found = ()\nfor n in (1, 2, 3):\n    found += (meet(n),)\nprint(found)",
    "while": "n = 0\nwhile n < 3:\n    n += 1\n    print(meet(n))",
    "enumerate and zip": "for i, (a, b) in enumerate(zip('abc', 'x y z'.split())):\n    print(meet(f'{i}{a}{b}'))",
    "an undecided branch": "for n in range(3):\n    if slow(n >= 0):\n        print(meet(n))",
    "continue": "for n in range(4):\n    if slow(n == 1):\n        continue\n    print(meet(n))",
    "after a loop with break": "for n in range(9):\n    if meet(True):\n        break\nprint(meet(1), meet(2))",
    "early return": "def one(n):\n    if slow(n) < 0:\n        return None\n    return meet(n)\n"
    "for n in range(3):\n    print(one(n))",
    "list comprehension": "print([meet(n) for n in [1, 2, 3]])",
    "filtered comprehension": "print({n: meet(str(n)).strip() for n in range(4) if slow(n)})",
    "generator for join": "print('-'.join(meet(word).upper() for word in ('a', 'b', 'c')))",
    "generator for sum": "print(sum(meet(n) for n in range(3)))",
    "closure over a result": "def each(n):\n    first = slow(n)\n    def second():\n        return meet(first)\n"
    "    print(second())\nfor n in range(3):\n    each(n)",
    "pending callee": "def one(n):\n    return meet(n)\nfor n in range(3):\n    print((one, one)[slow(1)](n=n))",
    "starred": "def one(*rest):\n    return meet(*rest)\nfor n in range(3):\n    print(one(*(n, n)))",
    "module attribute": "for n in range(3):\n    print(holder.meet(n))",
    "method": "for n in range(3):\n    print(AGENT.ask(n))",
    "frozen argument": "for n in range(3):\n    print(meet(POINT.x, POINT, Colour))",
    "returned list": "def turn(n):\n    return [{'n': k} for k in range(n)]\n"
    "for n in range(3):\n    print(meet(n, turn(n)))",
    "temporary list": "for n in range(3):\n    print(meet(n, [{'role': 'user'}]))",
}
SETTING = """
import dataclasses, enum, types
meet = unordered(meeting(3))
holder = types.ModuleType("holder")
vars_of_holder = holder.__dict__
vars_of_holder["meet"] = meet
Colour = enum.Enum("Colour", "RED")
POINT = dataclasses.make_dataclass("Point", ["x"], frozen=True)(1)
class Agent:
    def ask(self, n):
        return meet(n)
AGENT = Agent()
"""


@pytest.mark.parametrize("shape", SHAPES)
def test_three_calls_meet(script, shape):
    body = "".join(f"    {line}\n" for line in SHAPES[shape].splitlines())
    assert script(f"{SETTING}def main():\n{body}main()\n").stats["fallbacks"] == 0


@pytest.mark.parametrize("flags", [(), ("-s", "auto")])
def test_a_script_overlaps_its_own_statements(script, flags):
    source = """
        meet = unordered(meeting(3))
        for n in range(2):
            answer = meet(n)
            print(answer)
        print(meet(2))
    """
    assert script(source, *flags).stdout == "0\n1\n2\n"


def test_a_method_of_a_class_in_the_script_knows_the_whole_file(script):
    source = """
        meet, PREFIX = unordered(meeting(2)), "p"
        class Agent:
            def ask(self, n):
                return meet(PREFIX + str(n)) if n >= 0 else time.sleep(0)
        agent = Agent()
        for n in range(2):
            print(agent.ask(n))
    """
    assert script(source).stdout == "p0\np1\n"


def test_reads_overlap_between_writes(script):
    source = """
        state, meet = [0], meeting(2)
        @readonly
        def read():
            return meet(state[0])
        @sequential
        def write(n):
            state[0] = n
        def main():
            before = read(), read()
            write(slow(5))
            return before, read(), read()
        print(main())
    """
    assert script(source).stdout == "((0, 0), 5, 5)\n"


def test_an_unordered_call_starts_before_an_earlier_sequential_one(script):
    source = """
        meet = meeting(2)
        first, second = sequential(meet), unordered(meet)
        def main():
            return first(1), second(2)
        print(main())
    """
    assert script(source).stdout == "(1, 2)\n"


def test_async_externals_share_a_loop_and_can_still_be_awaited(script):
    source = """
        import asyncio
        barrier = asyncio.Barrier(3)
        @unordered
        async def meet(n):
            await asyncio.wait_for(barrier.wait(), 30)
            return n
        @unordered
        async def double(n):
            return 2 * n
        def handed_on(n):
            return double(n)
        print([meet(n) for n in range(3)], asyncio.run(double(4)), asyncio.run(handed_on(5)))
    """
    assert script(source).stdout == "[0, 1, 2] 8 10\n"


def test_a_function_of_the_script_can_be_annotated_by_name(script):
    source = """
        inner = meeting(3)
        def meet(n):
            return inner(n)
        for n in range(3):
            print(meet(n))
    """
    assert script(source, "--unordered", "__main__.meet").stats["calls"] == 3


def test_equal_pure_calls_are_made_once(script):
    stats = script("square = pure(lambda n: n * n)\nprint([square(n % 2) for n in range(6)])").stats
    assert (stats["calls"], stats["calls_shared"]) == (2, 4)


def test_tree_of_thoughts_takes_two_rounds_a_step(atonce, python, write, tmp_path):
    source = """
import itertools, sys, threading
from atonce import Run
sys.path.insert(0, sys.argv[1])
import tree_of_thoughts as example

sha256, prompts, meetings = example.sha256, [], {}
example.LATENCY = 0

def search(schedule, trace, on_call):
    example.sha256 = lambda prompt: (on_call(prompt), sha256(prompt))[1]
    with Run(schedule=schedule, trace=trace):
        return example.tree_of_thoughts("search")

in_order = search("sequential", sys.argv[2], prompts.append)
rounds = [list(calls) for _, calls in itertools.groupby(prompts, lambda prompt: prompt.startswith(b"Score"))]
for calls in rounds:
    meetings |= dict.fromkeys(calls, threading.Barrier(len(calls), timeout=30))
print(search("dataflow", sys.argv[3], lambda prompt: meetings[prompt].wait()) == in_order, len(rounds))
"""
    traces = tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    assert python("-B", write("rounds.py", source), EXAMPLES, *traces).stdout.endswith("True 6\n")
    atonce("check", *traces)
