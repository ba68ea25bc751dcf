"""atonce.ai and the examples against llama.cpp's server. Only scripts/try-real-model runs these."""

import math
import os
import socket
import subprocess
import time

import pytest

from atonce import ai
from support.paths import EXAMPLES

KEY = "key-of-the-local-server"
CAPITAL = "What is the capital of France?"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_ready(root):
    try:
        return ai.http(f"{root}/health", check=False).status == 200
    except ai.NetworkError:
        return False


@pytest.fixture(scope="module", autouse=True)
def server(tmp_path_factory):
    port = free_port()
    root = f"http://127.0.0.1:{port}"
    os.environ.update(OPENAI_BASE_URL=f"{root}/v1", OPENAI_API_KEY=KEY, OPENAI_MODEL="smollm2", no_proxy="*")
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} --embeddings --pooling mean --ctx-size 2048"
    options += " --parallel 4 --predict 48 --threads 1 --offline"
    log = tmp_path_factory.mktemp("server") / "log"
    command = [os.environ["LLAMA_SERVER"], "--model", os.environ["LLAMA_MODEL"], *options.split()]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            while not is_ready(root):
                assert process.poll() is None, log.read_text()
                time.sleep(0.2)
            yield
        finally:
            process.kill()


def test_chat():
    before = ai.usage()
    assert "Paris" in ai.chat(CAPITAL, temperature=0, max_tokens=20)
    used = ai.usage() - before
    assert used.prompt_tokens > 10
    assert 0 < used.completion_tokens <= 20


def test_samples_differ():
    samples = ai.chat("Invent a name for a boat.", n=3, temperature=1.5, max_tokens=12)
    assert len(samples) == 3
    assert len(set(samples)) > 1


def test_json_follows_its_schema():
    schema = {"type": "object", "properties": {"city": {"enum": ["Paris", "Rome"]}}, "required": ["city"]}
    assert ai.chat(CAPITAL, json={**schema, "additionalProperties": False}, temperature=0)["city"] in ("Paris", "Rome")


def test_stream():
    stream = ai.stream(CAPITAL, temperature=0, max_tokens=20)
    assert len(list(stream)) > 3
    assert "Paris" in stream.text
    assert stream.usage.completion_tokens > 3


def test_embed():
    cat, kitten, tax = ai.embed(["The cat sleeps on the mat.", "A kitten naps on the rug.", "File your tax return."])
    assert len(cat) == 576
    assert math.dist(cat, kitten) < math.dist(cat, tax)


def test_the_servers_own_refusals():
    with pytest.raises(ai.AuthenticationError, match="Invalid API Key"):
        ai.chat(CAPITAL, api_key="not-the-key")
    with pytest.raises(ai.StatusError, match="status 400: .*context"):
        ai.chat("word " * 3000)


@pytest.mark.parametrize("name", ["summarize.py", "search.py", "with_openai.py", "debate.hs"])
def test_an_example_runs_and_then_resumes_to_the_same_answers(atonce, tmp_path, name):
    command = ("run", EXAMPLES / "models" / name, "--store", tmp_path / "answers.db", "--resume")
    first, second = (atonce(*command).stdout.splitlines() for _ in range(2))
    print(*first, sep="\n")
    assert len(first) >= 2
    assert [line for line in first if "tokens used" not in line] == [line for line in second if line != "0 tokens used"]
