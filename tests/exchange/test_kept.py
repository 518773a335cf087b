import shutil
import time
from pathlib import Path

import pytest
import trio

from tests.cli.conftest import Vestige
from tests.exchange.files import another_store, contents, exported, take
from vestige.actors import exporter
from vestige.api.captures import AddText
from vestige.api.doctor import Examine
from vestige.api.erasure import Delete, Erase
from vestige.api.exchange import (
    GetKeptExport,
    KeepExport,
    KeptExportChanged,
    RenewKeptExport,
    UndoImport,
)
from vestige.core.errors import Refused, StoreTrouble
from vestige.engine import Duty
from vestige.handlers.copies import QUICK_ENTRIES
from vestige.store.transfer import exports


@pytest.fixture
def stick(tmp_path):
    (tmp_path / "stick").mkdir()
    return tmp_path / "stick"


def kept_texts(path):
    return [record["entry"]["text"] for record in contents(path)[0]["entries"]]


async def test_a_deletion_reaches_it_before_it_is_answered(user, stick):
    first, _ = await user.add("one"), await user.add("two")
    kept = await user.ask(KeepExport(str(stick)))
    assert kept_texts(kept.path) == ["one", "two"]
    await user.ask(Delete(first.id))
    assert kept_texts(kept.path) == ["two"]


async def test_erasing_leaves_it_whole_and_nothing_later_writes_over_it(start, stick):
    async with start(Duty.NONE) as user:
        kept = await user.ask(KeepExport(str(stick)))
        await user.ask(AddText("not yet exported"))
        await user.ask(Erase())
        assert await user.ask(GetKeptExport()) is None
        assert (await user.ask(KeepExport(str(stick)))).others == (kept.path,)
    assert kept_texts(kept.path) == ["not yet exported"]


async def test_erasing_deletes_it_when_asked_or_else_erases_nothing(user, stick, tmp_path):
    await user.add("tea")
    await user.ask(KeepExport(str(stick)))
    stick.rename(tmp_path / "away")
    with pytest.raises(Refused, match="Nothing was erased"):
        await user.ask(Erase(delete_export=True))
    (tmp_path / "away").rename(stick)
    assert await user.ask(Erase(delete_export=True)) == 1
    assert list(stick.iterdir()) == []


@pytest.mark.parametrize("erasing", [False, True], ids=["delete", "erase"])
async def test_a_copy_of_the_data_folder_leaves_the_originals_export(
    erasing, start, stick, host, clock, tmp_path
):
    async with start(Duty.NONE) as user:
        entry = await user.ask(AddText("tea"))
        kept = await user.ask(KeepExport(str(stick)))
    async with another_store(shutil.copytree(host.home, tmp_path / "copy"), clock) as copy:
        await copy.ask(Erase(delete_export=True) if erasing else Delete(entry.id))
    assert kept_texts(kept.path) == ["tea"]


async def test_a_store_put_back_from_an_old_copy_leaves_the_newer_export(
    start, stick, host, tmp_path
):
    async with start(Duty.NONE) as user:
        kept = await user.ask(KeepExport(str(stick)))
    shutil.copytree(host.home, tmp_path / "old")
    async with start(Duty.NONE) as user:
        await user.ask(AddText("written since"))
        await user.ask(RenewKeptExport())
    shutil.copytree(tmp_path / "old", host.home, dirs_exist_ok=True)
    async with start(Duty.NONE) as user:
        assert (await user.ask(RenewKeptExport())).others == (kept.path,)
    assert kept_texts(kept.path) == ["written since"]


async def test_a_file_that_was_only_touched_is_still_renewed(user, stick):
    entry = await user.add("tea")
    kept = await user.ask(KeepExport(str(stick)))
    Path(kept.path).touch()
    await user.ask(Delete(entry.id))
    assert (kept_texts(kept.path), len(list(stick.iterdir()))) == ([], 1)


async def test_undos_that_add_up_to_most_of_the_diary_leave_it(user, stick):
    for word in ("one", "two", "three"):
        await user.bring_in({"text": word, "at": "2026-01-01"})
    kept = await user.ask(KeepExport(str(stick)))
    left = [(await user.ask(UndoImport())).export_left for _ in range(2)]
    assert (left, kept_texts(kept.path)) == ([None, kept.path], ["one", "two"])
    assert kept_texts((await user.ask(GetKeptExport())).path) == ["one"]


async def test_a_store_error_does_not_end_its_renewal(start, stick, monkeypatch):
    keeping, failed = exports.kept_export_state, []

    async def fails_once(db):
        if not failed:
            failed.append(True)
            raise StoreTrouble("errors.store.locked")
        return await keeping(db)

    async with start(Duty.NONE) as user:
        kept = await user.ask(KeepExport(str(stick)))
        await user.ask(AddText("tea"))
    monkeypatch.setattr(exporter, "LULL_SECONDS", 0.01)
    monkeypatch.setattr(exports, "kept_export_state", fails_once)
    async with start():
        with trio.fail_after(60):
            while kept_texts(kept.path) != ["tea"]:  # noqa: ASYNC110
                await trio.sleep(0.01)
    assert failed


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
    status, _, said = vestige.run("import", "--undo")
    assert (status, "500 of your 501 entries" in said, "Add --yes" in said) == (1, True, True)
    undone = vestige.json("import", "--undo", "--yes")
    assert (undone["entries"], undone["export_left"]) == (QUICK_ENTRIES, path)
    assert len(kept_texts(path)) == len(lines)
    assert kept_texts(vestige.json("erase", "--yes")["export_left"]) == ["tea 0"]
