"""What is kept of a day's activity once its inputs have gone. Times are seconds since 1970."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from operator import mul
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from vestige.core.parsing.typed import typed_moment

DAY = 86_400
PAUSE = 300  # like neighbours join across a gap up to this long
CONTENTS_KEPT = 20
END_OF_TIME = 7_000_000_000

Instant = Annotated[int, Meta(ge=0, le=END_OF_TIME)]
Seconds = Annotated[int, Meta(ge=1, le=DAY)]
Share = Annotated[float, Meta(ge=0, le=1)]
Traits = tuple[Share, Share, Share, Share, Share]
TRAITS = "typing", "switching", "building", "words", "people"


class WorkType(StrEnum):
    """What sort of work a window or a stretch holds."""

    CODING = "coding"
    REVIEWING = "reviewing"
    WRITING = "writing"
    READING = "reading"
    DESIGNING = "designing"
    FORMS = "forms"
    MEETING = "meeting"
    OTHER = "other"


class TimeSpan(Struct, frozen=True, gc=False):
    """A span of time, in seconds since 1970."""

    start: Instant
    end: Instant

    def overlap(self, start: float, end: float) -> float:
        """Return how many seconds of this span lie between `start` and `end`."""
        return max(0, min(self.end, end) - max(self.start, start))

    def mostly_in(self, others: Iterable["TimeSpan"]) -> bool:
        """Return whether the other spans together cover more than half of this one."""
        return 2 * sum(other.overlap(self.start, self.end) for other in others) > self.length

    @property
    def length(self) -> int:
        """The span's length in seconds."""
        return self.end - self.start


class Segment(TimeSpan, frozen=True, array_like=True):
    """A few minutes between two cuts: one sample for the modes."""

    work: WorkType
    traits: Traits


class ContentTime(Struct, frozen=True, gc=False):
    """The time that a stretch spent on one document, site or channel."""

    app: str
    name: str  # the document, site or channel
    seconds: int


class Stretch(TimeSpan, frozen=True):
    """A spell of work on one thing, made of like segments in a row."""

    seconds: Seconds  # of activity: its length less its pauses
    work: WorkType
    project: str
    traits: Traits
    contents: tuple[ContentTime, ...] = ()  # the longest first


class EventRange(Struct, frozen=True):
    """The time that one source's events covered in a day: enough to know them again."""

    first: float
    last: float  # the start of the last one
    end: float

    def __or__(self, other: "EventRange") -> "EventRange":
        """Return the range that covers both."""
        first, last = min(self.first, other.first), max(self.last, other.last)
        return EventRange(first, last, max(self.end, other.end))


class ActivityDay(Struct, frozen=True):
    """One UTC day of activity. It is cut from its own events alone, whatever the imports' order."""

    number: Annotated[int, Meta(ge=0, lt=80_000)]
    rules: str = ""  # the version that cut all of it
    reaches: dict[str, EventRange] = {}
    segments: tuple[Segment, ...] = ()
    stretches: tuple[Stretch, ...] = ()


def parse_span(first: str | None, last: str | None, now: dt.datetime) -> TimeSpan:
    """Return the span between two times that the user wrote. A date alone is its whole day.

    An end that isn't given is left open.
    """

    def instant(text: str, days: int) -> int:
        moment, zone = typed_moment(text, now), now.tzinfo
        at = moment.at or dt.datetime.combine(moment.date + dt.timedelta(days), dt.time(), zone)
        return min(max(int(at.timestamp()), 0), END_OF_TIME)

    return TimeSpan(instant(first, 0) if first else 0, instant(last, 1) if last else END_OF_TIME)


def mean_traits(weighted: Sequence[tuple[Traits, float]]) -> Traits:
    """Return the weighted mean of some traits."""
    weights = [weight for _, weight in weighted]
    whole = sum(weights)
    columns = zip(*(traits for traits, _ in weighted), strict=True)
    a, b, c, d, e = (round(sum(map(mul, column, weights)) / whole, 3) for column in columns)
    return a, b, c, d, e


def top_contents(seconds: Counter[tuple[str, str]]) -> tuple[ContentTime, ...]:
    """Return the documents, sites and channels that had the most time, the longest first."""
    return tuple(ContentTime(*what, time) for what, time in seconds.most_common(CONTENTS_KEPT))


def join_across_midnight(stretches: Iterable[Stretch]) -> Iterator[Stretch]:
    """Yield several days' stretches in order, joining each one that midnight cut in two."""
    held = None
    for stretch in stretches:
        if held and _continues_past_midnight(held, stretch):
            held = _join_stretches(held, stretch)
            continue
        if held:
            yield held
        held = stretch
    if held:
        yield held


def _continues_past_midnight(before: Stretch, after: Stretch) -> bool:
    """Return whether two stretches are the halves of one that midnight cut."""
    at_midnight = (before.end - 1) // DAY < after.start // DAY
    # A few minutes on one side may be too few to have made their document a project.
    main = [[content.name for content in each.contents[:1]] for each in (before, after)]
    alike = before.work == after.work and (before.project == after.project or main[0] == main[1])
    return at_midnight and alike and after.start - before.end <= PAUSE


def _join_stretches(before: Stretch, after: Stretch) -> Stretch:
    """Return two consecutive stretches as one."""
    seconds = Counter[tuple[str, str]]()
    for content in (*before.contents, *after.contents):
        seconds[content.app, content.name] += content.seconds
    return replace(
        before,
        end=after.end,
        seconds=before.seconds + after.seconds,
        traits=mean_traits([(each.traits, each.seconds) for each in (before, after)]),
        contents=top_contents(seconds),
    )
