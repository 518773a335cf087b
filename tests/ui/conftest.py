import os
from importlib.util import find_spec

import pytest

from tests.ui.driver import MISSING, virtual_display
from tests.ui.stage import set_stage


@pytest.fixture(scope="session")
def display():
    if missing := MISSING + ["Kivy"] * (find_spec("kivy") is None):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"the window tests need {' and '.join(missing)}")
    with virtual_display() as name:
        yield name


@pytest.fixture
def stage(tmp_path, display):
    with set_stage(tmp_path, display) as stage:
        yield stage
