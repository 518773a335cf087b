"""Which signatures an entry carries, and when there are enough of one to be a pattern."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from msgspec import Struct

from vestige.core.moments import Moment
from vestige.core.patterns.identity import Key, Kind, Signature
from vestige.core.reading import Label, Reading
from vestige.core.settings import SmallHours
from vestige.core.words import stem
from vestige.wording import lookup

WINDOW_DAYS = 90
SMALL_HOURS_DAYS = 30

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
BLOCKS = {"night": 22, "evening": 17, "afternoon": 12, "morning": 5}  # the hour each begins
_FILLER = frozenset(map(str, lookup("patterns.filler")))


class Trace(Struct, frozen=True):
    """As much of an entry as counting needs."""

    id: str
    moment: Moment
    reading: Reading


def window_start(today: dt.date, days: int = WINDOW_DAYS) -> dt.date:
    """The window has no end: an entry dated after a clock that was set back still counts."""
    return today - dt.timedelta(days - 1)


def block_of(at: dt.datetime) -> tuple[dt.date, str]:
    """The block that a time falls in, and the day on which that block began."""
    for block, first_hour in BLOCKS.items():
        if at.hour >= first_hour:
            return at.date(), block
    return at.date() - dt.timedelta(1), "night"


def vocabulary(reading: Reading) -> list[str]:
    """An entry's state words and its tone, which counts whatever its verdict."""
    said = [tag.name for tag in reading.counted_tags if tag.state]
    return [word for word in (*said, reading.tone.value) if word and word not in _FILLER]


def signatures(trace: Trace, today: dt.date, hours: SmallHours | None) -> Iterator[Signature]:
    """Each signature that the entry carries, once."""
    reading, moment = trace.reading, trace.moment
    if label := reading.label.counted:
        if label is not Label.BRAIN_DUMP:
            yield Signature(Kind.LABEL, Key(label=label))
        for pair in combinations(sorted({tag.name for tag in reading.counted_tags}), 2):
            yield Signature(Kind.TAG_PAIR, Key(label=label, tags=pair))
    if (commitment := reading.commitment.counted) and commitment.topic:
        yield Signature(Kind.COMMITMENT, Key(topic=commitment.topic))
    for word in set(map(stem, vocabulary(reading))):
        yield Signature(Kind.WORD, Key(word=word))
    if hours and moment in hours and moment.date >= window_start(today, SMALL_HOURS_DAYS):
        yield Signature(Kind.SMALL_HOURS, Key(block="small-hours"))
    if moment.at:
        day, block = block_of(moment.at)
        yield Signature(Kind.TEMPORAL, Key(weekday=WEEKDAYS[day.weekday()], block=block))
    if moment.date.day == 1:
        yield Signature(Kind.TEMPORAL, Key(day=1))


def tally(
    traces: Iterable[Trace], today: dt.date, hours: SmallHours | None
) -> dict[Signature, list[Trace]]:
    """Every signature in the window with its entries, oldest first."""
    evidence = defaultdict(list)
    start = window_start(today)
    for trace in sorted(traces, key=lambda trace: (trace.moment.instant, trace.id)):
        if trace.moment.date >= start:
            for signature in signatures(trace, today, hours):
                evidence[signature].append(trace)
    return dict(evidence)


def days_of(signature: Signature, evidence: Sequence[Trace]) -> list[dt.date]:
    """The different days of some evidence, in order. A night belongs to the day it began."""
    by_block = signature.key.weekday is not None
    moments = (trace.moment for trace in evidence)
    return sorted({block_of(m.at)[0] if by_block and m.at else m.date for m in moments})


def meets_threshold(signature: Signature, evidence: Sequence[Trace]) -> bool:
    if signature.kind is Kind.TEMPORAL:  # three firsts of the month are three different months
        return len(days_of(signature, evidence)) >= 3
    return len(evidence) >= (4 if signature.kind is Kind.WORD else 3)
