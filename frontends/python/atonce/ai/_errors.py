"""The exceptions of atonce.ai. No message holds a key."""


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
    """The reply is too large, is malformed, or holds no answer."""


class StatusError(Error):
    """The server answered with a status outside 200 to 299."""


class AuthenticationError(StatusError):
    """Status 401 or 403."""


class RateLimitError(StatusError):
    """Status 429: too many calls or tokens, or no credit left."""


class ServerError(StatusError):
    """Status 500 or above."""


_BY_FAULT: dict[str, type[Error]] = {"connection": NetworkError, "timeout": Timeout, "content": ReplyError}
_BY_STATUS: dict[int, type[Error]] = {401: AuthenticationError, 403: AuthenticationError, 429: RateLimitError}


def error_of(status: int, fault: str, message: str, retryable: bool, retry_after: float) -> Error:
    """The exception for a failure that the engine reports."""
    error = (_BY_FAULT.get(fault) or _BY_STATUS.get(status, ServerError if status >= 500 else StatusError))(message)
    error.status_code = status if fault == "status" else None
    error.retry_after = retry_after if retry_after >= 0 else None
    error.retryable = retryable
    return error
