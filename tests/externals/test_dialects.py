"""Servers that refuse a part of a request, or spell a good reply in their own way."""

import json
import random

import pytest

from atonce import Run
from atonce.ai._schema import allows_strict, misfit
from support.provider import answer, completion, refusal, sending, streaming

CITY = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
CLOSED = CITY | {"additionalProperties": False}
OSLO = sending(completion('{"name": "Oslo"}'))
PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "hm"}]},
    {"type": "text", "text": "a"},
    {"type": "text", "text": "b"},
]


def refusing(is_refused, failure, otherwise=answer):
    return lambda exchange: (failure if is_refused(exchange.json) else otherwise)(exchange)


@pytest.mark.parametrize(
    "failure",
    [
        refusal(400, "Requested 453357 tokens, max 300000 tokens per request", code="max_tokens_per_request"),
        sending([{"error": {"code": 400, "message": "at most 100 requests can be in one batch"}}], 400),
        sending({"message": "batch size 256 > maximum allowed batch size 100"}, 413),
        refusal(429, "Request too large for text-embedding-3-small on tokens per min (TPM)"),
    ],
    ids=["OpenAI", "Gemini", "Hugging Face", "a rate"],
)
def test_a_refused_batch_is_split(ai, provider, failure):
    provider.usual = refusing(lambda body: len(body["input"]) > 100, failure)
    assert [vector[0] for vector in ai.embed(["a" * size for size in range(300)])] == list(range(300))
    assert [len(texts) for texts in provider.prompts] == [256, 128, 64, 64, 64, 64, 44]


def test_a_text_that_is_refused_by_itself_fails_the_call(ai, provider):
    provider.usual = refusing(lambda body: "bad" in body["input"], refusal(400, "too long"))
    with pytest.raises(ai.StatusError, match="too long"):
        ai.embed(["a", "b", "bad", "c"])
    assert provider.prompts[1:] == [["a", "b"], ["bad", "c"], ["bad"]]


def test_too_few_vectors_are_not_taken_for_a_split_batch_or_stored(ai, provider, tmp_path):
    provider.plan(sending({"data": [{"embedding": [9]}]}))
    with Run(store=tmp_path / "a.db", resume=True), pytest.raises(ai.ReplyError, match="each of the 2 texts"):
        ai.embed(["a", "bb"])
    with Run(store=tmp_path / "a.db", resume=True):
        assert ai.embed(["a", "bb"]) == [[1, 0.5], [2, 0.5]]


@pytest.mark.parametrize(
    "failure",
    [
        refusal(400, "'n' : number must be at most 1"),
        sending({"detail": "Invalid n value (currently only n = 1 is supported)"}, 422),
        refusal(500, "Only one completion choice is allowed"),
        refusal(200, "n must be 1", code=400),
    ],
    ids=["Groq", "DeepSeek", "llama.cpp", "a gateway"],
)
def test_n_where_it_must_be_one(ai, provider, failure):
    provider.usual = refusing(lambda body: "n" in body, failure)
    assert ai.chat("a", n=3) == ["A #2", "A #3", "A #4"]


def test_a_resumed_run_needs_no_server_to_refuse_it_again(ai, provider, tmp_path):
    def is_refused(body):
        return "n" in body or "strict" in json.dumps(body) or len(body.get("input", "")) > 2

    def calls():
        with Run(store=tmp_path / "a.db", resume=True):
            return ai.chat("a", n=2, json=CLOSED), ai.embed(["a" * size for size in range(7)])

    provider.usual = refusing(is_refused, refusal(400), lambda each: (OSLO if "chat" in each.path else answer)(each))
    first = calls()
    assert first == ([{"name": "Oslo"}] * 2, [[size, 0.5] for size in range(7)])
    provider.requests.clear()
    assert (calls(), provider.requests) == (first, [])


def test_a_stream_does_without_its_options(ai, provider):
    failure = sending({"detail": [{"type": "extra_forbidden", "loc": ["body", "stream_options"]}]}, 422)
    provider.usual = refusing(lambda body: "stream_options" in body, failure)
    assert ai.stream("a").text == "A #2"


def test_thinking_goes_back_with_a_message(ai, provider):
    thinking = {"reasoning_content": "", "reasoning_details": [{"type": "reasoning.encrypted", "data": "x"}]}
    calls = [{"id": "1", "function": {"name": "now"}, "extra_content": {"google": {"thought_signature": "s"}}}]
    provider.plan(sending(completion(None, tool_calls=calls, reasoning=None, annotations=[], **thinking)))
    provider.plan(sending(completion("noon", **thinking)))
    assert ai.chat("a", tools=[]) == {"role": "assistant", "content": None, "tool_calls": calls, **thinking}
    assert ai.chat("a", tools=[]) == {"role": "assistant", "content": "noon", **thinking}


def test_content_may_be_a_list_of_parts(ai, provider, atonce, write):
    last = f"data: {json.dumps({'choices': [{'delta': {'content': PARTS}, 'finish_reason': 'stop'}]})}"
    provider.plan(streaming(PARTS[:1], last))
    provider.usual = sending(completion(PARTS))
    assert (ai.stream("a").text, ai.chat("a")) == ("ab", "ab")
    assert atonce("run", write("a.hs", 'main = putStr (llm "a")')).stdout == "ab"


def test_thinking_that_only_the_total_counts(ai, provider):
    usage = {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 110}
    provider.plan(sending(completion("a") | {"usage": usage}))
    before = ai.usage()
    ai.chat("a")
    assert ai.usage() - before == ai.Usage(1, 7, 103)


@pytest.mark.parametrize("ending", ["length", "model_length"])
def test_llm_tells_once_of_answers_that_are_cut_off(atonce, provider, write, ending):
    provider.usual = sending(completion("half", finish_reason=ending))
    done = atonce("run", write("a.hs", 'main = putStr (llm "a" ++ llm "b")'))
    assert (done.stdout, done.stderr.count("cut off at the server's limit")) == ("halfhalf", 1)


def test_llm_keeps_every_character_also_in_its_store_and_trace(atonce, provider, write, tmp_path):
    provider.plan(sending(completion("a\0b\1\x010\\u0000\ud800c😀\0")))
    text, trace = "a\0b\1\x010\\u0000\ufffdc😀\0", tmp_path / "trace.jsonl"
    options = write("a.hs", 'main = putStr (llm "a")'), "--store", tmp_path / "a.db", "--resume", "--trace", trace
    for _ in range(2):
        assert atonce("run", *options).stdout == text
        assert json.loads(trace.read_text().splitlines()[1])["result"] == text


def formats(provider):
    return [request.json["response_format"] for request in provider.requests]


@pytest.mark.parametrize(
    ("schema", "is_strict"),
    [
        (CLOSED, True),
        (CLOSED | {"properties": {"name": {"anyOf": [{"$ref": "#/$defs/a"}]}}, "$defs": {"a": CLOSED}}, True),
        (CITY, False),
        (CLOSED | {"required": []}, False),
        (CLOSED | {"properties": {"name": {"type": "array", "items": CITY}}}, False),
        (CLOSED | {"properties": {"name": {"oneOf": [CLOSED]}}}, False),
        (CLOSED | {"properties": {"name": {}}}, False),
        ({"type": "array", "items": CLOSED}, False),
    ],
)
def test_which_schemas_allow_strict(schema, is_strict):
    assert allows_strict(schema) == is_strict


def test_strict_is_asked_for_only_where_it_is_allowed(ai, provider):
    class City(pytest.importorskip("pydantic").BaseModel):
        name: str

    provider.usual = OSLO
    for shape in (CLOSED, CITY, City):
        ai.chat("a", json=shape)
    sent = [each["json_schema"] for each in formats(provider)]
    assert [each.get("strict") for each in sent] == [True, None, True]
    assert (sent[1]["schema"], sent[2]["schema"]["additionalProperties"]) == (CITY, False)


def test_a_server_without_schemas_is_told_the_schema_in_words(ai, provider):
    failure = refusal(400, "This response_format type is unavailable now")
    provider.usual = refusing(lambda body: body["response_format"]["type"] != "json_object", failure, OSLO)
    assert ai.chat("a", system="Be brief", json=CLOSED) == {"name": "Oslo"}
    assert [each.get("json_schema", {}).get("strict") for each in formats(provider)] == [True, None, None]
    system, _ = provider.requests[2].json["messages"]
    assert system["content"].startswith("Be brief") and json.dumps(CLOSED) in system["content"]


def test_a_refusal_for_another_reason_stands(ai, provider):
    provider.usual = refusal(400, "unknown model")
    with pytest.raises(ai.StatusError, match="unknown model"):
        ai.chat("a", n=2, json=CLOSED)
    assert len(provider.requests) == 3


def test_an_answer_that_does_not_fit_raises_and_is_asked_for_again(ai, provider, tmp_path):
    provider.plan(sending(completion('{"name": 3}')), OSLO)
    with Run(store=tmp_path / "a.db", resume=True), pytest.raises(ai.ReplyError, match=r"\$.name does not meet type"):
        ai.chat("a", json=CITY)
    with Run(store=tmp_path / "a.db", resume=True):
        assert ai.chat("a", json=CITY) == {"name": "Oslo"}


VALUES = [None, True, 0, 1, 1.0, 2.5, "", "ab", [], [1, 1], [1, "b"], {}, {"a": 1}, {"a": "b", "b": [None]}]


def random_schema(chance, depth):
    def part():
        return random_schema(chance, depth - 1) if depth else chance.choice([True, False, {"$ref": "#/$defs/a"}])

    makers = {
        "type": lambda: chance.sample(["null", "boolean", "integer", "number", "string", "array", "object"], 3),
        "enum": lambda: chance.sample(VALUES, 6),
        "const": lambda: chance.choice(VALUES),
        "required": lambda: [chance.choice("ab")],
        "pattern": lambda: chance.choice(["b", "^b"]),
        "uniqueItems": lambda: True,
    }
    for name in ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]:
        makers[name] = lambda: chance.choice([0.5, 1, 2])
    for name in ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"]:
        makers[name] = lambda: chance.randint(0, 2)
    makers |= dict.fromkeys(["items", "additionalProperties", "not", "if", "then", "else"], part)
    makers |= dict.fromkeys(["anyOf", "oneOf", "allOf", "prefixItems"], lambda: [part(), part()])
    makers |= dict.fromkeys(["properties", "patternProperties"], lambda: {chance.choice("ab"): part()})
    return {name: makers[name]() for name in chance.sample(sorted(makers), 3)}


def test_the_check_agrees_with_the_jsonschema_package():
    validator = pytest.importorskip("jsonschema").Draft202012Validator
    chance = random.Random(1)
    for _ in range(300):
        schema = random_schema(chance, 1) | {"$defs": {"a": {"type": "integer"}}}
        fits = validator(schema).is_valid
        assert [not misfit(value, schema) for value in VALUES] == list(map(fits, VALUES)), schema


def test_a_schema_that_the_check_cannot_follow():
    assert misfit("a", {"pattern": r"\p{L}", "$ref": "other.json", "required": True, "minLength": "2"}) is None
    assert "without end" in misfit(1, {"$ref": "#"})
