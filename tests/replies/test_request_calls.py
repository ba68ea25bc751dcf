"""Which requests of a call are answered from the store, or from an equal pure call's."""

import pytest

from support.provider import KEY, answer, completion, refusal, sending

pytestmark = pytest.mark.long

LLM = """
    @unordered
    def llm(prompt):
        return ask(prompt, json.loads(os.environ.get("HEADERS", "{}")), **json.loads(os.environ.get("FIELDS", "{}")))
"""


def test_a_changed_request_is_sent_and_the_change_is_named_once(resume):
    program = LLM + "\n    print(llm('a'), llm('b'))"
    first = resume(program)
    changed = resume(program, env={"FIELDS": '{"temperature": 1}'})
    assert sorted(changed.sent) == ["a", "b"] and changed.stderr.count("the field temperature") == 1
    edited = resume(program.replace("return ask", "unused = 1\n        return ask"))
    assert (edited.stdout, edited.sent, edited.stats["calls"], edited.stats["calls_shared"]) == (first.stdout, [], 0, 2)


def test_a_new_version_asks_again(resume):
    assert resume(LLM + "\n    llm('a')").sent == ["a"]
    assert resume(LLM.replace("@unordered", "@unordered(version=2)") + "\n    llm('a')").sent == ["a"]


def test_calls_outside_annotated_functions_and_other_posts_are_always_sent(resume):
    program = """
    @unordered
    def llm_and_report(prompt):
        text = ask(prompt)
        post(ROOT + "/messages", {"to": "everybody", "text": text})
        return text

    print(llm_and_report("a"))
    ask("plain")
    """
    assert resume(program).sent == ["a", "/v1/messages", "plain"]
    assert resume(program).sent == ["/v1/messages", "plain"]


def test_a_request_that_leans_on_the_providers_state_is_not_stored(resume):
    for _ in range(2):
        done = resume(LLM + "\n    llm('a')", env={"FIELDS": '{"conversation": "c1"}'})
        assert done.sent == ["a"] and "the field conversation" in done.stderr


def test_a_reply_that_repeats_the_key_is_not_stored(resume, provider, store):
    provider.usual = sending(completion("it is another-key-0123456789"))
    done = resume(LLM + "\n    llm('a')", env={"HEADERS": '{"x-api-key": "another-key-0123456789"}'})
    assert "repeats a credential" in done.stderr and b"another-key" not in store.read_bytes()


def test_failures_that_the_function_survives_are_not_kept(resume, provider):
    program = """
    @unordered
    def llm(prompt):
        try:
            return ask(prompt)
        except (OSError, KeyError):
            return "failed"

    print(llm("a"), llm("b"))
    """
    provider.plan(refusal(500), refusal(200))
    outputs = [resume(program, "--schedule=sequential").stdout for _ in range(3)]
    assert outputs == ["failed failed\n", "A #3 B #4\n", "A #3 B #4\n"]


STRICT = """
    def check(text):
        assert text.startswith({!r})

    @{}
    def llm(prompt):
        text = ask(prompt)
        check(text)
        return text

    print(llm("a"))
"""


@pytest.mark.parametrize("annotation", ["unordered", "pure"])
def test_a_reply_that_made_a_call_fail_is_asked_for_again(resume, provider, annotation):
    provider.plan(sending(completion("nonsense")))
    resume(STRICT.format("A", annotation), status=1)
    assert [resume(STRICT.format("A", annotation)).stdout for _ in range(2)] == ["A #2\n"] * 2


def test_a_reply_is_not_lost_to_a_mistake_in_the_program(resume):
    resume(STRICT.format("B", "unordered"), status=1)
    assert resume(STRICT.format("A", "unordered")).stdout == "A #1\n"


def test_a_program_that_tries_again_gets_another_reply(run, resume, provider):
    program = """
    @pure
    def llm(prompt):
        return int(ask(prompt))

    try:
        llm("a")
    except ValueError:
        print(llm("a"))
    """
    for execute in (run, resume):
        provider.plan(answer, sending(completion("7")))
        assert execute(program, "--schedule=sequential").stdout == "7\n"


def test_a_call_that_the_server_failed_goes_on_from_its_last_reply(resume, provider):
    program = "print(unordered(lambda: ask(ask('a')))())"
    provider.plan(answer, refusal(400))
    resume(program, status=1)
    assert resume(program).sent == ["A #1"]


def test_a_stream_that_is_left_unread_is_not_kept_and_holds_nothing_up(resume):
    program = """
    @pure
    def story():
        return urllib.request.urlopen(URL, json.dumps(body("a b", stream=True)).encode())

    streams = story(), story()
    print([text_of(each.read()) for each in streams if "read" in sys.argv])
    """
    unread = resume(program, "--schedule=sequential")
    assert (len(unread.sent), unread.stderr) == (2, "")
    assert len(resume(program, "--schedule=sequential", "--", "read").sent) == 2
    assert resume(program, "--", "read").sent == []


def test_pure_calls_share_replies_only_if_they_are_equal(run, resume):
    program = """
    @pure
    def votes(prompt, seed):
        return ask(prompt), ask(prompt)

    first, second, again = votes("a", 1), votes("a", 2), votes("a", 1)
    print(len({*first, *second}), first == again)
    """
    for execute, sent, calls in [(run, 4, 2), (resume, 4, 2), (resume, 0, 0)]:
        done = execute(program)
        assert (done.stdout, len(done.sent), done.stats["calls"]) == ("4 True\n", sent, calls)
    assert len(run(program, "--no-merge").sent) == 6


def test_a_pure_call_of_atonce_ai_follows_the_environment(run):
    program = """
    llm = pure(lambda: ai.chat("a"))
    for model in "xyx":
        os.environ["OPENAI_MODEL"] = model
        print(llm())
    """
    assert run(program).stdout == "A #1\nA #2\nA #1\n"


def test_replays_are_not_held_by_rates_and_use_no_tokens(resume):
    program = """
    if "slow" in sys.argv:
        ai.configure(limit=Limit(calls_per_minute=1, tokens_per_minute=1))
    llm = unordered(limit=Limit(calls_per_minute=1 if "slow" in sys.argv else None))(lambda prompt: ai.chat(prompt))
    print([(llm(prompt), ai.chat(prompt), ai.stream(prompt).text) for prompt in "abcd"])
    print(ai.usage().requests, ai.usage().total_tokens, file=sys.stderr)
    """
    first, second = resume(program), resume(program, "--", "slow")
    assert (first.stderr, second.stderr, second.stdout) == ("12 120\n", "0 0\n", first.stdout)


def test_a_changed_request_comes_under_the_cap_on_calls(resume):
    program = LLM + "\n    print([llm(prompt) for prompt in 'abcd'])"
    resume(program)
    assert len(resume(program, "--max-calls", 2, env={"FIELDS": '{"seed": 1}'}, status=3).sent) == 2


def test_no_placeholder_for_a_missing_key_is_sent_or_shown_to_the_program(resume):
    program = """
    @unordered
    def llm(prompt):
        print(os.getenv("OPENAI_API_KEY"))
        return ask(prompt, {"Authorization": os.environ["OPENAI_API_KEY"]}, seed=len(sys.argv))

    llm("a")
    """
    assert resume(program).stdout == f"{KEY}\n"
    done = resume(program, "--", "changed", env={"OPENAI_API_KEY": None}, status=1)
    assert (done.stdout, done.sent) == ("None\n", []) and "OPENAI_API_KEY is not set" in done.stderr


def test_requests_on_threads_that_work_for_the_call_are_its_own(resume):
    program = """
    import threading
    from concurrent.futures import ThreadPoolExecutor
    pool = ThreadPoolExecutor(1)

    @unordered
    def llm():
        answers = [pool.submit(ask, "pool").result()]
        thread = threading.Thread(target=lambda: answers.append(ask("thread")))
        thread.start()
        thread.join()
        return iter(answers)

    print(*llm())
    pool.submit(ask, "outside").result()
    """
    first, second = resume(program), resume(program)
    assert (second.stdout, second.sent, second.stats["calls"]) == (first.stdout, ["outside"], 0)


def test_a_call_whose_request_may_have_gone_through_a_queue_is_not_stored(resume):
    program = """
    import queue, threading
    prompts, answers = queue.Queue(), queue.Queue()
    threading.Thread(target=lambda: answers.put(ask(prompts.get())), daemon=True).start()

    @unordered
    def llm(prompt):
        prompts.put(prompt)
        return answers.get()

    print(llm("a"))
    """
    first, second = resume(program), resume(program)
    assert (first.stdout, second.stdout) == ("A #1\n", "A #2\n") and "another thread" in first.stderr


def test_a_pure_request_that_was_retried_is_replayed(resume, provider):
    program = """
    @pure
    def llm(prompt):
        try:
            return ask(prompt)
        except OSError:
            return ask(prompt)

    print(llm("a"))
    """
    provider.plan(refusal(429))
    assert [resume(program).stdout for _ in range(2)] == ["A #2\n"] * 2


def test_a_call_that_a_librarys_cache_answers_is_not_stored_by_its_result(resume, write):
    write("packages/site-packages/dspy/clients/cache.py", "class Cache:\n    def get(self, key): return self.answer")
    write("packages/site-packages/dspy/__init__.py", "")
    program = """
    sys.path.insert(0, "packages/site-packages")
    from dspy.clients.cache import Cache

    llm = pure(lambda: Cache().get("a"))
    for Cache.answer in "xy":
        print(llm())
    """
    done = resume(program, "--schedule=sequential")
    assert (done.stdout, done.stats["calls"]) == ("x\ny\n", 0)
