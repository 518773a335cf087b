"""The resolver's and the detector's transactions, rehearsed, and then made with a model's lines.

A line is keyed by all that it was written from, so none is used if that has changed meanwhile.
"""

import datetime as dt
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry, Observation
from vestige.core.jobs import Attempted, Job
from vestige.core.patterns.pattern import Pattern
from vestige.core.reading import Lens, Reading
from vestige.core.voice import Evidence, quotes_in
from vestige.store import entries, matching, patterns, queue
from vestige.store.sql import column

Results = Mapping[Lens, Mapping[str, Attempted]]
Framed = tuple[str, Reading, Observation]


def framed(entry: Entry, seen: Observation) -> Framed:
    return entry.id, entry.reading, seen


async def rehearse_commit(db: Connection, owner: str, job: Job, results: Results) -> list[Entry]:
    async with _undone(db):
        return await queue.commit(db, owner, job, results)


async def commit(
    db: Connection, owner: str, job: Job, results: Results, lines: Mapping[Framed, str]
) -> list[Entry]:
    def worded(entry: Entry, seen: Observation) -> Observation:
        if line := lines.get(framed(entry, seen)):
            return replace(seen, text=line, quotes=quotes_in(line, Evidence((entry.text,))))
        return seen

    kept = [
        replace(entry, observations=tuple(worded(entry, seen) for seen in entry.observations))
        for entry in await queue.commit(db, owner, job, results)
    ]
    await entries.save(db, kept)
    return kept


async def rehearse_match(db: Connection, now: dt.datetime) -> list[Pattern]:
    """The patterns that would be new on the list."""
    async with _undone(db):
        _, found = await _match(db, now)
        return [pattern for pattern in found if pattern.listed]


async def match(
    db: Connection, now: dt.datetime, titles: Mapping[tuple[str, str], str]
) -> list[Entry] | None:
    """`titles` is by a pattern's id and its framed title."""
    changed, found = await _match(db, now)
    titled = [replace(p, title=title) for p in found if (title := titles.get((p.id, p.title)))]
    await patterns.save(db, titled)
    return changed


async def _match(db: Connection, now: dt.datetime) -> tuple[list[Entry] | None, list[Pattern]]:
    """What the step gives, and the patterns that it found."""
    known = set(await column(db, "SELECT id FROM patterns"))
    if (changed := await matching.match(db, now)) is None:
        return None, []
    counted = await patterns.recount(db, now, discover=False)
    return changed, [pattern for pattern in counted if pattern.id not in known]


@asynccontextmanager
async def _undone(db: Connection) -> AsyncIterator[None]:
    await db.execute("SAVEPOINT rehearsal")
    yield
    await db.execute("ROLLBACK TO rehearsal")
