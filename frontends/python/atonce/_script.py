"""`atonce run FILE.py` or `-m MODULE`: runs a script as the interpreter would, inside one run."""

import _thread
import atexit
import builtins
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType, TracebackType
from typing import TYPE_CHECKING, Any, NoReturn, cast

from atonce import _catalog, _engine
from atonce._annotations import Annotation, Options
from atonce._command import STATUS_FAILED, STATUS_LIMIT, STATUS_USAGE, Request, complain, refuse
from atonce._limits import DEFAULT_IN_FLIGHT, Limit
from atonce._notices import are_wanted, idle_seconds, notice_of, reads_input
from atonce._own_imports import note_folder
from atonce._runs import Plan, RunOptions, counters_json

if TYPE_CHECKING:
    from atonce._spending import Spending

_STDIN = "<stdin>"
_ANNOTATIONS: tuple[Annotation, ...] = ("readonly", "unordered", "pure")
_BOUNDS = ("depth", "max-level", "max-rules", "max-steps", "max-memory")
_MEMORY_POLL_SECONDS = 0.02
_LONG_RUN_SECONDS = 1  # of the processor

# Given a run and the function that ends it, returns what a thread is to do beside the script.
Watch = Callable[[_engine.Run, Callable[[], None]], Callable[[], None]]


class Stop(BaseException):
    """A limit of the command line was reached. The script's `except Exception` does not keep it going."""


def _refuse_source(file: str, error: SyntaxError) -> NoReturn:
    column = max(error.offset or 1, 1)
    is_undecodable = "can't decode" in error.msg or error.msg.startswith("Non-UTF-8")
    message = "the text is not UTF-8; save it as that" if is_undecodable else error.msg
    lines = [f"{file}:{max(error.lineno or 1, 1)}:{column}: {message}"]
    if error.text and error.text.strip():
        text = error.text.rstrip().replace("\t", " ")
        lines += [f"  {text}", f"  {' ' * min(column - 1, len(text))}^"]
    print(*lines, sep="\n", file=sys.stderr)
    sys.exit(STATUS_USAGE)


def load(file: str) -> CodeType:
    """Compiles a script, or standard input for "-". An error in it ends the process."""
    name = _STDIN if file == "-" else os.path.join(os.getcwd(), file)
    try:
        with open(sys.stdin.fileno() if file == "-" else file, "rb", closefd=file != "-") as stream:
            source = stream.read()
        code = compile(source, name, "exec", dont_inherit=True)
    except OSError as error:
        refuse(f"cannot read {file}: {error.strerror}")
    except SyntaxError as error:
        _refuse_source(_STDIN if file == "-" else file, error)
    except (ValueError, RecursionError, MemoryError) as error:
        _refuse_source(file, SyntaxError(str(error) or "the source is nested too deeply"))
    if file == "-":
        import linecache
        from importlib.util import decode_source

        linecache.cache[name] = (len(source), None, decode_source(source).splitlines(keepends=True), name)
    return code


def _put_on_path(folder: str) -> None:
    if not sys.flags.safe_path:
        sys.path.insert(0, folder)
        if note_folder(folder):
            _engine.divert_imports()


def _load_module(request: Request) -> tuple[CodeType, ModuleSpec]:
    from atonce._module import find_main

    sys.argv[:] = ["-m", *request.arguments]
    _put_on_path(os.getcwd())
    spec = find_main(request.file)
    try:
        code = cast(Any, spec.loader).get_code(spec.name)
    except SyntaxError as error:
        _refuse_source(spec.origin or spec.name, error)
    except (ImportError, OSError, ValueError) as error:
        refuse(f"cannot read the module '{spec.name}': {error}")
    if code is None:
        refuse(f"the module '{spec.name}' is not written in Python")
    return code, spec


def _become_main(request: Request, code: CodeType, spec: ModuleSpec | None) -> dict[str, Any]:
    module = ModuleType("__main__")
    loader = SourceFileLoader("__main__", code.co_filename)
    vars(module).update(__file__=code.co_filename, __builtins__=builtins, __loader__=loader)
    if sys.version_info < (3, 15):
        vars(module).update(__cached__=spec.cached if spec else None)
    sys.modules["atonce._launch"] = sys.modules["__main__"]  # its frame is still running
    sys.modules["__main__"] = module
    sys.argv[:] = [request.file, *request.arguments]
    if spec:
        sys.argv[0] = spec.origin or spec.name
        vars(module).update(__file__=spec.origin, __loader__=spec.loader)
        vars(module).update(__spec__=spec, __package__=spec.parent)
    else:
        _put_on_path("" if request.file == "-" else os.path.dirname(os.path.realpath(request.file)))
    return vars(module)


def _start(request: Request, code: CodeType) -> tuple[_engine.Run, "Spending | None"]:
    options = {name: request.text(name) for name in ("schedule", "strategy", "store", "trace")}
    more: dict[str, object] = {
        "share": request.all("share"),
        "resume": request.text("resume"),
        "max_calls": request.number("max-calls"),
    }
    cost = request.text("max-cost")
    more |= {"max_tokens": request.number("max-tokens"), "max_cost": None if cost is None else float(cost)}
    more["catalog"] = not request.text("no-catalog")
    bounds = {name.replace("-", "_"): bound for name in _BOUNDS if (bound := request.number(name)) is not None}
    if request.text("no-native"):
        bounds["no_native"] = 1
    if request.text("expression") is not None:
        refuse("-e needs a .hs or .rec program, not a Python one")
    try:
        plan = Plan(cast(RunOptions, options | more), request.file)
        plan.check_share(code, {})
        shuffle, no_merge = (request.number("shuffle") or 0) % 2**32, bool(request.text("no-merge"))
        spending = plan.new_spending(Stop, always=request.text("stats") is not None)
        if spending and request.command == "run" and request.text("watch-waits"):
            from atonce._waits import Waits

            spending.findings = Waits().findings
        run = plan.start(shuffle=shuffle, no_merge=no_merge, bounds=bounds, limit_error=Stop, spending=spending)
        return run, spending
    except (ValueError, OSError) as error:
        refuse(str(error))


def _output_is_closed() -> bool:
    import select

    poll = select.poll()
    poll.register(1)
    return any(events & select.POLLERR for _, events in poll.poll(0))


def _discard_output() -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _flush_output() -> None:
    with suppress(AttributeError, ValueError, OSError):  # the interpreter reports what is worth it, as it ends
        try:
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()


def _without_own_frames(traceback: TracebackType | None) -> TracebackType | None:
    while traceback and traceback.tb_frame.f_globals is not vars(sys.modules["__main__"]):
        traceback = traceback.tb_next
    return traceback


def _hide_own_frames() -> None:
    """Leaves the report and the exit to the interpreter, with the frames below the script's taken out."""
    hook = sys.excepthook

    def report(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        sys.excepthook = hook
        shown = _without_own_frames(traceback)
        hook(kind, error.with_traceback(shown), shown)

    sys.excepthook = report


class _Ending:
    """What follows the script, its threads and its exit handlers."""

    def __init__(self, run: _engine.Run, spending: "Spending | None", request: Request, code: CodeType) -> None:
        self._run, self._spending, self._request = run, spending, request
        self._idle_before = None if reads_input(code) else idle_seconds()
        stats = request.text("stats")
        self._stats = stats if stats is None or stats == "-" else os.path.abspath(stats)
        self._process = os.getpid()
        self._has_noticed = self.reported_limit = False
        self.interrupted = False

    def _show_counters(self) -> None:
        import json

        counters = json.loads(self._run.counters_json())
        counts = [
            f"{name} {count:,}, " for name, count in counters.items() if count and name not in ("saved", "seconds")
        ]
        complain(f"interrupted ({''.join(counts)}{counters['seconds']:.1f} s)")

    def _explain_command(self, *words: str, repeating: tuple[str, ...]) -> str:
        import shlex

        request = self._request
        program = ["-m", request.file] if request.text("module") else [request.file]
        options = [word for name in repeating for item in request.all(name) for word in (f"--{name}", item)]
        arguments = ["--", *request.arguments] if request.arguments else []
        return shlex.join(["atonce", "explain", *program, *words, *options, *arguments])

    def _point_to_explain(self) -> None:
        command = self._explain_command("-s", self._request.text("strategy") or "auto", repeating=("share",))
        complain(f"to see what takes the time, and why it is not shared: {command}")

    def give_notice(self) -> None:
        request = self._request
        is_plain = request.command == "run" and not request.text("watch-waits") and self._stats != "-"
        is_in_order = request.text("schedule") == "sequential" or request.number("limit") == 1
        if self._has_noticed or os.getpid() != self._process or not is_plain or is_in_order or not are_wanted():
            return
        self._has_noticed = True
        idle = 0 if self._idle_before is None else idle_seconds() - self._idle_before
        if notice := notice_of(self._run, idle):
            _flush_output()
            trace = request.text("trace")
            if trace and trace.endswith(".jsonl") and self._run.tally()["made"]:
                import shlex

                command = shlex.join(["atonce", "explain", trace])
            else:
                command = self._explain_command(repeating=(*_ANNOTATIONS, "schedule"))
            complain(f"{notice}; to see why: {command}")

    def _write_stats(self) -> None:
        if self._stats == "-":
            os.write(2, counters_json(self._run, self._spending).encode() + b"\n")
        elif self._stats:
            try:
                with open(self._stats, "w") as file:
                    print(counters_json(self._run, self._spending), file=file)
            except OSError as error:
                raise OSError(f"cannot write {self._stats}: {error.strerror}") from None

    def finish(self) -> None:
        if os.getpid() != self._process:
            return
        _flush_output()
        status = None
        for step in (self._run.close, self._write_stats):
            try:
                step()
            except OSError as error:
                complain(str(error))
                status = STATUS_FAILED
        if self.interrupted and os.isatty(2):
            self._show_counters()
        if self.interrupted and self._request.command == "run" and time.process_time() >= _LONG_RUN_SECONDS:
            self._point_to_explain()
        spending = self._spending
        if (self._run.tally()["refused"] or (spending and spending.has_refused)) and not self.reported_limit:
            complain(
                f"some calls were not made: {(spending and spending.refusal) or 'the run had made all that it may'}"
            )
            status = STATUS_LIMIT
        if status is None and not (self.interrupted or self.reported_limit):
            self.give_notice()
        if status is None and self.interrupted:
            # The interpreter would forget the interrupt if one of the run's threads went on to evaluate a string.
            from signal import SIGINT

            status = -SIGINT
        if status is not None:
            _engine.set_exit_status(status)

    def watch_memory(self, limit: int) -> None:
        import resource

        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 <= limit:
            time.sleep(_MEMORY_POLL_SECONDS)
        complain(f"the program needs more than the {limit:,} bytes of memory that it may use")
        self.finish()
        os._exit(STATUS_LIMIT)


def _call_options(request: Request) -> Options:
    """For the functions of the catalog and those that the command line names. They then share one limit."""
    bounds = {name: request.number(name) for name in ("limit", "calls-per-minute", "tokens-per-minute")}
    for name in (name for name, bound in bounds.items() if bound == 0):
        refuse(f"--{name} must be at least 1")
    in_flight, calls, tokens = bounds.values()
    retries = request.number("retries") or 0
    if not (in_flight or calls or tokens or retries):
        return {}
    return {"limit": Limit(in_flight or DEFAULT_IN_FLIGHT, calls, tokens), "retries": retries}


def _annotate_by_name(request: Request, code: CodeType, spec: ModuleSpec | None) -> None:
    _catalog.options = _call_options(request)
    if not any(map(request.all, _ANNOTATIONS)):
        return
    from atonce._names import Names, Wish

    def report_unused() -> None:
        for wish in names.unused():
            complain(f"--{wish.annotation} {wish.name} had no effect: the script did not define or import it")

    def as_main(name: str) -> str:
        return f"__main__{name.removeprefix(spec.name)}" if spec and name.startswith(f"{spec.name}.") else name

    names = Names([Wish(kind, as_main(name)) for kind in _ANNOTATIONS for name in request.all(kind)], code, refuse)
    names.install()
    atexit.register(report_unused)


def _limit_reached(error: BaseException) -> str | None:
    """The message, if `error` means nothing but that the script reached a limit. A task group gathers several."""
    if isinstance(error, BaseExceptionGroup):
        messages = [_limit_reached(each) for each in error.exceptions]
        return messages[0] if all(messages) else None
    if isinstance(error, MemoryError):
        return "the program ran out of memory"
    return str(error) if isinstance(error, Stop) else None


def main(request: Request, after_run: Callable[[], None] | None = None, watch: Watch | None = None) -> None:
    code, spec = _load_module(request) if request.text("module") else (load(request.file), None)
    namespace = _become_main(request, code, spec)
    _annotate_by_name(request, code, spec)
    run, spending = _start(request, code)
    ending = _Ending(run, spending, request, code)
    if after_run:
        atexit.register(after_run)  # the last to be registered is the first to be called
    atexit.register(ending.finish)
    if (memory := request.number("max-memory")) is not None:
        _thread.start_new_thread(ending.watch_memory, (memory,))
    if watch:
        _thread.start_new_thread(watch(run, ending.finish), ())
    scope = run.scope(None)
    _engine.current.set(scope)
    try:
        try:
            scope.run_script(code, namespace)
        finally:
            scope.drop_early_calls()
    except BaseException as error:
        if limit := _limit_reached(error):
            _flush_output()
            complain(limit)
            ending.reported_limit = True
            sys.exit(STATUS_LIMIT)
        ending.interrupted = type(error) is KeyboardInterrupt
        if not (isinstance(error, BrokenPipeError) and _output_is_closed()):
            if isinstance(error, Exception):
                ending.give_notice()  # now, so that the traceback comes last
            _hide_own_frames()
            raise
        _discard_output()
