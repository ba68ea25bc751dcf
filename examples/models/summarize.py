"""Summarizes each paragraph of a text, all at once, and streams a title for the whole.

atonce run examples/models/summarize.py --store answers.db --resume -- [FILE]
"""

import re
import sys
from pathlib import Path

from atonce import ai

SAMPLE = """\
A lighthouse keeper trimmed the wicks every four hours and wound the clockwork that turned the lens.

Electric lamps and automatic bulb changers made the night watch unnecessary, and most keepers had left by 1990.

Ships now steer by satellite, but the lights are kept burning for the day when a receiver fails.
"""

text = Path(sys.argv[1]).read_text(encoding="utf-8-sig") if len(sys.argv) > 1 else SAMPLE
notes = []
for paragraph in re.split(r"\s*\n\s*\n", text.strip()):
    notes.append(ai.chat(f"Summarize in one short sentence: {paragraph}", max_tokens=40).strip())
    print("-", notes[-1])

for piece in ai.stream("Give one title to these notes:\n" + "\n".join(notes), max_tokens=20):
    print(piece, end="", flush=True)
print(f"\n{ai.usage().total_tokens} tokens used")
