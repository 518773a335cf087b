import os
import threading
from contextlib import closing

import pytest

from tests.generative.small_chat import SMALL_CHAT
from tests.generative.tiny import tiny_gemma
from vestige.device.host import this_computer
from vestige.models.files.cache import ModelCache
from vestige.models.generative.context import open_context
from vestige.models.profile import ModelFiles

os.environ["GGML_NO_BACKTRACE"] = "1"  # an abort would start a debugger, which can hang


@pytest.fixture(scope="session")
def gemma():
    return tiny_gemma()


@pytest.fixture(scope="session")
def smol():
    shelf = ModelCache(this_computer().models)
    shelf.get([SMALL_CHAT], lambda progress: None, threading.Event())
    return ModelFiles(SMALL_CHAT.name, shelf.path(SMALL_CHAT))


@pytest.fixture(scope="session")
def context(gemma):
    with closing(open_context(gemma.weights)) as context:
        yield context


@pytest.fixture
def vocabulary(context):
    return context.vocabulary
