import sqlite3
import stat
from contextlib import closing

import pytest
import trio

from vestige.core.errors import StoreTrouble
from vestige.store import migrations
from vestige.store.database import FILE_NAME, open_store
from vestige.store.sql import scalar


async def create(folder):
    async with open_store(folder):
        return folder / FILE_NAME


async def test_a_store_is_private_and_durable(tmp_path):
    async with open_store(tmp_path / "home") as store:
        pragmas = ("journal_mode", "synchronous", "secure_delete")
        assert [await store.read(scalar, f"PRAGMA {name}") for name in pragmas] == ["wal", 2, 1]
        paths = [tmp_path / "home", *(tmp_path / "home").rglob("*")]
        modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in paths}
        assert modes == {(True, 0o700), (False, 0o600)}


async def test_a_step_that_fails_changes_nothing(tmp_path):
    async def half(db):
        await db.execute("INSERT INTO settings VALUES (1, '{}')")
        raise KeyError

    async with open_store(tmp_path) as store:
        with pytest.raises(KeyError):
            await store.write(half)
        assert await store.read(scalar, "SELECT count(*) FROM settings") == 0


async def test_many_first_starts_at_once_all_open_the_one_store(tmp_path):
    async with trio.open_nursery() as nursery:
        for _ in range(6):
            nursery.start_soon(create, tmp_path)
    async with open_store(tmp_path) as store:
        assert await store.read(scalar, "PRAGMA user_version") == len(migrations.MIGRATIONS)


async def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    path = await create(tmp_path)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(StoreTrouble, match="newer"):
        await create(tmp_path)
    assert path.read_bytes() == before


async def test_a_full_disk_is_named_and_the_store_goes_on(tmp_path):
    async with open_store(tmp_path) as store:
        await store.read(scalar, "PRAGMA max_page_count = 1")
        with pytest.raises(StoreTrouble, match="disk is full"):
            await store.write(scalar, "INSERT INTO settings VALUES (1, zeroblob(99999))")
        assert await store.read(scalar, "PRAGMA integrity_check") == "ok"


async def test_a_migration_is_backed_up_first_and_is_all_or_nothing(tmp_path, monkeypatch):
    await create(tmp_path)
    released = len(migrations.MIGRATIONS)
    (tmp_path / "next.sql").write_text("CREATE TABLE more (x);\nNOT SQL;")
    monkeypatch.setitem(migrations.MIGRATIONS, "next", tmp_path / "next.sql")
    with pytest.raises(sqlite3.OperationalError):
        await create(tmp_path)
    for name in (FILE_NAME, "backups/before-next.db"):
        with closing(sqlite3.connect(tmp_path / name)) as db:
            assert db.execute("PRAGMA user_version").fetchone() == (released,)
            assert not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'more'").fetchall()
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600
