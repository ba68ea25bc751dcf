"""Dollars, from the table that the optional `genai-prices` package carries with it. Nothing is looked up online."""

from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from atonce._spending.usage import Usage


@cache
def price_list() -> Any:
    """The package, or None if it is not installed."""
    try:
        return import_module("genai_prices")
    except ImportError:
        return None


def dollars(usage: Usage, server: str) -> float | None:
    """The price at the provider whose address is `server`, or else at the model's maker. None if neither is known."""
    if not (prices := price_list()):
        return None
    counts = prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read or None,
        cache_write_tokens=usage.cache_write or None,
    )
    for model, address in ((usage.model, server), (usage.model, None), (usage.model.rpartition("/")[2], None)):
        with suppress(LookupError, ValueError):
            return float(prices.calc_price(counts, model, provider_api_url=address).total_price)
    return None
