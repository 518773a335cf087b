"""The stored app lock."""

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.lock import Latch, missed, seconds_to_wait
from vestige.store.sql import pack, records


async def load(db: Connection) -> Latch:
    return next(iter(await records(db, Latch, "SELECT body FROM latch")), Latch())


async def save(db: Connection, latch: Latch) -> None:
    await db.execute("INSERT OR REPLACE INTO latch VALUES (1, ?)", [pack(latch)])


async def spend_a_try(db: Connection, uptime: float) -> Latch | None:
    """A try counts as a miss until it proves right, so a kill can't undo one. None if too soon."""
    if seconds_to_wait(latch := await load(db), uptime):
        return None
    await save(db, latch := missed(latch, uptime))
    return latch


async def forgive(db: Connection) -> None:
    await save(db, replace(await load(db), misses=0))
