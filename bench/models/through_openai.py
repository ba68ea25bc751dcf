"""One side of client_cpu.py. Prints the CPU seconds of its calls."""

import asyncio
import sys
import time

from openai import AsyncOpenAI


async def main() -> None:
    client, limit = AsyncOpenAI(), asyncio.Semaphore(64)

    async def ask(prompt: str) -> str:
        async with limit:
            reply = await client.chat.completions.create(model="small", messages=[{"role": "user", "content": prompt}])
        return reply.choices[0].message.content or ""

    await ask("first")
    began = time.process_time()
    answers = await asyncio.gather(*(ask(f"question {i}") for i in range(int(sys.argv[1]))))
    print(time.process_time() - began)
    assert all(text.startswith(f"QUESTION {i} ") for i, text in enumerate(answers))


asyncio.run(main())
