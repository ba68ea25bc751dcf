"""What a signal's handler raises reaches the program, whichever of the package's functions it interrupts."""

import pytest

pytestmark = pytest.mark.long

STRIKES = """
import asyncio, os, signal, sys, time
import atonce

schedule, raised = sys.argv[1], eval(sys.argv[2])
package = os.path.dirname(atonce.__file__)

def handler(number, frame):
    raise raised

signal.signal(signal.SIGINT, signal.default_int_handler if raised is KeyboardInterrupt else handler)

@atonce.unordered
async def on_loop(prompt):
    await asyncio.sleep(0.001)
    return [prompt]

@atonce.pure(retries=1)
def on_thread(prompt):
    return {"text": prompt}

@atonce.opportunistic
def program(tag):
    for n in range(2):
        on_loop(f"{tag} {n}"), on_thread(f"{tag} {n}")

def attempt(tag, watch):
    with atonce.Run(schedule=schedule, store="answers.db", trace="calls.jsonl"):
        sys.setprofile(watch)
        try:
            program(tag)
            time.sleep(0)
        finally:
            sys.setprofile(None)

places = set()

def note(frame, event, _):
    if event in ("call", "return") and frame.f_code.co_filename.startswith(package):
        if not frame.f_code.co_flags & 0x2A0:  # CPython itself drops what is raised in a generator that it closes
            places.add((frame.f_code, event))

attempt("first", None)
attempt("second", note)

struck, lost = [], []
for place in places:
    def strike(frame, event, _):
        if (frame.f_code, event) == place:
            struck.append(place)
            signal.raise_signal(signal.SIGINT)
    try:
        attempt(id(place), strike)
    except raised:
        continue
    if place in struck:
        lost.append((place[0].co_qualname, place[1]))
print(len(struck) > 20, sorted(lost))
"""


@pytest.mark.races("a signal is raised at each instruction while workers run")
@pytest.mark.parametrize("schedule", ["ahead", "dataflow", "sequential"])
@pytest.mark.parametrize("raised", ["KeyboardInterrupt", "SystemExit", "TimeoutError"])
def test_no_interruption_is_lost(python, write, tmp_path, schedule, raised):
    done = python(write("strikes.py", STRIKES), schedule, raised, cwd=tmp_path)
    assert (done.stdout, done.stderr) == ("True []\n", "")
