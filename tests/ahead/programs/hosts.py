"""Runs inside coroutines, threads and child processes, and calls that are annotated from outside."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import atonce
from support import rounds as model
from support.rounds import ask, call, rounds

WORDS = ["a", "b", "c"]


@atonce.unordered
async def ask_later(prompt):
    await asyncio.get_running_loop().run_in_executor(POOL, call, prompt)
    return f"<{prompt}>"


POOL = ThreadPoolExecutor(8)


async def twice(word):
    await asyncio.sleep(0)
    return await ask_later(await ask_later(word))


@rounds(3, 3)
def awaited_calls():
    @atonce.opportunistic
    async def main():
        return [await twice(word) for word in WORDS]

    return asyncio.run(main())


@rounds(3)
def asynchronous_generators_and_managers():
    class Session:
        async def __aenter__(self):
            return "session"

        async def __aexit__(self, *failure):
            print("closed")

    async def answers():
        for word in WORDS:
            async with Session() as session:
                yield await ask_later(f"{session} {word}")

    async def main():
        return [answer async for answer in answers()]

    return asyncio.run(main())


@rounds()
def calls_that_are_gathered_are_left_to_their_tasks():
    async def main():
        first = await ask_later("first")
        return first, await asyncio.gather(*[twice(word) for word in WORDS], ask_later("x")), await ask_later("last")

    return ask("before"), asyncio.run(main()), asyncio.run(ask_later("after"))


@rounds(3)
def coroutine_function_called_from_plain_code():
    if model.gate.widths:
        return [ask_later(word) for word in WORDS]
    return [asyncio.run(ask_later(word)) for word in WORDS]


@rounds(6)
def each_thread_overlaps_its_own():
    found = {}

    @atonce.opportunistic
    def work(name):
        found[name] = [ask(name + word) for word in WORDS]

    threads = [threading.Thread(target=work, args=(name,)) for name in "xy"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return found


@rounds()
def calls_in_a_pool_are_left_to_its_threads():
    first = ask("first")
    with ThreadPoolExecutor(2) as pool:
        return first, list(pool.map(ask, WORDS)), ask("last")


def in_a_child():
    model.gate = model.Gate([3])
    answers = atonce.opportunistic(lambda: [ask(word) for word in WORDS])()
    return answers == ["<a>", "<b>", "<c>"] and not model.gate.stall


@rounds(3)
def bound_method_of_a_client():
    class Client:
        def __init__(self):
            self.model = "small"

        def complete(self, prompt):
            call(prompt)
            return self.model + prompt

    client = Client()
    atonce.annotate(client.complete, "unordered")
    answers = [client.complete(word) for word in WORDS]
    client.model = "large"
    return answers, client.complete("d")


@rounds(1)
def run_inside_a_function_ends_with_its_block():
    with atonce.Run():
        first = ask("a")
    return first, ask("b")


def fork_and_wait():
    atonce.opportunistic(lambda: [ask(word) for word in WORDS])()
    if (child := os.fork()) == 0:
        os._exit(0 if in_a_child() else 1)
    return os.waitpid(child, 0)[1]
