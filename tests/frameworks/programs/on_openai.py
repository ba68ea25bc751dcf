import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import openai
import pydantic
from openai import AsyncOpenAI, OpenAI
from scenarios import ITEMS, is_right, overlaps, stays_in_order, survives_refusals, user

import atonce

client, keeper = OpenAI(max_retries=0), OpenAI(max_retries=0)


def ask(text, **options):
    return client.chat.completions.create(model="m", messages=user(text), **options).choices[0].message.content


@overlaps(2)
def chat():
    return [ask("Title for " + ask(f"report {n}")) for n in ITEMS]


@overlaps(2)
def responses():
    drafts = (client.responses.create(model="m", input=f"note {n}") for n in ITEMS)
    return [client.responses.create(model="m", input=f"Shorten {each.output_text}").output_text for each in drafts]


class Person(pydantic.BaseModel):
    name: str

    @pydantic.field_validator("name")
    @classmethod
    def capitals(cls, name):
        return name.upper()

    def show(self):
        print(self.name)


@overlaps(1)
def parse():
    replies = [client.chat.completions.parse(model="m", messages=user(f"{n}"), response_format=Person) for n in ITEMS]
    return [reply.choices[0].message.parsed.name for reply in replies]


@overlaps(1)
def embeddings():
    return [client.embeddings.create(model="m", input=f"text {n}").data[0].embedding for n in ITEMS]


@overlaps(1)
def streams():
    pieces = []
    for n in ITEMS:
        for chunk in client.chat.completions.create(model="m", messages=user(f"story {n}"), stream=True):
            pieces.append(chunk.choices and chunk.choices[0].delta.content)
    return pieces


@overlaps(1)
def module_level_client():
    return [openai.chat.completions.create(model="m", messages=user(f"{n}")).choices[0].message.content for n in ITEMS]


@overlaps(1)
def client_for_each_call():
    answers = []
    for n in ITEMS:
        with OpenAI(timeout=60, default_headers={"X-Setting": f"{n % 2}"}) as own:
            answers.append(own.chat.completions.create(model="m", messages=user(f"{n}")).choices[0].message.content)
    return answers


@is_right(may_waste=True)
def client_that_is_changed_unseen():
    answers = []
    for n in ITEMS:
        own = OpenAI()
        exec("own._custom_headers = {'X-Setting': f'{n}'}", {"own": own, "n": n})
        answers.append(own.chat.completions.create(model="m", messages=user(f"{n}")).choices[0].message.content)
    return answers


async def ask_in_turn(stream):
    answers = []
    async with AsyncOpenAI(max_retries=0) as own:
        for n in ITEMS:
            answers.append(await own.chat.completions.create(model="m", messages=user(f"{n}"), stream=stream))
        return [[chunk.to_dict() async for chunk in each] if stream else each.to_dict() for each in answers]


@overlaps(1)
def async_client():
    return asyncio.run(ask_in_turn(False))


@overlaps(1)
def async_streams():
    return asyncio.run(ask_in_turn(True))


@is_right()
def coroutine_from_plain_code():
    coroutine = AsyncOpenAI().chat.completions.create(model="m", messages=user("later"))
    return asyncio.run(coroutine).to_dict()


TOOLS = [
    {"type": "function", "function": {"name": "stock", "parameters": {"type": "object", "properties": {"item": {}}}}}
]


def agent(task):
    messages = user(task)
    while True:
        message = client.chat.completions.create(model="m", messages=messages, tools=TOOLS).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            stock = len(json.loads(call.function.arguments)["item"])
            messages.append({"role": "tool", "tool_call_id": call.id, "content": str(stock)})


@overlaps(2)
def tool_loop():
    return [agent(f"How many of part {n}?") for n in ITEMS]


@stays_in_order("store")
def stored_at_the_provider():
    return [ask(f"{n}", store=True) for n in ITEMS]


@stays_in_order("previous_response_id")
def going_on_from_a_response():
    return [client.responses.create(model="m", input=f"{n}", previous_response_id="r").output_text for n in ITEMS]


@stays_in_order("conversation")
def conversation_in_the_extra_body():
    return [ask(f"{n}", extra_body={"conversation": "c"}) for n in ITEMS]


@stays_in_order("note")
def hook_of_the_users():
    seen = []

    def note(request):
        seen.append(request.content.decode())

    own = OpenAI(http_client=openai.DefaultHttpxClient(event_hooks={"request": [note]}))
    for n in ITEMS:
        own.chat.completions.create(model="m", messages=user(f"{n}"))
    return seen


@stays_in_order("generator")
def messages_from_a_generator():
    messages = [(each for each in user(f"{n}")) for n in ITEMS]
    return [client.chat.completions.create(model="m", messages=each).to_dict() for each in messages]


@stays_in_order()
def annotated_by_the_user_for_one_client():
    own = OpenAI()
    completions = own.chat.completions
    atonce.annotate(completions.create, "sequential")
    return [own.chat.completions.create(model="m", messages=user(f"{n}")).to_dict() for n in ITEMS]


@overlaps(1, is_stored=False)
def other_clients_keep_the_catalog():
    return [ask(f"{n}") for n in ITEMS]


@survives_refusals()
def refused():
    return [ask(f"{n}") for n in range(8)]


@survives_refusals(0)
def cut_off():
    return [ask(f"{n}") for n in range(8)]


@survives_refusals(503)
def refused_on_the_async_client():
    return asyncio.run(ask_in_turn(False))


@survives_refusals()
def refused_while_staying_in_order():
    answers = [ask("first")]
    answers.append(keeper.chat.completions.create(model="m", messages=user("kept"), store=True).to_dict())
    return answers + [ask(f"{n}") for n in range(6)]


@atonce.unordered
def forgiving(text):
    try:
        return ask(ask(text))
    except openai.OpenAIError:
        return "no answer"


@survives_refusals()
def refused_inside_a_call_that_would_hide_it():
    return [forgiving(f"{n}") for n in ITEMS]


@atonce.unordered
def fan_out(text):
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(ask, [f"{text}a", f"{text}b"]))


@is_right()
def threads_of_an_annotated_call():
    with atonce.Run(max_calls=len(ITEMS)):
        return [fan_out(f"{n}") for n in ITEMS]
