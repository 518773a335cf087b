"""Loading what the detector's rules (`core.patterns.matching`) need, and saving their results."""

import datetime as dt

from aiosqlite import Connection

from vestige.core.entries import CAPTURED, Entry
from vestige.core.patterns import matching as rules
from vestige.core.patterns.callouts import REST
from vestige.core.reading.readings import Lens
from vestige.features import seams
from vestige.store import entries, patterns
from vestige.store.sql import column, rows, scalar
from vestige.store.work import backlog

_MAY_LINK = " OR ".join(
    f"json_extract(body, '$.{path}') IS NOT NULL"
    for path in ("recurrence_link", *(f"lenses.{lens}.recurrence" for lens in Lens))
)


async def match(db: Connection, now: dt.datetime) -> list[Entry] | None:
    """Recount patterns, link each newly read entry to its best, and give a new capture its callout.

    Callouts are held during deep focus, and made after it. Returns the entries that this may have
    changed, or None if there was nothing to do.
    """
    if not (unmatched := await _unmatched(db, now)):
        return await release(db, now) or None
    last_turn = await scalar(db, "SELECT max(turn) FROM entries WHERE turn IS NOT NULL") or 0
    turns = rules.assign_turns(unmatched, last_turn)
    if len(turns) < len(unmatched):  # an edit may have taken a pattern's words away
        ranked = await patterns.forget(db, (), now)
    else:
        ranked = await patterns.recount(db, now, discover=rules.is_discovery_due(turns))
    linked = rules.link_all(await entries.by_ids(db, rules.may_change(unmatched, ranked)), ranked)
    late = await column(db, "SELECT entry FROM held_callouts")
    before = rules.without_late_callouts(await _latest(db), late)
    holding = bool(turns) and await seams.in_deep_focus(db, now)
    if holding:
        await db.executemany("INSERT OR REPLACE INTO held_callouts VALUES (?, 1)", zip(turns))
    changed = await _save(db, rules.give_callouts(linked, {} if holding else turns, ranked, before))
    await db.executemany(
        "UPDATE entries SET matched = 1, turn = coalesce(turn, ?) WHERE id = ?",
        [(turns.get(each.id), each.id) for each in unmatched],
    )
    return changed + await release(db, now)


async def release(db: Connection, now: dt.datetime) -> list[Entry]:
    """Make the callouts that were held during deep focus, latest first, and return their entries.

    While deep focus lasts, it does nothing.
    """
    query = """SELECT id, turn FROM held_callouts CROSS JOIN entries ON id = entry
               WHERE waiting AND status = 'done' ORDER BY turn DESC"""
    turns = dict(await rows(db, query))
    if not turns or await seams.in_deep_focus(db, now):
        return []
    ranked = await patterns.recount(db, now, discover=False)
    held = await entries.by_ids(db, list(turns))
    released = await _save(db, rules.give_callouts(held, turns, ranked, await _latest(db)))
    await db.executemany("UPDATE held_callouts SET waiting = 0 WHERE entry = ?", zip(turns))
    return released


async def _latest(db: Connection) -> list[Entry]:
    """Return the last few captures, newest first, so that a recent callout isn't repeated."""
    return await entries.select(db, "WHERE turn IS NOT NULL ORDER BY turn DESC LIMIT ?", REST)


async def _unmatched(db: Connection, now: dt.datetime) -> list[rules.Unmatched]:
    """Return the entries that are read and wait for the detector, in the order they came.

    An import's are matched together: first the recent ones, and then all the rest.
    """
    query = f"""SELECT id, turn IS NULL AND json_extract(body, '$.origin') IN (?, ?), {_MAY_LINK}
                FROM entries INDEXED BY entries_unmatched
                WHERE NOT matched AND status = 'done' AND (backlog = 0 OR seq IN {backlog.SINCE})
                ORDER BY seq"""
    found = await rows(db, query, *CAPTURED, await backlog.read_from(db, now))
    return [rules.Unmatched(*row) for row in found]


async def _save(db: Connection, made: rules.CalloutsMade) -> list[Entry]:
    """Save entries and patterns with their new callouts, and return the entries."""
    await patterns.save(db, made.patterns)
    await entries.save(db, made.entries)
    return made.entries
