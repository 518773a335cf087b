"""Storing what an importer found, once."""

from collections.abc import Sequence

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry
from vestige.core.imports import Imported
from vestige.store import readings
from vestige.store.sql import IN_LIST, column, pack


async def add(db: Connection, found: Sequence[Imported]) -> list[Entry]:
    """Add to the backlog each record that the store has never had, and return those entries."""
    had = set(await _existing(db, "source", [record.source for record in found]))
    taken = set(await _existing(db, "id", [record.entry.id for record in found]))
    new: dict[str, Entry] = {}
    for record in found:
        if record.source not in had and record.source not in new:
            # Two files may each number their entries from 1.
            entry_id = record.source if record.entry.id in taken else record.entry.id
            taken.add(entry_id)
            new[record.source] = replace(record.entry, id=entry_id)
    added = await readings.keep(db, list(new.values()))
    await db.executemany(
        "UPDATE entries SET source = ?, backlog = 1 WHERE id = ?",
        [(source, entry.id) for source, entry in new.items()],
    )
    return added


async def _existing(db: Connection, name: str, values: Sequence[str]) -> list[str]:
    return await column(db, f"SELECT {name} FROM entries WHERE {name} {IN_LIST}", pack(values))
