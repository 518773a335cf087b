import pytest

from tests.engine.conftest import clock, host, microphone, model, start, user
from tests.learning.pupil import Pupil

__all__ = ["clock", "host", "microphone", "model", "start", "user"]


@pytest.fixture
async def pupil(user, clock):
    return await Pupil(user, clock).with_learning()
