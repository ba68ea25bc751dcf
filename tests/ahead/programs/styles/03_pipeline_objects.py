# rounds: 3, 6, 3
# A small framework: abstract steps composed with |, a registry, and a context object.
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from sdk import complete

T = TypeVar("T")
REGISTRY = {}


def register(cls):
    REGISTRY[cls.__name__.lower()] = cls
    return cls


@dataclass
class Context:
    topic: str
    values: dict = field(default_factory=dict)


class Step(ABC, Generic[T]):
    @abstractmethod
    def run(self, context): ...

    def __or__(self, other):
        return Sequence(self, other)

    def __call__(self, context):
        self.run(context)
        return context


class Sequence(Step):
    def __init__(self, *steps):
        self.steps = steps

    def run(self, context):
        for step in self.steps:
            step(context)


@register
class Prompt(Step[str]):
    def __init__(self, key, template):
        self.key, self.template = key, template

    def run(self, context):
        context.values[self.key] = complete(self.template.format(topic=context.topic, **context.values))


chain = REGISTRY["prompt"]("outline", "Outline {topic}") | Prompt("pro", "For {outline}")
chain = chain | Prompt("con", "Against {outline}") | Prompt("verdict", "Weigh {pro} and {con}")
for topic in ("tea", "rail", "wind"):
    print(chain(Context(topic)))
