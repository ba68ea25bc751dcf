import ollama
from ollama import chat
from scenarios import ITEMS, overlaps, survives_refusals, user


@overlaps(1)
def module_level_chat():
    return [chat("m", user(f"{n}")).message.content for n in ITEMS]


@overlaps(2)
def generate():
    client = ollama.Client()
    return [client.generate("m", client.generate("m", f"{n}")["response"]).response for n in ITEMS]


@survives_refusals(503)
def busy():
    return [ollama.generate("m", f"{n}").response for n in range(6)]
