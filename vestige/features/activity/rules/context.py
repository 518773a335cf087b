"""What was going on before an entry: the stretch to show, and the tags that patterns count."""

import datetime as dt
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from vestige.core.entries import Entry
from vestige.core.patterns.activity_tags import LONG_PREFIX, LONG_SECONDS, MODE_PREFIX, PREFIX
from vestige.features.activity.rules.modes import ModeKind, Modes
from vestige.features.activity.rules.stretches import (
    ContentTime,
    Stretch,
    TimeSpan,
    WorkType,
    join_across_midnight,
)
from vestige.wording import say

WITHIN = 3600  # a stretch that ended longer ago isn't what came before
SETTLED = 300  # one that has only just begun says less than the one before it
LOOK_BACK = 3 * 3600


class StretchView(Struct, frozen=True):
    """A stretch ready to show: on the user's clock, and with its mode."""

    start: dt.datetime
    end: dt.datetime
    seconds: int
    work: WorkType
    mode: str
    mode_name: str
    kind: ModeKind
    noise: bool
    contents: tuple[ContentTime, ...]

    def seconds_within(self, span: TimeSpan) -> float:
        """Return the stretch's active seconds, scaled by the share of it within a span."""
        start, end = self.start.timestamp(), self.end.timestamp()
        return self.seconds * span.overlap(start, end) / (end - start)


class StretchIndex:
    """Some days' stretches, searchable by time, with the present modes and noise marks."""

    def __init__(
        self, stretches: Iterable[Stretch], modes: Modes, noise: Sequence[TimeSpan]
    ) -> None:
        self.stretches, self.modes, self._noise = (
            list(join_across_midnight(stretches)),
            modes,
            noise,
        )
        self._starts = [stretch.start for stretch in self.stretches]

    def before(self, instant: float) -> Stretch | None:
        """Return the latest stretch of the hour before an instant, or None if there is none.

        One that had run for under five minutes by then is chosen only if all of them had.
        """
        near = self._between(instant - WITHIN, instant)
        settled = [stretch for stretch in near if stretch.overlap(0, instant) >= SETTLED]
        return next(reversed(settled or near), None)

    def tags(self, instant: float) -> tuple[str, ...] | None:
        """Return tags for the work and the mode before an instant, and for any long recent work.

        It is None where activity is unknown or noise, so that an entry made then is on neither side
        of a link.
        """
        stretch = self.before(instant)
        if stretch is None or stretch.mostly_in(self._noise):
            return None
        seconds = defaultdict[WorkType, float](float)
        for each in self._between(instant - LOOK_BACK, instant):
            if not each.mostly_in(self._noise):
                share = each.overlap(instant - LOOK_BACK, instant) / each.length
                seconds[each.work] += share * each.seconds
        tags = [
            LONG_PREFIX + work
            for work in seconds
            if seconds[work] > LONG_SECONDS and work is not WorkType.OTHER
        ]
        tags += [PREFIX + stretch.work] if stretch.work is not WorkType.OTHER else []
        mode = self.modes.of(stretch.traits, stretch.start)
        if (mode.id, stretch.work) != (
            ModeKind.MEETINGS,
            WorkType.MEETING,
        ):  # which would say it twice
            tags.append(MODE_PREFIX + mode.id)
        return tuple(tags)

    def shown(self, stretch: Stretch, zone: dt.tzinfo) -> StretchView:
        """Return a stretch ready to show, in a time zone and with its mode."""
        mode = self.modes.of(stretch.traits, stretch.start)
        return StretchView(
            dt.datetime.fromtimestamp(stretch.start, zone),
            dt.datetime.fromtimestamp(stretch.end, zone),
            stretch.seconds,
            stretch.work,
            mode.id,
            self.modes.name(mode.id),
            mode.kind,
            stretch.mostly_in(self._noise),
            stretch.contents,
        )

    def _between(self, start: float, end: float) -> list[Stretch]:
        """Return the stretches that touch the time from `start` to `end`."""
        first = max(bisect_left(self._starts, start) - 1, 0)
        near = self.stretches[first : bisect_left(self._starts, end)]
        return [stretch for stretch in near if stretch.end >= start]


def interleaved(
    stretches: Iterable[StretchView], entries: Iterable[Entry]
) -> list[StretchView | Entry]:
    """Return stretches and entries in order of time, and last the entries with no time of day."""

    def began(item: StretchView | Entry) -> float:
        at = item.start if isinstance(item, StretchView) else item.moment.at
        return at.timestamp() if at else float("inf")

    return sorted([*stretches, *entries], key=began)


def format_duration(seconds: float) -> str:
    """Return a number of seconds as hours and minutes, in words."""
    hours, minutes = divmod(round(seconds / 60), 60)
    form = "both" if hours and minutes else "hours" if hours else "minutes" if minutes else "less"
    return say(f"activity.duration.{form}", hours=hours, minutes=minutes)


def stretch_heading(stretch: StretchView) -> str:
    """Return a stretch's heading: its mode's name, and its work type where that says more."""
    if stretch.work is WorkType.OTHER or stretch.work in stretch.mode_name.lower():
        return stretch.mode_name
    kind = say(f"activity.kinds.{stretch.kind}")
    # "Deep focus (reviewing)" may hold a stretch of coding, which needn't be called both.
    given = (say("activity.one_of_kind", kind=kind, work=work) for work in WorkType)
    mode = kind if stretch.mode_name in given else stretch.mode_name
    return say("activity.heading", mode=mode, work=stretch.work)
