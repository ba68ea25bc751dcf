"""Random Prolog programs, goals and unfold/fold steps, as the terms of resolution.py."""

from functools import reduce
from random import Random

from resolution import replace, text, variables

NAMES = ["X", "Y", "Z", "W"]
CONSTANTS = ["a", "b", "[]", "[]", 0, 1, 2]


def conjunction(goals):
    return reduce(lambda rest, goal: (",", goal, rest), reversed(goals)) if goals else "true"


class Program:
    """Its predicates have two arguments, and names that end in the seed. A third of all programs are pure."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.impurity = [0, 0.25, 0.55][seed % 3]
        self.predicates = [f"{letter}{seed}" for letter in "pqrs"]
        self.rules = [rule for index in range(len(self.predicates)) for rule in self.define(index)]
        self.clauses = [(head, conjunction(goals)) for head, goals in self.rules]
        self.text = "".join(text((":-", *clause)) + ".\n" for clause in self.clauses)

    def term(self, openness=0.65, depth=2):
        if self.random.random() < openness:
            return self.random.choice(NAMES)
        if depth == 0 or self.random.random() < 0.5:
            return self.random.choice(CONSTANTS)
        if self.random.random() < 0.3:
            return ("f", self.term(openness, depth - 1))
        return ("[|]", self.term(openness, 0), self.term(openness, depth - 1))

    def data(self):
        if self.random.random() < 0.5:
            return self.term(0.4)
        elements = [self.term(0.15, 0) for _ in range(self.random.randint(0, 3))]
        return reduce(lambda rest, element: ("[|]", element, rest), elements, "[]")

    def call(self, index):
        """Mostly calls a predicate before the one at `index`, so that most searches end."""
        names = self.predicates[: max(index, 1)] if self.random.random() < 0.9 else self.predicates
        return (self.random.choice(names), self.term(0.85), self.term(0.85))

    def goal(self, index, depth=2):
        pick = self.random.choice
        if self.random.random() >= self.impurity:
            return self.call(index) if index and self.random.random() < 0.85 else ("=", pick(NAMES), self.term(0.3))

        def inner():
            return conjunction([self.goal(index, depth - 1) for _ in range(pick([1, 1, 2]))])

        def test():
            return (pick(["==", "\\==", "\\=", "="]), pick(NAMES), self.term(0.3))

        name = pick(NAMES)
        simple = [
            lambda: "!",
            lambda: "!",
            test,
            test,
            lambda: (pick(["var", "nonvar"]), name),
            lambda: ("write", pick("klm")),
            lambda: (",", ("integer", name), (",", ("<", 0, name), ("is", pick(NAMES), ("-", name, 1)))),
            lambda: pick([("throw", "ball"), "fail", ("=<", ("-", 2, 1), pick([0, 1]))]),
        ]
        nested = [
            lambda: (";", ("->", inner(), inner()), inner()),
            lambda: (";", ("->", test(), inner()), (";", ("->", test(), inner()), inner())),
            lambda: (";", inner(), inner()),
            lambda: (pick(["\\+", "once", "call"]), inner()),
            lambda: ("call", self.call(index)[:2], name),
            lambda: ("findall", self.term(), inner(), f"L{self.random.getrandbits(30)}"),
            lambda: (",", ("findall", name, inner(), found := f"L{self.random.getrandbits(30)}"), ("=", found, "Y")),
            lambda: ("forall", inner(), inner()),
            lambda: ("catch", inner(), "ball", inner()),
        ]
        return pick(simple + nested if depth else simple)()

    def define(self, index):
        name = self.predicates[index]
        for _ in range(self.random.randint(1, 3)):
            goals = [self.goal(index) for _ in range(self.random.choice([0, 1, 1, 2, 2, 3]))]
            yield (name, self.term(0.55), self.term()), goals
        if self.random.random() < 0.7:
            goals = [self.goal(index) for _ in range(self.random.choice([0, 0, 1, 2]))]
            result, inner = self.random.choice([("Y", "Y"), (("[|]", "X", "Y"), "Y"), ("Y", ("f", "Y")), ("Y", "Z")])
            goals.insert(self.random.randint(0, len(goals)), (name, "T", inner))
            yield (name, ("[|]", "X", "T"), result), goals

    def query(self, name=None):
        return (name or self.random.choice(self.predicates), self.data(), self.term(0.8))

    def pipeline(self):
        """Returns one call, or two of which the second takes a result of the first."""
        first, second = self.random.choices(self.predicates, k=2)
        if self.random.random() < 0.5:
            return [(first, "X", "Z"), (second, "Z", "Y")]
        return [(first, self.term(0.6), self.term(0.8))]

    def instance(self, term):
        return replace(term, {name: self.data() for name in variables(term) if self.random.random() < 0.7})

    def definition(self, name):
        """Returns the head and the goals of a definition, which are often those of one of the clauses."""
        goals = self.random.choice(self.rules)[1]
        if not goals or self.random.random() < 0.5:
            goals = self.pipeline()
        shown = [each for each in variables(("", *goals)) if self.random.random() < 0.8]
        return (name, *shown), goals

    def step(self, defined, called):
        pick = self.random.choice
        place = pick(["", "", "", " in 1", " in 2"])
        return pick(
            [
                f"unfold {pick(called)}{place}",
                f"unfold {pick(called)}{place}",
                f"unfold {pick(called)} at {pick([1, 2])}{place}",
                f"unfold {pick(self.predicates + defined)}{place}",
                f"fold {pick(defined)}",
                f"fold {pick(defined)}{place}",
            ]
        )
