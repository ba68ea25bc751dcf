import dspy
from scenarios import ITEMS, is_right, overlaps, stays_in_order, survives_refusals

lm = dspy.LM("openai/gpt-4o-mini", cache=False, num_retries=0)
dspy.configure(lm=lm)
classify = dspy.Predict("sentence -> sentiment")


@overlaps(1)
def predict():
    return [classify(sentence=f"{n}").sentiment for n in ITEMS]


class TwoStep(dspy.Module):
    def __init__(self):
        self.plan = dspy.ChainOfThought("question -> query")
        self.solve = dspy.Predict("question, query -> answer")

    def forward(self, question):
        return self.solve(question=question, query=self.plan(question=question).query)


@overlaps(2)
def module():
    program = TwoStep()
    return [program(question=f"{n}").answer for n in ITEMS]


@overlaps(1)
def language_model():
    return [lm(f"{n}") for n in ITEMS]


@overlaps(1)
def history_and_trace_in_program_order():
    seen = []
    for n in ITEMS:
        classify(sentence=f"{n}")
        seen.append((lm.history[-1]["outputs"], classify.history[-1]["outputs"], dspy.settings.trace[-1][1]))
    return seen


class Counting(TwoStep):
    count = 0

    def forward(self, question):
        self.count += 1
        return self.solve(question=question, query=str(self.count))


@stays_in_order("Counting.forward")
def module_with_state():
    program = Counting()
    return [program(question=f"{n}").answer for n in ITEMS]


@survives_refusals()
def refused():
    return [classify(sentence=f"{n}").sentiment for n in range(6)]


@is_right()
def sweep_over_models():
    rows = []
    for name in ("openai/gpt-4o-mini", "openai/gpt-4o"):
        dspy.configure(lm=dspy.LM(name, cache=False))
        rows.append([classify(sentence=f"{n}").sentiment for n in ITEMS])
    return rows
