"""The one or two lines that Vestige says about an entry once it has been read.

The chips show what was understood, so a line must tell something that they don't. Most entries get
only an acknowledgment.
"""

import datetime as dt
import zlib
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.entries import Entry, Observation, ObservationKind
from vestige.core.reading.care import acknowledgment
from vestige.core.reading.readings import Item, ItemKind, Label, Verdict
from vestige.core.voice.frames import DOSE, Speaker
from vestige.core.voice.guard import LineEvidence, guard
from vestige.wording import say

MOST = 2
GAP_HOURS = (1.5, 14)  # outside these, the time from a dose to a crash isn't worth telling


class _Remark(Struct, frozen=True):
    """Something to tell about an entry, before it is put in a persona's words."""

    kind: ObservationKind
    pool: str
    slot: str
    value: str
    field: str  # its evidence
    explains: bool = True  # it tells how Vestige works, so it isn't said again for a long time


def observe(entry: Entry, earlier: Sequence[Entry]) -> tuple[Observation, ...]:
    """Return up to two observations about a light entry, or else one acknowledgment.

    An entry that isn't light gets only the fixed acknowledgment. `earlier`, newest first, only
    decides what has been explained and which frames were heard.
    """
    if not entry.reading.light:
        return (acknowledgment(),)
    said = [seen for other in earlier for seen in other.observations]
    explained = {seen.kind for seen in said if seen.field != "text"}
    heard = "\n".join(seen.text for seen in said)
    speaker = Speaker("observations", entry.persona, zlib.crc32(entry.text.encode()), heard)
    made = []
    for remark in _remarks(entry):
        evidence = LineEvidence((entry.text,), (remark.value, DOSE))
        slots = {remark.slot: remark.value, "dose": DOSE}
        line = guard(speaker.lines([remark.pool], slots), evidence)
        if line and not (remark.explains and remark.kind in explained):
            made.append(Observation(remark.kind, line, field=remark.field))
    own = replace(acknowledgment(), text=next(speaker.lines(["acknowledgment"], {})))
    return tuple(made[:MOST]) or (own,)


def observe_again(before: Entry, entry: Entry, earlier: Sequence[Entry]) -> tuple[Observation, ...]:
    """Return an entry's observations after a change, given the entry as it was `before`.

    The old ones are kept if it was and is light and has the same things to remark on.
    """
    unchanged = before.reading.light and list(_remarks(before)) == list(_remarks(entry))
    if unchanged and entry.reading.light and before.observations:
        return before.observations
    return observe(entry, earlier)


def _remarks(entry: Entry) -> Iterator[_Remark]:
    """Yield what could be told about an entry, the best first."""
    items = entry.reading.counted_items
    if hours := _hours_from_dose_to_crash(items):
        gap = say("voice.about_hours", hours=hours)
        yield _Remark(ObservationKind.FACT, "dose_to_crash", "gap", gap, "facts", explains=False)
    if entry.reading.label.verdict is Verdict.CLOCK and entry.moment.at:
        yield _Remark(ObservationKind.THEME, "clock", "time", f"{entry.moment.at:%H:%M}", "label")


def _hours_from_dose_to_crash(items: Sequence[Item]) -> float | None:
    """Return the hours from an entry's one dose to its one crash, to the nearest half.

    Return None unless there is exactly one of each, both timed, and the gap is within `GAP_HOURS`.
    """
    doses = [item for item in items if item.kind is ItemKind.DOSE]
    crashes = [item for item in items if item.label is Label.CRASHED]
    match doses, crashes:
        case [Item(time=dt.time() as taken) as dose], [Item(time=dt.time() as fell) as crash]:
            gap = dt.datetime.combine(crash.date, fell) - dt.datetime.combine(dose.date, taken)
            hours = round(gap / dt.timedelta(minutes=30)) / 2
            return hours if GAP_HOURS[0] <= hours <= GAP_HOURS[1] else None
    return None
