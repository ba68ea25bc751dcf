"""The steps in copying a result that sharing/results.c leaves to Python: those for the less common containers."""

from collections import OrderedDict, defaultdict, deque
from typing import Any


def empty_like(container: Any) -> object:
    """An empty container of the same kind and with the same settings, or None if it cannot be copied."""
    kind = type(container)
    if kind is defaultdict and container.default_factory in (None, dict, float, int, list, set, str):
        return defaultdict(container.default_factory)
    if kind is deque:
        return deque(maxlen=container.maxlen)
    return kind() if kind in (OrderedDict, bytearray) else None


def items_of(container: Any) -> list[Any]:
    if isinstance(container, list):
        return list.copy(container)
    return [part for pair in container.items() for part in pair] if type(container) is OrderedDict else [*container]


def fill(container: Any, items: list[Any]) -> None:
    if type(container) is OrderedDict:
        container.update(zip(items[::2], items[1::2], strict=True))
    else:
        (list if isinstance(container, list) else type(container)).extend(container, items)
