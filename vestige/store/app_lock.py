"""The stored app lock."""

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.lock import StoredLock, seconds_to_wait, with_wrong_try
from vestige.store.sql import pack, records


async def load(db: Connection) -> StoredLock:
    """Return the stored app lock, or one that is off."""
    return next(iter(await records(db, StoredLock, "SELECT body FROM latch")), StoredLock())


async def save(db: Connection, latch: StoredLock) -> None:
    """Replace the stored app lock."""
    await db.execute("INSERT OR REPLACE INTO latch VALUES (1, ?)", [pack(latch)])


async def count_attempt(db: Connection, uptime: float) -> StoredLock | None:
    """Count a PIN attempt as wrong, and return the lock, or None if it is too soon to try.

    It counts as wrong until it proves right, so that killing the app can't undo one.
    """
    if seconds_to_wait(latch := await load(db), uptime):
        return None
    await save(db, latch := with_wrong_try(latch, uptime))
    return latch


async def reset_attempts(db: Connection) -> None:
    """Reset the count of wrong PINs."""
    await save(db, replace(await load(db), misses=0))
