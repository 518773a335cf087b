from functools import partial

import pytest

from tests.ui.driver import ROOT
from vestige.api.captures import AddText
from vestige.api.entries import GetEntry
from vestige.api.waiting import AwaitReading
from vestige.remote.client import EngineLost, open_remote
from vestige.remote.parent import spawn


@pytest.fixture
async def engine(tmp_path, monkeypatch):
    monkeypatch.setenv("VESTIGE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("VESTIGE_MODELS", str(tmp_path / "models"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    async with open_remote(partial(spawn, "tests.remote.noisy")) as engine:
        yield engine


async def test_native_output_never_gets_among_the_frames(engine):
    entry = await engine.ask(AddText("crashed 会议", at="2027-01-05T11:15+09:00"))
    read = await engine.ask(AwaitReading(entry.id))
    assert (read.text, read.reading.label.value) == ("crashed 会议", "crashed")
    assert read.moment.isoformat() == "2027-01-05T11:15:00+09:00"


async def test_an_entry_that_kills_the_engine_is_set_aside_before_the_app_gives_up(engine):
    entry = await engine.ask(AddText("fatal"))
    with pytest.raises(EngineLost):
        await engine.ask(AwaitReading(entry.id))
    while True:
        try:
            await engine.ask(AwaitReading(entry.id))
            break
        except EngineLost as lost:
            assert "had to restart" in str(lost)
    assert (await engine.ask(GetEntry(entry.id))).status == "failed"
