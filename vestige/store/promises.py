"""Finding the diary's promises, and saving the user's marks on them."""

import datetime as dt

from aiosqlite import Connection

from vestige.core.errors import Refused
from vestige.core.promises.marks import PromiseState
from vestige.core.promises.rows import (
    RECENT,
    Promise,
    PromisingEntry,
    gather,
    marked,
    with_fulfilments,
)
from vestige.store import entries
from vestige.store.sql import records

_PROMISING = """SELECT body FROM entries WHERE instr(body, '"commitment":{"value":')
                OR instr(body, '"kind":"commitment","date"') ORDER BY instant, seq"""


async def every(db: Connection, today: dt.date) -> list[Promise]:
    """Return all the promises, each open one with any recent words that seem to keep it."""
    recent = await entries.select(db, "WHERE day >= ? ORDER BY instant", f"{today - RECENT}")
    return with_fulfilments(await _gathered(db), recent)


async def mark(db: Connection, prefix: str, state: PromiseState, today: dt.date) -> Promise:
    """Close or reopen the promise whose id starts with `prefix`, and return it."""
    found = [each for each in await _gathered(db) if prefix and each.id.startswith(prefix)]
    if len(found) != 1:
        raise Refused("errors.ambiguous_id" if found else "promises.unknown_id", id=prefix)
    [promise] = found
    made_in = await entries.by_ids(db, list({mention.entry for mention in promise.mentions}))
    await entries.save(db, [marked(entry, promise, state, today) for entry in made_in])
    return next(each for each in await _gathered(db) if promise.mentions[0] in each.mentions)


async def _gathered(db: Connection) -> list[Promise]:
    """Read the entries that have commitments, and group their mentions into promises."""
    return gather(await records(db, PromisingEntry, _PROMISING))
