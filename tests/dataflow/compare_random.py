"""Runs random programs in CPython and under the dataflow schedule: compare_random.py FIRST_SEED COUNT effects|pure

Prints the first program that tells them apart, and otherwise totals as JSON.
"""

import json
import linecache
import sys
import traceback
import warnings
from collections import Counter

import random_world as world
from random_programs import program

import atonce

OPTIONS = {
    "effects": [{"schedule": "dataflow"}, {"strategy": "auto"}],
    "pure": [
        *({"strategy": name} for name in ("name", "lazy", "fully-lazy", "memo", "ultimate", "auto")),
        {"strategy": "partial", "share": ["first:1,3", "second:1", "main:2"]},
    ],
}


def observe(code, arguments, options):
    """All that the program does, and the run's counters."""
    world.reset()
    module = {"__name__": "random_program"}
    exec(code, module)
    module.update(atonce=atonce, options=options)
    run = eval("(run := atonce.Run(**options)).__enter__()", module)  # `share` names functions of the module
    try:
        outcome = "returned", repr(atonce.opportunistic(module["main"])(*arguments))
    except Exception as error:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if each.filename == code.co_filename]
        outcome = "raised", repr(error), [(frame.name, frame.lineno) for frame in frames]
    finally:
        run.__exit__()
    state = world.log, world.posted, world.box.value, module["total"], module["shared"]
    calls = run.stats["calls"] if outcome[0] == "returned" else None
    return (*outcome, repr(state), calls), run.stats


def main(first, count, kind):
    warnings.simplefilter("ignore")
    totals = Counter()
    for seed in range(int(first), int(first) + int(count)):
        source, name = program(seed, pure=kind == "pure"), f"<{kind} {seed}>"
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        code = compile(source, name, "exec")
        for arguments in (2, 1), (1, 4):
            expected, _ = observe(code, arguments, {"schedule": "sequential"})
            totals[expected[0]] += 1
            for options in OPTIONS[kind]:
                found, stats = observe(code, arguments, options)
                if found != expected:
                    sys.exit(f"{source}\nseed {seed}, main{arguments}, {options}:\n{found}, not\n{expected}")
                totals.update({counter: stats[counter] for counter in ("steps", "hits", "calls")})
    print(json.dumps(totals))


if __name__ == "__main__":
    main(*sys.argv[1:])
