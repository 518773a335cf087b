"""Reading a whole diary out, and the record of its kept export."""

import datetime as dt
import secrets
from collections.abc import Sequence
from pathlib import Path

from aiosqlite import Connection
from msgspec import Struct, convert

from vestige.core.exports import ExportMetadata, ExportSnapshot, PatternUndo
from vestige.core.imports import QueuePosition
from vestige.core.patterns.pattern import Pattern
from vestige.features import seams
from vestige.store import days, settings, tags
from vestige.store.audio import speech_words
from vestige.store.erasure import tombstone_hash
from vestige.store.sql import column, records, rows, scalar
from vestige.store.transfer.batches import live_entry_hashes

KEPT_NAME = "vestige-kept-{}.zip"


class KeptExportState(Struct, frozen=True, array_like=True):
    """The stored record of the kept export: where it is, and how far behind the diary."""

    folder: str
    name: str
    changes: int
    deleted: int
    exported: int
    renewed: dt.datetime | None
    stamp: str | None  # of the file as it was written
    trouble: str | None
    home: str | None  # identifies the data folder that `name` belongs to

    @property
    def path(self) -> Path:
        """The export's file."""
        return Path(self.folder, self.name)


async def snapshot(db: Connection) -> ExportSnapshot:
    """Return everything that goes into an export."""
    query = "SELECT body, source, turn, read_order, matched FROM entries ORDER BY instant, seq"
    entries = [
        (body, source, QueuePosition(turn, order, bool(matched)))
        for body, source, turn, order, matched in await rows(db, query)
    ]
    marks = set(await column(db, "SELECT mark FROM tombstones"))
    moves = "SELECT json_object('pattern', pattern, 'life', json(life)) FROM undo ORDER BY seq"
    choices = await days.load_choices(db)
    belongings = ExportMetadata(
        await settings.load(db),
        await records(db, Pattern, "SELECT body FROM patterns ORDER BY id"),
        await records(db, PatternUndo, moves),
        sorted(marks and marks - await live_entry_hashes(db)),  # some may have been brought back
        ledger=await seams.export_ledger(db),
        marks=list(choices.marks),
        medicine=choices.medicine or "",
        words=await speech_words.listed(db),
        removed_words=await speech_words.removed(db),
        tag_rules=await tags.load_rules(db),
    )
    recordings = await scalar(db, "SELECT count(*) FROM recordings")
    return ExportSnapshot(entries, belongings, recordings, await seams.export_activity(db))


async def kept_export_state(db: Connection) -> KeptExportState | None:
    """Return the record of the kept export, or None if it is turned off."""
    columns = ", ".join(KeptExportState.__struct_fields__)
    query = f"SELECT {columns} FROM kept_export WHERE folder NOTNULL"
    return next((convert(row, KeptExportState) for row in await rows(db, query)), None)


async def set_kept_export_folder(db: Connection, folder: str | None) -> None:
    """Set the kept export's folder, or with None turn it off.

    The file's name is this store's alone, so it never replaces another store's export.
    """
    await db.execute(
        """INSERT INTO kept_export (only, name, folder) VALUES (1, ?, ?)
           ON CONFLICT (only) DO UPDATE SET folder = excluded.folder, trouble = NULL""",
        [_new_name(), folder],
    )


async def kept_export_snapshot(db: Connection) -> tuple[KeptExportState, ExportSnapshot] | None:
    """Return the kept export's record and the diary, or None if it is turned off.

    They are read at one instant, so that no erasure can fall between them.
    """
    state = await kept_export_state(db)
    return (state, await snapshot(db)) if state else None


async def claim(db: Connection, home: str) -> None:
    """Record that the kept export belongs to the data folder that `home` identifies.

    If it was another's, as in a copied folder, it takes a new file name.
    """
    if await scalar(db, "SELECT 1 FROM kept_export WHERE home != ?", home):
        await start_new_file(db)
    await db.execute("UPDATE kept_export SET home = ?", [home])


async def start_new_file(db: Connection) -> None:
    """Give the kept export a new file name from now on, which leaves the present file as it is."""
    await db.execute(
        """UPDATE kept_export SET name = ?, exported = changes, undone = 0,
           stamp = NULL, renewed = NULL, trouble = NULL""",
        [_new_name()],
    )


async def accounts_for(db: Connection, ids: Sequence[str]) -> bool:
    """Return whether each of these entries is either in this store or was deleted from it."""
    absent = set(ids).difference(await column(db, "SELECT id FROM entries"))
    return set(map(tombstone_hash, absent)) <= set(await column(db, "SELECT mark FROM tombstones"))


async def note_undone(db: Connection, count: int) -> str | None:
    """Add to the count of entries that undone imports have removed, and usually return None.

    Once they outnumber the entries that remain, the kept export takes a new name, and the path of
    its old file, if it wrote one, is returned. That file is left as it is.
    """
    await db.execute("UPDATE kept_export SET undone = undone + ?", [count])
    query = "SELECT 1 FROM kept_export WHERE undone > (SELECT count(*) FROM entries)"
    if not count or not await scalar(db, query):
        return None
    state = await kept_export_state(db)
    await start_new_file(db)
    return str(state.path) if state and state.stamp else None


async def note_renewal(
    db: Connection, written: KeptExportState, stamp: str | None, now: dt.datetime
) -> None:
    """Record that the kept export was written, and which changes it includes."""
    await db.execute(
        """UPDATE kept_export SET exported = ?, stamp = ?, renewed = ?, trouble = NULL
           WHERE name = ?""",
        [written.changes, stamp, now.isoformat(timespec="seconds"), written.name],
    )


async def note_trouble(db: Connection, trouble: str) -> None:
    """Record why the kept export couldn't be written."""
    await db.execute("UPDATE kept_export SET trouble = ?", [trouble])


def _new_name() -> str:
    """Return a random file name for the kept export."""
    return KEPT_NAME.format(secrets.token_hex(4))
