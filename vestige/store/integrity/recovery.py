"""Replacing a damaged store with one rebuilt from its remains and a backup. It all blocks."""

import asyncio
import datetime as dt
import shutil
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from pathlib import Path

import aiosqlite
from msgspec.structs import replace

from vestige.core.entries import Persona, Recording, new_id
from vestige.core.errors import Refused
from vestige.core.moments import Moment
from vestige.core.recovery import Recovery
from vestige.store import entries, erasure, locks
from vestige.store.audio import recordings
from vestige.store.audio.files import AudioFiles
from vestige.store.files import FILE_NAME, LOG_NAME, publish, translating_errors
from vestige.store.integrity import backups, checks, preflight, wal
from vestige.store.integrity.merging import MergeResult, merge_into_backup
from vestige.store.integrity.salvage import DamagedDatabase
from vestige.store.migrations import migrate
from vestige.store.sql import column, transaction
from vestige.store.transfer import exports


def recover(home: Path, now: dt.datetime) -> Recovery | None:
    """Replace a damaged store with a rebuilt one and report on it, or return None if it is sound.

    It is rebuilt from its legible rows and the newest sound backup. The old files are moved aside
    only once the new one is whole. Refused while any process has the store open.
    """
    with (
        translating_errors(home),
        locks.exclusive(home, "opening"),
        locks.exclusive(home, "backups"),
    ):
        if not (damage := preflight.find_damage(home)):
            return None
        if locks.live_owners(home):
            raise Refused("doctor.in_use")
        foreign, path = damage.sign == "foreign", home / FILE_NAME
        log = wal.read(home / LOG_NAME)
        damaged = DamagedDatabase(path.read_bytes() if path.exists() else b"", log.pages)
        draft = backups.new_draft(home)
        try:
            if backup := backups.newest_sound(home):
                shutil.copyfile(backup, draft)
            _run_on_draft(draft, migrate)
            with closing(sqlite3.connect(draft)) as db, db:
                db.executescript(checks.IN_MEMORY)
                remains = ({}, []) if foreign else damaged.trees()
                merged = merge_into_backup(db, *remains, stale=log.damaged, zone=now.tzinfo)
            kept_export = _run_on_draft(draft, lambda db: _rebuild_derived(db, home, merged, now))
            with closing(sqlite3.connect(draft)) as db:
                checks.verify(db, home)
            # Another program's file isn't ours to delete, as a damaged one will be.
            aside = home / f"{'foreign' if foreign else 'damaged'}-{now:%Y-%m-%d}-{new_id()[:6]}"
            aside.mkdir(mode=0o700)
            publish(draft, aside / preflight.REBUILT)
        finally:
            draft.unlink(missing_ok=True)
        preflight.swap_in_rebuilt(home)
        with suppress(OSError):
            aside.rmdir()  # if there was no file to put in it
        stays = aside.exists() and (foreign or not merged.owes_scrub)
        return replace(
            merged.recovery,
            backup=backup and backups.made(backup).astimezone(now.tzinfo),
            set_aside=str(aside) if stays else None,
            kept_export=kept_export,
        )


def _run_on_draft(
    draft: Path, step: Callable[[aiosqlite.Connection], Awaitable[str | None]]
) -> str | None:
    """Run an async step on the draft database from blocking code, and return its result."""

    async def run() -> str | None:
        async with aiosqlite.connect(draft, isolation_level=None) as db:
            await db.executescript(f"{checks.IN_MEMORY} PRAGMA foreign_keys = ON")
            return await step(db)

    return asyncio.run(run())


async def _rebuild_derived(
    db: aiosqlite.Connection, home: Path, merged: MergeResult, now: dt.datetime
) -> str | None:
    """Rebuild all that derives from the entries in a merged store.

    If entries may have been lost, the kept export takes a new file, and the path of the old
    one is returned.
    """
    async with transaction(db, writing=True):
        await entries.save(db, await entries.select(db, ""))
        query = """SELECT value FROM patterns, json_each(body, '$.entries')
                   EXCEPT SELECT id FROM entries"""
        await erasure.forget(db, [*merged.gone, *await column(db, query)], now, False)
        if not merged.owes_scrub:  # or the damaged file would be deleted at the next start
            await db.execute("DELETE FROM unscrubbed")
        await db.execute(
            "UPDATE entries SET batch = NULL WHERE batch NOT IN (SELECT seq FROM imports)"
        )
        await db.execute("UPDATE entries SET claimed_by = NULL")
        await _reconcile_audio(db, home, now)
        keeping = await exports.kept_export_state(db)
        if keeping is None or merged.recovery.complete:
            left_alone = None
        else:
            left_alone = str(keeping.path)
            await db.execute("DELETE FROM kept_export")
            await exports.set_kept_export_folder(db, keeping.folder)
    await db.execute("VACUUM")
    return left_alone


async def _reconcile_audio(db: aiosqlite.Connection, home: Path, now: dt.datetime) -> None:
    """Drop recordings that have no audio, and register audio that has no recording."""
    audio_files, noted = AudioFiles(home).held(), {each.id for each in await recordings.every(db)}
    for finished in noted - audio_files:
        await recordings.remove(db, finished)
    for audio_file in sorted(home.glob("audio/*.pcm")):
        if audio_file.stem not in noted:
            moment = Moment.of(dt.datetime.fromtimestamp(audio_file.stat().st_mtime, now.tzinfo))
            take = Recording(audio_file.stem, new_id(), moment, Persona.WITNESS, live=True)
            await recordings.begin(db, take, owner="")
            await recordings.seal(db, take.id)
