import os
from importlib.util import find_spec

import pytest

from tests.ui.driver import MISSING, virtual_display
from tests.ui.stage import set_stage

ARRANGEMENTS = {"child": [], "service": ["--split"]}


@pytest.fixture(scope="session")
def display():
    if missing := MISSING + ["Kivy"] * (find_spec("kivy") is None):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"the window tests need {' and '.join(missing)}")
    with virtual_display() as name:
        yield name


def pytest_generate_tests(metafunc):
    """The engine is the app's child or a service. A mark says which, or else $ARRANGEMENTS does."""
    if "arrangement" in metafunc.fixturenames:
        usual = os.environ.get("ARRANGEMENTS", "child").split()
        mark = metafunc.definition.get_closest_marker("arrangements")
        metafunc.parametrize("arrangement", mark.args if mark else usual)


@pytest.fixture
def stage(tmp_path, display, arrangement):
    with set_stage(tmp_path, display, *ARRANGEMENTS[arrangement]) as stage:
        yield stage
