"""BIRD: probabilities from abduced factors.

The chain is: sample situations, summarize them as factors (asking again if the JSON is bad), vote, check the votes.
Results are saved to a file after every scenario.
"""

import json
import os
import random
import tempfile
from collections import Counter, defaultdict
from typing import Any

from model import choose, llm, sloppy

from atonce import opportunistic

Scenario = dict[str, Any]
SCENARIOS: list[Scenario] = [
    {
        "text": "planning a picnic",
        "outcomes": ["go today", "wait a day"],
        "conditions": ["clouds are building", "the park is quiet"],
    },
    {
        "text": "buying a used van",
        "outcomes": ["buy it", "walk away"],
        "conditions": ["the price just dropped", "the engine rattles"],
    },
]


class Estimator:
    def __init__(self, votes: int = 3, max_attempts: int = 3) -> None:
        self.votes = votes
        self.max_attempts = max_attempts

    def sample_situations(self, scenario: Scenario) -> dict[str, list[str]]:
        situations = defaultdict(list)
        for outcome in scenario["outcomes"]:
            for n in range(2):
                prompt = f"While {scenario['text']}, what would make one {outcome}?"
                situations[outcome].append(llm(prompt, seed=n))
        return situations

    def find_factors(self, situations: dict[str, list[str]]) -> dict[str, list[str]]:
        prompt = "Name two factors, with two values each:\n" + json.dumps(situations)
        for attempt in range(self.max_attempts):
            reply = sloppy(prompt, ["cost", "risk"], seed=attempt)
            try:
                return {name: values.split() for name, values in json.loads(reply).items()}
            except json.JSONDecodeError:
                print(f"  bad JSON on attempt {attempt + 1}")
        return {}

    def weigh_values(self, scenario: Scenario, factors: dict[str, list[str]]) -> dict[tuple[str, str], float]:
        weights = {}
        for name, values in factors.items():
            for value in values:
                prompt = f"While {scenario['text']}, {name} is {value}. Which is likelier?"
                ballots = [choose(prompt, scenario["outcomes"], seed=n) for n in range(self.votes)]
                weights[name, value] = (ballots.count(scenario["outcomes"][0]) + 1) / (self.votes + 2)
        return weights

    def implied_values(self, condition: str, factors: dict[str, list[str]]) -> list[tuple[str, str]]:
        rng = random.Random(condition)
        ballots = []
        for n in range(self.votes):
            for name, values in factors.items():
                shuffled = rng.sample(values, len(values))
                value = choose(f"Given that {condition}, what is {name}?", shuffled + ["unknown"], seed=n)
                if value != "unknown":
                    ballots.append((name, value))
        agreed = [pair for pair, count in Counter(ballots).items() if 2 * count > self.votes]
        if agreed and choose(f"Does '{condition}' imply {agreed}?", ["yes", "yes", "no"]) == "no":
            agreed = agreed[:-1]
        return agreed

    def estimate(self, scenario: Scenario) -> dict[str, Any]:
        factors = self.find_factors(self.sample_situations(scenario))
        print("  factors:", factors)
        weights = self.weigh_values(scenario, factors)
        result: dict[str, Any] = {"scenario": scenario["text"]}
        for condition in scenario["conditions"]:
            implied = self.implied_values(condition, factors)
            first = second = 1.0
            for pair in implied:
                first *= weights[pair]
                second *= 1 - weights[pair]
            result[condition] = round(first / (first + second), 3)
            print(f"  {condition}: {implied}")
        return result


@opportunistic
def main(path: str, votes: int = 3) -> None:
    estimator = Estimator(votes)
    results = []
    for scenario in SCENARIOS:
        print(scenario["text"])
        results.append(estimator.estimate(scenario))
        with open(path, "w") as file:
            json.dump(results, file, indent=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(os.path.join(folder, "results.json"))
        with open(os.path.join(folder, "results.json")) as file:
            print(file.read())
