"""Calls that overlap across Python's own library, with its objects made before the first call."""

import csv
import functools
import io
import itertools
import json
import logging
import os
import random
import re
import threading
import time
from pathlib import Path

from support.rounds import ask, rounds

WORDS = ["a", "b", "c"]


@rounds(5)
def lines_of_a_file():
    Path("in.txt").write_bytes(("head\r\n" + "".join(f"{n} {'é' * 3000}\r\n" for n in range(5))).encode())
    with open("in.txt", encoding="utf-8") as file:
        next(file)
        return [ask(line) for line in file]


@rounds(3)
def lines_of_a_binary_file():
    Path("in.txt").write_text("a\nb\nc")
    with open("in.txt", "rb") as file:
        return [ask(line) for line in file]


@rounds(3)
def rows_of_a_table_into_another():
    Path("in.csv").write_text('name,note\na,"x\r\ny"\nb,z\nc,\n')
    with open("in.csv", newline="") as source, open("out.csv", "w", newline="") as target:
        writer = csv.DictWriter(target, ["name", "answer"])
        writer.writeheader()
        for row in csv.DictReader(source):
            writer.writerow({"name": row["name"], "answer": ask(row)})
    return Path("out.csv").read_text()


@rounds(3)
def rows_of_a_text():
    return [ask(row) for row in csv.DictReader(io.StringIO("name\na\nb\nc\n"))]


def make_folder():
    for name in ("in", "out"):
        Path(name).mkdir(exist_ok=True)
    for word in WORDS:
        Path("in", f"{word}.json").write_text(json.dumps({"word": word}))
        Path("out", f"{word}.txt").unlink(missing_ok=True)


@rounds(3)
def files_of_a_folder_unless_done():
    make_folder()
    for path in sorted(Path("in").glob("*.json")):
        target = Path("out") / f"{path.stem}.txt"
        if not target.exists():
            with path.open() as file:
                target.write_text(ask(json.load(file)["word"]))
    return sorted(os.listdir("out"))


@rounds(3)
def files_as_the_folder_gives_them():
    make_folder()
    return sorted([ask(path.read_text()) for path in Path("in").glob("*.json")])


@rounds(3)
def entries_as_the_folder_gives_them():
    make_folder()
    return sorted([ask(path.name) for path in Path("in").iterdir()])


@rounds(3)
def pauses_logs_locks_and_clocks():
    log, lock, spent = logging.getLogger("cases"), threading.Lock(), 0
    for word in WORDS:
        began = time.perf_counter()
        with lock:
            log.debug("%s", ask(word))
        time.sleep(0)
        spent += time.perf_counter() - began


@rounds(4)
def seeded_generators():
    random.seed(5)
    own, cards = random.Random(7), list(range(9))
    seen = []
    for _ in range(4):
        own.shuffle(cards)
        seen.append(ask([random.randint(1, 99), own.random(), own.sample(cards, 2), random.choice(WORDS)]))
    return seen


@rounds(3)
def cached_function():
    @functools.lru_cache(maxsize=8)
    def define(word, style="plain"):
        return ask([word, style])

    return [define(word, style="terse") for word in "abacab"]


@rounds(1, 2)
def cached_function_with_entries():
    define = functools.cache(lambda word: ask(word))
    if define("a"):
        return [define(word) for word in "abcab"]


@rounds(1, 2)
def bounded_cache_with_entries():
    define = functools.lru_cache(lambda word, end: ask(word + end))
    if define("a", end="!"):
        return [define(word, end="!") for word in "abcab"]


@rounds(3)
def substitution_by_a_function():
    return re.sub(r"\w", lambda match: ask(match[0]), "a-b-c")


@rounds(3)
def matches_one_by_one():
    return [ask(match.group()) for match in re.finditer(r"\w+", "één twee drie")]


@rounds(3)
def fold_with_independent_calls():
    return functools.reduce(lambda text, word: text + ask(word), WORDS, "")


@rounds(5)
def groups_and_their_members():
    groups = itertools.groupby(["ax", "ay", "bx", "cx", "cy"], key=lambda word: word[0])
    return [[ask([key, word]) for word in group] for key, group in groups]


@rounds(3)
def settings_from_the_environment():
    return [ask([word, os.environ.get("NO_SUCH_SETTING", "none"), os.getenv("PATH")]) for word in WORDS]


@rounds(3)
def unknown_code_that_touches_nothing_needed():
    import sqlite3

    database = sqlite3.connect(":memory:")
    database.execute("create table answers(text)")
    for word in WORDS:
        database.execute("insert into answers values (?)", (ask(word),))
    rows = database.execute("select * from answers").fetchall()
    database.close()
    return rows
