"""For each library, a function that asks one question, and one that asks many by its own means, if it has any."""

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

Ways = tuple[Callable[[str], Any], Callable[[list[str]], list[Any]] | None]
MODEL = "openai/gpt-4o-mini"


def user(text: str) -> list[dict[str, str]]:
    return [{"role": "user", "content": text}]


def openai() -> Ways:
    client = import_module("openai").OpenAI()
    return lambda text: client.chat.completions.create(model="m", messages=user(text)).choices[0].message.content, None


def anthropic() -> Ways:
    client = import_module("anthropic").Anthropic()
    return lambda text: client.messages.create(model="m", max_tokens=9, messages=user(text)).content[0].text, None


def google_genai() -> Ways:
    client = import_module("google.genai").Client()
    return lambda text: client.models.generate_content(model="m", contents=text).text, None


def ollama() -> Ways:
    client = import_module("ollama").Client()
    return lambda text: client.chat("m", user(text)).message.content, None


def requests() -> Ways:
    library, url = import_module("requests"), os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    return lambda text: library.post(url, json={"messages": user(text)}).json()["choices"][0]["message"][
        "content"
    ], None


def litellm() -> Ways:
    library = import_module("litellm")

    def batch(texts: list[str]) -> list[Any]:
        return [each.choices[0].message.content for each in library.batch_completion(MODEL, list(map(user, texts)))]

    return lambda text: library.completion(MODEL, user(text)).choices[0].message.content, batch


def instructor() -> Ways:
    client = import_module("instructor").from_openai(import_module("openai").OpenAI())
    kind = import_module("pydantic").create_model("Answer", text=str)
    return lambda text: client.chat.completions.create(model="m", response_model=kind, messages=user(text)).text, None


def langchain() -> Ways:
    parser = import_module("langchain_core.output_parsers").StrOutputParser()
    chain = import_module("langchain_openai").ChatOpenAI(model="m") | parser
    return lambda text: chain.invoke(text), chain.batch


def dspy() -> Ways:
    library = import_module("dspy")
    library.configure(lm=library.LM(MODEL, cache=False))
    predict = library.Predict("question -> answer")

    def batch(texts: list[str]) -> list[Any]:
        examples = [library.Example(question=text).with_inputs("question") for text in texts]
        return [each.answer for each in predict.batch(examples, disable_progress_bar=True)]

    return lambda text: predict(question=text).answer, batch


def llama_index() -> Ways:
    model = import_module("llama_index.llms.openai").OpenAI(model="gpt-4o-mini")
    return lambda text: model.complete(text).text, None


# pydantic-ai is left out, because the threads of a pool may not share an agent's connections.
MAKERS = {
    make.__name__: make
    for make in (openai, anthropic, google_genai, ollama, requests, litellm, instructor, langchain, dspy, llama_index)
}
