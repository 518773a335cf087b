"""Who is at work on this store, and clearing up after those who died.

An owner holds a file lock for as long as it lives. The system drops the lock the moment its process
ends, however it ends, so a dead owner's claims are void at once, with no lease to wait out.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aiosqlite import Connection
from filelock import FileLock, Timeout

from vestige.core.entries import new_id
from vestige.store import queue, recordings
from vestige.store.database import Store
from vestige.store.files import named_troubles
from vestige.store.sql import column
from vestige.store.tapes import Tapes


@contextmanager
def new_owner(home: Path) -> Iterator[str]:
    owner = new_id()
    lock = _lock(home, owner)
    with named_troubles(home):
        Path(lock.lock_file).parent.mkdir(mode=0o700, exist_ok=True)
        lock.acquire()
    try:
        yield owner
    finally:
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)


async def clear_up(store: Store, tapes: Tapes) -> None:
    """Void dead owners' claims, and delete audio whose transcript is already committed."""
    for owner in await store.read(_claimants):
        if _is_dead(store.folder, owner):
            await store.write(_void, owner)
    if held := tapes.held():  # listed first, since a recording is noted before its tape exists
        for orphan in held - {recording.id for recording in await store.read(recordings.every)}:
            tapes.delete(orphan)


def _lock(home: Path, owner: str) -> FileLock:
    return FileLock(home / "running" / f"{owner}.lock", mode=0o600, blocking=False)


def _is_dead(home: Path, owner: str) -> bool:
    lock = _lock(home, owner)
    with named_troubles(home):
        try:
            lock.acquire()
        except Timeout:
            return False
        lock.release()
        Path(lock.lock_file).unlink(missing_ok=True)
    return True


async def _claimants(db: Connection) -> list[str]:
    query = """SELECT claimed_by FROM entries WHERE claimed_by IS NOT NULL
               UNION SELECT claimed_by FROM recordings WHERE claimed_by IS NOT NULL
               UNION SELECT written_by FROM recordings WHERE written_by IS NOT NULL"""
    return await column(db, query)


async def _void(db: Connection, owner: str) -> None:
    await queue.release(db, owner, True)
    await recordings.release(db, owner, True)
    await recordings.abandon(db, owner)
