"""The entries that are being counted, each reduced to what the rules look at."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations

from msgspec import Struct

from vestige.core.moments import Moment
from vestige.core.patterns.families import is_state_word
from vestige.core.reading.readings import Label, Reading, Tag, Verdict
from vestige.core.words import kebab
from vestige.wording import lookup

WINDOW_DAYS = 90
RECENT_DAYS = 30
FOLLOWS_HOURS = 24

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
BLOCKS = {"night": 22, "evening": 17, "afternoon": 12, "morning": 5}  # the hour each begins
NAMED = tuple(label for label in Label if label is not Label.BRAIN_DUMP)

_FILLER = frozenset(map(str, lookup("patterns.filler")))
_FOLLOWS_SECONDS = FOLLOWS_HOURS * 3600


class EntrySummary(Struct, frozen=True):
    """As much of a stored entry as counting needs."""

    id: str
    moment: Moment
    reading: Reading
    activity: tuple[str, ...] | None = None  # tags for what came before it, if that is known
    text: str = ""


class CountedEntry(Struct, frozen=True, gc=False):
    """An entry reduced to the values that count towards patterns."""

    id: str
    moment: Moment
    instant: float
    block: str | None
    began: dt.date  # the day on which its block began: a night runs past midnight
    label: Label | None
    tags: tuple[str, ...]
    states: tuple[str, ...]  # its state tags
    vocabulary: tuple[str, ...]  # those of them that its text has. The tone, a guess, is none
    topic: str | None
    quiet: bool
    activity: tuple[str, ...] | None


class EntryWindow:
    """The entries being counted, oldest first, indexed by tag, time of the week and label."""

    def __init__(self, traces: Iterable[EntrySummary]) -> None:
        self.marks = sorted(map(_reduce, traces), key=lambda mark: (mark.instant, mark.id))
        self.timed = [mark for mark in self.marks if mark.block]
        self.observed = [mark for mark in self.marks if mark.activity is not None]
        self.by_activity: dict[str, list[CountedEntry]] = defaultdict(list)
        self.by_tags: dict[tuple[str, ...], list[CountedEntry]] = defaultdict(list)
        self.by_slot: dict[tuple[str, str | None], list[CountedEntry]] = defaultdict(list)
        self._instants: dict[Label | None, list[float]] = {label: [] for label in (*Label, None)}
        for mark in self.marks:
            for tags in (*zip(mark.tags), *combinations(mark.tags, 2)):
                self.by_tags[tags].append(mark)
        for mark in self.observed:
            for tag in mark.activity or ():
                self.by_activity[tag].append(mark)
        for mark in self.timed:
            self.by_slot[WEEKDAYS[mark.began.weekday()], mark.block].append(mark)
            self._instants[mark.label].append(mark.instant)
        # A tag is one thing throughout a diary, so one odd reading of it changes nothing.
        as_state = Counter(word for mark in self.marks for word in mark.states)
        self.states = frozenset(
            tag for tag, count in as_state.items() if 2 * count >= len(self.by_tags[tag,])
        )

    def comes_after(self, mark: CountedEntry, label: Label) -> bool:
        """Whether a timed entry has one with this label in the 24 hours before it."""
        instants = self._instants[label]
        place = bisect_left(instants, mark.instant)
        return place > 0 and mark.instant - instants[place - 1] <= _FOLLOWS_SECONDS

    def comes_before(self, mark: CountedEntry, label: Label) -> bool:
        """Whether a timed entry has one with this label in the 24 hours after it."""
        instants = self._instants[label]
        place = bisect_right(instants, mark.instant)
        return place < len(instants) and instants[place] - mark.instant <= _FOLLOWS_SECONDS


def window_start(today: dt.date, days: int = WINDOW_DAYS) -> dt.date:
    """Return the first day of the counting window.

    The first day of the window that ends with today.
    """
    return today - dt.timedelta(days - 1)


def block_of(moment: Moment) -> tuple[str | None, dt.date]:
    """Return a moment's part of the day, such as "evening", and the day on which that began."""
    if moment.at is None:
        return None, moment.date
    for block, first_hour in BLOCKS.items():
        if moment.at.hour >= first_hour:
            return block, moment.date
    return "night", moment.date - dt.timedelta(1)


def _reduce(trace: EntrySummary) -> CountedEntry:
    """Reduce an entry to the values that count towards patterns."""
    reading, tags = trace.reading, trace.reading.counted_tags
    states = tuple(tag.name for tag in tags if _is_state(tag) and tag.name not in _FILLER)
    commitment = reading.commitment.counted
    return CountedEntry(
        trace.id,
        trace.moment,
        trace.moment.instant,
        *block_of(trace.moment),
        label=reading.label.counted,
        tags=tuple(sorted({tag.name for tag in tags})),
        states=states,
        vocabulary=_tags_in_text(states, trace.text),
        topic=commitment.topic if commitment else None,
        quiet=reading.quiet,
        activity=trace.activity,
    )


def _tags_in_text(tags: tuple[str, ...], text: str) -> tuple[str, ...]:
    """Return the tags that the text has, word for word."""
    joined = f"-{kebab(text)}-" if tags else ""
    return tuple(tag for tag in tags if f"-{tag}-" in joined)


def _is_state(tag: Tag) -> bool:
    """Whether a tag names a feeling or a state.

    The lenses tell a state word from its context. A typed or imported tag comes with none.
    """
    return tag.state or (tag.verdict is Verdict.USER and is_state_word(tag.name))
