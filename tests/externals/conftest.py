import pytest


@pytest.fixture(autouse=True)
def _only_loopback(provider):
    """No test here is ever without a server of its own."""


@pytest.fixture
def ai():
    """atonce.ai, without retries unless the test configures some."""
    from atonce import ai

    ai.configure(limit=64, timeout=60, retries=0)
    return ai
