"""Each import as a whole: what it brings beside entries, and taking all of it back."""

import datetime as dt
from collections.abc import Collection, Iterator, Sequence

from aiosqlite import Connection
from msgspec import Struct
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.exports import LOCAL_SETTINGS, ExportMetadata
from vestige.core.imports import ImportedPatternState, PastImport
from vestige.core.patterns.claims import spellings, title
from vestige.core.patterns.counting import meets_threshold, tally
from vestige.core.patterns.lifecycle import Lifecycle, Move, PatternState, user_move
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.patterns.window import EntrySummary, EntryWindow
from vestige.core.settings import Settings, SmallHours
from vestige.features import seams
from vestige.store import days, erasure, matching, patterns, readings, settings, tags
from vestige.store.audio import speech_words
from vestige.store.sql import IN_LIST, column, pack, records, rows, scalar
from vestige.store.transfer import growth

_ADDED_ANY = "SELECT 1 FROM entries WHERE batch = ? LIMIT 1"


class Batch(Struct, frozen=True):
    """What an import changed beside entries, kept for its undo. It holds no words."""

    at: dt.datetime
    settings: tuple[Settings, Settings] | None = None  # before, and after
    lives: dict[str, tuple[Lifecycle, Lifecycle]] = {}
    undo_records: int = 0
    tombstones: list[str] = []
    learned: list[str] = []  # the ledger's records whose words it brought
    speech_words: list[str] = []  # their hashes
    tag_rules: list[str] = []
    grown: list[dict[str, growth.Growth]] = []  # by entry id, for each step of the import


class ImportInProgress(Struct, frozen=True):
    """An import in progress, with what the store held when it began."""

    number: int
    batch: Batch
    merging: bool  # the store had entries
    known: frozenset[str]  # and these patterns


async def begin(db: Connection, brought: Settings | None, now: dt.datetime) -> ImportInProgress:
    """Record the start of an import, and return what `finish` needs.

    A store with no entries also takes the export's settings (`brought`), but for this device's own.
    """
    merging = bool(await scalar(db, "SELECT 1 FROM entries LIMIT 1"))
    batch = Batch(now)
    if brought and not merging:
        old = await settings.load(db)
        batch = Batch(now, (old, new := _with_local_settings(brought, old)))
        await settings.save(db, new)
    number = await scalar(db, "INSERT INTO imports (body) VALUES (?) RETURNING seq", pack(batch))
    return ImportInProgress(number, batch, merging, frozenset(await patterns.ids(db)))


async def finish(
    db: Connection,
    begun: ImportInProgress,
    brought: Sequence[ExportMetadata],
    stances: Sequence[ImportedPatternState],
    left_out: bool,
    now: dt.datetime,
) -> None:
    """End an import: take in all that it brought beside entries, then run the detector.

    That is patterns, tombstones, the ledger, tag rules, marks, the medicine and listed words.
    `left_out` says that some of its entries weren't imported, so what rests on them is dropped.
    """
    offered = [pattern for belongings in brought for pattern in belongings.patterns]
    hours = (await settings.load(db)).small_hours
    for stance in stances:
        query = f"SELECT body FROM entries WHERE source {IN_LIST}"
        traces = await records(db, EntrySummary, query, pack(stance.sources))
        offered += _counterparts(stance, traces, hours, now)
    batch = replace(begun.batch, lives=await _import_patterns(db, begun, offered))
    if brought:
        if not begun.merging:  # or `undo` would take back a move that was made elsewhere
            moves = [(u.pattern, pack(u.life)) for u in brought[0].undo if u.pattern in batch.lives]
            await db.executemany("INSERT INTO undo (pattern, life) VALUES (?, ?)", moves)
            last = await scalar(db, "SELECT max(seq) FROM undo")
            batch = replace(batch, undo_records=last or 0)
        marks = {mark for belongings in brought for mark in belongings.tombstones}
        batch = replace(batch, tombstones=await _add_tombstones(db, marks))
        lines = [line for belongings in brought for line in belongings.ledger]
        batch = replace(batch, learned=await seams.restore_ledger(db, lines, now, readings.save))
        if not begun.merging or await scalar(db, _ADDED_ANY, begun.number):
            rules = [rule for belongings in brought for rule in belongings.tag_rules]
            batch = replace(batch, tag_rules=await tags.import_rules(db, rules, left_out))
            for each in brought:
                # Its name may be that of an entry that was deleted here.
                gone = left_out and each.medicine and not await days.naming(db, each.medicine)
                await days.add_choices(
                    db, each.marks, None if gone else each.medicine, begun.number
                )
        words = [word for belongings in brought for word in belongings.words]
        removed = [mark for belongings in brought for mark in belongings.removed_words]
        batch = replace(batch, speech_words=await speech_words.restore(db, words, removed))
        await _unlink(db, begun.number, left_out)
    if offered and left_out:  # its patterns may hold the words of an entry that was deleted here
        cited = {entry_id for pattern in offered for entry_id in pattern.entries}
        here = await column(db, f"SELECT id FROM entries WHERE id {IN_LIST}", pack(cited))
        await erasure.forget(db, sorted(cited.difference(here)), now, tombstones=False)
    query = """UPDATE imports SET body = json_set(?, '$.grown', json_extract(body, '$.grown'))
               WHERE seq = ?"""
    await db.execute(query, [pack(batch), begun.number])
    await matching.match(db, now)


async def last(db: Connection) -> PastImport | None:
    """Return a summary of the latest import, or None."""
    for number, batch in await _last(db):
        entries = await scalar(db, "SELECT count(*) FROM entries WHERE batch = ?", number)
        audio = await scalar(db, "SELECT count(*) FROM recordings WHERE batch = ?", number)
        grown = {entry_id for step in batch.grown for entry_id, g in step.items() if g.kept}
        return PastImport(batch.at, entries, audio, grown=len(grown))
    return None


async def undo(db: Connection, now: dt.datetime) -> tuple[PastImport, list[str]]:
    """Take back the latest import, and return its summary and the removed entries' ids.

    Its entries go, even if edited since. A setting, a pattern's state or an older entry that was
    changed since stays as it is. Refused if there is no import. `scrub` must follow.
    """
    if not (past := await last(db)):
        raise Refused("imports.nothing_to_undo")
    [(number, batch)] = await _last(db)
    ids = await column(db, "SELECT id FROM entries WHERE batch = ?", number)
    for table in ("recordings", "silent", "marks", "medicine"):
        await db.execute(f"DELETE FROM {table} WHERE batch = ?", [number])
    await db.execute("DELETE FROM imports WHERE seq = ?", [number])
    await db.execute(f"DELETE FROM tombstones WHERE mark {IN_LIST}", [pack(batch.tombstones)])
    await db.execute("DELETE FROM undo WHERE seq <= ?", [batch.undo_records])
    if batch.settings:
        current = await settings.load(db)
        before, after = (_with_local_settings(each, current) for each in batch.settings)
        await settings.save(db, before if current == after else current)
    query = f"SELECT body FROM patterns WHERE id {IN_LIST}"
    for pattern in await records(db, Pattern, query, pack(list(batch.lives))):
        was, given = batch.lives[pattern.id]
        if pattern.life == given:
            await patterns.save(db, [replace(pattern, life=was)])
    await patterns.reword_across_days(db)
    await tags.remove_rules(db, batch.tag_rules)
    await speech_words.undo_restore(db, batch.speech_words)
    await seams.undo_restore_ledger(db, batch.learned, now, readings.save)
    await growth.undo(db, batch.grown, now)
    await erasure.forget(db, ids, now, tombstones=False)
    return past, ids


async def live_entry_hashes(db: Connection) -> set[str]:
    """Return the tombstone hashes that the entries now in the store would have."""
    names = await rows(db, "SELECT id, source FROM entries")
    return {erasure.tombstone_hash(name) for pair in names for name in pair if name}


async def _last(db: Connection) -> list[tuple[int, Batch]]:
    """Return the latest import's number and record as a list of one, or an empty list."""
    number = await scalar(db, "SELECT max(seq) FROM imports")
    found = await records(db, Batch, "SELECT body FROM imports WHERE seq = ?", number)
    return [(number, batch) for batch in found]


def _with_local_settings(given: Settings, here: Settings) -> Settings:
    """Return `given`, with the settings that belong to this device taken from `here`."""
    return replace(given, **{name: getattr(here, name) for name in LOCAL_SETTINGS})


def _counterparts(
    stance: ImportedPatternState,
    traces: Sequence[EntrySummary],
    hours: SmallHours | None,
    now: dt.datetime,
) -> Iterator[Pattern]:
    """Yield the patterns that stand for another app's, in the state that the user gave it.

    They are those of the same kind that cover the most of its entries, if that is over half of them
    and enough to make a pattern.
    """
    carried = tally(EntryWindow(traces), hours)
    alike = {s: marks for s, marks in carried.items() if s.kind is stance.kind}
    most = max(map(len, alike.values()), default=0)
    for signature, marks in alike.items():
        if len(marks) == most > len(traces) / 2 and meets_threshold(signature, marks):
            life = Lifecycle(PatternState.CLOSED, closed_after=marks[-1].instant)
            if stance.state is not PatternState.CLOSED:
                move = Move.SKIP if stance.state is PatternState.SKIPPED else Move.DROP
                life = user_move(Lifecycle(), move, now)
            words = spellings(signature, marks)
            yield Pattern(
                signature.id,
                signature,
                title(signature, words),
                Standing.COUNT,
                marks[0].moment,
                marks[-1].moment,
                entries=tuple(mark.id for mark in marks),
                life=life,
                spellings=tuple(sorted(words)),
            )


async def _import_patterns(
    db: Connection, begun: ImportInProgress, offered: Sequence[Pattern]
) -> dict[str, tuple[Lifecycle, Lifecycle]]:
    """Save an import's patterns, and return each one's state before and after, by id.

    A pattern known here takes a state only with new entries, and never over the user's move.
    """
    if not offered:
        return {}
    here = {p.id: p for p in await records(db, Pattern, "SELECT body FROM patterns")}
    moved = set(await column(db, "SELECT pattern FROM undo"))
    added = set(await column(db, "SELECT id FROM entries WHERE batch = ?", begun.number))
    adopted, lives = [], {}
    for pattern in offered:
        ours = here.get(pattern.id) if pattern.id in begun.known else None
        if ours is None:
            adopted.append(pattern)
        elif ours.id in moved or ours.life.muted or added.isdisjoint(pattern.entries):
            continue
        else:
            adopted.append(replace(ours, life=pattern.life))
        lives[pattern.id] = (ours.life if ours else Lifecycle(), pattern.life)
    await patterns.save(db, adopted)
    return lives


async def _add_tombstones(db: Connection, marks: Collection[str]) -> list[str]:
    """Save an export's tombstones, except for entries that are here. Return the new ones."""
    new = sorted(set(marks) - await live_entry_hashes(db)) if marks else []
    query = "INSERT OR IGNORE INTO tombstones SELECT value FROM json_each(?) RETURNING mark"
    return await column(db, query, pack(new))


async def _unlink(db: Connection, number: int, every_callout: bool) -> None:
    """On an import's entries, clear the callouts and links to patterns that aren't here.

    With `every_callout`, all their callouts go, since they may quote an entry that was left out.
    """
    for field, path, always in (
        ("callout", "callout.pattern", every_callout),
        ("recurrence_link", "recurrence_link", False),
    ):
        await db.execute(
            f"""UPDATE entries SET body = json_set(body, '$.{field}', NULL)
                WHERE batch = ? AND json_extract(body, '$.{path}') IS NOT NULL
                AND (? OR json_extract(body, '$.{path}') NOT IN (SELECT id FROM patterns))""",
            [number, always],
        )
