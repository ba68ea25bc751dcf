"""Calls that overlap across packages from PyPI. The second word of a case's name is its package."""

import io
from pathlib import Path

import atonce
from support.rounds import Refused, ask, call, echo, rounds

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
        vector /= numpy.linalg.norm(vector)
        scores = documents @ vector
        best = numpy.argsort(-scores)[:2]
        found.append(ask(f"{[WORDS[index] for index in best]} {scores.max():.2f} {int(numpy.argmax(scores))}"))
    return found


@rounds(2)
def with_numpy_arrays_that_change():
    import numpy

    vector = alias = numpy.array([1, 2], dtype=numpy.float32)
    ask("first")
    vector *= numpy.float64(0.1)
    return ask(vector.tolist()), ask(alias.tolist()[0])


@rounds(3, 3)
def with_pydantic_adapters():
    import pydantic

    adapter = pydantic.TypeAdapter(list[int])
    return [ask(adapter.validate_json(echo(f"[{number}]"))) for number in range(3)]


@rounds(3, 3)
def with_jinja2():
    import jinja2

    Path("review.j2").write_text("Review {{ text | upper }}")
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader("."))
    draft = jinja2.Template("{% for each in examples %}{{ each }} {% endfor %}{{ word }}")
    drafts = [ask(draft.render(word=word, examples=WORDS)) for word in WORDS]
    return [ask(environment.get_template("review.j2").render({"text": text})) for text in drafts]


@rounds()
def with_jinja2_templates_that_have_effects():
    import jinja2

    log, environment = [], jinja2.Environment()
    environment.filters["noted"] = lambda text: log.append(text)
    templates = [environment.from_string("{{ 1 | noted }}{{ log | noted }}"), jinja2.Template("{{ log.append(2) }}")]
    ask("first")
    return [ask(each.render(log=log)) for each in templates[::-1]], len(log)


@rounds(3, 3)
def with_yaml():
    import yaml

    return [ask(yaml.dump(yaml.safe_load(echo(f"word: {word}")))) for word in WORDS]


@rounds(3, 3)
def with_click():
    import click

    with click.progressbar([{"word": word} for word in WORDS], file=io.StringIO()) as rows:
        for row in rows:
            row["answer"] = ask(row["word"])
            click.secho(row, bold=True)
            click.echo(ask(row))


@rounds(3, 3)
def with_rich():
    from rich.console import Console
    from rich.progress import track

    console = Console(file=io.StringIO())
    for row in track([{"word": word} for word in WORDS], console=Console(file=io.StringIO())):
        row["answer"] = ask(row["word"])
        console.print(row)
        console.print(ask(row))
    return console.file.getvalue()


@rounds(3, 3)
def with_tiktoken():
    import tiktoken

    ranks = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding("bytes", pat_str=".", mergeable_ranks=ranks, special_tokens={})
    return [ask(encoding.decode(encoding.encode(ask(word))[:2])) for word in WORDS]


def new_frame():
    import pandas

    return pandas.DataFrame({"word": WORDS, "count": [1, 2, 3], "answer": None}, index=[7, 8, 9])


@rounds(3, 3)
def with_pandas_rows():
    frame = new_frame()
    for label, row in frame.iterrows():
        frame.at[label, "answer"] = ask(ask(f"{label} {row.word} {row['count']} {row.get('no')} {row.to_dict()}"))
        frame.to_csv("out.csv")
    return Path("out.csv").read_text()


@rounds(9)
def with_pandas_columns_and_cells():
    import pandas

    frame = new_frame()
    seen = [ask(f"{word} {count}") for word, count in zip(frame["word"], frame["count"], strict=True)]
    seen += [ask(repr(row)) for row in frame.head().itertuples()]
    for place, label in enumerate(frame.index):
        if pandas.isna(frame.loc[label, "answer"]):
            frame.loc[label, "answer"] = ask([frame.iloc[place]["word"], frame.at[label, "word"], len(frame)])
    return seen, frame.to_dict()


@rounds(6, 3)
def with_pandas_apply():
    frame = new_frame()
    frame["answer"] = frame["word"].apply(lambda word, end: ask(word + end), args=("!",))
    frame["other"] = frame.word.map(ask)
    return frame.apply(lambda row: ask(row["answer"] + row["other"]), axis=1).tolist()


@rounds(6)
def with_pandas_and_a_progress_bar():
    import tqdm

    tqdm.tqdm.pandas(file=io.StringIO())
    frame = new_frame()
    return frame.progress_apply(lambda row: ask(row["count"]), axis=1).tolist(), [*frame.word.progress_map(ask)]


@rounds()
def with_pandas_tables_that_change():
    frame = new_frame()

    @atonce.unordered
    def describe():
        call("describe")
        return frame.to_dict()

    seen = [ask("first")]
    frame.at[8, "word"] = "x"
    seen += [ask(frame.at[8, "word"]), describe(), ask(frame["word"].tolist())]
    frame["count"] += 1
    seen += [ask(row["count"]) for _, row in frame.iterrows()]
    frame.pop("answer")
    seen.append(ask(len(frame.columns)))
    frame.loc[3] = ["y", 0]
    return seen, [ask(word) for word in frame.word], ask(len(frame[frame.word == "y"]))


@rounds()
def with_numpy_views():
    import numpy

    @atonce.unordered
    def show(board):
        call("show")
        return str(board.tolist())

    board = numpy.zeros((2, 2), int)
    row, seen = board[1], [show(board)]
    board[0][1] = 1
    seen += [show(board), ask(board.tolist())]
    board.T[:, 1] = 2
    seen += [show(row), ask(row.tolist())]
    numpy.add(row, echo(1), out=board[0])
    seen.append(ask(board.tolist()))
    board[echo(1)][0] = 7
    return [*seen, ask(row.tolist())]


@rounds(2)
def with_numpy_results_that_are_huge():
    import numpy

    column = numpy.ones((100_000, 1))
    try:
        int(ask("no number"))
        print(numpy.ones((100_000, 100_000)), column * column.T, column @ column.T, numpy.arange(1e11))
    except ValueError:
        pass
    return ask("done")


@rounds(3)
def with_jinja2_cache():
    import jinja2

    Path("cached.j2").write_text("{{ word }}")
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader("."))
    ask("first")
    cached = len(environment.cache)
    return cached, [ask(environment.get_template("cached.j2").render(word=word)) for word in "ab"]


@rounds(3, 3)
def with_numpy_rows_as_arguments():
    import numpy

    table = numpy.arange(6).reshape(3, 2)
    firsts = [echo(row) for row in table]
    return [ask(number) for number in numpy.array(firsts)[:, 0]]


@rounds(9)
def with_pandas_rows_as_arguments():
    import pandas

    frame = pandas.DataFrame({"word": WORDS, "count": [1, 2, 3]})
    found = [ask(row) for _, row in frame.iterrows()]
    return found + [ask(frame.iloc[place], one=True) for place in range(3)] + [ask(frame[n:]) for n in range(3)]


@rounds()
def with_pandas_row_that_is_written_before_it_is_passed():
    import pandas

    found = []
    for _, row in pandas.DataFrame({"word": WORDS}).iterrows():
        row["word"] += "!"
        found.append(ask(row))
    return found
