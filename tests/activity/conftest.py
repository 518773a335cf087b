import json
import subprocess
import sys
import threading
import venv

import pytest

from tests.activity.server import Server
from tests.engine.conftest import clock, host, microphone, model, start, user
from tests.exchange.conftest import elsewhere
from tools.apk import kept
from vestige.api.upkeep import SetSetting
from vestige.features.activity.api import Consent, ImportActivity

__all__ = ["clock", "elsewhere", "host", "microphone", "model", "start", "user"]

AW_SERVER = "aw-server==0.12.0", "aw-core==0.5.18", "aw-client==0.5.15", "peewee==3.17.0"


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


@pytest.fixture(scope="session")
def aw_server():
    """ActivityWatch's own server, installed once in an environment of its own."""
    if sys.platform != "linux":
        pytest.skip("only on Linux can the server be kept from the user's own data")

    def make(folder):
        venv.create(folder, with_pip=True, symlinks=True)
        subprocess.check_call([folder / "bin/pip", "install", "--quiet", *AW_SERVER])

    return kept("aw-server", f"{sys.version} {AW_SERVER}", make) / "bin/aw-server"
