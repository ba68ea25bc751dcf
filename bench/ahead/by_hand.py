"""The applications of examples/applications, parallelised by hand with asyncio. Each makes the same calls.

They share the applications' data and pure helpers, and print nothing.
"""

import asyncio
import inspect
import json
import random
import re
from asyncio import create_task, gather
from collections import Counter
from collections.abc import Callable
from typing import Any

import assistant
import bird
import diverse_agent_entropy as debate
import model
import skeleton_of_thought as skeleton
import traq
import tree_of_thoughts as tree


class Client:
    def __init__(self) -> None:
        self.calls = 0
        self.places: dict[object, asyncio.Semaphore] = {}
        self.embeddings: dict[str, asyncio.Task[Any]] = {}

    async def __call__(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        """Calls the simulated model, with at most 64 calls of a function in flight, as atonce does by default."""
        self.calls += 1
        async with self.places.setdefault(function, asyncio.Semaphore(64)):
            await asyncio.sleep(model.duration(*arguments, **options))
        return inspect.unwrap(function)(*arguments, **options)

    async def embed(self, text: str) -> Any:
        if text not in self.embeddings:
            self.embeddings[text] = create_task(self(model.embed, text))
        return await self.embeddings[text]


async def tree_of_thoughts(call: Client, width: int = 3) -> None:
    async def value_of(puzzle: tree.Puzzle, prompt: str) -> Any:
        replies = await gather(*(call(model.rate, prompt, seed=n, temperature=0.7) for n in range(2)))
        return sum(map(puzzle.parse_value, replies))

    async def expand(puzzle: tree.Puzzle, path: str) -> Any:
        reply = await call(model.listing, puzzle.proposal_prompt(path), 4, temperature=0.7)
        paths = [f"{path} {line.split('. ')[-1]}".strip() for line in reply.splitlines()]
        for prompt in map(puzzle.value_prompt, paths):
            if prompt not in puzzle.value_cache:
                puzzle.value_cache[prompt] = create_task(value_of(puzzle, prompt))
        return paths

    async def solve(puzzle: tree.Puzzle) -> None:
        beam = [""]
        for _ in range(puzzle.steps):
            paths = [path for found in await gather(*(expand(puzzle, path) for path in beam)) for path in found]
            values = [
                0 if path in paths[:index] else await puzzle.value_cache[puzzle.value_prompt(path)]
                for index, path in enumerate(paths)
            ]
            beam = [paths[i] for i in sorted(range(len(paths)), key=values.__getitem__, reverse=True)[:width]]

    await gather(solve(tree.Puzzle("cross the river")), solve(tree.Puzzle("light every lamp")))


async def estimate(call: Client, votes: int = 3) -> None:
    async def find_factors(scenario: bird.Scenario) -> Any:
        def sample(outcome: str) -> Any:
            prompt = f"While {scenario['text']}, what would make one {outcome}?"
            return gather(*(call(model.llm, prompt, seed=n) for n in range(2)))

        situations = dict(zip(scenario["outcomes"], await gather(*map(sample, scenario["outcomes"])), strict=True))
        prompt = "Name two factors, with two values each:\n" + json.dumps(situations)
        for attempt in range(3):
            try:
                reply = json.loads(await call(model.sloppy, prompt, ["cost", "risk"], seed=attempt))
            except json.JSONDecodeError:
                continue
            return {name: values.split() for name, values in reply.items()}
        return {}

    async def implied_values(condition: str, factors: dict[str, list[str]]) -> None:
        order, asked = random.Random(condition), []
        for n in range(votes):
            for name, values in factors.items():
                choices = [*order.sample(values, len(values)), "unknown"]
                asked.append(call(model.choose, f"Given that {condition}, what is {name}?", choices, seed=n))
        ballots = Counter(zip(list(factors) * votes, await gather(*asked), strict=True))
        if agreed := [pair for pair, count in ballots.items() if 2 * count > votes and pair[1] != "unknown"]:
            await call(model.choose, f"Does '{condition}' imply {agreed}?", ["yes", "yes", "no"])

    async def one(scenario: bird.Scenario) -> None:
        factors = await find_factors(scenario)
        prompts = [
            f"While {scenario['text']}, {name} is {value}. Which is likelier?"
            for name, values in factors.items()
            for value in values
        ]
        await gather(
            *(call(model.choose, prompt, scenario["outcomes"], seed=n) for prompt in prompts for n in range(votes)),
            *(implied_values(condition, factors) for condition in scenario["conditions"]),
        )

    await gather(*map(one, bird.SCENARIOS))


async def diverse_agent_entropy(call: Client) -> None:
    state = debate.Debate("What is the old bridge made of?")
    checks = []

    async def speak(name: str, text: str) -> None:
        messages = state.debaters[name]["messages"]
        messages.append({"role": "user", "content": text})
        reply = (await call(model.chat, messages, temperature=0.2))["content"]
        messages.append({"role": "assistant", "content": reply})
        verdict = await call(model.choose, f"{state.question} Going only by: {reply}", debate.CANDIDATES)
        state.debaters[name]["answers"].append(verdict)

    async def begin(name: str) -> None:
        system = {"role": "system", "content": "Answer in one line."}
        state.debaters[name] = {"messages": [system], "answers": [], "met": []}
        await speak(name, await call(model.llm, f"Ask this as {name} would: {state.question}"))

    async def exchange(name: str, turn: int) -> None:
        other = state.opponent(name, turn)
        state.debaters[name]["met"].append(other)
        await speak(name, f"According to {other} it is {state.debaters[other]['answers'][turn]}. {state.question}")
        before, after = state.debaters[name]["answers"][-2:]
        checks.append(create_task(call(model.choose, f"{name} said {before}, then {after}. Unsure?", ["yes", "no"])))

    await gather(*map(begin, debate.ANGLES))
    for turn in range(state.max_exchanges):
        if len({debater["answers"][turn] for debater in state.debaters.values()}) == 1:
            break
        await gather(*(exchange(name, turn) for name in debate.ANGLES))
    await gather(*checks)


async def skeleton_of_thought(call: Client) -> None:
    def complete(text: str) -> Any:
        return call(model.chat, [{"role": "user", "content": text}], model="large")

    async def answer(question: str) -> Any:
        route = await call(model.choose, f"Can this be answered point by point? {question}", ["outline", "direct"])
        if route == "direct":
            return await complete(question)
        outline = await call(model.listing, f"Outline an answer to: {question}", 6, model="large")
        points = dict.fromkeys(re.findall(r"^\d+\. (.+)$", outline, re.MULTILINE))
        return await gather(*(complete(f"{question}\n{outline}\nExpand only '{point}'.") for point in points))

    await gather(*map(answer, skeleton.QUESTIONS))


async def retrieve(call: Client) -> None:
    async def scores(question: str) -> Any:
        vector, *others = await gather(call.embed(question), *map(call.embed, traq.PASSAGES))
        return [traq.cosine(vector, other) for other in others]

    async def sample(question: str, passage: str, seed: int) -> Any:
        month = passage.split()[-1]
        replies = [month, month, month, f"late {month}", "unknown"]
        await call.embed(await call(model.choose, f"Context: {passage}\nQuestion: {question}", replies, seed=seed))

    def confidences(question: str, passage: str) -> Any:
        return gather(*(sample(question, passage, seed) for seed in range(traq.SAMPLES)))

    async def calibrate() -> Any:
        found = await gather(*(scores(question) for question, _, _ in traq.CALIBRATION))
        return min(row[source] for row, (_, source, _) in zip(found, traq.CALIBRATION, strict=True))

    async def test(question: str) -> None:
        ranked = sorted(zip(await scores(question), traq.PASSAGES, strict=True), reverse=True)[:3]
        least = await threshold
        await gather(*(confidences(question, passage) for score, passage in ranked if score >= least))

    threshold = create_task(calibrate())
    await gather(*(confidences(q, traq.PASSAGES[source]) for q, source, _ in traq.CALIBRATION), *map(test, traq.TESTS))


async def assist(call: Client) -> None:
    async def judge(name: str) -> Any:
        text = await call(assistant.read_file, name)
        is_trip, score = await gather(
            call(model.choose, f"Is this a travel plan? {text}", ["yes", "no"]),
            call(model.rate, f"How complete is this? {text}"),
        )
        return int(score.split()[1].split("/")[0]) if is_trip == "yes" else -1, text

    async def postpone() -> Any:
        events = await call(assistant.events_on, "friday")
        notes = await gather(*(call(model.llm, "Write a note to postpone " + event) for event in events))
        return [f"{event}: {note}" for event, note in zip(events, notes, strict=True)]

    clashes = create_task(postpone())
    _, best = max(await gather(*map(judge, await call(assistant.list_files))), key=lambda pair: pair[0])
    trip, packing = await gather(
        call(model.extract, "Where to, and to do what? " + best, ["place", "activity"]),
        call(model.llm, "Write a packing list for: " + best),
    )
    await call(assistant.create_file, "packing.txt", packing)
    mail = f"Away at {json.loads(trip)['place']}. {'; '.join(await clashes)}"
    await gather(call(assistant.send_mail, "team@example.com", mail), call(assistant.list_files))
