import json
import os

import httpx
import requests
from scenarios import ITEMS, overlaps, stays_in_order, survives_refusals, user

URL = os.environ["OPENAI_BASE_URL"] + "/chat/completions"


def ask(post, text, url=URL):
    reply = post(url, json={"model": "m", "messages": user(text)}, timeout=60)
    reply.raise_for_status()
    return reply.json()["choices"][0]["message"]["content"]


@overlaps(2)
def requests_post():
    return [ask(requests.post, ask(requests.post, f"{n}")) for n in ITEMS]


@overlaps(1)
def requests_with_a_body_of_text():
    return [requests.request("post", URL, data=json.dumps({"messages": user(f"{n}")})).text for n in ITEMS]


@overlaps(1)
def requests_session():
    with requests.Session() as session:
        return [ask(session.post, f"{n}") for n in ITEMS]


@overlaps(1)
def httpx_post():
    return [ask(httpx.post, f"{n}") for n in ITEMS]


@overlaps(1)
def httpx_client_with_a_base_url():
    with httpx.Client(base_url=os.environ["OPENAI_BASE_URL"]) as client:
        return [ask(client.post, f"{n}", "chat/completions") for n in ITEMS]


@stays_in_order()
def posts_to_anything_else():
    return [requests.post(os.environ["MODELS"] + "/orders", json={"item": n}).text for n in ITEMS]


@stays_in_order()
def messages_that_are_not_for_a_model():
    return [httpx.post(os.environ["MODELS"] + "/messages", json={"to": n, "text": "hello"}).text for n in ITEMS]


@stays_in_order("answer")
def mock_transport():
    texts = list("abcd")

    def answer(request):
        return httpx.Response(200, json={"choices": [{"message": {"content": texts.pop()}}]})

    client = httpx.Client(transport=httpx.MockTransport(answer))
    return [ask(client.post, f"{n}") for n in ITEMS]


@survives_refusals()
def refusal_that_is_only_a_status():
    return [requests.post(URL, json={"messages": user(f"{n}")}).status_code for n in range(8)]
