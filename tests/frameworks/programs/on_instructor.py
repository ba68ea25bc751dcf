import instructor
from openai import OpenAI
from pydantic import BaseModel, field_validator
from scenarios import ITEMS, overlaps, stays_in_order, survives_refusals, user

client = instructor.from_openai(OpenAI(max_retries=0))
seen = []


class Person(BaseModel):
    name: str
    age: int


class Noted(BaseModel):
    name: str

    @field_validator("name")
    @classmethod
    def note(cls, name):
        seen.append(name)
        return name


def extract(kind, text, client=client):
    return client.chat.completions.create(model="m", response_model=kind, messages=user(text)).name


@overlaps(1)
def extraction():
    return [extract(Person, f"{n}") for n in ITEMS]


@stays_in_order("Noted.note")
def validator_with_an_effect():
    seen.clear()
    return [extract(Noted, f"{n}") for n in ITEMS], seen[:]


@survives_refusals()
def refused():
    return [extract(Person, f"{n}") for n in range(6)]
