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
from vestige.store import (
    admission,
    backups,
    entries,
    erasure,
    exports,
    locks,
    recordings,
    soundness,
    wal,
)
from vestige.store.files import FILE_NAME, LOG_NAME, named_troubles, publish
from vestige.store.grafting import Grafted, graft
from vestige.store.migrations import migrate
from vestige.store.salvage import Wreck
from vestige.store.sql import column, transaction
from vestige.store.tapes import Tapes


def recover(home: Path, now: dt.datetime) -> Recovery | None:
    """Replace a damaged store with a rebuilt one and report on it, or return None if it is sound.

    Until the new one is whole, the old one isn't touched.
    """
    with named_troubles(home), locks.turn(home, "opening"), locks.turn(home, "backups"):
        if not (damage := admission.find_damage(home)):
            return None
        if locks.living(home):
            raise Refused("doctor.in_use")
        foreign, path = damage.sign == "foreign", home / FILE_NAME
        log = wal.read(home / LOG_NAME)
        damaged = Wreck(path.read_bytes() if path.exists() else b"", log.pages)
        draft = backups.new_draft(home)
        try:
            if backup := backups.newest_sound(home):
                shutil.copyfile(backup, draft)
            _run_on_draft(draft, migrate)
            with closing(sqlite3.connect(draft)) as db, db:
                db.executescript(soundness.IN_MEMORY)
                remains = ({}, []) if foreign else damaged.trees()
                merged = graft(db, *remains, stale=log.damaged, zone=now.tzinfo)
            kept_export = _run_on_draft(draft, lambda db: _rebuild_derived(db, home, merged, now))
            with closing(sqlite3.connect(draft)) as db:
                soundness.verify(db, home)
            # Another program's file isn't ours to delete, as a damaged one will be.
            aside = home / f"{'foreign' if foreign else 'damaged'}-{now:%Y-%m-%d}-{new_id()[:6]}"
            aside.mkdir(mode=0o700)
            publish(draft, aside / admission.REBUILT)
        finally:
            draft.unlink(missing_ok=True)
        admission.swap_in_rebuilt(home)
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
            await db.executescript(f"{soundness.IN_MEMORY} PRAGMA foreign_keys = ON")
            return await step(db)

    return asyncio.run(run())


async def _rebuild_derived(
    db: aiosqlite.Connection, home: Path, merged: Grafted, now: dt.datetime
) -> str | None:
    """Rebuild all that derives from the entries in a merged store.

    If entries may have been lost, the automatic export takes a new file, and the path of the old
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
        keeping = await exports.keeping(db)
        if keeping is None or merged.recovery.complete:
            left_alone = None
        else:
            left_alone = str(keeping.path)
            await db.execute("DELETE FROM kept_export")
            await exports.keep_in(db, keeping.folder)
    await db.execute("VACUUM")
    return left_alone


async def _reconcile_audio(db: aiosqlite.Connection, home: Path, now: dt.datetime) -> None:
    """Drop recordings that have no audio, and register audio that has no recording."""
    tapes, noted = Tapes(home).held(), {each.id for each in await recordings.every(db)}
    for finished in noted - tapes:
        await recordings.remove(db, finished)
    for tape in sorted(home.glob("audio/*.pcm")):
        if tape.stem not in noted:
            moment = Moment.of(dt.datetime.fromtimestamp(tape.stat().st_mtime, now.tzinfo))
            take = Recording(tape.stem, new_id(), moment, Persona.WITNESS, live=True)
            await recordings.begin(db, take, owner="")
            await recordings.seal(db, take.id)
