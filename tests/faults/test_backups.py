"""Backups come by themselves, stay few, are never made of damage, and honour deletion."""

import os
import shutil
import time

import pytest
import trio

from tests.exchange.files import holders
from tests.faults.diary import NEW, OLD, contents, overwrite, page_of, zero_pages
from vestige.actors import archivist
from vestige.api.captures import AddText
from vestige.api.doctor import BackUp, Examine, IsBackupDue
from vestige.api.erasure import Delete, Erase
from vestige.api.exchange import UndoImport
from vestige.core.errors import StoreTrouble
from vestige.engine import Duty
from vestige.store import locks
from vestige.store.files import FILE_NAME
from vestige.store.integrity import backups, checks


def counts(home):
    """How many entries each backup has, newest first."""
    found = []
    for backup in backups.newest_first(home):
        with checks.open_read_only(backup, still=True) as db:
            found += db.execute("SELECT count(*) FROM entries").fetchone()
    return found


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


async def test_only_the_newest_two_are_kept_whatever_the_clock_says(diary, host, start):
    async with start(Duty.NONE) as user:
        for text in ("one", "two", "three"):
            await user.ask(AddText(text))
            await user.ask(BackUp())
            age(backups.newest_first(host.home)[0], len(text) * 86_400)
    assert counts(host.home) == [OLD + NEW + 3, OLD + NEW + 2]


async def test_one_is_due_when_the_diary_has_grown_or_an_hour_after_any_change(diary, host, start):
    async with start(Duty.NONE) as user:
        assert await user.ask(IsBackupDue())
        await user.ask(BackUp())
    age(host.home / FILE_NAME, 9000)
    age(backups.newest_first(host.home)[0], 8000)
    async with start(Duty.NONE) as user:
        assert not await user.ask(IsBackupDue())
        await user.ask(AddText("one more"))
        assert await user.ask(IsBackupDue())
        age(backups.newest_first(host.home)[0], 60)
        assert not await user.ask(IsBackupDue())


async def test_a_running_engine_makes_one_and_capture_does_not_wait_for_it(
    diary, host, start, monkeypatch
):
    monkeypatch.setattr(archivist, "FIRST_SECONDS", 0)
    async with start() as user:
        with locks.exclusive(host.home, "backups"):
            for n in range(5):
                await user.ask(AddText(f"meanwhile {n}"))
        with trio.fail_after(60):
            while len(backups.newest_first(host.home)) < 2:  # noqa: ASYNC110 (it makes no event)
                await trio.sleep(0.01)
    assert counts(host.home) == [OLD + NEW + 5, OLD]


def test_a_command_has_made_one_when_it_ends_and_a_large_diary_waits_longer_for_the_next(modelless):
    modelless.bring_in([{"text": f"{n}", "at": "2027-01-01"} for n in range(2000)], "--no-read")
    assert counts(modelless.home) == [2000]
    age(backups.newest_first(modelless.home)[0], 1.5 * backups.HOUR)
    assert not backups.is_due(modelless.home, 2100)
    age(backups.newest_first(modelless.home)[0], 2.5 * backups.HOUR)
    assert backups.is_due(modelless.home, 2100)


def test_none_is_due_when_it_would_take_the_last_of_the_room(diary, host, monkeypatch):
    assert backups.is_due(host.home, OLD + NEW)
    tight = shutil.disk_usage(host.home)._replace(free=(host.home / FILE_NAME).stat().st_size)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: tight)
    assert not backups.is_due(host.home, OLD + NEW)


async def test_the_doctor_does_not_read_backups_that_are_being_replaced(
    diary, host, start, monkeypatch
):
    monkeypatch.setattr(locks, "BUSY_SECONDS", 0.05)
    async with start(Duty.NONE) as user:
        with locks.exclusive(host.home, "backups"):
            found = {finding.part: finding for finding in await user.ask(Examine())}
    assert found["store"].health == "fine" and "Not checked" in found["backups"].detail


@pytest.mark.parametrize("rot", ["page", "record"])
async def test_none_is_made_of_a_damaged_store(rot, diary, host, start):
    path = host.home / FILE_NAME
    if rot == "page":
        zero_pages(host.home, page_of(host.home, "new 5"), rot=True)
    else:
        overwrite(path, path.read_bytes().index(b'"text":"new 5'), b"{{", rot=True)
    before = contents(host.home)
    async with start(Duty.NONE) as user:
        with pytest.raises(StoreTrouble, match="damaged"):
            await user.ask(BackUp())
    assert contents(host.home) == before


@pytest.mark.parametrize(
    ("deletion", "left"), [(Delete("e3"), OLD + NEW - 1), (UndoImport(), NEW), (Erase(), 0)]
)
async def test_a_deletion_leaves_one_backup_without_the_words(deletion, left, diary, host, start):
    async with start(Duty.NONE) as user:
        await user.ask(BackUp())
        assert len(holders(host.home / "backups", "old 3 ")) == 2
        await user.ask(deletion)
        assert (holders(host.home, "old 3 "), counts(host.home)) == ([], [left])
