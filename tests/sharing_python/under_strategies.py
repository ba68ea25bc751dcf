"""Runs the programs of a file in one process, and prints what each did as JSON: under_strategies.py FILE STRATEGY...

A program begins with a line `# name`, after an empty line. The strategy `none` is CPython by itself.
"""

import io
import json
import re
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType

from atonce import _engine, _sharing

MOST_STEPS = 400_000


def programs_in(path):
    parts = re.split(r"(?:\A|\n\n)# (.*)\n", Path(path).read_text())
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def run(source, strategy):
    module = sys.modules["program"] = ModuleType("program")
    code = compile(source, "program.py", "exec")
    shown, limit = io.StringIO(), sys.getrecursionlimit()
    bounds = {} if "rests" in code.co_names else {"max_steps": MOST_STEPS}  # a limit keeps the hook in place
    run = _engine.Run(strategy=None if strategy == "none" else strategy, bounds=bounds)
    try:
        with redirect_stdout(shown):
            exec(code, vars(module))
    except Exception as error:
        places = [(each.name, each.lineno) for each in traceback.extract_tb(error.__traceback__)[1:]]
        shown.write(f"{error!r} {places}")
    finally:
        run.close()
        sys.setrecursionlimit(limit)
    accounts = [] if strategy == "none" else _sharing.accounts()
    causes = {each.code.co_name: f"{each.line}: {each.cause}" for each in accounts if each.cause}
    return {"output": shown.getvalue(), "hits": json.loads(run.counters_json())["hits"], "causes": causes}


if __name__ == "__main__":
    programs = programs_in(sys.argv[1])
    json.dump({name: {each: run(programs[name], each) for each in sys.argv[2:]} for name in programs}, sys.stdout)
