"""Runs the scenarios of one library in one process, and prints a line of JSON for each: PROGRAM.py [SCENARIO...]

A scenario is a function that returns plain data. It runs with the catalog and without it, and perhaps with a store.
"""

import json
import os
import sys
import tempfile
import urllib.request

import atonce
from atonce import _catalog

ITEMS = range(4)


def plan(**settings):
    request = urllib.request.Request(os.environ["MODELS"] + "/plan", json.dumps(settings).encode())
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def observe(function, settings, **options):
    plan(**settings)
    try:
        with atonce.Run(**options):
            result = function()
    except Exception as error:
        result = {"raised": repr(error)}
    return {"result": result, **plan()}


def scenario(check, settings, is_stored=False):
    def run(function):
        if sys.argv[1:] and function.__name__ not in sys.argv:
            return function
        runs = {"ahead": observe(function, settings), "plain": observe(function, {}, catalog=False)}
        with tempfile.TemporaryDirectory() as folder:
            for name in ("stored", "resumed") if is_stored else ():
                runs[name] = observe(function, {}, store=f"{folder}/answers.db", resume=name == "resumed")
        notes = {"skipped": _catalog.skipped(), "kept_in_order": _catalog.kept_in_order()}
        print(json.dumps({"name": function.__name__, **check, **runs, **notes}), flush=True)
        return function

    return run


def overlaps(rounds, is_stored=True):
    """Each of the items makes one request in each round."""
    return scenario({"rounds": rounds}, {"rounds": [len(ITEMS)] * rounds}, is_stored)


def stays_in_order(reason=""):
    return scenario({"reason": reason}, {"latency": 0.02})


def is_right(may_waste=False):
    """Only its result and its requests count."""
    return scenario({"may_waste": may_waste}, {"latency": 0.02})


def survives_refusals(status=429):
    """The server takes two requests at a time."""
    return scenario({"is_crowded": True}, {"latency": 0.1, "capacity": 2, "status": status})


def user(text):
    return [{"role": "user", "content": text}]
