"""Annotating the real `openai` package, against a loopback server."""

import json

import pytest

from support.provider import refusal

pytestmark = pytest.mark.long

SYNC = """
import openai
client = openai.OpenAI(max_retries=0)
{annotate}
for word in "abb":
    reply = client.chat.completions.create(model="m", messages=[dict(role="user", content=word)])
    print(type(reply).__name__)
"""
ASYNC = """
import asyncio, openai

async def main():
    async with openai.AsyncOpenAI() as client:
        def ask(word):
            return client.chat.completions.create(model="m", messages=[dict(role="user", content=word)])
        for reply in [await ask("a"), *await asyncio.gather(ask("b"), ask("b"))]:
            print(type(reply).__name__)

asyncio.run(main())
"""
RETRYING = "import atonce; atonce.annotate(client.chat.completions.create, 'unordered', retries=1)"


@pytest.mark.parametrize(
    ("source", "flags", "calls"),
    [
        (SYNC.format(annotate=RETRYING), [], 3),
        (SYNC.format(annotate=""), ["--pure", "openai.resources.chat.completions.Completions.create"], 2),
        (ASYNC, ["--unordered", "openai.resources.chat.AsyncCompletions.create"], 3),
    ],
    ids=["bound method", "by name", "async"],
)
def test_the_openai_package(atonce, write, provider, tmp_path, source, flags, calls):
    pytest.importorskip("openai")
    if RETRYING in source:
        provider.plan(refusal(429, headers={"retry-after-ms": "10"}))
    done = atonce("run", write("a.py", source), *flags, "--stats", "-", "--trace", tmp_path / "t.jsonl")
    assert done.stdout == "ChatCompletion\n" * 3 and json.loads(done.stderr)["calls"] == calls
    assert '"choices": [{' in (tmp_path / "t.jsonl").read_text()
