"""Reading the entries for a count, and an entry's neighbours."""

from operator import itemgetter
from typing import TypeVar

import msgspec
from aiosqlite import Connection

from vestige.core.entries import Entry
from vestige.core.search import Filter
from vestige.features.counts.rules.census import EntryToCount
from vestige.store import entries
from vestige.store.database import Store
from vestige.store.sql import rows, scalar

S = TypeVar("S", bound=EntryToCount)

STRETCH = 500


async def load_entries(store: Store, only: Filter, shape: type[S]) -> list[S]:
    """Load the entries that pass a filter, oldest first, decoding only the fields of `shape`.

    Each few hundred are a transaction of their own, so that a capture can slip between.
    """
    condition, values = entries.matching(only)
    query = f"""SELECT instant, CAST(body AS BLOB) FROM entries NOT INDEXED
                WHERE seq >= ? AND seq < ? AND {condition} ORDER BY seq"""
    last = await store.read(scalar, "SELECT max(seq) FROM entries")
    decode, found = msgspec.json.Decoder(shape).decode, []
    for first in range(1, (last or 0) + 1, STRETCH):
        stretch = await store.read(rows, query, first, first + STRETCH, *values)
        found += [(instant, decode(body)) for instant, body in stretch]
    return [entry for _, entry in sorted(found, key=itemgetter(0))]


async def entry_with_neighbours(
    db: Connection, prefix: str, before: int, after: int
) -> tuple[list[Entry], Entry, list[Entry]]:
    """Return the entries just before one, that entry, and those just after it."""
    entry = await entries.find(db, prefix)
    clauses = """WHERE (instant, seq) {0} (SELECT instant, seq FROM entries WHERE id = ?)
                 ORDER BY instant {1}, seq {1} LIMIT ?"""
    earlier = await entries.select(db, clauses.format("<", "DESC"), entry.id, before)
    later = await entries.select(db, clauses.format(">", "ASC"), entry.id, after)
    return earlier[::-1], entry, later
