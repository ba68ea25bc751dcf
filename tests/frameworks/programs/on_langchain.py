from langchain_core.callbacks import BaseCallbackHandler, get_usage_metadata_callback
from langchain_core.chat_history import InMemoryChatMessageHistory
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompts import ChatPromptTemplate
from langchain_core.runnables import RunnablePassthrough
from langchain_core.runnables.history import RunnableWithMessageHistory
from langchain_openai import ChatOpenAI
from openai.resources.chat.completions import Completions
from pydantic import BaseModel
from scenarios import ITEMS, is_right, overlaps, stays_in_order, survives_refusals

import atonce

model = ChatOpenAI(model="m", max_retries=0)
summarize = ChatPromptTemplate.from_template("Summarize {text}") | model | StrOutputParser()
title = ChatPromptTemplate.from_template("Title for {text}") | model | StrOutputParser()


@overlaps(2)
def chains():
    return [title.invoke({"text": summarize.invoke({"text": f"report {n}"})}) for n in ITEMS]


@overlaps(1)
def messages():
    return [model.invoke([SystemMessage("Be brief."), HumanMessage(f"{n}")]).content for n in ITEMS]


class Person(BaseModel):
    name: str


@overlaps(1)
def structured_output():
    extractor = model.with_structured_output(Person)
    return [extractor.invoke(f"{n}").name for n in ITEMS]


@overlaps(2)
def function_that_only_computes():
    chain = {"text": RunnablePassthrough()} | summarize | (lambda text: {"text": text.upper()}) | title
    return [chain.invoke(f"{n}") for n in ITEMS]


@is_right()
def function_with_an_effect():
    seen = []
    chain = summarize | (lambda text: seen.append(text) or len(seen))
    return [chain.invoke({"text": f"{n}"}) for n in ITEMS], seen


@stays_in_order()
def history():
    kept = InMemoryChatMessageHistory()
    chain = RunnableWithMessageHistory(model, lambda: kept)
    return [chain.invoke(f"{n}").content for n in ITEMS], len(kept.messages)


@stays_in_order("FakeListChatModel")
def prepared_answers():
    fake = FakeListChatModel(responses=list("abcd"))
    return [fake.invoke(f"{n}").content for n in ITEMS]


class Noting(BaseCallbackHandler):
    def __init__(self):
        self.seen = []

    def on_llm_end(self, response, **_):
        self.seen.append(response.generations[0][0].text)


@stays_in_order("callback")
def callback_handler():
    handler = Noting()
    for n in ITEMS:
        model.invoke(f"{n}", {"callbacks": [handler]})
    return handler.seen


@is_right()
def usage_of_each_item():
    counts = []
    for n in ITEMS:
        with get_usage_metadata_callback() as counter:
            model.invoke(f"{n}")
        counts.append(counter.usage_metadata["m"]["total_tokens"])
    return counts


@survives_refusals()
def refused_in_the_middle_of_a_chain():
    chain = summarize | (lambda text: {"text": text}) | title
    return [chain.invoke({"text": f"{n}"}) for n in ITEMS]


@stays_in_order("Completions.create")
def annotation_of_the_users_below():
    atonce.annotate(Completions.create, "sequential")
    own = ChatOpenAI(model="m")
    return [own.invoke(f"{n}").content for n in ITEMS]
