"""Reading the stored activity, as far as the consent and the setting allow. It loads no numpy."""

import datetime as dt
from collections.abc import Sequence

import msgspec
from aiosqlite import Connection
from msgspec import Raw
from msgspec.structs import replace

from vestige.core.errors import Refused
from vestige.core.patterns.window import EntrySummary
from vestige.features.activity.rules.context import LOOK_BACK, StretchIndex
from vestige.features.activity.rules.modes import CURRENT_SECONDS, Mode, ModeKind
from vestige.features.activity.rules.state import FORMAT, ActivityState
from vestige.features.activity.rules.stretches import DAY, Segment, Stretch
from vestige.store import settings
from vestige.store.sql import IN_LIST, column, pack, records, scalar

_BETWEEN = "FROM activity_days WHERE number BETWEEN ? AND ? ORDER BY number"
DAY_AS_JSON = """'{"number":' || number || ',"rules":"' || rules || '","reaches":' || reaches
                 || ',"segments":' || segments || ',"stretches":' || stretches || '}'"""


async def load_if_consented(db: Connection) -> ActivityState | None:
    """Return the activity state, or None if the user hasn't consented."""
    return next(iter(await records(db, ActivityState, "SELECT body FROM activity")), None)


async def load_if_on(db: Connection) -> ActivityState | None:
    """Return the activity state, or None unless there is both the consent and the setting."""
    state = await load_if_consented(db)
    return state if state and (await settings.load(db)).activity else None


async def load_or_refuse(db: Connection) -> ActivityState:
    """Return the activity state, or refuse with whichever of consent and setting is missing."""
    state, on = await load_if_consented(db), (await settings.load(db)).activity
    if state and on:
        return state
    raise Refused(f"activity.errors.{'off' if state else 'no_consent' if on else 'neither'}")


async def save(db: Connection, state: ActivityState) -> None:
    """Store the activity state."""
    await db.execute("INSERT OR REPLACE INTO activity VALUES (1, ?)", [pack(state)])


async def stretches_between(
    db: Connection, state: ActivityState, start: float, end: float
) -> StretchIndex:
    """Load the stretches from `start` to `end`, with a day to spare at either end."""
    query = f"SELECT stretches {_BETWEEN}"
    days = await records(db, list[Stretch], query, start // DAY - 1, end // DAY + 1)
    return StretchIndex((stretch for day in days for stretch in day), state.modes, state.noise)


async def stretches_before(
    db: Connection, state: ActivityState, instants: Sequence[float]
) -> StretchIndex:
    """Load the stretches of the UTC days that hold these instants or the three hours before."""
    numbers = {int(instant - back) // DAY for instant in instants for back in (0, LOOK_BACK)}
    query = f"SELECT stretches FROM activity_days WHERE number {IN_LIST} ORDER BY number"
    days = await records(db, list[Stretch], query, pack(numbers))
    return StretchIndex((stretch for day in days for stretch in day), state.modes, state.noise)


async def segments_between(
    db: Connection, state: ActivityState, start: float, end: float
) -> list[Segment]:
    """Load the segments of the days from `start` to `end`, without those marked as noise."""
    days = await records(db, list[Segment], f"SELECT segments {_BETWEEN}", start // DAY, end // DAY)
    found = [segment for day in days for segment in day]
    return [each for each in found if not each.mostly_in(state.noise)] if state.noise else found


async def current_mode(db: Connection, now: dt.datetime) -> Mode | None:
    """Return the mode of the last five minutes, or None if it is unknown or activity is off."""
    if not (state := await load_if_on(db)):
        return None
    instant = now.timestamp()
    return state.modes.current(
        await segments_between(db, state, instant - CURRENT_SECONDS, instant), instant
    )


async def in_deep_focus(db: Connection, now: dt.datetime) -> bool:
    """Return whether the current mode is deep focus, in which callouts and proposals wait."""
    mode = await current_mode(db, now)
    return mode is not None and mode.kind is ModeKind.DEEP_FOCUS


async def load_rules(db: Connection) -> str:
    """Return the text of the user's own rules file, or "" if they have none."""
    return await scalar(db, "SELECT text FROM activity_rules ORDER BY seq DESC LIMIT 1") or ""


async def export_json(db: Connection) -> bytes | None:
    """Return an `ActivityExport` as JSON, or None without consent. No stored day is decoded."""
    if not (state := await load_if_consented(db)):
        return None
    days = await column(db, f"SELECT {DAY_AS_JSON} FROM activity_days ORDER BY number")
    rest = {
        "format": FORMAT,
        "rules": await load_rules(db),
        "modes": state.modes,
        "noise": state.noise,
    }
    return msgspec.json.encode(rest | {"days": [Raw(day) for day in days]})


async def tag_traces(
    db: Connection, state: ActivityState, traces: Sequence[EntrySummary]
) -> list[EntrySummary]:
    """Return the entries, tagging each that has a time of day with the activity before it."""
    found = await stretches_before(db, state, [trace.moment.instant for trace in traces])
    return [replace(t, activity=found.tags(t.moment.instant)) if t.moment.at else t for t in traces]
