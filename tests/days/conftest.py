from tests.cli.conftest import modelless
from tests.exchange.conftest import clock, elsewhere, host, microphone, model, start, user

__all__ = ["clock", "elsewhere", "host", "microphone", "model", "modelless", "start", "user"]
