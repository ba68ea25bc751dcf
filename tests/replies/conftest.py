import json
from textwrap import dedent

import pytest

# Every program begins with this. `ask` sends a prompt with the standard library, and returns the answer's text.
PRELUDE = """
import json, os, sys, urllib.request
from atonce import Limit, ai, pure, unordered

ROOT = os.environ["OPENAI_BASE_URL"]
URL = ROOT + "/chat/completions"

def body(prompt, **fields):
    return {"model": "m", "messages": [{"role": "user", "content": prompt}], **fields}

def post(url, document, headers={}):
    with urllib.request.urlopen(urllib.request.Request(url, json.dumps(document).encode(), headers)) as reply:
        return reply.read()

def text_of(content):
    if content.startswith(b"data:"):
        events = [json.loads(line[5:]) for line in content.splitlines() if line.startswith(b"data: {")]
        return "".join(choice["delta"].get("content", "") for event in events for choice in event["choices"])
    return json.loads(content)["choices"][0]["message"]["content"]

def ask(prompt, headers={}, **fields):
    return text_of(post(URL, body(prompt, **fields), headers))
"""


@pytest.fixture
def store(tmp_path):
    return tmp_path / "answers.db"


@pytest.fixture
def run(atonce, write, provider, tmp_path):
    """Runs a program after the prelude. The result also has the run's `stats`, and the prompts that it `sent`."""

    def execute(text, *options, env=None, **settings):
        stats, before = tmp_path / "stats.json", len(provider.requests)
        program = write("program.py", PRELUDE + dedent(text))
        done = atonce("run", program, "--stats", stats, *options, env=env, cwd=tmp_path, **settings)
        done.stats, done.sent = json.loads(stats.read_text()), provider.prompts[before:]
        return done

    return execute


@pytest.fixture
def resume(run, store):
    return lambda text, *options, **settings: run(text, "--store", store, "--resume", *options, **settings)
