"""Chat completions."""

import base64
import json
import os
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar, overload

from atonce import _engine
from atonce.ai._errors import RequestError
from atonce.ai._exchange import Exchange, Json, ask_model
from atonce.ai._settings import external

Prompt = str | Sequence[Mapping[str, Any]]
Image = str | bytes | os.PathLike[str]
Shape = Literal[True] | Mapping[str, Any] | type[Any]
Model = TypeVar("Model")

PATH = "/chat/completions"
_IMAGE_TYPES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8", "webp": rb"RIFF....WEBP"}


def chat_body(prompt: Prompt, model: str | None, system: str | None) -> Json:
    given = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if not isinstance(given, Sequence) or not given or not all(isinstance(each, Mapping) for each in given):
        raise RequestError('a prompt must be a string, or a list of messages such as {"role": "user", "content": "Hi"}')
    first = [] if system is None else [{"role": "system", "content": system}]
    return {"model": model or _engine.model_settings()[1], "messages": first + [dict(each) for each in given]}


def _response_format(shape: Shape) -> Json:
    if shape is True:
        return {"type": "json_object"}
    if isinstance(shape, Mapping):
        schema = dict(shape)
    elif hasattr(shape, "model_json_schema"):
        schema = shape.model_json_schema()
    else:
        raise RequestError("json must be True, a JSON schema or a pydantic model class")
    return {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}


def _choices(exchange: Exchange, document: Json) -> list[Json]:
    choices = document.get("choices")
    choices = choices if isinstance(choices, list) else []
    if not choices or not all(isinstance(each, dict) and isinstance(each.get("message"), dict) for each in choices):
        raise exchange.complaint("the reply holds no answer", json.dumps(document))
    return choices


def check_ending(exchange: Exchange, has_text: bool, reason: object, options: Mapping[str, Any]) -> None:
    """Refuses an answer that a filter or a limit left nothing of, and warns of a cut that nobody asked for."""
    if reason == "content_filter":
        raise exchange.complaint("the server's content filter stopped the answer")
    if reason == "length" and not has_text:
        raise exchange.complaint("the answer was cut off before its first word; allow it more tokens")
    if reason == "length" and not (options.get("max_tokens") or options.get("max_completion_tokens")):
        warnings.warn("atonce.ai: an answer was cut off at the server's limit on tokens", RuntimeWarning, stacklevel=1)


def _text(exchange: Exchange, choice: Json, options: Mapping[str, Any]) -> str:
    message = choice["message"]
    text = message.get("content")
    if message.get("refusal"):
        raise exchange.complaint("the model refused", message["refusal"])
    check_ending(exchange, bool(text), choice.get("finish_reason"), options)
    if not isinstance(text, str):
        raise exchange.complaint("the answer has no text", json.dumps(message))
    return text


def _parsed(exchange: Exchange, choice: Json, text: str, shape: Shape) -> Any:
    fenced = re.fullmatch(r"```(?:json)?(.*)```", text.strip(), re.DOTALL)
    try:
        value = json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        cut = choice.get("finish_reason") == "length"
        problem = "the JSON answer was cut off; allow it more tokens" if cut else "the answer is not JSON"
        raise exchange.complaint(problem, text) from None
    if shape is True or isinstance(shape, Mapping):
        return value
    try:
        return shape.model_validate(value)
    except ValueError as error:
        raise exchange.complaint(f"the answer is not a valid {shape.__name__}", error) from None


def _answer(exchange: Exchange, choice: Json, shape: Shape | None, options: Mapping[str, Any]) -> Any:
    if options.get("tools") is None:
        text = _text(exchange, choice, options)
        return _parsed(exchange, choice, text, shape) if shape else text
    calls = choice["message"].get("tool_calls")
    if not calls:
        return {"role": "assistant", "content": _text(exchange, choice, options)}
    if choice.get("finish_reason") == "length":
        raise exchange.complaint("a tool call was cut off; allow it more tokens")
    return {"role": "assistant", "content": choice["message"].get("content"), "tool_calls": calls}


def _chat(function: object, body: Json, n: int | None, shape: Shape | None, options: Mapping[str, Any]) -> Any:
    if n is not None and not (isinstance(n, int) and n >= 1):
        raise RequestError(f"n must be a whole number from 1, not {n!r}")
    if shape:
        body["response_format"] = _response_format(shape)
    answers = _engine.kept_parts(function)  # an earlier attempt may have paid for some
    while (missing := (n or 1) - len(answers)) > 0:  # some servers give one choice whatever n is
        exchange = ask_model(PATH, {**body, "n": missing if missing > 1 else None}, options)
        choices = _choices(exchange, exchange.document())
        answers += [_answer(exchange, choice, shape, options) for choice in choices[:missing]]
    return answers[:n] if n else answers[0]


@overload
def chat(prompt: Prompt, model: str | None = None, *, n: int, **options: Any) -> list[Any]: ...
@overload
def chat(prompt: Prompt, model: str | None = None, *, tools: Sequence[Mapping[str, Any]], **options: Any) -> Json: ...
@overload
def chat(prompt: Prompt, model: str | None = None, *, json: type[Model], **options: Any) -> Model: ...
@overload
def chat(
    prompt: Prompt, model: str | None = None, *, json: Literal[True] | Mapping[str, Any], **options: Any
) -> Any: ...
@overload
def chat(prompt: Prompt, model: str | None = None, **options: Any) -> str: ...
@external("unordered")
def chat(
    prompt: Prompt,
    model: str | None = None,
    *,
    system: str | None = None,
    n: int | None = None,
    json: Shape | None = None,
    **options: Any,
) -> Any:
    """The model's answer to a prompt or to a list of messages. Other options go to the server as they are.

    With `json` (True, a schema or a pydantic class) the answer is parsed. With `tools` it is the assistant's whole
    message. With `n` it is a list of that many answers.
    """
    return _chat(chat, chat_body(prompt, model, system), n, json, options)


@external("unordered")
def complete(prompt: Prompt, model: str | None = None, *, system: str | None = None, **options: Any) -> Json:
    """Like `chat`, but returns the server's whole reply, with its `choices` and `usage`."""
    exchange = ask_model(PATH, chat_body(prompt, model, system), options)
    document = exchange.document()
    _choices(exchange, document)
    return document


def _image_url(image: Image) -> str:
    if isinstance(image, str) and image.startswith(("http://", "https://", "data:")):
        return image
    if not isinstance(image, str | bytes | os.PathLike):
        raise RequestError(f"an image must be a URL, a path or bytes, not {type(image).__name__}")
    try:
        content = image if isinstance(image, bytes) else Path(image).read_bytes()
    except OSError as error:
        raise RequestError(f"cannot read the image {error.filename}: {error.strerror}") from None
    for name, signature in _IMAGE_TYPES.items():
        if re.match(signature, content, re.DOTALL):
            return f"data:image/{name};base64,{base64.b64encode(content).decode()}"
    raise RequestError("an image must be a PNG, JPEG, GIF or WebP")


@external("unordered")
def vision(
    prompt: str,
    image: Image | Sequence[Image],
    model: str | None = None,
    *,
    system: str | None = None,
    n: int | None = None,
    json: Shape | None = None,
    **options: Any,
) -> Any:
    """Like `chat`, about one image or a list of them. Each is a URL, a path or the bytes of a file."""
    images = image if isinstance(image, Iterable) and not isinstance(image, str | bytes) else [image]
    parts = [{"type": "image_url", "image_url": {"url": _image_url(each)}} for each in images]
    message = {"role": "user", "content": [{"type": "text", "text": prompt}, *parts]}
    return _chat(vision, chat_body([message], model, system), n, json, options)
