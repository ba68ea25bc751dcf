from asyncio import Task
from collections.abc import Callable
from contextvars import ContextVar
from types import CodeType, FrameType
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
        bounds: dict[str, int] = ...,
        limit_error: type[BaseException] | None = None,
    ) -> Run: ...
    def scope(self, boundary: FrameType | None, /) -> Scope: ...
    def close(self) -> None: ...
    def counters_json(self) -> str: ...
    def tally(self) -> dict[str, int]: ...

def open_trace(path: bytes, program: bytes, schedule: str | None, /) -> object: ...
def set_exit_status(status: int, /) -> None:
    """For an exit handler: the interpreter shuts down as usual, and the process then ends with this status."""

@final
class Scope:
    def run_script(self, code: CodeType, namespace: dict[str, Any], /) -> None:
        """From here on the scope's run covers every thread."""

    def drop_early_calls(self) -> None: ...

@final
class Call:
    def invoke(self) -> Any:
        """Calls the function itself."""

    def end_attempt(self, attempt: int, result: object, exception: BaseException | None, /) -> None: ...
    def set_task(self, task: Task[None], /) -> None:
        """Names the task to cancel if the attempt is given up."""

    def is_needed(self) -> bool:
        """Whether anybody may still use the outcome of the attempt that this object was made for."""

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
SECRET_PARAMETER: str
SECRET_IN_URL: str

_RequestOptions = tuple[tuple[tuple[str, str], ...], float, int, bool]  # headers, timeout, max_bytes, events

@final
class Transfer:
    def next_event(self) -> bytes | None: ...
    def reply(self) -> tuple[int, dict[str, str], bytes, tuple[str, str, bool, float] | None]: ...
    def complain(self, problem: str, evidence: bytes, /) -> str: ...
    def cancel(self) -> None: ...

def start_request(method: str, url: str, body: bytes | None, options: _RequestOptions, /) -> Transfer: ...
def start_model_request(
    server: str | None, key: str | None, path: str, json: bytes, options: _RequestOptions, /
) -> Transfer: ...
def model_settings() -> tuple[str, str | None]: ...

_StoreKey = tuple[str, str, bytes, bytes]  # kind, function, code, arguments

@final
class Results:
    def __new__(cls, path: str, resume: bool, continuing: bool, /) -> Results: ...
    def find(self, key: _StoreKey, /) -> tuple[int, bytes | None, str | None]: ...
    def keep(self, key: _StoreKey, occurrence: int, value: bytes, /) -> None: ...
    def release(self, key: _StoreKey, occurrence: int, /) -> None: ...

def encode_value(value: object, reduce: Callable[[Any], tuple[str, Any]], /) -> bytes: ...
def decode_value(stored: bytes, rebuild: Callable[[str, Any], object], /) -> Any: ...
def show(script: CodeType, stage: str, function: str | None, /) -> str: ...
def list_rules(function: str | None, all: bool, top: int, /) -> dict[CodeType, str]: ...
