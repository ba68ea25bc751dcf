"""A plan such as a model might write for an assistant in CaMeL.

Reads overlap, and writes keep their order. Mail is another resource than the drive, so the last read need not wait for
the mail to be sent.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from model import choose, extract, llm, rate, slow

from atonce import opportunistic, readonly, sequential

DRIVE = {
    "budget.txt": "rent, food, fares",
    "island.txt": "ferry at nine, two nights",
    "recipes.txt": "flour, eggs, milk",
    "hills.txt": "hut booked, long walk",
    "todo.txt": "fix the gate",
    "city.txt": "night train, museum",
}
CALENDAR = {"friday": ["dentist", "team lunch"]}
OUTBOX: list[tuple[str, str]] = []


@dataclass
class Trip:
    place: str
    activity: str


@readonly(on="drive")
@slow
def list_files() -> list[str]:
    return sorted(DRIVE)


@readonly(on="drive")
@slow
def read_file(name: str) -> str:
    return DRIVE[name]


@sequential(on="drive")
@slow
def create_file(name: str, content: str) -> None:
    DRIVE[name] = content


@readonly(on="calendar")
@slow
def events_on(day: str) -> list[str]:
    return list(CALENDAR.get(day, []))


@sequential(on="mail")
@slow
def send_mail(to: str, body: str) -> None:
    OUTBOX.append((to, body))


def ask(prompt: str, schema: Callable[..., Any], fields: list[str]) -> Any:
    return schema(**json.loads(extract(prompt, fields)))


@opportunistic
def main() -> tuple[Trip, list[str]]:
    best_text = None
    best_score = -1
    for name in list_files():
        text = read_file(name)
        is_trip = choose(f"Is this a travel plan? {text}", ["yes", "no"]) == "yes"
        score = int(rate(f"How complete is this? {text}").split()[1].split("/")[0])
        print(name, is_trip, score)
        if is_trip and score > best_score:
            best_text = text
            best_score = score

    clashes: list[str] = []
    for event in events_on("friday"):
        clashes = clashes + ["{}: {}".format(event, llm("Write a note to postpone " + event))]

    if best_text is None:
        raise ValueError("no travel plan on the drive")
    trip = ask("Where to, and to do what? " + best_text, Trip, ["place", "activity"])
    packing = llm("Write a packing list for: " + best_text)
    create_file("packing.txt", packing)
    send_mail("team@example.com", "Away at {}. {}".format(trip.place, "; ".join(clashes)))
    return trip, list_files()


if __name__ == "__main__":
    print(main())
    print(DRIVE["packing.txt"])
    print(OUTBOX)
