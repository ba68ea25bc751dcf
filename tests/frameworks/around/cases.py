"""Calls that overlap across what real packages put around them. The second word of a case's name is its package."""

import io
import os
import sys
from itertools import islice
from pathlib import Path

import atonce
from support.rounds import ask, call, rounds

WORDS = ["a", "b", "c"]


def chat_model():
    """A model of the catalog's, which asks the test's own server."""
    from langchain_openai import ChatOpenAI

    return ChatOpenAI(model="m", api_key="none", base_url=os.environ["OPENAI_BASE_URL"], max_retries=0)


@rounds(3, 3)
def with_langchain_openai_messages():
    from langchain_core.messages import HumanMessage, SystemMessage

    chat, seen = chat_model().invoke, []
    for word in WORDS:
        history = [SystemMessage("Be brief."), HumanMessage(content=word)]
        history.append(chat(history))
        history.append(HumanMessage(f"{word} {history[-1].text.strip()}"))
        seen.append(chat(history).content)
    return seen


@rounds(3, 3, 3)
def with_langchain_openai_templates():
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate, PromptTemplate

    plain, parser = PromptTemplate.from_template("Say {word} of {text}"), StrOutputParser()
    prompt = ChatPromptTemplate.from_messages([("system", "On {word}."), ("human", "{text}")])
    chat, seen = chat_model().invoke, []
    for word in WORDS:
        first = chat(prompt.format_messages(word=word, text="begin"))
        second = chat(prompt.invoke({"word": word, "text": first.content}))
        seen.append(ask(plain.format(word=word, text=parser.invoke(second))))
    return seen


@rounds(3, 3)
def with_langchain_openai_templates_made_for_each_item():
    from langchain_core.documents import Document
    from langchain_core.prompts import ChatPromptTemplate

    chat = chat_model().invoke

    def answer(document):
        prompt = ChatPromptTemplate.from_template("Read {text}")
        return chat(prompt.format_messages(text=document.page_content)).text

    return [ask([word, answer(Document(word))]) for word in WORDS]


@rounds(1, 1, 1)
def with_langchain_core_id_of_a_message():
    from langchain_core.messages import HumanMessage

    @atonce.unordered
    def tell_id(message):
        call(message.content)
        return message.id

    return [tell_id(message := HumanMessage(word)) == message.id for word in WORDS]


@rounds(1, 1, 1)
def with_langchain_core_counter_for_each_item():
    from langchain_core.callbacks import get_usage_metadata_callback

    for word in WORDS:
        with get_usage_metadata_callback() as counter:
            ask(word)
    return counter.usage_metadata


@rounds(3, 3)
def with_openai_accessors():
    from openai.types.responses import Response

    @atonce.unordered
    def respond(text):
        call(text)
        part = {"type": "output_text", "text": text * 2}
        return Response.construct(output=[{"type": "message", "content": [part]}])

    return [respond(f"shorten {respond(word).output_text}").output_text for word in WORDS]


def fetch_twice(reply_to):
    @atonce.unordered
    def post(text):
        call(text)
        return reply_to(f'{{"text": "<{text}>"}}'.encode())

    def fetch(text):
        reply = post(text)
        reply.raise_for_status()
        return reply.json()["text"] + reply.headers.get("Server", "") + reply.text[:1]

    return [fetch(fetch(word)[:-1]) for word in WORDS]


@rounds(3, 3)
def with_requests_replies():
    import requests

    def reply_to(content):
        reply = requests.Response()
        reply.status_code, reply.encoding, reply.raw = 200, "utf-8", io.BytesIO(content)
        assert reply.content
        return reply

    return fetch_twice(reply_to)


@rounds(3, 3)
def with_httpx_replies():
    import httpx

    return fetch_twice(lambda content: httpx.Response(200, content=content, request=httpx.Request("POST", "/")))


@rounds(3)
def with_loguru_between_calls():
    from loguru import logger

    lines = []
    logger.remove()
    logger.add(sys.stdout, format="{message} {extra}")
    logger.add(lines.append, format="{message}")

    @logger.catch
    def handle(item):
        logger.bind(id=item["id"]).info("on {}", item)
        logger.opt(colors=True).debug("asking")
        return ask(item["text"])

    answers = [handle({"id": place, "text": word}) for place, word in enumerate(WORDS)]
    return answers, ask(len(lines))


@rounds(3)
def with_loguru_inside_calls():
    from loguru import logger

    logger.remove()
    logger.add("log", format="{message}", mode="w")

    @atonce.unordered
    def handle(word):
        logger.info("begin {}", word)
        call(word)
        logger.info("end {}", word)

    for word in WORDS:
        handle(word)
    logger.remove()
    return Path("log").read_text()


@rounds(1, 1, 1)
def with_loguru_context_for_each_item():
    from loguru import logger

    for word in WORDS:
        with logger.contextualize(word=word):
            ask(word)


@rounds(3)
def with_structlog_between_calls():
    import structlog

    events = []

    def count(logger, level, event):
        events.append(level)
        return event

    structlog.configure(processors=[count, structlog.processors.KeyValueRenderer()])
    log = structlog.get_logger()
    for item in [{"text": word} for word in WORDS]:
        log.info("working", item=item)
        bound = structlog.get_logger("items").bind(item=item)
        bound.warning("answered", answer=ask(item["text"]))
    return ask(len(events))


def dataset(count=3):
    from datasets import Dataset

    return Dataset.from_dict({"text": [f"t{n % 2}" for n in range(count)], "number": list(range(count))})


@rounds(15)
def with_datasets_loops():
    from datasets import DatasetDict

    data, backwards = dataset(), dataset().select([2, 1, 0])
    splits = DatasetDict(test=data)
    seen = [ask([place, example]) for place, example in enumerate(data)]
    seen += [ask(example["number"]) for example in backwards]
    seen += [ask(pair) for pair in zip(data["text"], data["number"], strict=True)]
    seen += [ask(data[place]["text"]) for place in range(len(data))]
    return seen + [ask(example) for example in splits["test"]]


@rounds(9)
def with_datasets_loop_that_is_under_way():
    from datasets import concatenate_datasets

    data = concatenate_datasets([dataset(13), dataset(20).select(range(4, 16))])
    return [ask([place, example]) for place, example in enumerate(data) if place >= 16]


@rounds(3)
def with_datasets_column_that_is_under_way():
    return [ask([place, text]) for place, text in enumerate(dataset()["text"])]


@rounds(3)
def with_datasets_map():
    def label(example, place):
        example["label"] = ask([place, example["text"]])
        return example

    return dataset().map(label, with_indices=True, new_fingerprint="labelled").to_list()


@rounds(1, 1, 1)
def with_datasets_transform_of_the_users():
    batches = []
    data = dataset().with_transform(lambda batch: batches.append(batch) or batch)
    return [ask([len(batches), example]) for example in data]


@rounds(18)
def with_polars_loops():
    import polars

    frame = polars.DataFrame({"text": WORDS, "number": [1, 2, 3]})
    seen = [ask(row) for row in frame.iter_rows(named=True, buffer_size=2)]
    seen += [ask(row) for row in frame.iter_rows()]
    seen += [ask(text) for text in frame["text"]]
    seen += [ask(row) for row in frame.to_dicts()]
    seen += [ask(frame.row(place, named=True)["text"]) for place in range(frame.height)]
    return seen + [ask(number) for number in frame.get_column("number").to_list()]


@rounds(3)
def with_polars_column_that_is_under_way():
    import polars

    return [ask(pair) for pair in enumerate(polars.Series(["a", "a", "b"]))]


@rounds(1, 1)
def with_polars_frame_that_is_changed():
    import polars

    frame = polars.DataFrame({"text": WORDS})
    frame[0, "text"] = ask("first")
    return ask(frame["text"][0])


@rounds(5)
def with_pyarrow_column_of_pandas():
    import pandas

    parts = [pandas.Series(list(each), dtype="string[pyarrow]") for each in ("ab", "aaaa", "ba")]
    return [ask(pair) for pair in islice(enumerate(pandas.concat(parts)), 3, None)]


def session_with_tickets(statements):
    from sqlalchemy import Column, Integer, String, create_engine, event
    from sqlalchemy.orm import Session, declarative_base

    class Ticket(declarative_base()):
        __tablename__ = "tickets"
        id, body, label = Column(Integer, primary_key=True), Column(String), Column(String)

    engine = create_engine("sqlite://")
    Ticket.metadata.create_all(engine)
    session = Session(engine)
    session.add_all(Ticket(body=word) for word in WORDS)
    session.commit()
    event.listen(engine, "before_cursor_execute", lambda *arguments: statements.append(arguments[2]))
    return session, Ticket


@rounds(9, 3)
def with_sqlalchemy_rows():
    from sqlalchemy import select

    statements = []
    session, ticket_class = session_with_tickets(statements)
    tickets = session.scalars(select(ticket_class)).all()
    rows = session.execute(select(ticket_class.id, ticket_class.body)).all()
    seen = [ask([row.id, row[1], row._mapping["body"]]) for row in rows]
    seen += [ask([number, body]) for number, body in rows]
    for ticket in tickets:
        ticket.label = ask(ticket.body)
        seen.append(ask(ticket.label))
    session.commit()
    return seen, statements


@rounds(1, 1, 1)
def with_sqlalchemy_rows_that_have_expired():
    statements = []
    session, ticket_class = session_with_tickets(statements)
    tickets = session.query(ticket_class).all()
    session.expire_all()
    return [(ask(ticket.body), len(statements)) for ticket in tickets]
