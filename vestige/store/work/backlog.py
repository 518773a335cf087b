"""How far back an import has been read. Its recent entries are made ready before the rest."""

import datetime as dt
from math import inf

from aiosqlite import Connection

from vestige.core.patterns.window import WINDOW_DAYS
from vestige.store.sql import scalar

SINCE = "(SELECT seq FROM entries WHERE instant >= ?)"  # from the index, with no entry loaded


def recent_from(now: dt.datetime) -> float:
    """Return an instant just before the window of patterns begins, in any time zone."""
    return (now - dt.timedelta(WINDOW_DAYS + 2)).timestamp()


async def read_from(db: Connection, now: dt.datetime) -> float:
    """Return the instant from which imported entries may be matched and indexed.

    While recent ones wait to be read, none may be. Then the recent ones may, and at last all.
    """
    query = "SELECT max(instant) FROM entries WHERE status = 'waiting' AND backlog = 1"
    if (newest_waiting := await scalar(db, query)) is None:
        return -inf
    return inf if newest_waiting >= recent_from(now) else recent_from(now)
