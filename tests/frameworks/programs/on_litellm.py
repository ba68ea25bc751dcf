import litellm
from litellm import completion
from scenarios import ITEMS, overlaps, stays_in_order, survives_refusals, user

litellm.suppress_debug_info = True


def ask(text, **options):
    return completion(model="openai/gpt-4o-mini", messages=user(text), **options).choices[0].message.content


@overlaps(2)
def chat():
    return [ask("Title for " + ask(f"report {n}")) for n in ITEMS]


@survives_refusals()
def refused():
    return [ask(f"{n}", max_retries=0) for n in range(6)]


@stays_in_order("post_call_rules")
def rule_of_the_users():
    seen = []
    litellm.post_call_rules = [lambda text: seen.append(text) or True]
    return [ask(f"{n}") for n in ITEMS], seen
