"""Testing a link among days that are alike, so that what they have in common can't explain it.

In a bad week there is less sleep and there are more crashes. At weekends there is more wine and
less stalling. On a bad day some people say more, and so mention more of everything. Each of these
makes two things go together that have nothing to do with each other. So the diary is shuffled only
within short runs, then only among weekdays and among weekends, then only among days on which
about as much was said, and a link is as weak as the weakest of those results.
"""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import sqrt

from msgspec import Struct

from vestige.core.patterns.chance.odds import NEGLIGIBLE, Urn, stratified_mid_p

SATURDAY = 5
RUN_DAYS = 6  # days that are compared, which is a week or so of most diaries
SMALLEST_BAND = 8
TALK_MATTERS = 1.3  # standard errors


class Case(Struct, frozen=True, gc=False):
    """One day or entry in a comparison."""

    date: dt.date
    hit: bool
    said: int = 0  # how many things it mentions


Grouping = Callable[[Case], int]


class Strata:
    """All the days or entries of a comparison, grouped in each of the three ways."""

    def __init__(self, cases: Sequence[Case]) -> None:
        bands = _bands(case.said for case in cases)
        self._band: Grouping = lambda case: bands[case.said]
        places = {date: place for place, date in enumerate(sorted({case.date for case in cases}))}
        # Cut twice, since a bad spell that straddles one cut lies within a run of the other.
        runs = (partial(_run_of_days, places, shift) for shift in (0, RUN_DAYS // 2))
        self._always: list[Grouping] = [_weekend, *runs]
        self._urns = {group: _urns(cases, group) for group in (*self._always, self._band)}
        self._size, self._hits = len(cases), sum(case.hit for case in cases)
        self._said = sum(case.said for case in cases)
        self._said_squared = sum(case.said**2 for case in cases)
        self._said_in_hits = sum(case.said for case in cases if case.hit)

    def chance(self, inside: Sequence[Case]) -> float:
        """Return the largest p-value, over the groupings, of these cases having so many hits.

        Cases are always grouped by weekend and by runs of six dates. They are grouped by how much
        they mention only if hits mention more than misses do.
        """
        hits = sum(case.hit for case in inside)
        groupings = self._always + [self._band] * self._hits_say_more(inside, hits)
        return max(
            stratified_mid_p(
                ((self._urns[group][key], n) for key, n in Counter(map(group, inside)).items()),
                hits,
            )
            for group in groupings
        )

    def _hits_say_more(self, inside: Sequence[Case], hits: int) -> bool:
        """Whether hits mention more than misses do, besides the thing that puts a case inside.

        If not, talk can't explain the link. And in a diary that mentions one thing only, the days
        on which as much was said would all be on one side.
        """
        if not 0 < self._hits < self._size:
            return False
        mean = (self._said - len(inside)) / self._size
        squares = self._said_squared - sum(2 * case.said - 1 for case in inside)
        variance = max(squares / self._size - mean**2, 0)
        error = sqrt(variance * (1 / self._hits - 1 / self._size))
        return (self._said_in_hits - hits) / self._hits - mean > TALK_MATTERS * error + NEGLIGIBLE


def _weekend(case: Case) -> int:
    """Return 1 for a case on a weekend and 0 for any other, as a key to group by."""
    return case.date.weekday() >= SATURDAY


def _run_of_days(places: Mapping[dt.date, int], shift: int, case: Case) -> int:
    """Return the number of the run of RUN_DAYS compared days that a case falls in."""
    return (places[case.date] + shift) // RUN_DAYS


def _urns(cases: Sequence[Case], group: Grouping) -> dict[int, Urn]:
    """Group cases, and return each group's size and number of hits."""
    hits = Counter(group(case) for case in cases if case.hit)
    return {key: Urn(size, hits[key]) for key, size in Counter(map(group, cases)).items()}


def _bands(amounts: Iterable[int]) -> dict[int, int]:
    """Map each amount to the number of a band of neighbouring amounts.

    A band closes once it holds `SMALLEST_BAND` values, so only the last may hold fewer.
    """
    bands, band, held = {}, 0, 0
    for amount, count in sorted(Counter(amounts).items()):
        if held >= SMALLEST_BAND:
            band, held = band + 1, 0
        bands[amount] = band
        held += count
    return bands
