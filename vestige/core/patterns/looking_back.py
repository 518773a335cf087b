"""The patterns as they stood on another day, and which day is worth offering."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import replace

from vestige.core.patterns.counting import ENOUGH
from vestige.core.patterns.detection import DetectionInput, detect
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.ranking import rank_patterns
from vestige.core.patterns.window import window_start

THIN = 10  # a window with fewer entries looks for an earlier one


class LookBackOffer(Struct, frozen=True):
    """An earlier window that holds more entries than the present one."""

    as_of: dt.date
    entries: int


def look_back(diary: DetectionInput, known: Iterable[Pattern]) -> list[Pattern]:
    """Detect and rank the patterns from scratch, as they stood at `diary.now`.

    `known` only says which are skipped or dropped, and those stay so.
    """
    muted = {pattern.id: pattern.life for pattern in known if pattern.life.muted}
    return rank_patterns(replace(p, life=muted.get(p.id, p.life)) for p in detect(diary, ()))


def offer(entries_by_day: Sequence[tuple[dt.date, int]], present: int) -> LookBackOffer | None:
    """Suggest a day to look back at: the latest whose window has `THIN` entries, else the fullest.

    Return None unless a window has more entries than `present`, and at least `ENOUGH`. The days
    must come in order.
    """
    days = [day for day, _ in entries_by_day]
    totals = [0, *accumulate(count for _, count in entries_by_day)]
    offers = [
        LookBackOffer(day, total - totals[bisect_left(days, window_start(day))])
        for day, total in zip(days, totals[1:], strict=True)
    ]
    fuller = [each for each in offers if each.entries > present and each.entries >= ENOUGH]
    return max(fuller, key=lambda each: (min(each.entries, THIN), each.as_of), default=None)
