# rounds: 5, 2, 1
# Translates the leaves of a nested document in place, then sums up each section from its parts.
import copy

from sdk import complete

DOCUMENT = {"intro": ["hello", "welcome"], "body": {"a": "rain", "b": "wind", "c": "snow", "pages": 3}}


def translate(node):
    if isinstance(node, dict):
        for key, value in node.items():
            node[key] = translate(value)
        return node
    if isinstance(node, list):
        return [translate(item) for item in node]
    return complete(f"Translate {node!r}") if isinstance(node, str) else node


result = translate(copy.deepcopy(DOCUMENT))
print(result, complete(" ".join([complete(f"Sum up {name}: {part}") for name, part in result.items()])))
