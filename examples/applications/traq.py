"""TRAQ: retrieval with calibrated sets of answers.

Equal embeddings are made once. The test questions need the answer threshold only at the end, so they overlap its
calibration.
"""

import math
from typing import Any

from model import choose, embed

from atonce import opportunistic

PASSAGES = [
    "the mill closed in April",
    "the canal opened in October",
    "the fair is in July",
    "the ferry stops in December",
    "the school was built in May",
    "the dam froze in January",
]
CALIBRATION = [
    ("When did the mill close?", 0, "April"),
    ("When is the fair?", 2, "July"),
    ("When did the dam freeze?", 5, "January"),
]
TESTS = ["When did the canal open?", "When does the ferry stop?"]
SAMPLES = 4


def cosine(a: list[float], b: list[float]) -> float:
    dot = sum(x * y for x, y in zip(a, b, strict=True))
    return dot / math.sqrt(sum(x * x for x in a) * sum(y * y for y in b))


class Index:
    def __init__(self, passages: list[str]) -> None:
        self.passages = passages
        self.vectors = [embed(passage) for passage in passages]

    def scores(self, question: str) -> list[float]:
        vector = embed(question)
        return [cosine(vector, other) for other in self.vectors]

    def search(self, question: str, threshold: float, most: int = 3) -> list[str]:
        ranked = sorted(zip(self.scores(question), self.passages, strict=True), reverse=True)
        return [passage for score, passage in ranked[:most] if score >= threshold]


def cluster(answers: list[str]) -> dict[str, float]:
    clusters: list[dict[str, Any]] = []
    for answer in answers:
        vector = embed(answer)
        for group in clusters:
            if cosine(vector, group["vector"]) > 0.9:
                group["members"].append(answer)
                break
        else:
            clusters.append({"vector": vector, "members": [answer]})
    return {group["members"][0]: len(group["members"]) / len(answers) for group in clusters}


def confidences(question: str, passage: str) -> dict[str, float]:
    prompt = f"Context: {passage}\nQuestion: {question}"
    month = passage.split()[-1]
    replies = [month, month, month, f"late {month}", "unknown"]
    return cluster([choose(prompt, replies, seed=n) for n in range(SAMPLES)])


@opportunistic
def main() -> None:
    index = Index(PASSAGES)
    retrieval_scores, answer_scores = [], []
    for question, source, truth in CALIBRATION:
        retrieval_scores.append(index.scores(question)[source])
        answer_scores.append(confidences(question, PASSAGES[source]).get(truth, 0.0))
    retrieval_threshold = min(retrieval_scores)
    answer_threshold = sorted(answer_scores)[len(answer_scores) // 2]
    print(f"thresholds: {retrieval_threshold:.3f} {answer_threshold:.3f}")

    for question in TESTS:
        print(question)
        answer_set: set[str] = set()
        for passage in index.search(question, retrieval_threshold):
            shares = confidences(question, passage)
            print(f"  {passage}: {shares}")
            answer_set.update(a for a, share in shares.items() if share >= answer_threshold)
        print("  answer set:", sorted(answer_set))


if __name__ == "__main__":
    main()
