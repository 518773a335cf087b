import threading

import pytest
from hypothesis import settings

from vestige.device.host import this_computer
from vestige.models.catalogue import COMPACT
from vestige.models.shelf import Shelf

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_models():
    """The folder of the compact models, which are downloaded the first time."""
    shelf = Shelf(this_computer().models)
    shelf.get(COMPACT, lambda progress: None, threading.Event())
    return shelf.folder
