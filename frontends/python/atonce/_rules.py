"""`atonce rules FILE.py`: runs a script, then lists the rules that were derived for its pure functions."""

import os

from atonce import _engine, _script
from atonce._command import Request, refuse
from atonce._share import functions_in, no_such_function
from atonce._sharing.listing import report

_FORMS = ("table", "automaton", "dot")  # as in strategies/sharing/report.h


def main(request: Request) -> None:
    function = request.text("function")
    if function is not None and request.file != "-" and not request.text("module"):
        code = _script.load(request.file)
        if function not in (functions := functions_in(code)) and function not in code.co_names:
            refuse(no_such_function(function, functions))
    if request.text("strategy") is None:
        request.add("strategy", "auto")
    form = request.text("as") or "table"
    reports = _engine.list_rules(function, bool(request.number("all")), request.number("top") or 0, _FORMS.index(form))
    output = os.dup(1) if form == "dot" else None
    if output is not None:  # a picture has standard output to itself
        os.dup2(2, 1)
    kept = _engine.sharing_keep_rules()
    process = os.getpid()

    def list_rules() -> None:
        nothing = "No rule was derived. -s memo and -s ultimate derive them for every pure function.\n"
        if os.getpid() == process and output is not None:
            with open(output, "w", encoding="utf-8") as picture:
                drawn = [text for text in reports.values() if "subgraph" in text] or [*reports.values()][:1]
                picture.writelines(drawn or [f'digraph {{ label="{nothing.strip()}" }}\n'])
        elif os.getpid() == process:
            texts = [*reports.values(), *([report(kept, function, request.number("top"))] if kept else [])]
            print("", *texts or [nothing], sep="\n", end="")

    _script.main(request, after_run=list_rules)
