"""The stored settings."""

from aiosqlite import Connection

from vestige.core.settings import Settings
from vestige.store.sql import pack, records


async def load(db: Connection) -> Settings:
    """Return the stored settings, or the defaults."""
    return next(iter(await records(db, Settings, "SELECT body FROM settings")), Settings())


async def save(db: Connection, settings: Settings) -> None:
    """Replace the stored settings."""
    await db.execute("INSERT OR REPLACE INTO settings VALUES (1, ?)", [pack(settings)])
