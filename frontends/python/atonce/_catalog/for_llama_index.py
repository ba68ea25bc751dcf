"""LlamaIndex: a model, or a query engine that retrieves from an index in memory and asks a model."""

import sys
from typing import Any

from atonce._catalog.inspection import InOrder, Rules, option
from atonce._catalog.provider import check_fields

_CORE = "llama_index.core."
_REMOTE = ("anthropic", "azure_openai", "groq", "mistralai", "ollama", "openai", "openai_like")
# For each kind of part, the classes that are known to keep no state and to be safe on any thread.
_PARTS: dict[str, tuple[str, ...]] = {
    f"{_CORE}base.base_query_engine.BaseQueryEngine": (f"{_CORE}query_engine.retriever_query_engine.",),
    f"{_CORE}base.base_retriever.BaseRetriever": (
        f"{_CORE}indices.vector_store.retrievers.retriever.",
        f"{_CORE}indices.list.retrievers.SummaryIndexRetriever",
    ),
    f"{_CORE}base.llms.base.BaseLLM": (
        f"{_CORE}llms.structured_llm.",
        *(f"llama_index.llms.{name}." for name in _REMOTE),
    ),
    f"{_CORE}base.embeddings.base.BaseEmbedding": (
        f"{_CORE}embeddings.mock_embed_model.",
        *(f"llama_index.embeddings.{name}." for name in _REMOTE),
    ),
    f"{_CORE}postprocessor.types.BaseNodePostprocessor": (f"{_CORE}postprocessor.node.",),
    f"{_CORE}vector_stores.types.BasePydanticVectorStore": (f"{_CORE}vector_stores.simple.",),
    f"{_CORE}storage.docstore.types.BaseDocumentStore": (f"{_CORE}storage.docstore.simple_docstore.",),
    f"{_CORE}callbacks.base_handler.BaseCallbackHandler": (f"{_CORE}callbacks.base.CallbackManager",),
}
# These hold the documents, which are many and are only read.
_STORES = (f"{_CORE}data_structs.", f"{_CORE}storage.", f"{_CORE}vector_stores.", f"{_CORE}node_parser.")


class LlamaIndex(Rules):
    unread = frozenset({"_trace_map", "_transformations"})

    def check_call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        check_fields(keywords)
        manager = sys.modules["llama_index.core.instrumentation"].root_manager
        for dispatcher in list(manager.dispatchers.values()):
            for handler in (*dispatcher.event_handlers, *dispatcher.span_handlers):
                if not type(handler).__name__.startswith("Null"):
                    raise InOrder(f"a {type(handler).__name__} watches LlamaIndex's calls")

    def check_object(self, thing: Any, names: list[str]) -> bool:
        for part in _PARTS.keys() & names:
            if not names[0].startswith(_PARTS[part]):
                raise InOrder(f"it holds a {type(thing).__name__}")
            if part.endswith("LLM"):
                check_fields(vars(thing))
        if names[0].startswith("llama_index."):
            for name in ("_streaming", "_verbose", "_use_async", "embeddings_cache", "rate_limiter"):
                if option(thing, name):
                    raise InOrder(f"its {type(thing).__name__} has the option {name.lstrip('_')}")
        return not names[0].startswith(_STORES)
