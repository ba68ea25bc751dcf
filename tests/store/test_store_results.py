"""Which results a later run takes from the store."""

import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.paths import COMMAND
from support.postgres import query
from support.process import started
from support.provider import PATIENCE, Provider, answer, refusal, silence, together

SAMPLES = """
from atonce import ai
for _ in range({count}):
    print(ai.chat("sample"))
"""


def test_pure_results_are_always_reused_and_unordered_ones_on_resume(stored_run, provider):
    program = "from atonce import ai\nprint(ai.embed('abc'), ai.chat('a')[:1])"
    for options, requests in [((), 2), ((), 3), (("--resume",), 3)]:
        assert stored_run(program, *options).stdout == "[3.0, 0.5] A\n"
        assert len(provider.requests) == requests


@pytest.mark.parametrize("schedule", ["ahead", "dataflow", "sequential"])
def test_thirty_samples_stay_thirty_different_answers(stored_run, provider, schedule):
    first = stored_run(SAMPLES.format(count=20), "--schedule", schedule).stdout.splitlines()
    second = stored_run(SAMPLES.format(count=30), "--resume", "--schedule", schedule).stdout.splitlines()
    assert second[:20] == first
    assert len(set(second)) == len(provider.requests) == 30


def test_samples_through_a_users_function_stay_different(stored_run, provider):
    program = """
    from atonce import ai, unordered

    @unordered
    def llm(prompt):
        return ai.chat(prompt) + ", " + ai.chat("again")

    for _ in range(3):
        print(llm("sample"))
    """
    provider.plan(answer, answer, answer, refusal(400))
    assert stored_run(program, "--schedule=sequential", status=1).stdout == "SAMPLE #1, AGAIN #2\n"
    resumed = stored_run(program, "--schedule=sequential", "--resume").stdout
    assert resumed == "SAMPLE #1, AGAIN #2\nSAMPLE #3, AGAIN #5\nSAMPLE #6, AGAIN #7\n"


def test_the_calls_of_a_decorated_function_are_numbered_across_its_runs(python, write, store, provider):
    program = f"""
from atonce import ai, opportunistic

@opportunistic(store={str(store)!r}, resume=True)
def sample():
    return ai.chat("a")

print(sample(), sample())
"""
    for _ in range(2):
        assert python(write("program.py", program)).stdout == "A #1 A #2\n"


def test_a_failure_is_not_kept_and_takes_no_number(stored_run, provider):
    program = """
    from atonce import ai
    try:
        print(ai.chat("a"))
    except ai.Error:
        print(ai.chat("a"))
    """
    provider.plan(refusal(400))
    assert stored_run(program).stdout == stored_run(program, "--resume").stdout == "A #2\n"


def test_answers_that_came_before_the_program_failed_are_kept(stored_run, provider):
    program = """
    from atonce import ai
    answers = [ai.chat(prompt) for prompt in "abc"]
    print(answers[{place}][0])
    """
    stored_run(program.format(place=3), status=1)
    assert stored_run(program.format(place=2), "--resume").stdout == "C\n"
    assert len(provider.requests) == 3


@pytest.mark.races("the first answer frees a place while the program fails")
@pytest.mark.parametrize("schedule", ["ahead", "dataflow"])
def test_a_failed_run_waits_for_the_answers_in_flight_but_makes_no_more_calls(
    stored_run, write, store, provider, schedule
):
    program = """
from atonce import ai
ai.configure(limit=3)

def main():
    for prompt in "abcdefgh":
        print(ai.chat(prompt)[{place}])

main()
"""
    has_failed = threading.Event()

    def only_the_first_at_once(exchange):
        if exchange.prompt == "a" or has_failed.wait(PATIENCE):
            answer(exchange)

    provider.plan(*[together(3, only_the_first_at_once)] * 3)
    provider.usual = only_the_first_at_once
    command = [COMMAND, "run", write("program.py", program.format(place=99)), "--store", store, "--schedule", schedule]
    with started(command, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("IndexError") for line in process.stderr)
        has_failed.set()
        process.wait(PATIENCE)
    assert len(provider.requests) in (3, 4)  # the first answer frees a place before the program fails on it
    assert stored_run(program.format(place=0), "--resume").stdout.split() == list("ABCDEFGH")
    assert len(provider.requests) == 8


def test_ctrl_c_does_not_wait(write, store, provider):
    program = write("two.py", "from atonce import ai\nprint(ai.chat('a'), ai.chat('b'))")
    both_asked = threading.Event()
    provider.usual = together(2, lambda exchange: (both_asked.set(), silence(exchange)))
    with started([COMMAND, "run", program, "--store", store], stderr=subprocess.PIPE, text=True) as process:
        assert both_asked.wait(PATIENCE)
        process.send_signal(signal.SIGINT)
        assert "waiting to store" not in process.communicate(timeout=PATIENCE)[1]


def test_a_whole_stream_is_replayed_and_a_broken_one_is_not(stored_run, provider):
    def broken(exchange):
        exchange.begin_events()
        exchange.send_piece("half")
        exchange.hang_up()

    program = "from atonce import ai\nprint(list(ai.stream('a b')))"
    provider.plan(broken)
    stored_run(program, status=1)
    for _ in range(2):
        assert stored_run(program, "--resume").stdout == "['A', ' B', ' #2']\n"


def test_the_server_and_the_model_are_part_of_the_key_and_the_api_key_is_not(stored_run, provider):
    program = """
    from atonce import ai, unordered

    @unordered
    def llm(prompt):
        return ai.chat(prompt)

    print(ai.chat("a")[0], llm("b")[0])
    """
    stored_run(program)
    stored_run(program, "--resume", env={"OPENAI_API_KEY": "a-new-key"})
    assert len(provider.requests) == 2
    stored_run(program, "--resume", env={"OPENAI_MODEL": "large"})
    assert len(provider.requests) == 4
    with Provider() as other:
        stored_run(program, "--resume", env={"OPENAI_BASE_URL": other.url})
    assert len(other.requests) == 2


def test_replies_of_the_openai_package_are_kept(stored_run, provider):
    pytest.importorskip("openai")
    program = """
    import openai
    reply = openai.OpenAI().chat.completions.create(model="m", messages=[{"role": "user", "content": "a"}])
    print(type(reply).__name__, reply.choices[0].message.content, reply.usage.total_tokens)
    """
    for _ in range(2):
        done = stored_run(program, "--resume", "--unordered", "openai.resources.chat.completions.Completions.create")
        assert (done.stdout, done.stderr) == ("ChatCompletion A #1 10\n", "")


def test_several_processes_share_one_store(atonce, write, store, provider):
    program = write("many.py", "import sys\nfrom atonce import ai\nfor i in range(40): ai.embed(f'{sys.argv[1]} {i}')")

    def embed_all(name):
        return atonce("run", program, "--store", store, "--", name).stderr

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(embed_all, "abcd")) == [""] * 4
    assert embed_all("c") == ""
    assert len(provider.requests) == 160
    assert query(store, "SELECT count(*) FROM entries") == [(160,)]


POOL = """
    import multiprocessing, os
    from atonce import unordered

    @unordered
    def sample(prompt):
        return os.urandom(8).hex()

    def work(_):
        barrier.wait()  # so each worker has one job
        return [sample("a") for _ in range(5)]

    context = multiprocessing.get_context("fork")
    barrier = context.Barrier(3)
    answers = [sample("a")]
    with context.Pool(3) as pool:
        answers += sum(pool.map(work, range(3), 1), [])
    print(*sorted({*answers, sample("a")}))
"""


def test_forked_children_use_the_store_and_their_samples_stay_different(stored_run):
    first, second = (stored_run(POOL, "--resume") for _ in range(2))
    assert len(first.stdout.split()) == 17 and second.stdout == first.stdout
    assert "store" not in first.stderr


def test_a_child_that_outlives_its_parent_keeps_its_answers(stored_run):
    program = """
        import os
        from atonce import pure

        @pure
        def ask(name):
            return os.urandom(8).hex()

        print(ask("parent"), flush=True)
        parent_ended, held_by_parent = os.pipe()
        if os.fork() == 0:
            os.close(held_by_parent)
            print(ask("before"))
            os.read(parent_ended, 1)
            print(ask("after"), flush=True)
            os._exit(0)
    """
    first, second = stored_run(program).stdout, stored_run(program).stdout
    assert len(first.split()) == 3 and first == second
