"""Storing what an importer found, once."""

from collections import Counter
from collections.abc import Collection, Sequence

from aiosqlite import Connection
from msgspec import json, structs

from vestige.core.entries import CAPTURED, Entry, Recording, Status
from vestige.core.imports import ImportedEntry, ImportOutcome, KnownBy, QueuePosition, source_of
from vestige.core.reimports import Matcher, Placement, StoredEntry, numbered_source
from vestige.store import entries, readings
from vestige.store.audio import recordings
from vestige.store.erasure import tombstone_hash
from vestige.store.sql import IN_LIST, column, pack, rows
from vestige.store.transfer import growth

_decode = json.Decoder(Entry).decode
# A journal that was split in the wrong places has an entry with a later line that opens on a date.
_HAS_STAMPED_LINE = r"*\n[[0-9]*"


async def place(
    db: Connection,
    batch: int,
    found: Sequence[ImportedEntry],
    sources: Collection[str],
    bring_back: bool,
) -> list[Placement]:
    """Work out what importing each record would do. It only reads.

    `sources` names all the records of the import, of which these may be a part.
    """
    stored, deleted = await _with_their_sources(db, batch, found)
    days = {r.entry.moment.date for r in found if r.known_by in (KnownBy.PATH, KnownBy.TIME)}
    earlier = "batch IS NOT ?1 AND json_extract(body, '$.origin') = 'imported'"
    stored += await _stored(db, batch, f"day {IN_LIST} AND {earlier}", pack(days))
    if any(record.stamp and not record.whole for record in found):
        stored += await _stored(db, batch, f"{earlier} AND body GLOB ?", _HAS_STAMPED_LINE)
    placements = Matcher(stored, deleted, sources).place(found, bring_back)

    names = pack([record.name for record in found])
    waiting = set(await column(db, "SELECT json_extract(body, '$.source') FROM recordings"))
    silent = set(await column(db, f"SELECT source FROM silent WHERE source {IN_LIST}", names))
    for number, record in enumerate(found):
        if placements[number].outcome is ImportOutcome.NEW:
            if record.name in waiting:
                placements[number] = Placement(ImportOutcome.HAD)
            elif record.name in silent and not record.entry.text:
                placements[number] = Placement(ImportOutcome.SILENT)
    return placements


async def add(
    db: Connection,
    batch: int,
    found: Sequence[ImportedEntry],
    sources: Collection[str],
    bring_back: bool,
    merging: bool,
) -> list[ImportOutcome]:
    """Store the new records, extend the entries that have grown, and return each record's outcome.

    Duplicates are left out, and so are entries that the user deleted, unless `bring_back`.
    `merging` says that the store had entries before this import.
    """
    placements = await place(db, batch, found, sources, bring_back)
    new = [
        _with_source(record, placed.source)
        for record, placed in zip(found, placements, strict=True)
        if placed.outcome is ImportOutcome.NEW
    ]
    await _insert(db, batch, new, merging)
    await growth.apply(db, batch, placements)
    return [placed.outcome for placed in placements]


async def add_with_audio(
    db: Connection, batch: int, record: ImportedEntry, audio: Sequence[Recording]
) -> None:
    """Save an imported entry's text and release its audio to be transcribed, in one step.

    No entry is saved if the record has no text, or one with its source is here already.
    """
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


async def _with_their_sources(
    db: Connection, batch: int, found: Sequence[ImportedEntry]
) -> tuple[list[StoredEntry], set[str]]:
    """Return the entries that have these records' sources, and the sources that have a tombstone.

    A source's numbers are looked at until there is a free one for each of its records.
    """
    wanted = Counter(record.name for record in found)
    wanted |= Counter({record.whole for record in found if record.whole})
    stored, deleted, number = list[StoredEntry](), set[str](), 0
    while wanted := +wanted:
        numbered = {numbered_source(source, number): source for source in wanted}
        names, hashes = pack(list(numbered)), {tombstone_hash(name): name for name in numbered}
        condition = f"source {IN_LIST} OR (source IS NULL AND id {IN_LIST})"
        stored += (here := await _stored(db, batch, condition, names, names))
        query = f"SELECT mark FROM tombstones WHERE mark {IN_LIST}"
        deleted.update(hashes[each] for each in await column(db, query, pack(list(hashes))))
        wanted.subtract(
            numbered[name] for name in numbered.keys() - deleted - {e.name for e in here}
        )
        number += 1
    return stored, deleted


async def _stored(db: Connection, batch: int, condition: str, *values: object) -> list[StoredEntry]:
    """Return the entries that meet an SQL condition, in which ?1 is the import's number."""
    query = "SELECT coalesce(source, id), body, NOT backlog, batch IS ?1 FROM entries WHERE "
    found = await rows(db, query + condition, batch, *values)
    return [StoredEntry(name, _decode(body), *flags) for name, body, *flags in found]


def _with_source(record: ImportedEntry, source: str | None) -> ImportedEntry:
    """Return a record under the source that it was given."""
    return record if source == record.source else structs.replace(record, source=source)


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
    """Return the queue position for an imported entry that doesn't keep its own.

    Another store's captures go before all of this one's, so they get no callout and hold none back.
    """
    if entry.origin not in CAPTURED:
        return QueuePosition()
    return QueuePosition(turn=0, read_order=0 if entry.status is Status.DONE else None)
