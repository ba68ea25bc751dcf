"""Equal unordered calls keep their samples in program order, however they were started, ended or stored."""

import pytest

# Each ticket is classified only after the next has been, so the equal drafts begin in reverse order.
BACKWARDS = """
import os, threading
from atonce import ai, unordered

turns = [threading.Event() for _ in range(5)]
turns[4].set()

@unordered
def classify(ticket):
    turns[ticket + 1].wait(30)
    return "refund"

@unordered
def llm(prompt):
    answer = {}
    if prompt.startswith("adapt"):
        turns[int(prompt[-1])].set()
    return answer

for ticket in range(4):
    draft = llm("reply to a " + classify(ticket))
    print(ticket, draft, llm(f"adapt {{draft}} to ticket {{ticket}}"))
"""


@pytest.mark.parametrize("answer", ["os.urandom(4).hex()", "ai.chat(prompt)"], ids=["results", "replies"])
def test_samples_that_were_made_in_reverse_are_replayed_in_program_order(stored_run, provider, answer):
    first = stored_run(BACKWARDS.format(answer)).stdout
    resumed = stored_run(BACKWARDS.format(answer), "--resume", "--stats", "-")
    assert resumed.stdout == first
    assert '"calls": 0' in resumed.stderr


BRANCHING = """
import os
from atonce import unordered

def heads():
    return "heads " + os.urandom(4).hex()

def tails():
    return "tails " + os.urandom(4).hex()

@unordered
def toss():
    return heads() if os.read(0, 1) == b"h" else tails()

print([toss() for _ in range(6)])
"""


def test_samples_that_read_different_things_keep_their_order_too(stored_run):
    for tosses in ("hhthtt", "tttttt", "thhhht"):
        first = stored_run(BRANCHING, "--schedule", "sequential", stdin=tosses).stdout
        assert stored_run(BRANCHING, "--resume", "--schedule", "sequential").stdout == first


CHATS = """
import os
from atonce import ai, unordered

class Chat:
    def __init__(self, text):
        self.text = text

@unordered
def llm(chat):
    return {}

for text in {!r}:
    print(llm(Chat(text)))
"""


@pytest.mark.parametrize(
    "answer", ["chat.text + os.urandom(4).hex()", "ai.chat(chat.text)"], ids=["results", "replies"]
)
def test_objects_of_one_class_find_their_samples_in_any_order(stored_run, provider, answer):
    first = stored_run(CHATS.format(answer, "abcdef")).stdout.splitlines()
    resumed = stored_run(CHATS.format(answer, "fedcb"), "--resume", "--stats", "-")
    assert resumed.stdout.splitlines() == first[:0:-1]
    assert '"calls": 0' in resumed.stderr


CHANGING = """
import os
from atonce import ai, unordered

SETTINGS = dict(model="a")

@unordered
def llm(prompt):
    return {}

change = SETTINGS.__setitem__
for model in "aabbaa":
    change("model", model)
    print(llm("p"))
"""


@pytest.mark.parametrize(
    "answer", ["SETTINGS['model'] + os.urandom(4).hex()", "ai.chat(SETTINGS['model'])"], ids=["results", "replies"]
)
def test_each_setting_has_its_own_samples(stored_run, provider, answer):
    first = stored_run(CHANGING.format(answer)).stdout
    assert [line[0] for line in first.lower().splitlines()] == list("aabbaa") and len(set(first.splitlines())) == 6
    assert stored_run(CHANGING.format(answer), "--resume").stdout == first
