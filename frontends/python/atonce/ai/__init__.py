"""Calls to any OpenAI-compatible server, and to any other stateless HTTP API. docs/models.md is the manual.

The server is `OPENAI_BASE_URL` and the key `OPENAI_API_KEY`. The functions are annotated already, so under
`@opportunistic` or `atonce run` their calls overlap.
"""

from atonce.ai._chat import chat, complete, vision
from atonce.ai._embed import embed
from atonce.ai._errors import (
    AuthenticationError,
    Error,
    NetworkError,
    RateLimitError,
    ReplyError,
    RequestError,
    ServerError,
    StatusError,
    Timeout,
)
from atonce.ai._http import Response, http
from atonce.ai._settings import configure
from atonce.ai._stream import Stream, stream
from atonce.ai._usage import Usage, usage

__all__ = [
    "AuthenticationError",
    "Error",
    "NetworkError",
    "RateLimitError",
    "ReplyError",
    "RequestError",
    "Response",
    "ServerError",
    "StatusError",
    "Stream",
    "Timeout",
    "Usage",
    "chat",
    "complete",
    "configure",
    "embed",
    "http",
    "stream",
    "usage",
    "vision",
]

# Tracebacks, traces and stores then show the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
