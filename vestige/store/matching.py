"""The detector's step: newly read entries meet the known patterns."""

import datetime as dt
from collections.abc import Sequence

from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.entries import CAPTURED, Entry
from vestige.core.patterns.callouts import REST, call_out, link, matches_by_entry
from vestige.core.patterns.detection import DETECT_EVERY
from vestige.core.patterns.pattern import Pattern
from vestige.core.reading import Lens
from vestige.features import seams
from vestige.store import entries, patterns
from vestige.store.sql import column, rows, scalar

# An import's entries are matched together, once the last of them has been read.
_UNMATCHED = """NOT matched AND status = 'done' AND (backlog = 0 OR NOT EXISTS (
                SELECT 1 FROM entries WHERE status = 'waiting' AND backlog = 1))"""
_MAY_LINK = " OR ".join(
    f"json_extract(body, '$.{path}') IS NOT NULL"
    for path in ("recurrence_link", *(f"lenses.{lens}.recurrence" for lens in Lens))
)


async def match(db: Connection, now: dt.datetime) -> list[Entry] | None:
    """Link each newly read entry to its best pattern, and give a new capture its callout.

    Returns the entries that this may have changed, or None if none was waiting.
    """
    query = f"""SELECT id, turn IS NULL AND json_extract(body, '$.origin') IN (?, ?), {_MAY_LINK}
                FROM entries INDEXED BY entries_unmatched WHERE {_UNMATCHED} ORDER BY seq"""
    unmatched = await rows(db, query, *CAPTURED)
    if not unmatched:
        return await release(db, now) or None
    last_turn = await scalar(db, "SELECT max(turn) FROM entries WHERE turn IS NOT NULL") or 0
    captures = [entry_id for entry_id, is_new_capture, _ in unmatched if is_new_capture]
    turns = {entry_id: turn for turn, entry_id in enumerate(captures, last_turn + 1)}
    if len(captures) < len(unmatched):  # an edit may have taken a pattern's words away
        ranked = await patterns.forget(db, (), now)
    else:
        due = any(turn % DETECT_EVERY == 0 for turn in turns.values())
        ranked = await patterns.recount(db, now, discover=due)
    matches = matches_by_entry(ranked)

    # A callout that came late may not have been seen, and so starts no rest.
    late = await column(db, "SELECT entry FROM held_callouts")
    before = [replace(e, callout=None) if e.id in late else e for e in await _latest(db)]
    holding = bool(captures) and await seams.in_deep_focus(db, now)
    touched = [id_ for id_, is_new, linked in unmatched if is_new or linked or id_ in matches]
    changed = []
    for entry in await entries.by_ids(db, touched):
        entry = link(entry, matches.get(entry.id, ()), ranked)
        if (turn := turns.get(entry.id)) and holding:
            await db.execute("INSERT OR REPLACE INTO held_callouts VALUES (?, 1)", [entry.id])
        elif turn:
            entry = await _call_out(db, entry, matches.get(entry.id, ()), before, turn)
        changed.append(entry)
    await entries.save(db, changed)
    await db.executemany(
        "UPDATE entries SET matched = 1, turn = coalesce(turn, ?) WHERE id = ?",
        [(turns.get(entry_id), entry_id) for entry_id, _, _ in unmatched],
    )
    return changed + await release(db, now)


async def release(db: Connection, now: dt.datetime) -> list[Entry]:
    """Once deep focus is over, make the callouts that waited for it, the latest capture's first."""
    query = """SELECT id, turn FROM held_callouts CROSS JOIN entries ON id = entry
               WHERE waiting AND status = 'done' ORDER BY turn DESC"""
    turns = dict(await rows(db, query))
    if not turns or await seams.in_deep_focus(db, now):
        return []
    matches = matches_by_entry(await patterns.recount(db, now, discover=False))
    before = await _latest(db)
    released = [
        await _call_out(db, entry, matches.get(entry.id, ()), before, turns[entry.id])
        for entry in await entries.by_ids(db, list(turns))
    ]
    await entries.save(db, released)
    await db.executemany("UPDATE held_callouts SET waiting = 0 WHERE entry = ?", zip(turns))
    return released


async def _latest(db: Connection) -> list[Entry]:
    return await entries.select(db, "WHERE turn IS NOT NULL ORDER BY turn DESC LIMIT ?", REST)


async def _call_out(
    db: Connection, entry: Entry, matches: Sequence[Pattern], before: list[Entry], turn: int
) -> Entry:
    """The entry with its callout, if it gets one. It joins `before`."""
    sayable = {pattern.id: pattern for pattern in matches if pattern.sayable}
    if callout := call_out(entry, list(sayable.values()), before[:REST], turn):
        await patterns.save(db, [replace(sayable[callout.pattern], callout=callout.text)])
    before.insert(0, replace(entry, callout=callout))
    return before[0]
