"""Writing activity: days and their inputs, the rules, the modes, and erasing it all."""

import datetime as dt
from collections.abc import Callable, Sequence

import msgspec
from aiosqlite import Connection
from msgspec import Struct
from msgspec.structs import replace

from vestige.features.activity.rules.inputs import KEPT_DAYS, KEPT_ROWS, RawEvents, count_events
from vestige.features.activity.rules.modes import Mode
from vestige.features.activity.rules.secrets import clean_inputs, clean_stretches
from vestige.features.activity.rules.state import ActivityState
from vestige.features.activity.rules.stretches import DAY, ActivityDay, TimeSpan
from vestige.features.activity.store import queries
from vestige.store import erasure, patterns
from vestige.store.sql import column, pack, rows, scalar

_TABLES = "activity", "activity_rules", "activity_days", "activity_inputs", "held_callouts"


class StoredDay(Struct, frozen=True):
    """A day on its way to or from the store. Its events stay JSON, for another thread to decode."""

    day: ActivityDay
    revision: int = 0
    inputs: str | None = None
    rows: int = 0

    def decode_inputs(self) -> RawEvents:
        """Return the day's raw events, or none if they have expired."""
        return msgspec.json.decode(self.inputs or "{}", type=RawEvents)

    def updated(self, day: ActivityDay, inputs: RawEvents, first_kept: int) -> "StoredDay":
        """Return the day as newly cut, with its inputs unless it is older than `first_kept`."""
        body = pack(inputs) if day.number >= first_kept else None
        return StoredDay(day, self.revision, body, count_events(inputs))


async def record_consent(db: Connection, now: dt.datetime) -> None:
    """Record the user's consent, unless it is already there."""
    if not await queries.load_if_consented(db):
        await queries.save(db, ActivityState(now, titles_cleaned=True))


async def erase_activity(db: Connection, now: dt.datetime) -> None:
    """Delete the consent, all activity and the patterns made from it. A scrub must follow."""
    for table in _TABLES:
        await db.execute(f"DELETE FROM {table}")
    await patterns.forget_activity(db, now)
    await db.execute("INSERT INTO unscrubbed DEFAULT VALUES")


async def update_state(
    db: Connection, change: Callable[[ActivityState], ActivityState]
) -> ActivityState:
    """Apply a function to the activity state, store the result and return it."""
    old = await queries.load_or_refuse(db)
    if (new := change(old)) != old:
        await queries.save(db, new)
    return new


async def replace_state(db: Connection, old: ActivityState, new: ActivityState) -> bool:
    """Store `new` if the activity state is still `old`, and return whether it is now `new`."""
    return await update_state(db, lambda state: new if state == old else state) == new


async def rename_mode(db: Connection, mode: str, name: str, now: dt.datetime) -> Mode:
    """Rename a mode, retitle the patterns that name it, and return the mode.

    The new name is kept in the state's `modes.names`, not on the mode that is returned.
    """
    state = await queries.load_or_refuse(db)
    found = state.modes.find(mode)
    await queries.save(db, replace(state, modes=state.modes.renamed(found, name)))
    await patterns.retitle_activity(db, now)
    return found


async def load_day(db: Connection, number: int) -> StoredDay:
    """Load a day with its raw events, or an empty day if none is stored."""
    query = f"""SELECT {queries.DAY_AS_JSON}, revision, body FROM activity_days
                LEFT JOIN activity_inputs USING (number) WHERE number = ?"""
    for day, revision, inputs in await rows(db, query, number):
        return StoredDay(msgspec.json.decode(day, type=ActivityDay), revision, inputs)
    return StoredDay(ActivityDay(number))


async def save_days(db: Connection, batch: Sequence[StoredDay]) -> list[int]:
    """Store some days, and return the numbers of those skipped because they changed meanwhile.

    It also marks the modes as due for an update, and refuses while activity is off.
    """
    await update_state(db, lambda state: replace(state, unlearned=True))
    query, overtaken = "SELECT revision FROM activity_days WHERE number = ?", []
    for stored in batch:
        day = stored.day
        if (await scalar(db, query, day.number) or 0) != stored.revision:
            overtaken.append(day.number)
            continue
        bodies = map(pack, (day.reaches, day.stretches, day.segments))
        await db.execute(
            "INSERT OR REPLACE INTO activity_days VALUES (?, ?, ?, ?, ?, ?)",
            [day.number, stored.revision + 1, day.rules, *bodies],
        )
        if stored.inputs:
            await db.execute(
                "INSERT OR REPLACE INTO activity_inputs VALUES (?, ?, ?)",
                [day.number, stored.rows, stored.inputs],
            )
    return overtaken


async def restore_days(db: Connection, days: Sequence[ActivityDay]) -> list[ActivityDay]:
    """Store those of an export's days that aren't here yet, and return them as they were given.

    They are stored with no secrets in their titles, and name no version of the rules: without their
    raw events they can't be cut again.
    """
    cleaned = (replace(day, rules="", stretches=clean_stretches(day.stretches)) for day in days)
    here = await save_days(db, [StoredDay(day) for day in cleaned])
    return [day for day in days if day.number not in here]


async def clean_titles(db: Connection) -> None:
    """Take the secrets out of the titles that an earlier release stored. A scrub must follow."""
    if not (state := await queries.load_if_consented(db)) or state.titles_cleaned:
        return
    found = False
    for number in await column(db, "SELECT number FROM activity_days"):
        old = await load_day(db, number)
        inputs = old.decode_inputs()
        cleaned, stretches = clean_inputs(inputs), clean_stretches(old.day.stretches)
        if (cleaned, stretches) != (inputs, old.day.stretches):
            found = True
            await db.execute(
                "UPDATE activity_inputs SET body = ? WHERE number = ?", [pack(cleaned), number]
            )
            # A day that no rules claim is cut again, if it still has all its inputs.
            await db.execute(
                """UPDATE activity_days SET stretches = ?, revision = revision + 1,
                   rules = iif(rules = '', '', 'outdated') WHERE number = ?""",
                [pack(stretches), number],
            )
    await queries.save(db, replace(state, titles_cleaned=True))
    if found:
        await erasure.owe_scrub_for_change(db)


def first_day_with_events(now: dt.datetime) -> int:
    """Return the number of the earliest day whose raw events are young enough to keep."""
    return int(now.timestamp()) // DAY - KEPT_DAYS + 1


async def days_with_expired_events(db: Connection, now: dt.datetime) -> list[int]:
    """Return the days whose raw events are too old to keep, or over the limit in number."""
    query = """SELECT number FROM (SELECT number, sum(rows) OVER (ORDER BY number DESC) AS later
                                   FROM activity_inputs)
               WHERE number < ? OR later > ?"""
    return await column(db, query, first_day_with_events(now), KEPT_ROWS)


async def delete_expired_events(db: Connection, now: dt.datetime) -> None:
    """Delete the raw events that are too old or too many. Their days' stretches stay."""
    await db.executemany(
        "DELETE FROM activity_inputs WHERE number = ?", zip(await days_with_expired_events(db, now))
    )


async def days_cut_by_other_rules(db: Connection, version: str) -> list[int]:
    """Return the days that were cut by other rules, and still have the events to cut again."""
    query = """SELECT number FROM activity_inputs JOIN activity_days USING (number)
               WHERE rules NOT IN (?, '')"""
    return await column(db, query, version)


async def use_rules(db: Connection, version: str, text: str) -> None:
    """Make these the rules in force, even if they were used once before."""
    await db.execute("DELETE FROM activity_rules WHERE version = ?", [version])
    await record_rules(db, version, text)


async def record_rules(db: Connection, version: str, text: str) -> None:
    """Record a version of the rules, which puts it in force, unless it is already recorded.

    It refuses while activity is off.
    """
    await queries.load_or_refuse(db)
    query = "INSERT OR IGNORE INTO activity_rules (version, text) VALUES (?, ?)"
    await db.execute(query, [version, text])


async def known_span(db: Connection) -> TimeSpan | None:
    """Return the span from the first stretch's start to the last one's end, if there is any."""
    query = """SELECT json_extract(stretches, ?) FROM activity_days WHERE stretches != '[]'
               ORDER BY number {} LIMIT 1"""
    start = await scalar(db, query.format("ASC"), "$[0].start")
    return TimeSpan(start, await scalar(db, query.format("DESC"), "$[#-1].end")) if start else None


async def nearest_activity(
    db: Connection, start: float, end: float
) -> tuple[int | None, int | None]:
    """Return the last second of activity before `start`, and the first from `end` on."""
    query = """SELECT {pick} FROM activity_days, json_each(stretches)
               WHERE number {days} ?1 / 86400 AND json_extract(value, '$.{edge}') {side} ?1
               ORDER BY number {order}, key {order} LIMIT 1"""
    last = "min(json_extract(value, '$.end'), ?1) - 1"
    first = "max(json_extract(value, '$.start'), ?1)"
    back = query.format(pick=last, days="<=", edge="start", side="<", order="DESC")
    on = query.format(pick=first, days=">=", edge="end", side=">", order="ASC")
    return await scalar(db, back, int(start)), await scalar(db, on, int(end))
