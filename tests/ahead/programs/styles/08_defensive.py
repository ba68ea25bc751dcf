# rounds: 4, 4
# A hand-made retry decorator, a cache on disk, validation that raises, and logging.
import functools
import hashlib
import json
import logging
import os
import shutil
import sys
import time

from sdk import complete

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(message)s")
shutil.rmtree("cache", ignore_errors=True)
os.makedirs("cache")


def retry(times):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            for attempt in range(times):
                try:
                    return function(*args, **kwargs)
                except (ValueError, OSError) as error:
                    logging.warning("attempt %d: %s", attempt, error)
                    time.sleep(2**attempt)
            raise RuntimeError("gave up")

        return wrapper

    return decorate


@retry(3)
def cached(prompt):
    path = os.path.join("cache", hashlib.md5(prompt.encode()).hexdigest() + ".json")
    if os.path.exists(path):
        with open(path) as file:
            return json.load(file)
    answer = complete(prompt)
    if not answer or len(answer) > 100:
        raise ValueError("a bad answer")
    with open(path, "w") as file:
        json.dump(answer, file)
    return answer


for city in ["Oslo", "Lima", "Pune", "Kiev"]:
    logging.info("%s: %s", city, cached(f"Describe {city}"))
for city in ["Oslo", "Lima", "Pune", "Kiev"]:
    logging.info("%s: %s", city, complete("Shorten " + cached(f"Describe {city}")))
