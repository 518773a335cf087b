"""The stored draft."""

from aiosqlite import Connection

from vestige.store.sql import scalar


async def load(db: Connection) -> str:
    """Return the draft's text, or an empty string."""
    return await scalar(db, "SELECT text FROM draft") or ""


async def save(db: Connection, text: str) -> None:
    """Replace the draft. Empty text removes it."""
    await db.execute("DELETE FROM draft")
    if text:
        await db.execute("INSERT INTO draft VALUES (1, ?)", [text])
