"""The stored draft."""

from aiosqlite import Connection

from vestige.store.sql import scalar


async def load(db: Connection) -> str:
    return await scalar(db, "SELECT text FROM draft") or ""


async def save(db: Connection, text: str) -> None:
    await db.execute("DELETE FROM draft")
    if text:
        await db.execute("INSERT INTO draft VALUES (1, ?)", [text])
