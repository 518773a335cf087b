import pytest

from tests.shelf.ggufs import CHAT, publish, write_gguf
from vestige.core.errors import ModelTrouble
from vestige.core.profiles import FetchStage, ModelState
from vestige.models.files import layout


@pytest.fixture
def published(tmp_path):
    return write_gguf(tmp_path / "big.gguf", CHAT, weights=1_000_000)


@pytest.fixture
def model(hub, published, monkeypatch):
    """Large enough, by these measures, that most of it lies between the samples."""
    monkeypatch.setattr(layout, "_HEAD_BYTES", 1 << 18)
    monkeypatch.setattr(layout, "_SAMPLED_EVERY", 1 << 20)
    return publish(hub, published)


def flip(path, place):
    data = bytearray(path.read_bytes())
    data[place] ^= 1
    path.write_bytes(data)


def test_a_stopped_download_resumes_and_is_kept_as_published(get, shelf, model, published):
    get(model, stop_when=lambda progress: progress.done > 1_000_000)
    left = shelf.status(model).download_bytes
    assert 0 < left < model.download_bytes
    assert get(model)[0].done == model.download_bytes - left
    assert shelf.path(model).read_bytes() == published.read_bytes()
    assert shelf.status(model).disk_bytes == model.download_bytes


def test_a_download_that_fails_its_pin_names_gemmas_command(get, shelf, hub, model):
    hub.files["big.gguf"] = hub.files["big.gguf"][:-1] + b"x"
    with pytest.raises(ModelTrouble, match=r"checksum.*`vestige models get gemma`"):
        get(model)
    assert shelf.status(model).state is ModelState.MISSING


@pytest.mark.parametrize(
    "damage", [lambda path: flip(path, 40), lambda path: path.write_bytes(path.read_bytes()[:-1])]
)
def test_a_changed_header_or_length_is_found_before_a_load(get, shelf, model, damage):
    get(model)
    damage(shelf.path(model))
    with pytest.raises(ModelTrouble, match=r"damaged.*`vestige models get gemma`"):
        shelf.path(model)


def test_damage_between_the_samples_is_found_and_mended_by_getting(get, shelf, model, published):
    get(model)
    assert {report.stage for report in get(model)} == {FetchStage.CHECKING}
    flip(shelf.path(model), 500_000)
    assert shelf.status(model).state is ModelState.READY
    get(model)
    assert shelf.path(model).read_bytes() == published.read_bytes()
