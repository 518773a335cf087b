import threading

import pytest

from tests.shelf.hub import TINY, Hub
from vestige.models.files.cache import ModelCache


@pytest.fixture
def hub(monkeypatch):
    with Hub() as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def shelf(tmp_path):
    return ModelCache(tmp_path / "models")


@pytest.fixture
def get(shelf, hub):
    """Fetches a model from the loopback hub, and returns the progress that was reported."""

    def get(model=TINY, stop_when=lambda progress: False):
        reports, stop = [], threading.Event()

        def report(progress):
            reports.append(progress)
            if stop_when(progress):
                stop.set()

        shelf.get([model], report, stop)
        return reports

    return get
