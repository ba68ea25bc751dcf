"""Somebody else's client, with no annotation. ROUNDS holds the widths of the rounds that it expects."""

import atexit
import json
import os
import sys
import zlib
from types import SimpleNamespace

from support.rounds import Gate

gate = Gate(json.loads(os.environ.get("ROUNDS", "[]")))
atexit.register(lambda: print(gate.stall or len(gate.calls), file=sys.stderr))


def complete(prompt, choices=None, **options):
    gate.enter(prompt)
    number = zlib.crc32(repr((prompt, options)).encode())
    return choices[number % len(choices)] if choices else f"answer {number % 1000}"


class Completions:
    def create(self, *, model, messages, **options):
        text = complete(repr(messages), model=model)
        message = SimpleNamespace(role="assistant", content=text)
        return SimpleNamespace(
            choices=[SimpleNamespace(message=message)], usage=SimpleNamespace(total_tokens=len(text))
        )


class Client:
    def __init__(self):
        self.chat = SimpleNamespace(completions=Completions())
