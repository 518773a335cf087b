"""A damaged store is never written to, and a recovery brings back all that it can."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
import trio

from tests.exchange.files import holders
from tests.faults.diary import (
    NEW,
    OLD,
    SECRET,
    contents,
    overwrite,
    page_of,
    root_page,
    zero_pages,
)
from tests.released.make import HERE, seen
from vestige.api.captures import AddText, RecordTake
from vestige.api.doctor import BackUp
from vestige.api.entries import History
from vestige.api.erasure import Delete, Erase
from vestige.api.exchange import Import, KeepExport, RenewKeptExport
from vestige.api.search import Search
from vestige.api.speech_words import AddWords, ListWords
from vestige.api.waiting import CatchUp, GetQueue
from vestige.core.errors import Refused, StoreTrouble
from vestige.engine import Duty
from vestige.handlers.doctor import diagnose, recover
from vestige.store import erasure
from vestige.store.database import open_store
from vestige.store.files import FILE_NAME, LOG_NAME
from vestige.store.integrity import checks, wal
from vestige.store.integrity.salvage import DamagedDatabase
from vestige.store.sql import scalar
from vestige.store.transfer import batches


def another_programs(home):
    (home / FILE_NAME).unlink()
    with closing(sqlite3.connect(home / FILE_NAME)) as db, db:
        db.executescript("CREATE TABLE settings (a, b); INSERT INTO settings VALUES (1, '{}')")


def spoil_a_record(home):
    at = (home / FILE_NAME).read_bytes().index(b'"text":"crashed #gym, old 3 ')
    overwrite(home / FILE_NAME, at, b"\xff\xfe")


NOTHING_LOST = {
    "a zeroed header": lambda home: overwrite(home / FILE_NAME, 0, bytes(100)),
    "a zeroed first page": lambda home: zero_pages(home, 1),
    "the root of the entries": lambda home: zero_pages(home, root_page(home, "entries")),
    "an index": lambda home: zero_pages(home, root_page(home, "entries_by_day")),
    "the search index": lambda home: zero_pages(home, root_page(home, "words_data")),
    "a page of old entries": lambda home: zero_pages(home, page_of(home, "crashed #gym, old 3 ")),
    "a few bytes of a record": spoil_a_record,
}
ONLY_THE_BACKUP = {
    "emptied": lambda home: os.truncate(home / FILE_NAME, 0),
    "cut short": lambda home: os.truncate(home / FILE_NAME, 1),
    "missing": lambda home: (home / FILE_NAME).unlink(),
    "doesn't begin": lambda home: (home / FILE_NAME).write_bytes(b"not a database" * 500),
    "another program's": another_programs,
}


async def refused_untouched(start, home, sign="damaged"):
    before = contents(home)
    for _ in range(2):
        with pytest.raises(StoreTrouble, match=f"{sign}.*doctor --recover"):
            async with start():
                pass
    assert contents(home) == before
    return before


async def texts(start):
    async with start(Duty.NONE) as user:
        return sorted(entry.text for entry in await user.ask(History()))


def texts_of(diary):
    return sorted(entry["text"] for entry in diary["entries"].values())


@pytest.mark.parametrize("damage", NOTHING_LOST)
async def test_the_whole_diary_comes_back_after_damage_to(damage, diary, host, start):
    NOTHING_LOST[damage](host.home)
    before = await refused_untouched(start, host.home)
    recovery = await recover(host)
    assert (recovery.entries, recovery.lost, recovery.incomplete) == (OLD + NEW, 0, ())
    async with start(Duty.NONE) as user:
        assert await seen(user) == diary
        assert len((await user.ask(Search("会议"))).found) > NEW
    assert (host.home / recovery.set_aside / FILE_NAME).read_bytes() == before[FILE_NAME]
    assert not holders(host.home, SECRET)


async def test_words_listed_since_the_backup_come_back(diary, host, start):
    async with start(Duty.NONE) as user:
        await user.ask(AddWords(("Siobhan",)))
    zero_pages(host.home, 1)
    await recover(host)
    async with start(Duty.NONE) as user:
        assert [each.word for each in await user.ask(ListWords())] == ["Siobhan"]


@pytest.mark.parametrize("sign", ONLY_THE_BACKUP)
async def test_the_backup_comes_back_when_the_file_is(sign, diary, host, start):
    ONLY_THE_BACKUP[sign](host.home)
    await refused_untouched(start, host.home, sign)
    recovery = await recover(host)
    assert (recovery.restored, recovery.lost) == (OLD, None)
    assert "after the backup was made" in " ".join(recovery.lines())
    assert await texts(start) == [text for text in texts_of(diary) if "old" in text]
    assert not holders(host.home, SECRET)


async def test_an_entry_in_no_backup_is_rebuilt_from_the_indexes(diary, host, start):
    zero_pages(host.home, page_of(host.home, "new 5"))
    recovery = await recover(host)
    assert recovery.reworded and recovery.lost == 0
    async with start() as user:
        await user.ask(CatchUp())
        now = (await seen(user))["entries"]
    for id_, entry in diary["entries"].items():
        assert all(now[id_][key] == entry[key] for key in ("text", "at", "status", "label"))
    assert sum(entry["origin"] == "unknown" for entry in now.values()) == recovery.reworded


async def test_what_cannot_be_brought_back_is_counted_and_named(diary, host, start):
    pages = root_page(host.home, "words_content"), root_page(host.home, "settings")
    zero_pages(host.home, page_of(host.home, "new 5"), *pages)
    recovery = await recover(host)
    assert recovery.lost == OLD + NEW - len(await texts(start)) > 0
    assert "couldn't be read" in (told := " ".join(recovery.lines())) and "settings" in told


@pytest.mark.parametrize("seed", range(8))
async def test_random_damage_never_stops_a_recovery_or_loses_what_the_backup_had(
    seed, diary, host, start
):
    chance, path = random.Random(seed), host.home / FILE_NAME
    if seed % 2:
        os.truncate(path, chance.randrange(path.stat().st_size))
    for _ in range(12):
        noise = chance.randbytes(chance.choice([1, 30, 512, 4096]))
        overwrite(path, chance.randrange(100, path.stat().st_size), noise)
    recovery = await recover(host)
    assert await diagnose(host) is None
    async with start() as user:
        await user.ask(CatchUp())
        ids = {entry.id for entry in await user.ask(History())}
    assert ids >= {f"e{n}" for n in range(OLD)} and len(ids) == recovery.entries
    assert recovery.lost is None or recovery.lost >= len(diary["entries"].keys() - ids)


def test_salvage_reads_a_sound_file_just_as_sqlite_does(diary, host):
    trees, strays = DamagedDatabase((host.home / FILE_NAME).read_bytes(), {}).trees()
    assert not strays and all(tree.whole for tree in trees.values())
    with checks.open_read_only(host.home / FILE_NAME, still=True) as db:
        for table in checks.tables(db):
            assert [(len(trees[table].rows),)] == db.execute(
                f"SELECT count(*) FROM {table}"
            ).fetchall()
        salvaged = sorted((seq, *values[1:]) for seq, values in trees["entries"].rows)
        assert salvaged == db.execute("SELECT * FROM entries ORDER BY seq").fetchall()


@pytest.fixture
async def left_in_the_log(diary, host, start):
    """The files as a kill would leave them, with eight more entries in the log."""
    more = [f"logged {n}" for n in range(8)]
    async with start(Duty.NONE) as user:
        for text in more:
            await user.ask(AddText(text))
        shutil.copytree(host.home, copy := host.home.with_name("copy"))
    shutil.rmtree(host.home)
    copy.rename(host.home)
    return sorted([*texts_of(diary), *more])


@pytest.mark.parametrize("at", [0, 3 * wal.PAGE], ids=["header", "frame"])
async def test_commits_after_damage_to_the_log_are_not_dropped(at, left_in_the_log, host, start):
    overwrite(host.home / LOG_NAME, at, bytes(32) if at == 0 else b"\xff" * 32)
    await refused_untouched(start, host.home, "log")
    await recover(host)
    assert await texts(start) == left_in_the_log


async def test_a_last_commit_torn_by_a_power_cut_is_no_damage(left_in_the_log, host, start):
    log = host.home / LOG_NAME
    overwrite(log, log.stat().st_size - 99, b"\xff" * 32)
    assert set(await texts(start)) >= {*left_in_the_log} - {"logged 7"}


async def test_an_emptied_file_does_not_cost_the_log_beside_it(left_in_the_log, host, start):
    os.truncate(host.home / FILE_NAME, 0)
    await refused_untouched(start, host.home, "emptied")
    await recover(host)
    assert set(await texts(start)) >= {text for text in left_in_the_log if "new" not in text}


DELETIONS = {
    "delete": lambda db, now: erasure.delete(db, "e3", now),
    "undo of an import": batches.undo,
    "erase": lambda db, now: erasure.erase(db),
}


@pytest.mark.parametrize(
    ("deletion", "lost"),
    [(name, ["entries"]) for name in DELETIONS]
    + [("delete", ["entries", "sqlite_autoindex_entries_1", "unscrubbed"])],
)
async def test_a_deletion_that_had_not_reached_the_backup_holds(deletion, lost, diary, host, start):
    async with open_store(host.home) as store:
        await store.write(DELETIONS[deletion], host.now())
    assert holders(host.home / "backups", "old 3 ")
    zero_pages(host.home, *[root_page(host.home, name) for name in lost])
    assert (await recover(host)).set_aside is None
    left = {"delete": OLD + NEW - 1, "undo of an import": NEW, "erase": 0}
    assert len(await texts(start)) == left[deletion]
    assert not holders(host.home, "old 3 ")


async def test_a_file_set_aside_goes_at_the_next_deletion(diary, host, start):
    zero_pages(host.home, 1)
    await recover(host)
    async with start(Duty.NONE) as user:
        await user.ask(Delete("e3"))
    assert not holders(host.home, "old 3 ")


async def test_another_programs_file_is_never_deleted(diary, host, start):
    another_programs(host.home)
    theirs = (host.home / FILE_NAME).read_bytes()
    recovery = await recover(host)
    async with start(Duty.NONE) as user:
        await user.ask(Erase())
    assert (host.home / recovery.set_aside / FILE_NAME).read_bytes() == theirs


async def test_a_start_after_a_kill_does_not_read_the_whole_store(diary, host, start, monkeypatch):
    async with open_store(host.home) as store:
        await store.write(scalar, "DELETE FROM counters")
        await store.maintain(lambda db: scalar(db, "PRAGMA wal_checkpoint"))
        shutil.copytree(host.home, as_killed := host.home.with_name("killed"))
    monkeypatch.setattr(checks, "verify", lambda *_: pytest.fail("it was read through"))
    async with open_store(as_killed):
        pass


async def test_a_sound_store_is_left_as_it_is(diary, host):
    before = contents(host.home)
    assert await recover(host) is None
    assert contents(host.home) == before


async def test_nothing_is_recovered_while_another_engine_has_the_store(diary, host, start):
    page = root_page(host.home, "entries_by_day")
    async with start(Duty.NONE):
        zero_pages(host.home, page)
        with pytest.raises(Refused, match="open in another"):
            await recover(host)
    assert (await recover(host)).lost == 0


async def test_an_engine_that_meets_rot_stops_and_the_store_stays_shut(diary, host, start):
    zero_pages(host.home, page_of(host.home, "crashed #gym, old 3 "), rot=True)
    with pytest.raises(StoreTrouble, match="damaged"), trio.fail_after(60):
        async with start() as user:
            with pytest.raises(StoreTrouble, match="damaged"):
                await user.ask(History())
            await trio.sleep_forever()
    await refused_untouched(start, host.home)


async def test_a_damaged_backup_is_passed_over_for_the_one_before(diary, host, start):
    async with start(Duty.NONE) as user:
        await user.ask(BackUp())
    [newest] = host.home.glob(f"backups/*-{OLD + NEW}.db")
    overwrite(newest, 5 * wal.PAGE, bytes(9 * wal.PAGE))
    os.truncate(host.home / FILE_NAME, 0)
    assert (await recover(host)).restored == OLD


async def test_a_released_store_with_no_backup_is_recovered_with_its_audio(host, start):
    shutil.copytree(HERE / "format-1/home", host.home)
    zero_pages(host.home, root_page(host.home, "recordings"), 1)
    recovery = await recover(host)
    assert (recovery.salvaged, recovery.lost, recovery.backup) == (10, 0, None)
    async with start() as user:
        await user.ask(CatchUp())
    assert "audio that waits" in await texts(start)


async def test_audio_that_has_been_transcribed_is_not_waited_for(host, start, microphone):
    microphone.will_hear("tea", seconds=30)
    async with start(Duty.NONE) as user:
        await user.ask(RecordTake())
        await user.ask(BackUp())
    async with start() as user:
        await user.ask(CatchUp())
    zero_pages(host.home, root_page(host.home, "recordings"))
    await recover(host)
    async with start(Duty.NONE) as user:
        assert (await user.ask(GetQueue())).recordings == ()


async def test_a_kept_export_that_may_hold_more_is_not_overwritten(diary, host, start, tmp_path):
    (folder := tmp_path / "kept").mkdir()
    async with start(Duty.NONE) as user:
        await user.ask(KeepExport(str(folder)))
        await user.ask(BackUp())
        await user.ask(AddText("only in the export"))
        await user.ask(RenewKeptExport())
    os.truncate(host.home / FILE_NAME, 0)
    recovery = await recover(host)
    async with start(Duty.NONE) as user:
        await user.ask(RenewKeptExport())
        assert (await user.ask(Import(recovery.kept_export))).added == 1


def test_the_doctor_says_what_is_wrong_and_then_what_came_back(diary, modelless):
    zero_pages(modelless.home, 1)
    assert "vestige doctor --recover" in modelless.refuses("history")
    status, out, err = modelless.run("doctor")
    assert (status, err.count("\n")) == (1, 1)
    assert "doesn't begin as it should" in out and "The newest is from" in out
    recovered = modelless.json("doctor", "--recover")["recovered"]
    assert (recovered["entries"], recovered["lost"]) == (OLD + NEW, 0)
