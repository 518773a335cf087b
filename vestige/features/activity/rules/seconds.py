"""A day second by second. Overlaps, gaps, away time and several computers are settled here."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from vestige.features.activity.rules.config import ActivityRules, AppCategory
from vestige.features.activity.rules.inputs import (
    EventStream,
    RawEvent,
    RawEvents,
    events_beside_windows,
    source_name,
)
from vestige.features.activity.rules.projects import assign_projects, split_at_gaps
from vestige.features.activity.rules.stretches import DAY
from vestige.features.activity.rules.titles import TitleReader, WindowInfo

Ints = NDArray[np.int_]
Floats = NDArray[np.float64]

NOTHING = -1
FLOOD = 5  # watchers poll, so an event is known to end early by up to this. ActivityWatch's figure
BREAK = 60  # a longer gap ends a sitting


class Sitting(Struct, frozen=True):
    """Unbroken time at the computer. Each array has a value for each of its seconds."""

    start: int
    windows: Sequence[WindowInfo]
    window: Ints  # NOTHING in a short gap
    projects: Sequence[str]
    project: Ints
    keys: Floats  # NaN where no watcher counted them
    clicks: Floats


def find_sittings(
    number: int, inputs: RawEvents, rules: ActivityRules, titles: TitleReader
) -> Iterator[Sitting]:
    """Yield the unbroken spells at the computer in one day's raw events.

    Where two computers are in use, the one whose window came forward last has the second.
    """
    zero, places = number * DAY, dict[WindowInfo, int]()
    window, since = np.full(DAY, NOTHING), np.full(DAY, -np.inf)
    hands = np.full((2, DAY), np.nan)

    @cache
    def listening(category: AppCategory, app: str) -> int:
        return rules.parameters((), category, app).listening

    for hostname in sorted({name.partition("@")[2] for name in inputs}):
        if not (events := inputs.get(source_name(EventStream.WINDOW, hostname))):
            continue
        away, counts, inner = (
            events_beside_windows(inputs, stream, hostname)
            for stream in (EventStream.AWAY, EventStream.HANDS, EventStream.INNER)
        )
        read = [titles.read(event.app, event.title) for event in events]
        front = _event_by_second(events, zero)
        if inner:
            boxed = np.array([each.category is AppCategory.CONTAINER for each in read] + [False])
            within = _event_by_second(inner, zero)
            front = np.where(boxed[front] & (within != NOTHING), within + len(events), front)
            read += [titles.inside(event.app, event.title) for event in inner]
        patience = np.array([listening(each.category, each.app) for each in read] + [0])
        began = np.array([event.start for event in (*events, *inner)] + [-np.inf])[front]
        ours = (began > since) & (_away_by_second(away, zero) <= patience[front])
        place = np.array([places.setdefault(each, len(places)) for each in read])
        window[ours], since[ours] = place[front[ours]], began[ours]
        np.copyto(hands, _rates_by_second(counts, zero), where=ours)

    if not len(active := np.flatnonzero(window != NOTHING)):
        return
    windows, project = list(places), np.zeros(DAY, int)
    names, project[active] = assign_projects(active, window[active], windows)
    for run in split_at_gaps(active, active, BREAK + 1):
        span = slice(run[0], run[-1] + 1)
        start = zero + int(run[0])
        yield Sitting(start, windows, window[span], names, project[span], *hands[:, span])


def _event_by_second(events: Sequence[RawEvent], zero: int) -> Ints:
    """Return the index of the event that holds each second of the day from `zero`, or `NOTHING`.

    Of two that overlap, the later to begin has it. A short gap goes to the event before it.
    """
    holder = np.full(DAY + 1, NOTHING)
    times = np.array([[event.start for event in events], [event.end for event in events]])
    starts, ends = np.clip(np.rint(times - zero), 0, DAY).astype(int)
    # A short gap goes to the event before it, so that one of no duration has its second too.
    gaps = np.append(starts[1:], 2 * DAY) - ends
    ends += np.where((gaps > 0) & (gaps <= FLOOD), gaps, 0)
    for number, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        holder[start:end] = number
    return holder[:DAY]


def _away_by_second(events: Sequence[RawEvent], zero: int) -> Ints:
    """Return, for each second, the length of the time away that it is part of, or 0.

    If any event says that the user was present, all time outside such events is away.
    """
    if present := [event for event in events if not event.away]:
        away = _event_by_second(present, zero) == NOTHING
    else:
        away = _event_by_second(events, zero) != NOTHING
    edges = np.flatnonzero(np.diff(away, prepend=~away[0], append=~away[-1]))
    lengths = np.diff(edges)
    return np.repeat(lengths * away[edges[:-1]], lengths)


def _rates_by_second(events: Sequence[RawEvent], zero: int) -> Floats:
    """Return the keys and the clicks a minute at each second of the day, or NaN if unknown."""
    counts = np.array([[event.keys for event in events], [event.clicks for event in events]])
    minutes = np.array([max(event.end - event.start, 1) / 60 for event in events])
    rates: Floats = np.append(counts / minutes, [[np.nan], [np.nan]], axis=1)
    return rates.take(_event_by_second(events, zero), axis=1)
