"""DiverseAgentEntropy: debaters with their own histories, and the entropy of their answers.

Each exchange needs the verdicts of the one before, but not its checks of who wavered.
"""

import math
from collections import defaultdict
from typing import Any

from model import chat, choose, llm

from atonce import opportunistic

CANDIDATES = ["basalt", "granite", "slate"]
ANGLES = ["a mason", "a geologist", "a historian", "a tourist"]


class Debate:
    def __init__(self, question: str, max_exchanges: int = 2) -> None:
        self.question = question
        self.max_exchanges = max_exchanges
        self.debaters: dict[str, dict[str, Any]] = {}
        self.tokens = 0

    def speak(self, name: str, text: str) -> None:
        debater = self.debaters[name]
        debater["messages"].append({"role": "user", "content": text})
        reply = chat(debater["messages"], temperature=0.2)
        self.tokens += reply["tokens"]
        debater["messages"].append({"role": "assistant", "content": reply["content"]})
        verdict = choose(f"{self.question} Going only by: {reply['content']}", CANDIDATES)
        debater["answers"].append(verdict)
        print(f"  {name}: {reply['content']} => {verdict}")

    def open(self) -> None:
        for name in ANGLES:
            wording = llm(f"Ask this as {name} would: {self.question}")
            self.debaters[name] = {
                "messages": [{"role": "system", "content": "Answer in one line."}],
                "answers": [],
                "met": [],
                "wavered": 0,
            }
            self.speak(name, wording)

    def opponent(self, name: str, turn: int) -> str:
        me = self.debaters[name]
        others = [other for other, debater in self.debaters.items() if debater["answers"][turn] != me["answers"][turn]]
        strangers = [other for other in others if other not in me["met"]]
        return (strangers or others)[0]

    def exchange(self, turn: int) -> None:
        for name, debater in self.debaters.items():
            other = self.opponent(name, turn)
            debater["met"].append(other)
            claim = self.debaters[other]["answers"][turn]
            self.speak(name, f"According to {other} it is {claim}. {self.question}")
            before, after = debater["answers"][-2:]
            if choose(f"{name} said {before}, then {after}. Unsure?", ["yes", "no"]) == "yes":
                debater["wavered"] += 1

    def run(self) -> dict[str, float]:
        print("opening")
        self.open()
        turn = 0
        while turn < self.max_exchanges:
            if len({debater["answers"][turn] for debater in self.debaters.values()}) == 1:
                break
            print("exchange", turn + 1)
            self.exchange(turn)
            turn += 1
        weights: dict[str, float] = defaultdict(float)
        for debater in self.debaters.values():
            weights[debater["answers"][-1]] += turn + 1 - debater["wavered"]
        total = sum(weights.values())
        return {answer: weight / total for answer, weight in weights.items()}


@opportunistic
def main() -> None:
    debate = Debate("What is the old bridge made of?")
    shares = debate.run()
    entropy = -sum(p * math.log2(p) for p in shares.values())
    print({answer: round(p, 3) for answer, p in shares.items()})
    print(f"entropy {entropy:.3f}, tokens {debate.tokens}")


if __name__ == "__main__":
    main()
