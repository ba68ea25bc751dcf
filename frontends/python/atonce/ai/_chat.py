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
from atonce.ai import _schema
from atonce.ai._dialect import ChatDialect, Json
from atonce.ai._errors import RequestError
from atonce.ai._exchange import Exchange, ask_model, encode_json
from atonce.ai._settings import external

Prompt = str | Sequence[Mapping[str, Any]]
Image = str | bytes | os.PathLike[str]
Shape = Literal[True] | Mapping[str, Any] | type[Any]
Model = TypeVar("Model")

PATH = "/chat/completions"
# The members of a message that hold the model's thinking, which servers need back in the turn after a tool call.
_THINKING = ("reasoning_content", "reasoning_details", "reasoning", "thinking_blocks", "extra_content")
_IMAGE_TYPES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8", "webp": rb"RIFF....WEBP"}


def chat_body(prompt: Prompt, model: str | None, system: str | None) -> Json:
    given = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    if not isinstance(given, Sequence) or not given or not all(isinstance(each, Mapping) for each in given):
        raise RequestError('a prompt must be a string, or a list of messages such as {"role": "user", "content": "Hi"}')
    first = [] if system is None else [{"role": "system", "content": system}]
    return {"model": model or _engine.model_settings()[1], "messages": first + [dict(each) for each in given]}


def _schema_of(shape: Mapping[str, Any] | type[Any]) -> Json:
    """A copy, in the types that parsed JSON has."""
    if not isinstance(shape, Mapping) and not hasattr(shape, "model_json_schema"):
        raise RequestError("json must be True, a JSON schema or a pydantic model class")
    schema: Json = json.loads(encode_json(dict(shape) if isinstance(shape, Mapping) else shape.model_json_schema()))
    return schema


def _ask_for_json(body: Json, shape: Shape) -> ChatDialect:
    if shape is True:
        body["response_format"] = {"type": "json_object"}
        return ChatDialect()
    schema, strict = _schema_of(shape), _schema_of(shape)
    body["response_format"] = {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}}
    if not isinstance(shape, Mapping):
        _schema.close_objects(strict)  # the class would drop any other property
    return ChatDialect(schema, strict if _schema.allows_strict(strict) else None)


def _choices(exchange: Exchange, document: Json) -> list[Json]:
    choices = document.get("choices")
    choices = choices if isinstance(choices, list) else []
    if not choices or not all(isinstance(each, dict) and isinstance(each.get("message"), dict) for each in choices):
        raise exchange.complaint("the reply holds no answer", json.dumps(document))
    return choices


def _is_cut(reason: object) -> bool:
    return bool(re.search(_engine.CUT_ENDING, str(reason)))


def check_ending(exchange: Exchange, has_text: bool, reason: object, options: Mapping[str, Any]) -> None:
    """Refuses an answer that a filter or a limit left nothing of, and warns of a cut that nobody asked for."""
    if reason == "content_filter":
        raise exchange.complaint("the server's content filter stopped the answer")
    if _is_cut(reason) and not has_text:
        raise exchange.complaint("the answer was cut off before its first word; allow it more tokens")
    if _is_cut(reason) and not (options.get("max_tokens") or options.get("max_completion_tokens")):
        warnings.warn("atonce.ai: an answer was cut off at the server's limit on tokens", RuntimeWarning, stacklevel=1)


def text_in(content: object) -> Any:
    """Joins a content that is a list of parts, without those that hold thinking or images. None if no part is text."""
    if not isinstance(content, list):
        return content
    parts = [each for each in content if isinstance(each, dict) and each.get("type") in (None, "text", "output_text")]
    texts = [each["text"] for each in parts if isinstance(each.get("text"), str)]
    return "".join(texts) if texts else None


def _text(exchange: Exchange, choice: Json, options: Mapping[str, Any]) -> str:
    message = choice["message"]
    text = text_in(message.get("content"))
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
        cut = _is_cut(choice.get("finish_reason"))
        problem = "the JSON answer was cut off; allow it more tokens" if cut else "the answer is not JSON"
        raise exchange.complaint(problem, text) from None
    if isinstance(shape, Mapping) and (misfit := _schema.misfit(value, _schema_of(shape))):
        raise exchange.complaint("the answer does not fit the schema", f"{misfit}; it is {text}")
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
    message = choice["message"]
    thinking = {name: message[name] for name in _THINKING if message.get(name) is not None}
    if not (calls := message.get("tool_calls")):
        return {"role": "assistant", "content": _text(exchange, choice, options), **thinking}
    if _is_cut(choice.get("finish_reason")):
        raise exchange.complaint("a tool call was cut off; allow it more tokens")
    return {"role": "assistant", "content": message.get("content"), "tool_calls": calls, **thinking}


def _chat(function: object, body: Json, n: int | None, shape: Shape | None, options: Mapping[str, Any]) -> Any:
    if n is not None and not (isinstance(n, int) and n >= 1):
        raise RequestError(f"n must be a whole number from 1, not {n!r}")
    dialect = _ask_for_json(body, shape) if shape and "response_format" not in options else ChatDialect()
    answers = _engine.kept_parts(function)  # an earlier attempt may have paid for some
    while (missing := (n or 1) - len(answers)) > 0:  # some servers give one choice whatever n is
        exchange = ask_model(PATH, {**body, "n": missing if missing > 1 else None}, options, dialect)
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

    With `json` (True, a schema or a pydantic class) the answer is parsed and checked. With `tools` it is the
    assistant's whole message. With `n` it is a list of that many answers.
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
