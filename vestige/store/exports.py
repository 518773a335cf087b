"""Reading a whole diary out, and the record of its kept export."""

import datetime as dt
import secrets

from aiosqlite import Connection
from msgspec import Struct, convert

from vestige.core.exports import Belongings, Snapshot, Undo
from vestige.core.imports import Place
from vestige.core.patterns.pattern import Pattern
from vestige.store import activity_days, settings
from vestige.store.batches import living_marks
from vestige.store.learning import ledger
from vestige.store.sql import column, records, rows, scalar

KEPT_NAME = "vestige-kept-{}.zip"


class Keeping(Struct, frozen=True, array_like=True):
    folder: str
    name: str
    changes: int
    deleted: int
    exported: int
    renewed: dt.datetime | None
    stamp: str | None  # of the file as it was written
    trouble: str | None


async def snapshot(db: Connection) -> Snapshot:
    query = "SELECT body, source, turn, read_order, matched FROM entries ORDER BY instant, seq"
    entries = [
        (body, source, Place(turn, order, bool(matched)))
        for body, source, turn, order, matched in await rows(db, query)
    ]
    marks = set(await column(db, "SELECT mark FROM tombstones"))
    moves = "SELECT json_object('pattern', pattern, 'life', json(life)) FROM undo ORDER BY seq"
    belongings = Belongings(
        await settings.load(db),
        await records(db, Pattern, "SELECT body FROM patterns ORDER BY id"),
        await records(db, Undo, moves),
        sorted(marks and marks - await living_marks(db)),  # some may have been brought back
        ledger=list((await ledger.lines(db)).values()),
    )
    recordings = await scalar(db, "SELECT count(*) FROM recordings")
    return Snapshot(entries, belongings, recordings, await activity_days.carried(db))


async def keeping(db: Connection) -> Keeping | None:
    query = f"SELECT {', '.join(Keeping.__struct_fields__)} FROM kept_export WHERE folder NOTNULL"
    return next((convert(row, Keeping) for row in await rows(db, query)), None)


async def keep_in(db: Connection, folder: str | None) -> None:
    """The file's name is this store's alone, so it never replaces another store's export."""
    await db.execute(
        """INSERT INTO kept_export (only, name, folder) VALUES (1, ?, ?)
           ON CONFLICT (only) DO UPDATE SET folder = excluded.folder, trouble = NULL""",
        [KEPT_NAME.format(secrets.token_hex(4)), folder],
    )


async def note_renewal(db: Connection, changes: int, stamp: str | None, now: dt.datetime) -> None:
    await db.execute(
        "UPDATE kept_export SET exported = ?, stamp = ?, renewed = ?, trouble = NULL",
        [changes, stamp, now.isoformat(timespec="seconds")],
    )


async def note_trouble(db: Connection, trouble: str) -> None:
    await db.execute("UPDATE kept_export SET trouble = ?", [trouble])
