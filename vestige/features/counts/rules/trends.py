"""Groups of entries by week, from Monday, and in order: of their size, or of their growth."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

from vestige.features.counts.rules.census import CountOptions, EntryToCount, RowTally, WeeklyTrend

K = TypeVar("K")

COMPARED = 13  # weeks on each side, at most


class ComparedWeeks:
    """The latest weeks of some entries, as an earlier and a later half. Today plays no part."""

    def __init__(self, entries: Sequence[EntryToCount]) -> None:
        dates = {entry.moment.date for entry in entries}
        first, last = (_monday(end(dates, default=dt.date.min)) for end in (min, max))
        spanned = (last - first).days // 7 + 1 if dates else 0
        self.shown = [last - dt.timedelta(weeks=n) for n in range(min(spanned, 2 * COMPARED))][::-1]
        half = len(self.shown) // 2  # an odd week in the middle is on neither side
        sides = dict.fromkeys(self.shown[:half], -1) | dict.fromkeys(self.shown[::-1][:half], 1)
        self._side = {date: sides.get(_monday(date), 0) for date in dates}

    def growth(self, entries: Sequence[EntryToCount]) -> int:
        """Return how many more of these entries are in the later half than in the earlier."""
        return sum([self._side[entry.moment.date] for entry in entries])

    def trend(self, entries: Sequence[EntryToCount]) -> WeeklyTrend:
        """Return these entries' counts by week, and in each half."""
        dates = sorted([entry.moment.date for entry in entries])
        sides = [self._side[date] for date in dates]
        return WeeklyTrend(Counter(map(_monday, dates)), sides.count(-1), sides.count(1))


def rank_groups(
    groups: Iterable[tuple[K, list[EntryToCount]]],
    weeks: ComparedWeeks,
    asked: CountOptions,
    last: Callable[[K], bool] | None = None,
) -> Iterator[tuple[K, RowTally]]:
    """Yield a page of groups with their tallies: the largest first, or the fastest growing.

    Equals stay in their order, and those that `last` accepts go at the end.
    """
    order = sorted(groups, key=lambda group: -len(group[1]))
    if asked.trend:
        order.sort(key=lambda group: -weeks.growth(group[1]))
    if last:
        order.sort(key=lambda group: last(group[0]))
    for key, entries in order[asked.page]:
        days = len({entry.moment.date for entry in entries})
        trend = weeks.trend(entries) if asked.trend or asked.weekly else None
        yield key, RowTally([entry.id for entry in entries], days, trend)


@lru_cache(maxsize=1 << 13)
def _monday(date: dt.date) -> dt.date:
    """Return the Monday of a date's week."""
    return date - dt.timedelta(date.weekday())
