"""Storing what an importer found, once."""

from collections.abc import Sequence

from aiosqlite import Connection
from msgspec import json, structs

from vestige.core.entries import CAPTURED, Entry, Recording, Status
from vestige.core.imports import ImportedEntry, ImportOutcome, QueuePosition, source_of
from vestige.store import entries, readings
from vestige.store.audio import recordings
from vestige.store.erasure import tombstone_hash
from vestige.store.sql import IN_LIST, column, pack, rows

_decode = json.Decoder(Entry).decode


async def fates(
    db: Connection, found: Sequence[ImportedEntry], bring_back: bool
) -> list[ImportOutcome]:
    """Return what importing each record would do: add it, or skip it and why. It only reads."""
    names = pack([record.name for record in found])
    query = f"""SELECT coalesce(source, id), body FROM entries
                WHERE source {IN_LIST} OR (source IS NULL AND id {IN_LIST})"""
    texts = {name: _decode(body).text for name, body in await rows(db, query, names, names)}
    days = pack({record.entry.moment.date for record in found if record.movable})
    query = f"SELECT day, body FROM entries WHERE day {IN_LIST}"
    twins = {(day, _decode(body).text) for day, body in await rows(db, query, days)}
    seen = set(await column(db, "SELECT json_extract(body, '$.source') FROM recordings"))
    silent = set(await column(db, f"SELECT source FROM silent WHERE source {IN_LIST}", names))
    marks = pack([] if bring_back else [tombstone_hash(record.name) for record in found])
    deleted = set(await column(db, f"SELECT mark FROM tombstones WHERE mark {IN_LIST}", marks))

    def fate(record: ImportedEntry) -> ImportOutcome:
        name, entry = record.name, record.entry
        if name in texts:
            return (
                ImportOutcome.HAD
                if record.clips or texts[name] == entry.text
                else ImportOutcome.DIFFERS
            )
        if name in seen or (record.movable and (f"{entry.moment.date}", entry.text) in twins):
            return ImportOutcome.HAD
        seen.add(name)
        if deleted and tombstone_hash(name) in deleted:
            return ImportOutcome.DELETED
        return ImportOutcome.SILENT if name in silent and not entry.text else ImportOutcome.NEW

    return [fate(record) for record in found]


async def add(
    db: Connection, batch: int, found: Sequence[ImportedEntry], bring_back: bool, merging: bool
) -> list[ImportOutcome]:
    """Add to the backlog each record that the store has never had, and return every outcome."""
    fated = await fates(db, found, bring_back)
    new = [record for record, fate in zip(found, fated, strict=True) if fate is ImportOutcome.NEW]
    await _insert(db, batch, new, merging)
    return fated


async def add_with_audio(
    db: Connection, batch: int, record: ImportedEntry, audio: Sequence[Recording]
) -> None:
    """Save an imported entry's text and release its audio to be transcribed, in one step."""
    query = "SELECT 1 FROM entries WHERE source = ?"
    if record.entry.text and not await rows(db, query, record.source):
        await _insert(db, batch, [record], True)
    for recording in audio:
        await recordings.seal(db, recording.id)


async def file_under(db: Connection, entry_id: str, recording: Recording) -> None:
    """Make an entry that was transcribed from imported audio part of that import."""
    await db.execute(
        "UPDATE OR IGNORE entries SET source = ?, batch = ?, backlog = 1 WHERE id = ?",
        [recording.source, recording.batch, entry_id],
    )


async def note_silence(db: Connection, recording: Recording) -> None:
    """Remove an imported recording that had no speech, and remember not to import it again."""
    if await recordings.remove(db, recording.id):
        values = [recording.source, recording.batch]
        await db.execute("INSERT OR IGNORE INTO silent VALUES (?, ?)", values)


async def memo_fates(db: Connection, sources: Sequence[str]) -> dict[str, ImportOutcome]:
    """Return what became of these imported voice memos, by source.

    NEW for a memo that has become an entry, SILENT for one that won't. The rest still wait.
    """
    fated: dict[str, ImportOutcome] = {}
    for table, fate in (("silent", ImportOutcome.SILENT), ("entries", ImportOutcome.NEW)):
        query = f"SELECT source FROM {table} WHERE source {IN_LIST}"
        fated |= dict.fromkeys(await column(db, query, pack(sources)), fate)
    return fated


async def _insert(db: Connection, batch: int, new: Sequence[ImportedEntry], merging: bool) -> None:
    """Save new imported entries under an import's number, giving a new id to any that clashes."""
    ids = pack([record.entry.id for record in new])
    taken = set(await column(db, f"SELECT id FROM entries WHERE id {IN_LIST}", ids))
    whole: list[Entry] = []
    fresh: list[Entry] = []
    filed = []
    for record in new:
        entry, source = record.entry, record.source
        while entry.id in taken:  # two files may each number their entries from 1
            source = record.name
            entry = structs.replace(entry, id=source_of(source, entry.id))
        taken.add(entry.id)
        (whole if record.place else fresh).append(entry)
        place = _merged_position(entry) if merging or not record.place else record.place
        filed.append((source, batch, *structs.astuple(place), entry.id))
    await entries.save(db, whole)
    if merging:  # this diary may spell a tag another way, or have other small hours
        concluded = zip(whole, await readings.final_readings(db, whole), strict=True)
        fresh += [entry for entry, reading in concluded if reading != entry.reading]
    await readings.save(db, fresh)
    await db.executemany(
        """UPDATE entries SET source = ?, batch = ?, backlog = 1, turn = ?,
           read_order = coalesce(?, read_order), matched = ? WHERE id = ?""",
        filed,
    )


def _merged_position(entry: Entry) -> QueuePosition:
    """Return the queue position for an entry that joins a diary which has entries already.

    Another store's captures go before all of this one's: no callout, and no part in a rest.
    """
    if entry.origin not in CAPTURED:
        return QueuePosition()
    return QueuePosition(turn=0, read_order=0 if entry.status is Status.DONE else None)
