"""The exceptions of atonce.ai. No message holds a key."""

Failure = tuple[str, str, int, bool, float]  # as the engine reports it: the arguments of `error_of`
Outcome = tuple[int, dict[str, str], bytes, Failure | None]  # a transfer's status, headers and body come first


class Error(Exception):
    """Any failure of a call."""

    status_code: int | None = None
    retry_after: float | None = None  # the pause that the server asked for, in seconds
    retryable: bool = False  # whether the same request may succeed later


class RequestError(Error, ValueError):
    """The request is wrong, or its key is missing, and it was not sent."""


class NetworkError(Error, ConnectionError):
    """There was no connection, the server's certificate is not trusted, or the reply broke off."""


class Timeout(Error, TimeoutError):
    """The reply did not come in time."""


class ReplyError(Error):
    """The reply is too large, is malformed, holds no answer, or says that the server failed."""


class StatusError(Error):
    """The server answered with a status outside 200 to 299."""


class AuthenticationError(StatusError):
    """Status 401 or 403."""


class RateLimitError(StatusError):
    """Status 429: too many calls or tokens, or no credit left."""


class ServerError(StatusError):
    """Status 500 or above."""


# A reply with a good status may report an error that names another status. It is then of both classes.


class ReportedAuthenticationError(AuthenticationError, ReplyError): ...


class ReportedRateLimitError(RateLimitError, ReplyError): ...


class ReportedServerError(ServerError, ReplyError): ...


class ReportedStatusError(StatusError, ReplyError): ...


_BY_FAULT: dict[str, type[Error]] = {"connection": NetworkError, "timeout": Timeout}
_BY_STATUS: dict[int, type[Error]] = {401: AuthenticationError, 403: AuthenticationError, 429: RateLimitError}
_REPORTED: dict[type[Error], type[Error]] = {
    AuthenticationError: ReportedAuthenticationError,
    RateLimitError: ReportedRateLimitError,
    ServerError: ReportedServerError,
    StatusError: ReportedStatusError,
}


def error_of(fault: str, message: str, status: int, retryable: bool, retry_after: float) -> Error:
    """The exception for a failure that the engine reports. `status` is 0 unless the server named a bad one."""
    kind = _BY_FAULT.get(fault, ReplyError)
    if status:
        kind = _BY_STATUS.get(status, ServerError if status >= 500 else StatusError)
        kind = _REPORTED[kind] if fault == "reported" else kind
    error = kind(message)
    error.status_code = status or None
    error.retry_after = retry_after if retry_after >= 0 else None
    error.retryable = retryable
    return error
