"""A program on the official `openai` package, whose calls one annotation makes overlap.

atonce run examples/models/with_openai.py
"""

import os

from openai import OpenAI

from atonce import unordered

client = OpenAI()
MODEL = os.environ["OPENAI_MODEL"]


@unordered
def llm(prompt: str) -> str:
    reply = client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": prompt}], max_tokens=30)
    return reply.choices[0].message.content or ""


for country in ["France", "Japan", "Kenya", "Peru"]:
    print(country, "-", llm(f"What is the capital of {country}? Answer in one sentence.").strip())
