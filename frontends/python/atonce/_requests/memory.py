"""Stands in for the store in a run that has none, so that an equal pure call is answered without a request."""


class MemoryTicket:
    """The part of the store's `Ticket` that makes sense within one run."""

    def __init__(self, replies: dict[bytes, bytes], request: bytes) -> None:
        self._replies, self._request = replies, request
        self.reply = replies.get(request)

    def reopen(self) -> None:
        self.reply = None

    def keep(self, reply: bytes) -> None:
        self._replies[self._request] = reply

    def release(self) -> None:
        """There is no number to give back."""

    def give_back(self, reply: bytes) -> None:
        self._replies.pop(self._request, None)
