"""Finds a failed generation in a result that release 0.1 stored. It kept what a call returned, and not the reply."""

from atonce._requests.replies import is_failed_ending, reports_failure


def holds_failed_generation(result: object) -> bool:
    """Whether any part of the result says that its generation failed. A bare text no longer shows that."""
    pending, seen = [result], set()
    while pending:
        part = pending.pop()
        if id(part) in seen or isinstance(part, str | bytes | int | float | type):
            continue
        seen.add(id(part))
        if isinstance(part, list | tuple):
            pending += part
            continue
        members = part if isinstance(part, dict) else getattr(part, "__dict__", {})
        members = {**members, **(getattr(part, "__pydantic_extra__", None) or {})}
        if is_failed_ending(members.get("finish_reason")):
            return True
        if members.keys() & {"choices", "finish_reason"} and reports_failure(members):
            return True
        pending += members.values()
    return False
