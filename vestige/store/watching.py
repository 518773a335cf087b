"""Seeing what another process has done to the store."""

from aiosqlite import Connection
from msgspec import Struct

from vestige.store.sql import column, rows, scalar


class StoreVersion(Struct, frozen=True):
    """Enough of the store's state to tell later whether another process has changed it."""

    version: int  # changes when another connection commits, and not when this one does
    deletions: int | None  # how many there have ever been, of entries or of anything else
    last_entry: int | None
    ids: frozenset[str]


async def snapshot(db: Connection, before: StoreVersion | None) -> StoreVersion:
    """Return the store's present version and its entries' ids.

    The entries' ids are read again only if one has come or gone since `before`.
    """
    query = """SELECT (SELECT seq FROM sqlite_sequence WHERE name = 'unscrubbed'),
                      (SELECT max(seq) FROM entries)"""
    [(deletions, last_entry)] = await rows(db, query)
    if before and (before.deletions, before.last_entry) == (deletions, last_entry):
        ids = before.ids
    else:
        ids = frozenset(await column(db, "SELECT id FROM entries"))
    return StoreVersion(await scalar(db, "PRAGMA data_version"), deletions, last_entry, ids)
