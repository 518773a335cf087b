"""The user's marks and chosen medicine, and the entries that a period's days are made from."""

import datetime as dt
from collections.abc import Collection, Iterable

from aiosqlite import Connection

from vestige.core.days.marks import DayChoices, MarkedDate
from vestige.core.patterns.window import EntrySummary, window_start
from vestige.core.words import kebab
from vestige.store import tags
from vestige.store.sql import records, rows, scalar


async def load_choices(db: Connection) -> DayChoices:
    """Return the marks, oldest first, and the chosen medicine."""
    query = "SELECT json_object('date', date, 'name', name) FROM marks ORDER BY date, name"
    marks = await records(db, MarkedDate, query)
    return DayChoices(tuple(marks), await scalar(db, "SELECT name FROM medicine"))


async def add_choices(
    db: Connection, marks: Iterable[MarkedDate], medicine: str | None, batch: int | None = None
) -> None:
    """Save the marks that are new, and the medicine if none has been chosen."""
    values = [(f"{mark.date}", mark.name, batch) for mark in marks]
    await db.executemany("INSERT OR IGNORE INTO marks VALUES (NULL, ?, ?, ?)", values)
    if medicine:
        await db.execute("INSERT OR IGNORE INTO medicine VALUES (1, ?, ?)", [medicine, batch])


async def remove_marks(db: Connection, date: dt.date, name: str | None) -> bool:
    """Remove a date's marks, or the one with this name, and return whether there was any."""
    query = "DELETE FROM marks WHERE date = ? AND name = coalesce(?, name) RETURNING 1"
    return bool(await rows(db, query, f"{date}", name))


async def remove_medicine(db: Connection) -> bool:
    """Forget the chosen medicine, and return whether there was one."""
    return bool(await rows(db, "DELETE FROM medicine RETURNING 1"))


async def naming(db: Connection, medicine: str) -> set[str]:
    """Return the ids of the entries that name a medicine, in their text or in a dose."""
    query = """SELECT entries.id, json_extract(value, '$.name')
               FROM entries, json_each(body, '$.reading.items')
               WHERE json_extract(value, '$.kind') = 'dose'"""
    dosed = {id_ for id_, name in await rows(db, query) if name and kebab(name) == medicine}
    return dosed.union(await tags.mentioning(db, [medicine]))


async def forget_entries(db: Connection, ids: Collection[str]) -> None:
    """Forget the chosen medicine if only these entries name it, which are about to be deleted."""
    if ids and (medicine := (await load_choices(db)).medicine):
        named_in = await naming(db, medicine)
        if named_in and named_in.issubset(ids):
            await remove_medicine(db)


async def forget_words(db: Connection, old: tags.TaggedEntry) -> None:
    """After an edit: forget the chosen medicine if only the old text named it."""
    medicine = (await load_choices(db)).medicine
    if medicine and old.has(medicine) and not await naming(db, medicine):
        await remove_medicine(db)


async def telling_of(
    db: Connection, since: dt.date | None, until: dt.date, today: dt.date
) -> list[EntrySummary]:
    """Return the read entries, up to today's, that were made in a period or tell of its days.

    The period is widened by a day at each end, and to at least a window's length, so that "my meds"
    means the same in a week's view.
    """
    first = min(since - dt.timedelta(1), window_start(until)) if since else dt.date.min
    query = """SELECT body FROM entries WHERE status = 'done' AND day <= ?3 AND (
                   day BETWEEN ?1 AND date(?2, '+1 day') OR EXISTS (
                       SELECT 1 FROM json_each(body, '$.reading.items')
                       WHERE json_extract(value, '$.date') BETWEEN ?1 AND ?2))"""
    return await records(db, EntrySummary, query, f"{first}", f"{until}", f"{today}")


async def first_day(db: Connection) -> dt.date | None:
    """Return the date of the diary's first entry, or None if it has none."""
    day = await scalar(db, "SELECT min(day) FROM entries")
    return dt.date.fromisoformat(day) if day else None


async def last_day(db: Connection, today: dt.date) -> dt.date | None:
    """Return the date of the latest entry up to today, or None if there is none."""
    day = await scalar(db, "SELECT max(day) FROM entries WHERE day <= ?", f"{today}")
    return dt.date.fromisoformat(day) if day else None
