"""A model that answers in rounds, so that tests see which calls overlap without measuring time.

A round of width n ends when n calls are waiting. If the calls that a test expects do not come, the test fails.
"""

import contextlib
import contextvars
import importlib.util
import io
import os
import sys
import threading
from collections import Counter

import atonce

PATIENCE = float(os.environ.get("ATONCE_TEST_PATIENCE", "60"))


class Refused(Exception):
    pass


class Gate:
    def __init__(self, widths=()):
        self.widths = list(widths)
        self.calls = []
        self.stall = None
        self._waiting = []
        self._round = 0
        self._changed = threading.Condition()

    def enter(self, call):
        with self._changed:
            self.calls.append(call)
            if self._round >= len(self.widths) or self.stall:
                return
            mine = self._round
            self._waiting.append(call)
            if len(self._waiting) == self.widths[mine]:
                self._round, self._waiting = mine + 1, []
            elif not self._changed.wait_for(lambda: self._round > mine or self.stall, PATIENCE):
                self.stall = f"round {mine + 1} of {self.widths} had only {self._waiting}"
            self._changed.notify_all()


gate = Gate()
# A wasted call may begin after its case has ended, and must not pass through the gate of the next.
_own_gate = contextvars.ContextVar("own_gate")


def call(text):
    """What the body of an annotated function does to take part."""
    _own_gate.get(gate).enter(text)


@atonce.unordered
def ask(prompt, **options):
    call(repr((prompt, options)))
    if "refuse" in str(prompt):
        raise Refused(prompt)
    return f"<{prompt}>"


@atonce.unordered
def echo(value):
    call(repr(value))
    return value


def rounds(*widths, wasted=0):
    """Marks a function as a case: its calls overlap in rounds of these widths, and the rest come as they may."""

    def mark(function):
        function.widths, function.wasted = widths, wasted
        return function

    return mark


def observe(function, widths, schedule):
    global gate
    gate = mine = Gate(widths)
    output, context = io.StringIO(), contextvars.copy_context()
    context.run(_own_gate.set, mine)
    with contextlib.redirect_stdout(output):
        try:
            outcome = context.run(atonce.opportunistic(schedule=schedule)(function))
        except Refused as error:
            outcome = repr(error)
    return outcome, output.getvalue(), mine


def check(function, widths=None, wasted=None):
    widths = function.widths if widths is None else widths
    wasted = getattr(function, "wasted", 0) if wasted is None else wasted
    *expected, in_order = observe(function, (), "sequential")
    *found, ahead = observe(function, widths, "ahead")
    assert found == expected
    assert not ahead.stall, ahead.stall
    assert not Counter(in_order.calls) - Counter(ahead.calls)
    assert (extra := Counter(ahead.calls) - Counter(in_order.calls)).total() <= wasted, extra


def load(path):
    """Imports a file as it is; pytest would rewrite a test module."""
    specification = importlib.util.spec_from_file_location(f"case_{path.stem}", path)
    module = importlib.util.module_from_spec(specification)
    sys.modules[specification.name] = module
    specification.loader.exec_module(module)
    return module


def cases_in(path):
    return [each for each in vars(load(path)).values() if hasattr(each, "widths")]
