"""`atonce show FILE.py`: prints a script, or one of its functions, at a stage of its compilation."""

import sys

from atonce import _engine
from atonce._command import Request, refuse
from atonce._script import load
from atonce._share import functions_in, no_such_function


def main(request: Request) -> None:
    code = load(request.file)
    name = request.text("function")
    if name is not None and name not in (functions := functions_in(code)):
        refuse(no_such_function(name, functions))
    try:
        sys.stdout.write(_engine.show(code, request.text("as") or "rules", name))
    except ValueError as error:
        refuse(f"cannot compile {request.file}: {error}")
