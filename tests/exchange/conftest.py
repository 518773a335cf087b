import pytest

from tests.engine.conftest import clock, host, microphone, model, start, user
from tests.exchange.files import another_store

__all__ = ["clock", "host", "microphone", "model", "start", "user"]


@pytest.fixture
def elsewhere(tmp_path, clock):
    """Opens a second store."""
    return lambda name="other": another_store(tmp_path / name, clock)
