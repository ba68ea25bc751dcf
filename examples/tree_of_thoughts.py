"""Tree of Thoughts (Yao et al., 2023) as a beam search, in the shape of Figure 1 of the PopPy paper.

    atonce compare examples/tree_of_thoughts.py

The code is sequential, and has no threads. Each step needs two rounds of calls: the proposals, and then their scores.
"""

import time
from hashlib import sha256

from atonce import opportunistic, unordered

STEPS = 3
BEAM_WIDTH = 3
PROPOSALS = 4
LATENCY = 0.1
IDEAS = ("cache", "batch", "index", "shard", "inline", "stream", "prefetch", "compress")


@unordered
def stand_in_model(prompt: str) -> str:
    """Not a language model: it waits as one would, and answers from a hash of the prompt."""
    time.sleep(LATENCY)
    digest = sha256(prompt.encode()).digest()
    if prompt.startswith("Score"):
        return str(digest[0] % 100)
    return "\n".join(IDEAS[byte % len(IDEAS)] for byte in digest[:PROPOSALS])


def propose(task: str, plan: str) -> tuple[str, ...]:
    reply = stand_in_model(f"Propose next steps. Task: {task}. So far: {plan}")
    return tuple(f"{plan} > {idea}" for idea in reply.splitlines())


def score_all(task: str, plans: tuple[str, ...]) -> tuple[int, ...]:
    seen: frozenset[str] = frozenset()
    scores: tuple[int, ...] = ()
    for plan in plans:
        if plan in seen:
            score = 0
        else:
            score = int(stand_in_model(f"Score this plan. Task: {task}. Plan: {plan}"))
            seen |= {plan}
        scores += (score,)
    return scores


@opportunistic
def tree_of_thoughts(task: str) -> str:
    beam: tuple[str, ...] = ("profile",)
    for step in range(STEPS):
        plans: tuple[str, ...] = ()
        for plan in beam:
            plans += propose(task, plan)
        ranked = tuple(sorted(zip(score_all(task, plans), plans, strict=True), reverse=True))
        beam = tuple(plan for _, plan in ranked[:BEAM_WIDTH])
        print(f"step {step + 1}: {len(plans)} plans, the best scores {ranked[0][0]}")
    return beam[0]


if __name__ == "__main__":
    print(f"A stand-in for a model: each call waits {LATENCY} s and answers from a hash.")
    print("best plan:", tree_of_thoughts("make the search faster"))
