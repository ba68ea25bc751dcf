"""The catalog's entries. All are `unordered`, for the calls that meet their condition."""

from typing import NamedTuple


class TableRow(NamedTuple):
    rules: str  # the `for_` module, and its subclass of `Rules`
    functions: str  # their names in the module. `Async:` before a class adds the class `Async...` with the same methods
    parameter: str  # one that each must have, by which a release that has changed its meaning is noticed


def _resource(kind: str, methods: str, parameter: str) -> list[TableRow]:
    return [TableRow("sdks.Stainless", " ".join(f"Async:{kind}.{each}" for each in methods.split()), parameter)]


_HTTPX = [TableRow("http.Httpx", "post request Async:Client.post Async:Client.request", "url")]
_INVOKE = "{0}.invoke {0}.ainvoke".format

# By the module that has the functions once its own code has run.
TABLE: dict[str, list[TableRow]] = {
    "openai.resources.chat.completions.completions": _resource("Completions", "create parse", "messages"),
    "openai.resources.completions": _resource("Completions", "create", "prompt"),
    "openai.resources.responses.responses": _resource("Responses", "create parse", "input"),
    "openai.resources.embeddings": _resource("Embeddings", "create", "input"),
    "openai.resources.moderations": _resource("Moderations", "create", "input"),
    "openai.resources.images": _resource("Images", "generate", "prompt"),
    "openai.api_resources.chat_completion": [
        TableRow("sdks.EarlyOpenAI", "ChatCompletion.create ChatCompletion.acreate", "kwargs")
    ],
    "openai.api_resources.completion": [TableRow("sdks.EarlyOpenAI", "Completion.create Completion.acreate", "kwargs")],
    "openai.api_resources.embedding": [TableRow("sdks.EarlyOpenAI", "Embedding.create Embedding.acreate", "kwargs")],
    "anthropic.resources.messages.messages": _resource("Messages", "create parse count_tokens", "messages"),
    "anthropic.resources.beta.messages.messages": _resource("Messages", "create parse count_tokens", "messages"),
    "google.genai.models": [
        TableRow(
            "sdks.Gemini",
            "Async:Models.generate_content Async:Models.embed_content Async:Models.count_tokens",
            "contents",
        )
    ],
    "ollama._client": [
        TableRow(
            "sdks.Ollama", "Async:Client.chat Async:Client.generate Async:Client.embed Async:Client.embeddings", "model"
        )
    ],
    "litellm": [
        TableRow(
            "sdks.LiteLLM", "completion acompletion embedding text_completion responses aresponses rerank", "model"
        )
    ],
    "instructor.v2.core.client": [
        TableRow("sdks.Instructor", "Async:Instructor.create Async:Instructor.create_with_completion", "response_model")
    ],
    "langchain_core.language_models.chat_models": [TableRow("langchain.LangChain", _INVOKE("BaseChatModel"), "config")],
    "langchain_core.language_models.llms": [TableRow("langchain.LangChain", _INVOKE("BaseLLM"), "config")],
    "langchain_core.runnables.base": [
        TableRow("langchain.LangChain", _INVOKE(kind), "config")
        for kind in ("RunnableSequence", "RunnableParallel", "RunnableBindingBase")
    ],
    "langchain_core.runnables.retry": [TableRow("langchain.LangChain", _INVOKE("RunnableRetry"), "config")],
    "langchain_core.runnables.fallbacks": [TableRow("langchain.LangChain", _INVOKE("RunnableWithFallbacks"), "config")],
    "dspy.primitives.module": [TableRow("dspy.DSPy", "Module.__call__", "kwargs")],
    "dspy.predict.predict": [TableRow("dspy.DSPy", "Predict.__call__", "kwargs")],
    "dspy.clients.base_lm": [TableRow("dspy.DSPy", "BaseLM.__call__", "prompt")],
    "pydantic_ai.agent.abstract": [
        TableRow("pydantic_ai.PydanticAI", "AbstractAgent.run_sync AbstractAgent.run", "message_history")
    ],
    "llama_index.core.base.base_query_engine": [
        TableRow("llama_index.LlamaIndex", "BaseQueryEngine.query BaseQueryEngine.aquery", "str_or_query_bundle")
    ],
    "llama_index.core.llms.llm": [TableRow("llama_index.LlamaIndex", "LLM.predict LLM.structured_predict", "prompt")],
    "llama_index.llms.openai.base": [
        TableRow("llama_index.LlamaIndex", "OpenAI.chat OpenAI.achat OpenAI.complete OpenAI.acomplete", "kwargs")
    ],
    "requests": [TableRow("http.Requests", "post request Session.post Session.request", "url")],
    "httpx": _HTTPX,
    "httpx2": _HTTPX,
}

# A package need not have these modules: they are openai's before its release 1, and a distribution of its own.
OPTIONAL = ("openai.api_resources.", "llama_index.llms.")


def names_in(row: TableRow) -> list[str]:
    names = row.functions.split()
    return [name.removeprefix("Async:") for name in names] + [name.replace(":", "") for name in names if ":" in name]
