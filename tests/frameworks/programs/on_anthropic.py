import anthropic
from scenarios import ITEMS, overlaps, stays_in_order, survives_refusals, user

client = anthropic.Anthropic(max_retries=0)


def ask(messages, **options):
    return client.messages.create(model="m", max_tokens=9, messages=messages, **options)


@overlaps(2)
def conversation():
    answers = []
    for n in ITEMS:
        history = user(f"Explain {n}")
        history += [{"role": "assistant", "content": ask(history).content}, *user("Shorter.")]
        answers.append(ask(history).content[0].text)
    return answers


@overlaps(1)
def client_for_each_call():
    replies = [anthropic.Anthropic().messages.create(model="m", max_tokens=9, messages=user(f"{n}")) for n in ITEMS]
    return [reply.content[0].text for reply in replies]


@stays_in_order("container")
def container():
    return [ask(user(f"{n}"), container="c").content[0].text for n in ITEMS]


@survives_refusals(529)
def overloaded():
    return [ask(user(f"{n}")).content[0].text for n in range(6)]
