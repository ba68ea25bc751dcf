"""A model server on loopback that speaks as OpenAI, Anthropic, Gemini and Ollama do, and counts rounds.

An answer depends only on its request, so a program prints the same however its requests are ordered. A request belongs
to the round after the latest one that had been answered when it came. A program may POST a `Plan` to /plan, which also
returns what has been asked since the last one.
"""

import hashlib
import json
import os
import re
import threading
import time
from dataclasses import dataclass, field

from support.provider import PATIENCE, USAGE, Provider, completion


@dataclass
class Plan:
    rounds: list = field(default_factory=list)  # no request is answered until its round has this many
    latency: float = 0.0
    capacity: int | None = None  # the requests that it takes at once; it refuses more
    status: int = 429  # of such a refusal, or 0 to hang up


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def instance_of(schema, text):
    if schema.get("type") == "object":
        return {name: instance_of(each, text) for name, each in schema["properties"].items()}
    return int(text[-4:], 16) if schema.get("type") == "integer" else text


def chat_reply(body, text):
    if schema := body.get("response_format", {}).get("json_schema", {}).get("schema"):
        return completion(json.dumps(instance_of(schema, text)))
    if body.get("tools") and body["messages"][-1]["role"] != "tool":
        tool = body["tools"][0]["function"]
        function = {"name": tool["name"], "arguments": json.dumps(instance_of(tool["parameters"], text))}
        calls = [{"id": text, "type": "function", "function": function}]
        return completion(None, finish_reason="tool_calls", tool_calls=calls)
    return completion(as_asked(body, text))


def as_asked(body, text):
    """DSPy asks for its fields between tags."""
    fields = dict.fromkeys(re.findall(r"<(\w+)>\\n\{\w+\}", json.dumps(body)))
    return "\n".join(f"<{name}>\n{text}\n</{name}>" for name in fields) or text


def reply_to(path, body):
    text = f"a{digest(body)}"
    if path.endswith("/chat/completions"):
        return chat_reply(body, text)
    if path.endswith("/embeddings"):
        return {"data": [{"index": 0, "embedding": [int(text, 16) % 97, 0.5]}], "model": "m", "usage": USAGE}
    if path.endswith("/responses"):
        content = [{"type": "output_text", "annotations": [], "text": as_asked(body, text)}]
        output = [{"type": "message", "id": text, "role": "assistant", "status": "completed", "content": content}]
        return {"id": text, "object": "response", "model": "m", "status": "completed", "output": output}
    if path.endswith("/messages"):
        usage = {"input_tokens": 7, "output_tokens": 3}
        return {"type": "message", "role": "assistant", "content": [{"type": "text", "text": text}], "usage": usage}
    if path.endswith(":generateContent"):
        return {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": "STOP"}]}
    return {"model": "m", "message": {"role": "assistant", "content": text}, "response": text, "done": True}


class Models(Provider):
    def __init__(self):
        super().__init__()
        self._changed = threading.Condition()
        self.begin(Plan())

    def begin(self, plan):
        self._plan, self._gated, self._answered_round, self._in_flight = plan, 0, 0, 0
        self.asked, self.rounds, self.most_in_flight, self.refused = [], 0, 0, 0

    def environment(self):
        """Points every library at this server, and keeps it from reporting anywhere else."""
        return {
            **{name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")},
            **dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), self.url),
            **dict.fromkeys(("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "OLLAMA_HOST", "MODELS"), self.root),
            **dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"), "not-a-real-key"),
            **dict.fromkeys(("LITELLM_LOCAL_MODEL_COST_MAP", "OTEL_SDK_DISABLED"), "True"),
            **dict.fromkeys(("LITELLM_TELEMETRY", "LANGCHAIN_TRACING_V2", "LANGSMITH_TRACING"), "false"),
            **dict.fromkeys(("DO_NOT_TRACK", "HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"), "1"),
        }

    def take(self, exchange):
        return self._replan if exchange.path == "/plan" else self._serve

    def _replan(self, exchange):
        report = {name: getattr(self, name) for name in ("asked", "rounds", "most_in_flight", "refused")}
        self.begin(Plan(**exchange.json))
        exchange.send(report)

    def _wait_for_round(self):
        """Once it has waited in vain, the server lets everything through, and the count of rounds shows the fault."""
        plan, number = self._plan, len(self.asked)
        if plan.rounds and number >= self._gated + plan.rounds[0]:
            self._gated += plan.rounds.pop(0)
        elif not self._changed.wait_for(lambda: self._gated >= number or not plan.rounds, PATIENCE / 2):
            plan.rounds.clear()
        self._changed.notify_all()

    def _serve(self, exchange):
        plan, body, path = self._plan, exchange.json, exchange.path.partition("?")[0]
        with self._changed:
            is_full = plan.capacity is not None and self._in_flight >= plan.capacity
            self.refused += is_full
            if not is_full:
                self.asked.append(digest([body, exchange.headers.get("X-Setting")]))
                self._in_flight += 1
                self.most_in_flight = max(self.most_in_flight, self._in_flight)
                own_round = self._answered_round + 1
                self._wait_for_round()
        if is_full:
            return exchange.send({"error": {"message": "busy"}}, plan.status) if plan.status else exchange.hang_up()
        time.sleep(plan.latency)
        with self._changed:
            self._in_flight -= 1
            self.rounds = self._answered_round = max(self._answered_round, own_round)
        reply = reply_to(path, body | ({"setting": setting} if (setting := exchange.headers["X-Setting"]) else {}))
        if not (body.get("stream") and "choices" in reply):
            # Load balancers give a new cookie with each reply.
            return exchange.send(reply, headers={"Set-Cookie": f"AWSALB={len(self.asked)}{digest(body)}"})
        exchange.begin_events()
        for piece in reply["choices"][0]["message"]["content"]:
            exchange.send_piece(piece)
        return exchange.end_events()
