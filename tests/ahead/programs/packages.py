"""Calls that overlap across packages from PyPI."""

import io

from support.rounds import Refused, ask, echo, rounds

WORDS = ["a", "b", "c"]


@rounds(9)
def with_tqdm():
    from tqdm import tqdm, trange

    nowhere = io.StringIO()
    bar = tqdm(WORDS, file=nowhere)
    seen = []
    for index, word in enumerate(bar):
        bar.set_description(word)
        seen.append(ask([index, word]))
    with tqdm(total=3, file=nowhere) as counter:
        for word in tqdm(WORDS, file=nowhere):
            seen.append(ask(word))
            counter.update(1)
    return seen, [ask(number) for number in trange(3, file=nowhere)]


def retried(decorator):
    failures = ["refuse"]

    @decorator
    def answer(word):
        return ask(failures.pop() if word == "b" and failures else word)

    return [ask(answer(word)) for word in WORDS]


@rounds(3)
def with_tenacity():
    import tenacity

    return retried(tenacity.retry(stop=tenacity.stop_after_attempt(3)))


@rounds(3)
def with_backoff():
    import backoff

    return retried(backoff.on_exception(backoff.constant, Refused, interval=0, jitter=None, logger=None))


@rounds(3, 3)
def with_pydantic():
    import pydantic

    class Answer(pydantic.BaseModel):
        word: str
        tags: list[str] = []

    found = []
    for word in WORDS:
        answer = Answer.model_validate_json(echo(Answer(word=word).model_dump_json()))
        answer.tags = [word]
        found.append(ask([answer.word, answer.model_dump(), Answer.model_json_schema()["title"]]))
    return found


@rounds(3, 3)
def with_numpy():
    import numpy

    documents = numpy.array([[1.0, 0.0], [0.6, 0.8], [0.0, 1.0]])
    found = []
    for query in ((1.0, 0.1), (0.5, 0.5), (0.0, 2.0)):
        vector = numpy.array(echo(query))
        scores = documents @ vector / numpy.linalg.norm(vector)
        best = numpy.argsort(-scores)[:2]
        found.append(ask(f"{[WORDS[index] for index in best]} {scores.max():.2f} {int(numpy.argmax(scores))}"))
    return found
