# rounds: 6
# An evaluation harness: argparse, JSON Lines in and out, a client object, token counts and resuming.
import argparse
import json
import sys
import time
from pathlib import Path

from sdk import Client

client = Client()


def load(path):
    with open(path, encoding="utf-8") as file:
        for line in file:
            if line.strip():
                yield json.loads(line)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="small")
    parser.add_argument("--limit", type=int, default=7)
    args = parser.parse_args()
    Path("data.jsonl").write_text("".join(json.dumps({"id": n, "q": f"{n}+{n}?", "a": "1"}) + "\n" for n in range(9)))

    done, correct, tokens, began = {2}, 0, 0, time.time()
    with open("out.jsonl", "w") as out:
        for index, example in enumerate(load("data.jsonl")):
            if index >= args.limit:
                break
            if example["id"] in done:
                continue
            messages = [{"role": "system", "content": "Be exact."}, {"role": "user", "content": example["q"]}]
            response = client.chat.completions.create(model=args.model, messages=messages, temperature=0)
            example["prediction"] = response.choices[0].message.content.strip()
            tokens += response.usage.total_tokens
            correct += example["a"] in example["prediction"]
            example["late"] = time.time() - began > 1e6
            out.write(json.dumps(example) + "\n")
            out.flush()
            print(f"\r{index} {correct / (index + 1):.0%}", end="", file=sys.stdout)
    print(Path("out.jsonl").read_text(), tokens)
    return 0


if __name__ == "__main__":
    sys.exit(main())
