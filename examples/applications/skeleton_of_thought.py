"""Skeleton-of-Thought, with its router: route, outline, then expand each point.

The writer is a generator of events.
"""

import copy
import csv
import re
import sys
from collections.abc import Iterator
from typing import Any

from model import chat, choose, listing

from atonce import opportunistic

QUESTIONS = [
    "How do I start a garden?",
    "What is 17 times 23?",
    "How do I save energy?",
    "Why is the sky blue?",
    "How do I train for a race?",
]


class Writer:
    def __init__(self, model: str) -> None:
        self.model = model

    def complete(self, messages: list[dict[str, str]]) -> str:
        return str(chat(messages, model=self.model)["content"])

    def events(self, messages: list[dict[str, str]]) -> Iterator[dict[str, Any]]:
        yield {"stage": "done", "points": 0, "text": self.complete(messages)}

    def answer(self, question: str) -> dict[str, Any]:
        for event in self.events([{"role": "user", "content": question}]):
            last = event
        assert last["stage"] == "done"
        return last


class OutlineWriter(Writer):
    def events(self, messages: list[dict[str, str]]) -> Iterator[dict[str, Any]]:
        question = messages[-1]["content"]
        outline = listing(f"Outline an answer to: {question}", 6, model=self.model)
        yield {"stage": "outline", "text": outline}

        points = []
        for _, point in re.findall(r"^(\d+)\. (.+)$", outline, re.MULTILINE):
            if point not in points:
                points.append(point)

        paragraphs = []
        for index, point in enumerate(points):
            request = copy.deepcopy(messages)
            request[-1]["content"] = f"{question}\n{outline}\nExpand only '{point}'."
            text = self.complete(request)
            paragraphs.append(f"{point.capitalize()}: {text}.")
            yield {"stage": "point", "index": index, "text": text}
        yield {"stage": "done", "points": len(points), "text": " ".join(paragraphs)}


@opportunistic
def main() -> None:
    writers = {"direct": Writer("large"), "outline": OutlineWriter("large")}
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["question", "route", "points", "answer"])
    for question in QUESTIONS:
        route = choose(f"Can this be answered point by point? {question}", ["outline", "direct"])
        result = writers[route].answer(question)
        table.writerow([question, route, result["points"], result["text"]])


if __name__ == "__main__":
    main()
