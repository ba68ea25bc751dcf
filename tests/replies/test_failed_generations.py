"""A failed generation that came through another library's client is neither stored nor shared."""

import pytest

from atonce._requests.replies import Reply
from support.provider import FAILED, FAILED_EVENTS, sending, streaming

PROGRAM = """
    import openai
    client = openai.OpenAI(max_retries=0)

    @pure
    def llm(prompt, stream):
        try:
            reply = client.chat.completions.create(**body(prompt, stream=stream))
            return list(reply) if stream else reply
        except openai.APIError:
            return None

    for prompt, stream in {calls} * 2:
        llm(prompt, stream)
"""


def test_through_an_sdk(run, resume, provider):
    pytest.importorskip("openai")
    replies = {f"whole {name}": sending(document) for name, document in FAILED.items()}
    replies |= {f"stream {name}": streaming("half", event) for name, event in FAILED_EVENTS.items()}
    provider.usual = lambda exchange: replies[exchange.prompt](exchange)
    program = PROGRAM.format(calls=[(prompt, prompt.startswith("stream")) for prompt in replies])
    for execute in (run, resume):
        assert sorted(execute(program).sent) == sorted([*replies] * 2)


@pytest.mark.parametrize("stream", [False, True])
def test_one_that_is_in_the_store_already_is_not_served(resume, provider, stream):
    program = f"""
    from atonce._requests import replies
    if os.environ.get("KEEPS_ALL"):
        replies.reports_failure = lambda document: False
    print(unordered(ask)("a", stream={stream}))
    """
    provider.plan(streaming("half", FAILED_EVENTS["abort"]) if stream else sending(FAILED["abort"]))
    assert resume(program, env={"KEEPS_ALL": 1}).stdout == resume(program, env={"KEEPS_ALL": 1}).stdout == "half\n"
    assert resume(program).stdout == resume(program).stdout == "A #2\n"


def test_an_answer_that_only_speaks_of_errors_is_served():
    body = b'{"choices": [{"message": {"content": "error: abort"}, "finish_reason": "stop", "stop_reason": "error"}]}'
    assert not Reply([("Content-Type", "application/json")], body).has_error()
