"""Deleting entries so that their words are in no file of the data folder."""

import datetime as dt
import hashlib
from collections.abc import Sequence
from functools import partial

import trio
from aiosqlite import Connection

from vestige.core.entries import DeletedEntry, Entry
from vestige.core.errors import StoreTrouble
from vestige.core.ledger import LedgerLine
from vestige.features import seams
from vestige.store import days, entries, matching, patterns, readings, tags
from vestige.store.database import Store
from vestige.store.files import Damaged
from vestige.store.integrity import backups
from vestige.store.sql import IN_LIST, column, pack, rows, scalar

# What is left after everything is erased: choices, and no words. Any table added later is emptied.
_OUTLIVES_ERASING = ("settings", "latch", "unscrubbed")


def tombstone_hash(name: str) -> str:
    """Return the hash that a tombstone stores for an entry's id or source.

    An id from a file may be made of the entry's words, so a tombstone holds only its hash.
    """
    return hashlib.sha256(name.encode()).hexdigest()


async def delete(db: Connection, prefix: str, now: dt.datetime) -> DeletedEntry:
    """Delete one entry, leaving a tombstone, and return what `undelete` needs.

    Its recordings, and the patterns and rules that rest only on it, go too. `scrub` must follow.
    """
    entry = await entries.find(db, prefix)
    query = "SELECT source, batch, turn FROM entries WHERE id = ?"
    [(source, batch, turn)] = await rows(db, query, entry.id)
    rules, choices = await tags.load_rules(db), await days.load_choices(db)
    learned = await forget(db, [entry.id], now, tombstones=True)
    changed = tuple(rules) if rules != await tags.load_rules(db) else ()
    medicine = choices.medicine if choices != await days.load_choices(db) else None
    return DeletedEntry(entry, source, batch, turn, learned, changed, medicine)


async def undelete(db: Connection, deleted: DeletedEntry, now: dt.datetime) -> Entry:
    """Put back a deleted entry and what was learned from it, remove its tombstone, and return it.

    If an entry with its id is here already, that one stays as it is.
    """
    entry, names = deleted.entry, filter(None, (deleted.entry.id, deleted.source))
    await db.execute(
        f"DELETE FROM tombstones WHERE mark {IN_LIST}", [pack([*map(tombstone_hash, names)])]
    )
    if not await entries.by_ids(db, [entry.id]):
        await readings.save(db, [entry])
        await db.execute(
            "UPDATE OR IGNORE entries SET source = ?, batch = ?, turn = ? WHERE id = ?",
            [deleted.source, deleted.batch, deleted.turn, entry.id],
        )
        await tags.restore_rules(db, deleted.tag_rules)
        await days.add_choices(db, [], deleted.medicine)
        await seams.undo_forget_entries(db, deleted.learned, readings.save)
        await matching.match(db, now)
    return await entries.find(db, entry.id)


async def forget(
    db: Connection, ids: Sequence[str], now: dt.datetime, tombstones: bool
) -> tuple[LedgerLine, ...]:
    """Delete entries, their recordings, and the patterns and rules that rest only on them.

    Return the ledger lines that went, for an undo. With `tombstones`, each entry leaves one.
    `scrub` must follow, and is owed until it has.
    """
    listed, learned = pack(ids), await seams.forget_entries(db, ids, now, readings.save)
    await tags.forget_entries(db, ids)
    await days.forget_entries(db, ids)
    if tombstones:
        named = await rows(db, f"SELECT id, source FROM entries WHERE id {IN_LIST}", listed)
        marks = [[tombstone_hash(name)] for names in named for name in names if name]
        await db.executemany("INSERT OR IGNORE INTO tombstones VALUES (?)", marks)
    await db.execute(
        f"DELETE FROM words WHERE rowid IN (SELECT seq FROM entries WHERE id {IN_LIST})", [listed]
    )
    await db.execute(f"DELETE FROM entries WHERE id {IN_LIST}", [listed])
    await db.execute(f"DELETE FROM recordings WHERE entry {IN_LIST}", [listed])
    await patterns.forget(db, ids, now)
    await db.execute("INSERT INTO unscrubbed DEFAULT VALUES")
    return learned


async def forget_old_words(db: Connection, old: Entry, now: dt.datetime) -> None:
    """After an edit, drop the patterns, rules and choices that only the old text held.

    A scrub is owed.
    """
    await seams.forget_edited_tags(db, old, (await entries.find(db, old.id)).text, now)
    await seams.forget_entries(db, (), now, readings.save)
    going = tags.TaggedEntry(old.id, old.text, old.reading)
    await tags.forget_words(db, [going], ())
    await days.forget_words(db, going)
    await patterns.forget(db, [old.id], now)
    await owe_scrub_for_change(db)


async def forget_day_choice(db: Connection, now: dt.datetime) -> None:
    """Take a removed mark's or medicine's name out of the patterns. A scrub is then owed."""
    await patterns.reword_across_days(db)
    await patterns.forget(db, (), now)
    await owe_scrub_for_change(db)


async def owe_scrub_for_change(db: Connection) -> None:
    """Record that a scrub is owed, because words were taken out of something that stays.

    The kept export is marked as stale, and as holding deleted words.
    """
    await db.execute("INSERT INTO unscrubbed_changes DEFAULT VALUES")
    await db.execute("UPDATE kept_export SET changes = changes + 1, deleted = changes + 1")


async def erase(db: Connection) -> int:
    """Empty the store but for its settings and app lock, and return how many entries it had.

    Tombstones go too. `scrub` must follow.
    """
    count = await entries.count(db)
    await db.execute("PRAGMA defer_foreign_keys = ON")
    query = """SELECT name FROM sqlite_master
               WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'words_*'"""
    for table in await column(db, query):
        if table not in _OUTLIVES_ERASING:
            await db.execute(f"DELETE FROM {table}")
    await db.execute("INSERT INTO unscrubbed DEFAULT VALUES")
    return count


async def scrub_owed(db: Connection) -> bool:
    """Whether words that a deletion or an edit removed may still be on disk."""
    query = "SELECT 1 FROM unscrubbed UNION ALL SELECT 1 FROM unscrubbed_changes LIMIT 1"
    return bool(await scalar(db, query))


async def scrub(store: Store) -> None:
    """If a scrub is owed, rewrite the store without the removed words, and empty its log.

    One new backup replaces all the others. After a deletion, the files that a recovery set aside go
    too. While the disk is full or the store is locked it stays owed, and that is no error.
    """
    with trio.CancelScope(shield=True):
        try:
            owed = await store.read(scalar, "SELECT max(seq) FROM unscrubbed")
            changed = await store.read(scalar, "SELECT max(seq) FROM unscrubbed_changes")
            if owed or changed:
                # FTS5 only marks words as deleted.
                await store.write(scalar, "INSERT INTO words (words) VALUES ('rebuild')")
                await store.maintain(_empty_log)  # which makes room for the backup
                # Mending a typo mustn't cost the entries that a recovery couldn't reach.
                await store.beside(backups.replace_all, store.folder, bool(owed))
                await store.maintain(partial(_rewrite, owed, changed))
        except Damaged:
            raise
        except StoreTrouble:
            return


async def _empty_log(db: Connection) -> None:
    """Move the write-ahead log into the store and truncate it, or raise StoreTrouble if busy."""
    if await scalar(db, "PRAGMA wal_checkpoint(TRUNCATE)"):
        raise StoreTrouble("errors.store.locked")


async def _rewrite(owed: int | None, changed: int | None, db: Connection) -> None:
    """Vacuum the store, and mark the deletions and edits up to these numbers as scrubbed."""
    await db.execute("VACUUM")  # secure_delete misses cells that a page split has moved
    await _empty_log(db)
    await db.execute("DELETE FROM unscrubbed WHERE seq <= ?", [owed])
    await db.execute("DELETE FROM unscrubbed_changes WHERE seq <= ?", [changed])
