import os

import pytest

from tests.ui.driver import virtual_display
from tests.ui.stage import set_stage

ARRANGEMENTS = {"child": [], "service": ["--split"]}


@pytest.fixture(scope="session")
def display():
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
