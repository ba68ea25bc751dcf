"""Calls that overlap across Python's own library, with its objects made before the first call."""

import configparser
import csv
import datetime
import functools
import io
import itertools
import json
import logging
import os
import random
import re
import shutil
import threading
import time
import types
from pathlib import Path

import atonce
from support.rounds import ask, call, rounds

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


def make_tree():
    for folder in ("tree/a/deep", "tree/b", "tree/skipped"):
        os.makedirs(folder, exist_ok=True)
        Path(folder, "note.md").write_text(folder)


@rounds(3)
def files_in_subfolders():
    make_tree()
    return sorted([ask(path.read_text()) for path in Path("tree").rglob("*.md")])


def walk_from(first):
    seen = []
    for folder, folders, files in os.walk("tree"):
        folders[:] = sorted(set(folders) - {"skipped"})
        if folder >= first:
            seen.append(ask([folder, files]))
    return seen


@rounds(5)
def walk_that_is_pruned():
    make_tree()
    return walk_from("tree"), walk_from("tree/b")


@rounds(3)
def walk_from_inside_a_subfolder():
    make_tree()
    return walk_from("tree/a")


@rounds(3)
def checkpoint_that_is_moved_into_place():
    Path("prompt.txt").write_text("say {}")
    for word in WORDS:
        Path("new.txt").write_text(ask(Path("prompt.txt").read_text().format(word)))
        shutil.move("new.txt", "saved.txt")


@rounds(3)
def century_in_the_prompt():
    seen = []
    for word in WORDS:
        now = datetime.datetime.now()
        seen.append(ask(f"{word} {now:%C} {now.year // 100} {time.strftime('%C')}"))
        if now < datetime.datetime.min or now.hour > 24:
            print(now - datetime.datetime.min)
    return seen


@rounds(1, 1)
def time_of_day_in_the_prompt():
    @atonce.unordered
    def stamp(text):
        call("stamp")

    ask("first")
    stamp(datetime.datetime.now().strftime("%Y %f"))


@rounds(3)
def settings_from_a_parser_and_a_proxy():
    parser, fixed = configparser.ConfigParser(), types.MappingProxyType({"seed": 1})
    parser.read_string("[model]\nname = small\nheat = 0.5")
    section = parser["model"]
    seen = [ask([word, section["name"], parser.getfloat("model", "heat"), len(fixed)], **fixed) for word in WORDS]
    section["name"] = "large"
    return seen, ask(parser["model"].get("name"))


@rounds(3)
def settings_that_are_set_again():
    seen = []
    for word in WORDS:
        os.environ["PATH"] = os.environ.setdefault("PATH", "")
        json.__version__ = json.__version__
        seen.append(ask(word))
    return seen


@rounds(3)
def code_that_is_run_in_its_own_namespace():
    seen = []
    for word in WORDS:
        namespace = {}
        exec(f"answer = {ask(word)!r}", namespace)
        seen.append(namespace["answer"])
    return seen


@rounds(3)
def function_chosen_by_type():
    @functools.singledispatch
    def describe(value):
        return ask(f"other {value}")

    describe.register(int, lambda value: ask(value))
    return [describe(value) for value in (1, "a", True)]


@rounds(3)
def rows_of_a_database():
    import sqlite3

    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    rows = database.execute("select 'a' as word union select 'b' union select 'c'").fetchall()
    database.close()
    return [ask([row["word"], dict(row), *row]) for row in rows]
