"""`atonce rules FILE.py`: runs a script, then lists the rules that were derived for its pure functions."""

import os

from atonce import _engine, _script
from atonce._command import Request, refuse
from atonce._share import functions_in, no_such_function
from atonce._sharing.listing import report


def main(request: Request) -> None:
    function = request.text("function")
    if function is not None and request.file != "-" and not request.text("module"):
        code = _script.load(request.file)
        if function not in (functions := functions_in(code)) and function not in code.co_names:
            refuse(no_such_function(function, functions))
    if request.text("strategy") is None:
        request.add("strategy", "auto")
    reports = _engine.list_rules(function, bool(request.number("all")), request.number("top") or 0)
    kept = _engine.sharing_keep_rules()
    process = os.getpid()

    def list_rules() -> None:
        nothing = "No rule was derived. -s memo and -s ultimate derive them for every pure function.\n"
        if os.getpid() == process:
            texts = [*reports.values(), *([report(kept, function, request.number("top"))] if kept else [])]
            print("", *texts or [nothing], sep="\n", end="")

    _script.main(request, after_run=list_rules)
