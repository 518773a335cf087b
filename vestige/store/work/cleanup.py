"""Cleaning up after processes that died with work in hand."""

from aiosqlite import Connection

from vestige.store.audio import recordings
from vestige.store.audio.files import AudioFiles
from vestige.store.database import Store
from vestige.store.locks import is_dead
from vestige.store.sql import column
from vestige.store.work import queue


async def clean_up_after_dead_owners(store: Store, audio_files: AudioFiles) -> None:
    """Release the work that dead processes had claimed, and delete audio that has no recording."""
    for owner in await store.read(_claimants):
        if is_dead(store.folder, owner):
            await store.write(_release_claims, owner)
    if (
        held := audio_files.held()
    ):  # listed first, since a recording is noted before its file exists
        for orphan in held - {recording.id for recording in await store.read(recordings.every)}:
            audio_files.delete(orphan)


async def _claimants(db: Connection) -> list[str]:
    """Return every owner that has a claim on an entry or a recording."""
    query = """SELECT claimed_by FROM entries WHERE claimed_by IS NOT NULL
               UNION SELECT claimed_by FROM recordings WHERE claimed_by IS NOT NULL
               UNION SELECT written_by FROM recordings WHERE written_by IS NOT NULL"""
    return await column(db, query)


async def _release_claims(db: Connection, owner: str) -> None:
    """Put a dead owner's work back in the queue, and close the recordings that it was writing."""
    await queue.release(db, owner, True)
    await recordings.release(db, owner, True)
    await recordings.abandon(db, owner)
