"""Answers questions from the nearest of a few notes. Equal embeddings are made once; --store keeps them.

atonce run examples/models/search.py --store answers.db -- [EMBEDDING_MODEL]
"""

import math
import sys

from atonce import ai

MODEL = sys.argv[1] if len(sys.argv) > 1 else "text-embedding-3-small"
NOTES = [
    "The ferry to the island leaves at nine in the morning.",
    "The bakery sells rye bread and cinnamon buns.",
    "The library is closed on Mondays.",
]


def similarity(left: list[float], right: list[float]) -> float:
    return sum(a * b for a, b in zip(left, right, strict=True)) / (math.hypot(*left) * math.hypot(*right))


def answer(question: str) -> str:
    asked = ai.embed(question, model=MODEL)
    vectors = [ai.embed(note, model=MODEL) for note in NOTES]
    _, nearest = max(zip([similarity(asked, vector) for vector in vectors], NOTES, strict=True))
    return ai.chat(f"{nearest}\nAnswer in a few words: {question}", max_tokens=30)


for question in ["When does the ferry leave?", "What does the bakery sell?"]:
    print(question, answer(question).strip())
