"""What all tests share: the compact models, and the rules for the extra groups."""

import os
import threading

import pytest
from hypothesis import settings

from tools.extras import EXTRAS
from vestige.device.host import this_computer
from vestige.models.files.cache import ModelCache
from vestige.models.files.catalogue import COMPACT

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

EXTRA_BY_FIXTURE = {
    "display": "window",
    "rehearse": "buildozer",
    "forge": "conda",
    "aw_server": "activitywatch",
    "gemma": "generative",
    "smol": "generative",
}


def pytest_itemcollected(item):
    """Put a test in the extra group of each costly fixture that it uses."""
    for fixture in EXTRA_BY_FIXTURE.keys() & item.fixturenames:
        item.add_marker(pytest.mark.extra(group=EXTRA_BY_FIXTURE[fixture]))


def pytest_runtest_setup(item):
    """Skip a test whose group needs something that this machine lacks."""
    for mark in item.iter_markers("extra"):
        if missing := EXTRAS[mark.kwargs["group"]].missing():
            pytest.skip(f"it needs {' and '.join(missing)}")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    """In CI, turn every skip into a failure."""
    report = yield
    if (
        os.environ.get("CI") == "true"
        and call.excinfo
        and call.excinfo.type is pytest.skip.Exception
    ):
        report.outcome, report.longrepr = "failed", f"CI may skip nothing: {call.excinfo.value}"
    return report


@pytest.fixture(scope="session")
def real_models():
    """The folder of the compact models, which are downloaded the first time."""
    shelf = ModelCache(this_computer().models)
    shelf.get(COMPACT, lambda progress: None, threading.Event())
    return shelf.folder
