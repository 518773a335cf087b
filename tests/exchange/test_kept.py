import time
from pathlib import Path

import pytest

from tests.cli.conftest import Vestige
from tests.exchange.files import contents, exported, take
from vestige.actors import exporter
from vestige.api.captures import AddText
from vestige.api.doctor import Examine
from vestige.api.erasure import Delete, Erase
from vestige.api.exchange import GetKeptExport, KeepExport, KeptExportChanged, RenewKeptExport
from vestige.cli.keeping import QUICK_ENTRIES
from vestige.core.errors import Refused
from vestige.engine import Duty


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


def kept_texts(path):
    return [record["entry"]["text"] for record in contents(path)[0]["entries"]]


async def test_a_deletion_or_an_erasure_reaches_it_before_it_is_answered(user, stick):
    first, _ = await user.add("one"), await user.add("two")
    kept = await user.ask(KeepExport(str(stick)))
    assert kept_texts(kept.path) == ["one", "two"]
    await user.ask(Delete(first.id))
    assert kept_texts(kept.path) == ["two"]
    await user.ask(Erase())
    assert (kept_texts(kept.path), list(stick.iterdir())) == ([], [Path(kept.path)])


async def test_a_running_engine_renews_it_after_use(start, stick, monkeypatch):
    monkeypatch.setattr(exporter, "LULL_SECONDS", 0.01)
    async with start() as user:
        kept = await user.ask(KeepExport(str(stick)))
        with user.engine.events() as events:
            await user.ask(AddText("tea"))
            await user.until(KeptExportChanged, events)
    assert kept_texts(kept.path) == ["tea"]


async def test_an_unplugged_folder_fails_nothing_and_stays_due(start, stick, tmp_path):
    async with start(Duty.NONE) as user:
        secret = await user.ask(AddText("secret"))
        kept = await user.ask(KeepExport(str(stick)))
        stick.rename(tmp_path / "away")
        await user.ask(AddText("tea"))
        await user.ask(Delete(secret.id))
        [finding] = [each for each in await user.ask(Examine()) if each.part == "kept export"]
        assert "still holds what you have deleted" in finding.detail
    assert not stick.exists()
    (tmp_path / "away").rename(stick)
    async with start(Duty.NONE) as user:
        assert (await user.ask(RenewKeptExport())).trouble is None
    assert kept_texts(kept.path) == ["tea"]


async def test_a_new_store_leaves_the_old_diarys_export_alone(user, stick, elsewhere, tmp_path):
    await user.add("years of this")
    old = await user.ask(KeepExport(str(stick)))
    assert "stick" not in str(await exported(user, tmp_path / "a.zip"))
    async with elsewhere() as other:
        assert (await other.ask(KeepExport(str(stick)))).others == (old.path,)
        assert (await take(other, old.path)).added == 1


async def test_it_can_be_switched_off_and_a_missing_folder_is_not_chosen(user, stick):
    kept = await user.ask(KeepExport(str(stick)))
    with pytest.raises(Refused, match="isn't a folder"):
        await user.ask(KeepExport(str(stick / "nowhere")))
    assert await user.ask(GetKeptExport()) == kept
    await user.ask(KeepExport(None))
    await user.add("tea")
    assert (await user.ask(RenewKeptExport()), kept_texts(kept.path)) == (None, [])


def test_short_lived_commands_keep_it_current_however_large_the_diary(tmp_path, stick):
    vestige = Vestige(tmp_path / "home", tmp_path / "models")
    path = vestige.json("export", "--keep", stick)["path"]
    lines = [{"text": f"tea {n}", "at": "2026-01-01"} for n in range(QUICK_ENTRIES + 1)]
    vestige.bring_in(lines[:1], "--no-read")
    assert kept_texts(path) == ["tea 0"]
    vestige.bring_in(lines, "--no-read")
    patience = time.monotonic() + 60
    while len(kept_texts(path)) == 1 and time.monotonic() < patience:
        time.sleep(0.1)
    assert len(kept_texts(path)) == len(lines)
    assert vestige.json("import", "--undo")["entries"] == QUICK_ENTRIES
    assert kept_texts(path) == ["tea 0"]
