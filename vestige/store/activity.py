"""Reading the stored activity, as far as the consent and the setting allow. It loads no numpy."""

import datetime as dt
from collections.abc import Sequence

import msgspec
from aiosqlite import Connection
from msgspec import Raw
from msgspec.structs import replace

from vestige.core.activity.context import LOOK_BACK, Record
from vestige.core.activity.keeping import FORMAT, Kept
from vestige.core.activity.modes import CURRENT_SECONDS, Kind, Mode
from vestige.core.activity.stretches import DAY, Segment, Stretch
from vestige.core.errors import Refused
from vestige.core.patterns.window import Trace
from vestige.store import settings
from vestige.store.sql import IN_LIST, column, pack, records, scalar

_BETWEEN = "FROM activity_days WHERE number BETWEEN ? AND ? ORDER BY number"
DAY_AS_JSON = """'{"number":' || number || ',"rules":"' || rules || '","reaches":' || reaches
                 || ',"segments":' || segments || ',"stretches":' || stretches || '}'"""


async def consented(db: Connection) -> Kept | None:
    """Return the activity state, or None if the user hasn't consented."""
    return next(iter(await records(db, Kept, "SELECT body FROM activity")), None)


async def allowed(db: Connection) -> Kept | None:
    """Return the activity state, or None unless there is both the consent and the setting."""
    state = await consented(db)
    return state if state and (await settings.load(db)).activity else None


async def required(db: Connection) -> Kept:
    """Return the activity state, or refuse with whichever of consent and setting is missing."""
    state, on = await consented(db), (await settings.load(db)).activity
    if state and on:
        return state
    raise Refused(f"activity.errors.{'off' if state else 'no_consent' if on else 'neither'}")


async def save(db: Connection, state: Kept) -> None:
    """Store the activity state."""
    await db.execute("INSERT OR REPLACE INTO activity VALUES (1, ?)", [pack(state)])


async def record(db: Connection, state: Kept, start: float, end: float) -> Record:
    """Load the stretches from `start` to `end`, with a day to spare at either end."""
    query = f"SELECT stretches {_BETWEEN}"
    days = await records(db, list[Stretch], query, start // DAY - 1, end // DAY + 1)
    return Record((stretch for day in days for stretch in day), state.modes, state.noise)


async def record_before(db: Connection, state: Kept, instants: Sequence[float]) -> Record:
    """Load only the stretches that can bear on entries made at these instants."""
    numbers = {int(instant - back) // DAY for instant in instants for back in (0, LOOK_BACK)}
    query = f"SELECT stretches FROM activity_days WHERE number {IN_LIST} ORDER BY number"
    days = await records(db, list[Stretch], query, pack(numbers))
    return Record((stretch for day in days for stretch in day), state.modes, state.noise)


async def segments(db: Connection, state: Kept, start: float, end: float) -> list[Segment]:
    """Load the segments of the days from `start` to `end`, without those marked as noise."""
    days = await records(db, list[Segment], f"SELECT segments {_BETWEEN}", start // DAY, end // DAY)
    found = [segment for day in days for segment in day]
    return [each for each in found if not each.mostly_in(state.noise)] if state.noise else found


async def current_mode(db: Connection, now: dt.datetime) -> Mode | None:
    """Return the mode of the last five minutes, or None if it is unknown or activity is off."""
    if not (state := await allowed(db)):
        return None
    instant = now.timestamp()
    return state.modes.current(
        await segments(db, state, instant - CURRENT_SECONDS, instant), instant
    )


async def in_deep_focus(db: Connection, now: dt.datetime) -> bool:
    """Return whether the current mode is deep focus, in which callouts and proposals wait."""
    mode = await current_mode(db, now)
    return mode is not None and mode.kind is Kind.DEEP_FOCUS


async def rules(db: Connection) -> str:
    """Return the text of the user's own rules file, or "" if they have none."""
    return await scalar(db, "SELECT text FROM activity_rules ORDER BY seq DESC LIMIT 1") or ""


async def carried(db: Connection) -> bytes | None:
    """Return an `ActivityExport` as JSON, or None without consent. No stored day is decoded."""
    if not (state := await consented(db)):
        return None
    days = await column(db, f"SELECT {DAY_AS_JSON} FROM activity_days ORDER BY number")
    rest = {"format": FORMAT, "rules": await rules(db), "modes": state.modes, "noise": state.noise}
    return msgspec.json.encode(rest | {"days": [Raw(day) for day in days]})


async def tag_traces(db: Connection, state: Kept, traces: Sequence[Trace]) -> list[Trace]:
    """Return the traces with tags for the activity before each, where it has a time of day."""
    found = await record_before(db, state, [trace.moment.instant for trace in traces])
    return [replace(t, activity=found.tags(t.moment.instant)) if t.moment.at else t for t in traces]
