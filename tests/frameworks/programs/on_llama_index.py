from llama_index.core import Document, MockEmbedding, VectorStoreIndex
from llama_index.llms.openai import OpenAI
from scenarios import ITEMS, overlaps, stays_in_order

llm = OpenAI(model="gpt-4o-mini")
index = VectorStoreIndex.from_documents([Document(text="The only fact.")], embed_model=MockEmbedding(embed_dim=4))


@overlaps(1)
def query():
    engine = index.as_query_engine(llm=llm)
    return [str(engine.query(f"{n}")) for n in ITEMS]


@overlaps(1)
def complete():
    return [llm.complete(f"{n}").text for n in ITEMS]


@stays_in_order()
def chat_engine():
    engine = index.as_chat_engine(chat_mode="context", llm=llm)
    return [str(engine.chat(f"{n}")) for n in ITEMS]
