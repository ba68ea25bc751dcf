"""`--max-tokens` and `--max-cost`. Each of the provider's replies counts 10 tokens."""

import pytest

from spending.test_token_counts import ASK, PRICES
from support.provider import answer, completion, sending, together

LOOP = "for n in range(20):\n    try: print({}(str(n)).split()[0])\n    except Exception: print('caught')"


@pytest.mark.parametrize("function", ["ask", "post"], ids=["annotated", "not annotated"])
def test_the_run_stops_where_it_would_in_order(atonce, write, provider, function):
    done = atonce("run", write("a.py", ASK + LOOP.format(function)), "--max-tokens", 45, status=3)
    assert len(provider.requests) == 5 and done.stdout.split() == list("01234")
    assert "has used 50 tokens, and may use 45" in done.stderr and "Traceback" not in done.stderr


def test_calls_that_fit_still_overlap(atonce, write, provider):
    provider.plan(answer)
    provider.usual = together(19)
    assert len(atonce("run", write("a.py", ASK + LOOP.format("ask")), "--max-tokens", 200).stdout.split()) == 20


def test_coroutines_keep_to_it(atonce, write, provider):
    pytest.importorskip("httpx")
    source = """import asyncio, os, httpx
async def main():
    async with httpx.AsyncClient() as client:
        url, body = os.environ["OPENAI_BASE_URL"] + "/chat/completions", {"messages": [{"content": "a"}]}
        await asyncio.gather(*(client.post(url, json=body) for _ in range(20)))
asyncio.run(main())
"""
    atonce("run", write("a.py", source), "--max-tokens", 30, status=3)
    assert len(provider.requests) == 3


def test_a_reply_that_has_begun_holds_others_back_but_not_for_ever(python, write):
    source = """import time
from atonce._spending.budget import Budget, BudgetTicket
now = 0
time.monotonic = lambda: now
budget, first, second = Budget(30, False), BudgetTicket("m", 0, lambda: True), BudgetTicket("m", 1, lambda: True)
budget.pause(first, False, 0)
first.answered_at = 60
for now in (60, 62):
    print("waits" if budget.pause(second, False, 0) else "goes")
"""
    assert python(write("a.py", source)).stdout.split() == ["waits", "goes"]


def test_replies_without_counts_are_estimated(atonce, write, provider):
    provider.usual = sending(completion("word " * 80) | {"usage": None})
    atonce("run", write("a.py", ASK + LOOP.format("ask")), "--max-tokens", 200, status=3)
    assert len(provider.requests) == 2


@pytest.mark.parametrize("body", ["atonce.count_tokens(10)", "return {'usage': {'total_tokens': 10}}"])
def test_a_function_may_count_its_own_tokens(atonce, write, body):
    source = f"import atonce, os\n@atonce.unordered\ndef ask(n):\n    os.write(1, b'x')\n    {body}\n"
    source += "for n in range(20): ask(n)"
    assert atonce("run", write("a.py", source), "--max-tokens", 45, status=3).stdout == "xxxxx"


def test_a_resumed_run_goes_on_with_a_budget_of_its_own(atonce, write, provider, tmp_path):
    command = ("run", write("a.py", ASK + LOOP.format("ask")), "--store", tmp_path / "s.db", "--max-tokens", 100)
    atonce(*command, status=3)
    assert atonce(*command, "--resume").stdout.split() == [str(n) for n in range(20)]
    assert len(provider.requests) == 20


def test_a_run_in_a_program_raises_limit_reached(python, write, provider):
    body = """try:
    with atonce.Run(max_tokens=20) as run:
        [ask(str(n)) for n in range(9)]
except atonce.LimitReached:
    print(run.stats["tokens"]["m"]["wasted"], run.stats["tokens"]["m"]["input"])
"""
    assert python(write("a.py", ASK + body)).stdout == "0 14\n"


@pytest.fixture
def priced(write, tmp_path):
    return lambda source: {"PYTHONPATH": write("site/genai_prices.py", source).parent}


def test_a_cost_stops_it_too(atonce, write, provider, priced):
    script = write("a.py", ASK + LOOP.format("ask"))
    done = atonce("run", script, "--max-cost", "1", status=3, env=priced(PRICES))
    assert len(provider.requests) == 3 and "has spent $1.11, and may spend $1" in done.stderr


def test_a_cost_that_cannot_be_told_is_not_taken_for_nothing(atonce, write, provider, priced):
    script = write("a.py", ASK + LOOP.format("ask"))
    assert "pip install" in atonce("run", script, "--max-cost", 1, status=2, env=priced("raise ImportError")).stderr
    provider.usual = sending(completion("a") | {"model": "rare"})
    assert "'rare'" in atonce("run", script, "--max-cost", 1, status=3, env=priced(PRICES)).stderr
    assert len(provider.requests) == 1


@pytest.mark.parametrize("cost", ["-1", "nan", "$2", "0x10", ""])
def test_a_cost_is_a_number(atonce, write, cost):
    assert "number of dollars" in atonce("run", write("a.py", ""), f"--max-cost={cost}", status=2).stderr
