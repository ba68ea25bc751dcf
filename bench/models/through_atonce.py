"""One side of client_cpu.py. Prints the CPU seconds of its calls."""

import sys
import time

from atonce import ai, opportunistic


@opportunistic
def ask_all(count: int) -> list[str]:
    return [ai.chat(f"question {i}", model="small") for i in range(count)]


ask_all(1)
began = time.process_time()
answers = ask_all(int(sys.argv[1]))
print(time.process_time() - began)
assert all(text.startswith(f"QUESTION {i} ") for i, text in enumerate(answers))
