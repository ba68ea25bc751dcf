"""Tells a request to a model from any other POST, which may be an effect and is always sent."""

import re
from collections.abc import Mapping
from typing import Any

# How an endpoint's path ends, and the sets of fields of which a body must have one. Other services use the plainer
# names too, so those need the fields that only a request to a model has.
_ENDPOINTS: list[tuple[str, list[set[str]]]] = [
    # OpenAI, and Azure and the many others that copy it
    (r"/chat/completions", [set()]),
    (r"/completions?", [{"prompt"}]),
    (r"/responses(/compact|/input_tokens)?", [{"input"}, {"model"}, {"prompt"}]),
    (r"/embeddings|/moderations", [{"input"}]),
    (r"/images/(generations|edits|variations)|/audio/(speech|transcriptions|translations)", [set()]),
    # Anthropic
    (r"/messages(/count_tokens)?", [{"model", "messages"}]),
    (r"/complete", [{"model", "prompt"}]),
    # Gemini and Vertex AI
    (r":(generateContent|streamGenerateContent|embedContent|batchEmbedContents|countTokens)", [set()]),
    (r"/models/[^/]+:(predict|rawPredict|streamRawPredict)", [set()]),
    # Bedrock
    (r"/model/.+/(invoke|invoke-with-response-stream|converse|converse-stream)", [set()]),
    # Ollama, Cohere, Mistral, Hugging Face's servers, and rerankers
    (r"/(api|v\d)/chat", [{"model", "messages"}, {"model", "message"}]),
    (r"/(api|v\d)/generate", [{"model", "prompt"}]),
    (r"/(api|v\d)/embed(dings)?", [{"model", "input"}, {"model", "prompt"}, {"model", "texts"}, {"model", "inputs"}]),
    (r"/v\d/ocr", [{"model", "document"}]),
    (r"/generate(_stream)?", [{"inputs", "parameters"}]),
    (r"/rerank", [{"query", "documents"}, {"query", "texts"}]),
]
_PATHS = [(re.compile(rf"(?:{path})/?$"), shapes) for path, shapes in _ENDPOINTS]

# With one of these, a request changes what the provider holds, or depends on something there that may change.
# `previous_response_id` is not among them, since the response that it names stays as it is.
_STATEFUL_FIELDS = ("conversation", "conversation_id", "background", "container", "mcp_servers", "data_sources")
_STATEFUL_TOOLS = {"file_search", "fileSearch", "retrieval", "mcp", "mcp_toolset", "document_library"}


def may_be_for_model(method: str, url: str) -> bool:
    """Whether a request may go to a model, as far as that can be told without its body."""
    return method.upper() == "POST" and any(path.search(url.partition("?")[0]) for path, _ in _PATHS)


def is_for_model(url: str, fields: Mapping[str, Any]) -> bool:
    bare = url.partition("?")[0]
    return any(shape <= fields.keys() for path, shapes in _PATHS if path.search(bare) for shape in shapes)


def state_used(fields: Mapping[str, Any]) -> str | None:
    """Names the part of a request that changes, or leans on, state at the provider."""
    for name in _STATEFUL_FIELDS:
        if fields.get(name):
            return f"the field {name}"
    prompt, tools = fields.get("prompt"), fields.get("tools")
    if isinstance(prompt, dict) and prompt.get("id") and not prompt.get("version"):
        return "a saved prompt without a version"
    for tool in tools if isinstance(tools, list) else []:
        if isinstance(tool, dict):
            if kinds := _STATEFUL_TOOLS & {str(tool.get("type")), *tool}:
                return f"the tool {min(kinds)}"
            if isinstance(tool.get("container"), str):
                return "a tool's container"
    return None
