"""Clearing up after those who died with work in hand."""

from aiosqlite import Connection

from vestige.store import queue, recordings
from vestige.store.database import Store
from vestige.store.locks import is_dead
from vestige.store.sql import column
from vestige.store.tapes import Tapes


async def clear_up(store: Store, tapes: Tapes) -> None:
    """Void dead owners' claims, and delete audio whose transcript is already committed."""
    for owner in await store.read(_claimants):
        if is_dead(store.folder, owner):
            await store.write(_void, owner)
    if held := tapes.held():  # listed first, since a recording is noted before its tape exists
        for orphan in held - {recording.id for recording in await store.read(recordings.every)}:
            tapes.delete(orphan)


async def _claimants(db: Connection) -> list[str]:
    query = """SELECT claimed_by FROM entries WHERE claimed_by IS NOT NULL
               UNION SELECT claimed_by FROM recordings WHERE claimed_by IS NOT NULL
               UNION SELECT written_by FROM recordings WHERE written_by IS NOT NULL"""
    return await column(db, query)


async def _void(db: Connection, owner: str) -> None:
    await queue.release(db, owner, True)
    await recordings.release(db, owner, True)
    await recordings.abandon(db, owner)
