import shutil

import pytest
import trio

from tests.cli.conftest import modelless, vestige
from tests.engine.conftest import clock, host, microphone, model, start, user
from tests.faults.diary import write_diary

__all__ = ["clock", "host", "microphone", "model", "modelless", "start", "user", "vestige"]


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("diary")
    return folder / "home", trio.run(write_diary, folder)


@pytest.fixture
def diary(written, host):
    """Puts the diary in the data folder, and gives what its user last saw of it."""
    shutil.copytree(written[0], host.home)
    return written[1]
