from asyncio import Task
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from types import CodeType, FrameType, FunctionType
from typing import Any, final

version: str
current: ContextVar[Scope | Call]

@final
class Throttle:
    def __new__(cls, in_flight: int | None, calls: int | None, tokens: int | None, /) -> Throttle: ...

@final
class Annotated:
    name: str
    annotation: str
    is_async: bool
    version: object
    _always: bool
    _entry: Any
    _limits_only_early: bool
    __wrapped__: Callable[..., Any]
    def __new__(cls, function: Callable[..., Any], name: str, is_async: bool, /) -> Annotated: ...
    def __call__(self, *arguments: Any, **keywords: Any) -> Any: ...

def configure(
    function: Annotated,
    resource: str | None,
    throttle: Throttle,
    timeout: float,
    retries: int,
    executor: object,
    /,
) -> None: ...

@final
class Sender:
    """One request of `function`, which may be part of a call `around` it. See strategies/scheduler/crowd.h."""

    def __new__(cls, function: Annotated, around: Call | None, /) -> Sender: ...
    def step_back(self, refusal: int, seconds: float, /) -> bool:
        """Whether running ahead is to blame for the refusal, so that the request is to be sent again."""

    def pause(self) -> float:
        """0: send it now. Less: nobody needs it any more. Otherwise the seconds after which to ask again."""

    def end(self) -> None: ...

@final
class Opportunistic:
    __wrapped__: Callable[..., Any]
    def __new__(
        cls, function: Callable[..., Any], new_run: Callable[[], Run] | None, cover: Callable[..., Any] | None, /
    ) -> Opportunistic: ...
    def __call__(self, *arguments: Any, **keywords: Any) -> Any: ...

@final
class Run:
    def __new__(
        cls,
        *,
        schedule: str | None = None,
        strategy: str | None = None,
        share: tuple[str, ...] = (),
        store: object = None,
        trace: object = None,
        max_calls: int | None = None,
        shuffle: int = 0,
        no_merge: bool = False,
        catalog: bool | None = None,
        bounds: dict[str, int] = ...,
        limit_error: type[BaseException] | None = None,
        spending: object = None,
    ) -> Run: ...
    def scope(self, boundary: FrameType | None, /) -> Scope: ...
    def close(self) -> None: ...
    def counters_json(self) -> str: ...
    def tally(self) -> dict[str, int]: ...

def open_trace(path: bytes, program: bytes, schedule: str | None, /) -> object: ...
def set_exit_status(status: int, /) -> None:
    """For an exit handler: the interpreter shuts down as usual, and the process then ends with this status.

    A negative status is the number of a signal to end by.
    """

@final
class Scope:
    def run_script(self, code: CodeType, namespace: dict[str, Any], /) -> None:
        """From here on the scope's run covers every thread."""

    def drop_early_calls(self) -> None: ...

@final
class Call:
    def invoke(self) -> Any:
        """Calls the function itself."""

    def stored_wait(self) -> Awaitable[None] | None:
        """What to await first, if another thread or process is making an equal pure call."""

    def end_attempt(self, attempt: int, result: object, exception: BaseException | None, /) -> None: ...
    def set_task(self, task: Task[None], /) -> None:
        """Names the task to cancel if the attempt is given up."""

    def is_needed(self) -> bool:
        """Whether anybody may still use the outcome of the attempt that this object was made for."""

    def is_reached(self) -> bool:
        """Whether the program has come to the call, and waits for it."""

    def function(self) -> Annotated: ...
    def defer(self, action: Callable[[], object], /) -> None:
        """The program calls `action` when it takes the outcome of this attempt. If it never does, nobody calls it."""

    def count_tokens(self, count: int, /) -> None: ...
    def keep_place(self) -> None:
        """Until `leave_place`, the call counts as in flight even after it has returned."""

    def leave_place(self) -> None: ...
    def poll(self, wake: Callable[[], object], /) -> int | None:
        """None: the call is over. 0: wait for `wake`. Otherwise the number of an attempt to make in place."""

    def take(self) -> Any:
        """Ends the awaiting with the call's result or exception."""

    def abandon(self) -> None:
        """Ends the awaiting without them."""

    def was_dropped(self) -> bool: ...

def kept_parts(function: object, /) -> list[Any]:
    """A list that all attempts of the running call share, if that is a call of `function`; otherwise a new one."""

def running_call() -> Call | None: ...
def live_calls() -> int:
    """How many calls still hold their function and arguments."""

def reach(
    function: Annotated, arguments: tuple[Any, ...], keywords: dict[str, Any] | None, at: tuple[str | None, int], /
) -> Call | None:
    """Claims or submits a call that is being awaited. None outside a run."""

REQUEST_DEFAULT_TIMEOUT: int
REQUEST_DEFAULT_RETRIES: int
REQUEST_DEFAULT_MAX_BYTES: int
SHORTEST_KEY: int
FAILED_ENDING: str
CUT_ENDING: str
OVERLOAD_BUSY: int
SECRET_PARAMETER: str
SECRET_IN_URL: str

_RequestOptions = tuple[tuple[tuple[str, str], ...], float, int, bool]  # headers, timeout, max_bytes, events

@final
class Transfer:
    def next_event(self) -> bytes | None: ...
    def reply(self) -> tuple[int, dict[str, str], bytes, tuple[str, str, int, bool, float] | None]: ...
    def failure_in(self, document: bytes, /) -> tuple[str, str, int, bool, float]: ...
    def complain(self, problem: str, evidence: bytes, /) -> str: ...
    def cancel(self) -> None: ...

def start_request(method: str, url: str, body: bytes | None, options: _RequestOptions, /) -> Transfer: ...
def start_model_request(
    server: str | None, key: str | None, path: str, json: bytes, options: _RequestOptions, /
) -> Transfer: ...
def verdict(status: int, headers: tuple[tuple[bytes, bytes], ...], body: bytes, /) -> tuple[bool, float, int]: ...
def model_settings() -> tuple[str, str | None]: ...

CLAIM_PAUSE_MILLISECONDS: int
_StoreKey = tuple[str, str, bytes, bytes, bool]  # atonce._store.keys.Key

@final
class Claim:
    def may_go_ahead(self) -> bool: ...  # never blocks; see rules/store/claim.h
    def pause(self) -> None: ...  # until another try is due
    def release(self) -> None: ...

@final
class Results:
    """Trouble with the file is not raised: `report` is called with a topic and a message."""

    def __new__(cls, path: str, resume: bool, continuing: bool, report: Callable[[str, str], None], /) -> Results: ...
    def get(self, key: _StoreKey, number: int, /) -> bytes | None: ...
    def put(self, key: _StoreKey, number: int, value: bytes, /) -> None: ...
    def mark(self) -> int: ...  # stands for the entries that have been put so far
    def wait(self, mark: int = ..., /) -> None: ...  # until those are safe; without a mark, until all writes are
    def is_safe(self, mark: int, /) -> bool: ...  # whether `wait` would return at once
    def next_number(self, key: _StoreKey, lowest: int, /) -> int | None: ...  # that has an entry
    def has_named(self, key: _StoreKey, /) -> bool: ...  # whether its function has entries of format 1
    def swap(self, key: _StoreKey, number: int, other: int, /) -> bool: ...
    def code_of(self, key: _StoreKey, number: int, /) -> bytes: ...
    def relabel(self, key: _StoreKey, number: int, /) -> None: ...
    def move(self, old: _StoreKey, old_number: int, key: _StoreKey, number: int, /) -> None: ...
    def put_note(self, owner: _StoreKey, topic: bytes, item: bytes, value: bytes, /) -> bool: ...
    def notes(self, topic: bytes, item: bytes = ..., /) -> list[tuple[bytes, bytes]]: ...  # items and values
    def take(self, series: bytes, wanted: int = ..., /) -> int | None: ...  # see rules/store/numbering.h
    def take_lower(self, series: bytes, bound: int, /) -> int | None: ...
    def give_back(self, series: bytes, number: int, /) -> None: ...
    def claim(self, call: bytes, loop: object, /) -> Claim: ...

def is_watched(call: Call, /) -> bool:
    """Whether the requests of this attempt are being stored or shared, and it is still running."""

def is_call_needed(call: Call, /) -> bool:
    """Whether somebody may still use the outcome of the outermost call around this one."""

def exchanges_of(call: Call, /) -> tuple[Any, int, tuple[Any, ...], dict[str, Any]]:
    """For the outermost call: its `Exchanges`, its attempt, its arguments and its keywords."""

def pay_for_request(call: Call, /) -> float:
    """0 if a request may be sent, -1 if it never may, and otherwise the seconds after which to ask again."""

def spending_here() -> Any:
    """The `Spending` of the running call or of the enclosing run, or None if no tokens are counted here."""

def tab_of(call: Call, /) -> Any:
    """The `Tab` of the outermost call around this one, or None if its run counts no tokens."""

def is_reached(call: Call, /) -> bool:
    """Whether the program has come to the outermost call around this one."""

def hold_call(call: Call, is_held: bool, /) -> None:
    """If the outermost call is dropped or refused while it is held, it does not count as made."""

def refuse_call(call: Call, /) -> None:
    """Makes the outermost call end as a limit ends it."""

def note_stray_request() -> None:
    """A request was sent that may belong to any call that is running."""

def encode_value(value: object, reduce: Callable[[Any], tuple[str, Any]], /) -> bytes: ...
def decode_value(stored: bytes, rebuild: Callable[[str, Any], object], /) -> Any: ...
def show(script: CodeType, stage: str, function: str | None, /) -> str: ...
def list_rules(function: str | None, all: bool, top: int, form: int, /) -> dict[CodeType, str]: ...

CHANGING_METHODS: frozenset[str]
UPDATING_METHODS: frozenset[str]

class Incomparable(TypeError): ...

class State:
    value: Any
    size: int
    complete: bool
    functions: list[FunctionType]
    classes: list[type]
    caches: list[Any]
    holders: list[object]
    def __new__(cls, value: object, /, *, budget: int | None = None) -> State: ...
    def change(self) -> int: ...
    def is_current(self) -> bool: ...
    def describe_change(self) -> str: ...
    def excuse(self) -> None: ...
    def contains(self, value: object, /) -> bool: ...
    def number_of(self, value: object, /) -> int: ...
    def object_at(self, number: int, /) -> Any: ...
    def digest(self, loose: bool = False) -> bytes: ...

def state_of(value: object, /) -> State: ...
def digest(value: object, /, loose: bool = False) -> bytes: ...
def forget_states() -> None: ...
def changes(kind: type, name: str, /) -> bool: ...
def graph_obstacles() -> dict[CodeType, list[Any]]: ...
def divert_imports() -> None: ...
def are_same(one: object, other: object, /) -> bool: ...
def kind_of_type(kind: type, /) -> int: ...
def forget_kinds() -> None: ...

class Watch:
    """What the engine needs to tell a running call's reader only of what is new; see objects/reads/watch.h."""

    entered: set[Any]  # the notes of the code whose start need not be told again
    traced: set[Any]  # the notes of the code whose look-ups are to be told,
    containers: set[int]  # if they look into one of the objects with these identities
    is_broken: bool  # one of its methods has failed
    is_resting: bool  # it needs to hear no more of the code that starts

spread_watches: list[Watch]  # they are also told what unwatched threads open

def note_on(code: CodeType, /) -> Any:
    """What `set_note` has attached to the code, or None. The engine tells of no start of code whose note is None."""

def set_note(code: CodeType, note: object, /) -> Any:
    """Returns the note that holds, which is another thread's if that came first."""

def current_wait() -> int:
    """A number that stays the same while the program only waits for calls; 0 if it does not wait."""

def is_awaiting() -> bool:
    """Whether one of those waits is an `await`, during which other tasks run."""

def watches_running() -> int: ...
def sharing_accounts() -> list[tuple[CodeType, int, int, int, int, float, float, str, Any]]: ...
def sharing_time_calls() -> None: ...
def sharing_keep_rules() -> list[tuple[CodeType, list[Any], Any, int, int, float]]: ...
def sharing_objection(function: FunctionType, /) -> Any: ...
def sharing_peek(frame: FrameType, place: str | int, absent: object, /) -> Any: ...
def savings_text(steps: float, /) -> str: ...
