"""Cutting a day's raw events into segments and stretches, and updating a day with new events."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from vestige.features.activity.rules import trigger
from vestige.features.activity.rules.config import ActivityRules, CutParameters
from vestige.features.activity.rules.inputs import RawEvents, merge_events, range_of_events
from vestige.features.activity.rules.joining import SegmentRun, join_runs
from vestige.features.activity.rules.modes import CURRENT_SECONDS, Modes
from vestige.features.activity.rules.seconds import NOTHING, Sitting, find_sittings
from vestige.features.activity.rules.stretches import (
    DAY,
    ActivityDay,
    Segment,
    Stretch,
    mean_traits,
    top_contents,
)
from vestige.features.activity.rules.ticks import TICK, Ticks
from vestige.features.activity.rules.titles import TitleReader

GLANCE = CutParameters().shortest  # a shorter visit to the computer is too short for a segment
AROUND = 1200


class DayUpdate(Struct, frozen=True):
    """A day as it is after new events, with all its raw events."""

    day: ActivityDay
    inputs: RawEvents
    added: int  # events that weren't known


class DayCutter:
    """Cuts days of raw events into segments and stretches, by one set of rules and modes."""

    def __init__(
        self, rules: ActivityRules, modes: Modes, cuts: trigger.CutFinder = trigger.find_cuts
    ) -> None:
        self.rules, self._modes, self._cuts = rules, modes, cuts
        self._titles, self._parameters = TitleReader(rules), cache(rules.parameters)

    def update(self, day: ActivityDay, kept: RawEvents, new: RawEvents) -> DayUpdate | None:
        """Return the day with the new events worked in, or None if nothing would change.

        If all its events are in hand it is cut afresh, even with none new if the rules have
        changed. Otherwise the new stretches are fitted around the old.
        """
        inputs = merge_events(kept, new)
        in_hand = {name: range_of_events(events) for name, events in inputs.items()}
        reaches = day.reaches | {n: each | day.reaches.get(n, each) for n, each in in_hand.items()}
        added = sum(_count_new_events(day, name, inputs, kept) for name in new)
        whole, grown = reaches == in_hand, reaches != day.reaches
        recut = whole and (day.rules != self.rules.version or (kept and inputs != kept))
        if not (added or grown or recut):
            return None
        cut = self.cut(day.number, inputs)
        cut = replace(cut, rules=self.rules.version) if whole else _fill_free_time(day, cut)
        return DayUpdate(replace(cut, reaches=reaches), inputs, added)

    def cut(self, number: int, inputs: RawEvents) -> ActivityDay:
        """Return the day with this number, cut into segments and stretches from these events.

        A visit to the computer of under two minutes is left out.
        """
        found = find_sittings(number, inputs, self.rules, self._titles)
        sat = [sitting for sitting in found if len(sitting.window) >= GLANCE]
        runs = join_runs(run for sitting in sat for run in self._segments(Ticks(sitting)))
        segments = tuple(segment for run in runs for segment in _smooth_traits(run))
        return ActivityDay(
            number, segments=segments, stretches=tuple(_stretch_of_run(run, sat) for run in runs)
        )

    def _segments(self, ticks: Ticks) -> Iterator[SegmentRun]:
        """Cut one sitting into segments, and yield each as a run of its own."""
        sitting = ticks.sitting
        cuts = np.array(self._cuts(ticks, lambda tick: self._parameters_at(ticks, tick)))
        times = np.minimum(cuts * TICK, len(sitting.window)) + sitting.start
        shares = np.add.reduceat(ticks.shares, cuts[:-1]).astype(int).tolist()
        traits = ticks.traits(cuts[:-1], cuts[1:]).tolist()
        for span, seconds, own in zip(pairwise(times.tolist()), shares, traits, strict=True):
            strands = Counter({s: n for s, n in zip(ticks.strands, seconds, strict=True) if n})
            if strands:
                [((work, _), _)] = strands.most_common(1)
                yield SegmentRun((Segment(*span, work, tuple(own)),), strands, sum(seconds))

    def _parameters_at(self, ticks: Ticks, tick: int) -> CutParameters:
        """Return the cutting parameters for the window and the mode at a segment's start."""
        sitting, names = ticks.sitting, tuple[str, ...]()
        coming = sitting.window[tick * TICK : tick * TICK + GLANCE]
        window = sitting.windows[coming[(coming != NOTHING).argmax()]]
        if self.rules.by_mode:
            first = max(tick - CURRENT_SECONDS // TICK, 0)
            last = min(first + CURRENT_SECONDS // TICK, ticks.count)
            [traits] = ticks.traits(np.array([first]), np.array([last])).tolist()
            mode = self._modes.of(traits, sitting.start)
            names = mode.kind, mode.id, self._modes.name(mode.id)
        return self._parameters(names, window.category, window.app)


def _count_new_events(day: ActivityDay, name: str, inputs: RawEvents, kept: RawEvents) -> int:
    """Count the events of one source that the day didn't have before.

    An event counts on the day that it begins. Where the old ones have expired, their range tells.
    """
    starts = [e.start for e in inputs[name] if e.start >= day.number * DAY]
    known = day.reaches.get(name)
    if name in kept and range_of_events(kept[name]) == known:
        return len(starts) - sum(e.start >= day.number * DAY for e in kept[name])
    return sum(not (known and known.first <= start <= known.last) for start in starts)


def _smooth_traits(run: SegmentRun) -> Iterator[Segment]:
    """Yield a run's segments, each with its traits averaged over the minutes around it.

    Two minutes alone say little, and every interruption would be a sample of another mode.
    """
    segments = run.segments
    for n, segment in enumerate(segments):
        start, end = segment.start - AROUND, segment.end + AROUND
        near = segments[max(n - AROUND // GLANCE, 0) : n + AROUND // GLANCE + 1]
        yield replace(
            segment, traits=mean_traits([(s.traits, s.overlap(start, end)) for s in near])
        )


def _stretch_of_run(run: SegmentRun, sat: Sequence[Sitting]) -> Stretch:
    """Return a run of segments as one stretch, with the time spent on each document or site."""
    start, end = run.segments[0].start, run.segments[-1].end
    parts = [s.window[max(start - s.start, 0) : end - s.start] for s in sat if s.start < end]
    places = np.concatenate(parts)
    times, seconds = np.bincount(places[places != NOTHING]), Counter[tuple[str, str]]()
    for place in np.flatnonzero(times).tolist():
        window = sat[0].windows[place]
        seconds[window.app, window.content] += int(times[place])
    traits = mean_traits([(segment.traits, segment.length) for segment in run.segments])
    return Stretch(start, end, run.seconds, *run.main, traits, top_contents(seconds))


def _fill_free_time(old: ActivityDay, new: ActivityDay) -> ActivityDay:
    """Return the old day with the new stretches clipped to its gaps, and their segments added.

    An old stretch that a new one covers whole gives way to it. Pieces under two minutes are
    dropped. This is for a day whose raw events have partly expired, and which can't be cut afresh.
    """
    kept = [
        stretch
        for stretch in old.stretches
        if not any(n.start <= stretch.start and stretch.end <= n.end for n in new.stretches)
    ]
    edges = [0, *(time for stretch in kept for time in (stretch.start, stretch.end)), 2**62]
    for stretch in new.stretches:
        gaps = zip(edges[::2], edges[1::2], strict=True)
        kept += [_clip_stretch(stretch, *gap) for gap in gaps if stretch.overlap(*gap) >= GLANCE]
    segments = [*old.segments, *(s for s in new.segments if not s.mostly_in(old.segments))]
    return ActivityDay(
        old.number,
        segments=tuple(sorted(segments, key=lambda segment: segment.start)),
        stretches=tuple(sorted(kept, key=lambda stretch: stretch.start)),
    )


def _clip_stretch(stretch: Stretch, start: int, end: int) -> Stretch:
    """Return the part of a stretch between two times, with its seconds scaled to match."""
    share = stretch.overlap(start, end) / stretch.length
    return replace(
        stretch,
        start=max(start, stretch.start),
        end=min(end, stretch.end),
        seconds=max(round(share * stretch.seconds), 1),
        contents=tuple(replace(c, seconds=round(share * c.seconds)) for c in stretch.contents),
    )
