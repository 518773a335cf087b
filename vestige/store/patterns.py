"""The stored patterns: counting them again, and the user's moves on them."""

import datetime as dt

import msgspec
from aiosqlite import Connection
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.patterns.counting import Trace, window_start
from vestige.core.patterns.detection import Diary, Pattern, detect
from vestige.core.patterns.lifecycle import ENTRIES_TO_CLOSE, Life, Move, user_move
from vestige.store import settings
from vestige.store.sql import column, pack, records, rows, whole_id


async def recount(db: Connection, now: dt.datetime, discover: bool = True) -> list[Pattern]:
    """Every pattern, ranked and up to date. Nothing reads a pattern any other way."""
    known = await records(db, Pattern, "SELECT body FROM patterns")
    patterns = detect(await _diary(db, now), known, discover=discover)
    unchanged = set(known)
    await save(db, [pattern for pattern in patterns if pattern not in unchanged])
    return patterns


async def find(db: Connection, prefix: str, now: dt.datetime) -> Pattern:
    patterns = {pattern.id: pattern for pattern in await recount(db, now)}
    return patterns[await whole_id(db, "patterns", prefix)]


async def save(db: Connection, patterns: list[Pattern]) -> None:
    await db.executemany(
        "INSERT INTO patterns VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body",
        [(pattern.id, pattern.signature.canonical.decode(), pack(pattern)) for pattern in patterns],
    )


async def make_move(db: Connection, prefix: str, how: Move, now: dt.datetime) -> Pattern:
    pattern = await find(db, prefix, now)
    life = user_move(pattern.life, how, now)
    await db.execute(
        "INSERT INTO undo (pattern, life) VALUES (?, ?)", [pattern.id, pack(pattern.life)]
    )
    return await _live(db, pattern, life, now)


async def undo(db: Connection, now: dt.datetime) -> Pattern:
    """Take back the latest move that hasn't been taken back."""
    for seq, pattern_id, life in await rows(db, "SELECT * FROM undo ORDER BY seq DESC LIMIT 1"):
        await db.execute("DELETE FROM undo WHERE seq = ?", [seq])
        pattern = await find(db, pattern_id, now)
        return await _live(db, pattern, msgspec.json.decode(life, type=Life), now)
    raise Refused("errors.nothing_to_undo")


async def _live(db: Connection, pattern: Pattern, life: Life, now: dt.datetime) -> Pattern:
    await save(db, [replace(pattern, life=life)])
    return await find(db, pattern.id, now)


async def _diary(db: Connection, now: dt.datetime) -> Diary:
    # The + keeps SQLite to the index on dates, which doesn't grow with the years before the window.
    window = "SELECT body FROM entries WHERE +status = 'done' AND day >= ?"
    newest = "SELECT instant FROM entries ORDER BY instant DESC LIMIT ?"
    return Diary(
        traces=await records(db, Trace, window, window_start(now.date()).isoformat()),
        newest=await column(db, newest, ENTRIES_TO_CLOSE),
        now=now,
        hours=(await settings.load(db)).small_hours,
    )
