"""Annotated functions that print and log. Each case's output has to be that of the program run in order."""

import asyncio
import contextlib
import io
import logging
import sys
from pathlib import Path

import atonce
from support.rounds import Refused, ask, call, rounds

WORDS = ["a", "b", "c"]


@atonce.unordered
def handle(word):
    print("begin", word, flush=True)
    call(word)
    sys.stdout.writelines(["end ", word, "\n"])
    if word == "refuse":
        raise Refused(word)
    return sys.stdout.write(word)


@rounds(3)
def prints_between_the_programs_own():
    for word in WORDS:
        print("before", word)
        print("after", handle(word))


@rounds(3, wasted=1)
def a_failed_call_prints_and_a_wasted_one_does_not():
    for word in ["a", "refuse", "c"]:
        handle(word)


@rounds(3)
def prints_of_a_nested_call():
    @atonce.unordered
    def outer(word):
        print("outer", word)
        return handle(word)

    return [outer(word) for word in WORDS]


@rounds(3)
def prints_of_an_async_function():
    @atonce.unordered
    async def work(word):
        print("begin", word)
        await asyncio.to_thread(handle, word)

    for word in WORDS:
        result = work(word)
        if asyncio.iscoroutine(result):
            asyncio.run(result)


class Tee:
    def __init__(self):
        self.lines = []

    def write(self, text):
        self.lines.append(text)


@rounds(3)
def prints_to_a_stream_of_the_users():
    @atonce.unordered
    def work(word):
        print(word)
        call(word)
        print(word.upper())

    with contextlib.redirect_stdout(Tee()) as tee:
        for word in WORDS:
            work(word)
    return tee.lines


@rounds(1, 1, 1)
def prints_that_are_captured_for_each_item():
    seen = []
    for word in WORDS:
        with contextlib.redirect_stdout(io.StringIO()) as captured:
            handle(word)
        seen.append(captured.getvalue())
    return seen


@rounds(3, 1)
def logs_to_a_file():
    logger, handler = logging.Logger("items"), logging.FileHandler("log", "w")
    handler.setFormatter(logging.Formatter("%(funcName)s %(message)s"))
    logger.addHandler(handler)

    @atonce.unordered
    def work(word):
        steps = ["begun"]
        logger.info("%s %s", word, steps)
        call(word)
        steps.append("ended")
        logger.warning("%s %s", word, steps)

    for word in WORDS:
        work(word)
        logger.info("next")
    handler.close()
    return ask(Path("log").read_text())
