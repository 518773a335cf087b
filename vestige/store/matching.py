"""The detector's step: newly read entries meet the known patterns."""

import datetime as dt

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import Entry, Origin
from vestige.core.patterns.callouts import REST, call_out, link, matches_by_entry
from vestige.core.patterns.detection import DETECT_EVERY
from vestige.store import entries, patterns
from vestige.store.sql import rows, scalar

# An import's entries are matched together, once the last of them has been read.
_UNMATCHED = """NOT matched AND status = 'done' AND (backlog = 0 OR NOT EXISTS (
                SELECT 1 FROM entries WHERE status = 'waiting' AND backlog = 1))"""


async def match(db: Connection, now: dt.datetime) -> list[Entry] | None:
    """Link each newly read entry to its best pattern, and give a new capture its callout.

    Returns the entries that this may have changed, or None if none was waiting.
    """
    query = f"""SELECT id, turn IS NULL AND json_extract(body, '$.origin') != ?,
                       json_extract(body, '$.recurrence_link') IS NOT NULL
                FROM entries INDEXED BY entries_unmatched WHERE {_UNMATCHED} ORDER BY seq"""
    unmatched = await rows(db, query, Origin.IMPORTED)
    if not unmatched:
        return None
    last_turn = await scalar(db, "SELECT max(turn) FROM entries WHERE turn IS NOT NULL") or 0
    captures = [entry_id for entry_id, is_new_capture, _ in unmatched if is_new_capture]
    turns = {entry_id: turn for turn, entry_id in enumerate(captures, last_turn + 1)}
    if len(captures) < len(unmatched):  # an edit may have taken a pattern's words away
        ranked = await patterns.forget(db, (), now)
    else:
        due = any(turn % DETECT_EVERY == 0 for turn in turns.values())
        ranked = await patterns.recount(db, now, discover=due)
    matches = matches_by_entry(ranked)

    before = await entries.select(db, "WHERE turn IS NOT NULL ORDER BY turn DESC LIMIT ?", REST)
    touched = [id_ for id_, is_new, linked in unmatched if is_new or linked or id_ in matches]
    changed = []
    for entry in await entries.by_ids(db, touched):
        entry = link(entry, matches.get(entry.id, ()), ranked)
        if turn := turns.get(entry.id):
            sayable = [pattern for pattern in matches.get(entry.id, ()) if pattern.sayable]
            callout = call_out(entry, sayable, before[:REST], turn)
            entry = replace(entry, callout=callout)
            before.insert(0, entry)
            if callout:
                pattern = next(p for p in ranked if p.id == callout.pattern)
                await patterns.save(db, [replace(pattern, callout=callout.text)])
        changed.append(entry)
    await entries.save(db, changed)
    await db.executemany(
        "UPDATE entries SET matched = 1, turn = coalesce(turn, ?) WHERE id = ?",
        [(turns.get(entry_id), entry_id) for entry_id, _, _ in unmatched],
    )
    return changed
