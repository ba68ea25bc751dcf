from google import genai
from scenarios import ITEMS, overlaps, stays_in_order, survives_refusals

client = genai.Client()


def ask(text, **config):
    return client.models.generate_content(model="m", contents=text, config=config).text


@overlaps(2)
def generate():
    return [ask("Title for " + ask(f"report {n}")) for n in ITEMS]


def weather(city: str) -> str:
    """Tells the weather."""
    return "fine"


@stays_in_order("tool")
def tool_that_the_sdk_runs():
    return [ask(f"{n}", tools=[weather]) for n in ITEMS]


@stays_in_order()
def chat():
    session = client.chats.create(model="m")
    return [session.send_message(f"{n}").text for n in ITEMS]


@survives_refusals()
def refused():
    return [ask(f"{n}") for n in range(6)]
