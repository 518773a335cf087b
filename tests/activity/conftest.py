import json
import threading

import pytest

from tests.activity.server import Server
from tests.engine.conftest import clock, host, microphone, model, start, user
from tests.exchange.conftest import elsewhere
from vestige.api.activity import Consent, ImportActivity
from vestige.api.upkeep import SetSetting

__all__ = ["clock", "elsewhere", "host", "microphone", "model", "start", "user"]


async def switch_on(user):
    await user.ask(SetSetting("activity", "true"))
    await user.ask(Consent())


async def bring_in(user, export):
    (path := user.host.home.with_name("export.json")).write_text(json.dumps(export))
    return await user.ask(ImportActivity(str(path)))


@pytest.fixture
async def willing(user):
    await switch_on(user)
    return user


@pytest.fixture
def server():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
