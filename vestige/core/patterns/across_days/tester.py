"""Finding the links across days that are worth keeping, and weighing them against chance."""

from collections import Counter, defaultdict
from functools import cache
from itertools import product

from vestige.core.patterns.across_days.calendar import Calendar
from vestige.core.patterns.across_days.changes import change_dates, split_at_date
from vestige.core.patterns.across_days.links import (
    directions,
    family,
    may_link,
    split_by_factor,
    tried_links,
)
from vestige.core.patterns.across_days.split import DaySplit, fisher
from vestige.core.patterns.across_days.timings import split_by_time
from vestige.core.patterns.chance.budget import ErrorBudget, LinkTest
from vestige.core.patterns.chance.odds import Trials, Urn
from vestige.core.patterns.comparisons import Rate, is_worth_a_claim
from vestige.core.patterns.counting import ENOUGH
from vestige.core.patterns.identity import Direction, PatternKey, PatternKind, Signature, TimedFrom
from vestige.core.patterns.links import Link
from vestige.core.patterns.window import NAMED
from vestige.core.reading.readings import Label

# The p-value at which a link is kept as a pattern, to be listed on request if it isn't clear.
WORTH_KEEPING = {
    LinkTest.LIKELY_FACT: 0.05,
    LinkTest.OTHER_FACT: 0.01,
    LinkTest.DAY_TAG: 0.005,
    LinkTest.DAY_LABEL: 0.01,
    LinkTest.CHANGE: 0.05,
    LinkTest.TIMING: 0.01,
}
_TIMED = tuple(label for label in NAMED if label is not Label.GOBLIN_HOURS)


def split_for(key: PatternKey, calendar: Calendar) -> DaySplit | None:
    """Make the comparison that a pattern's key names: by time, by date or by factor.

    Return None if it isn't a link across days, or if this calendar doesn't allow it: too few stated
    times, a date that `change_dates` lacks, or a link that `may_link` refuses.
    """
    if key.label is None or key.label not in NAMED:
        return None
    if key.timed_from:
        return split_by_time(calendar, key.label, key.timed_from)
    if key.since and key.direction and key.since in change_dates(calendar):
        return split_at_date(calendar, key.label, key.since, key.direction)
    lag = key.lag or 0
    if key.factor and key.direction and may_link(key.label, key.factor, lag, calendar):
        return split_by_factor(calendar, key.label, key.factor, lag, key.direction)
    return None


class DayTester:
    """Tries every link across the days of one calendar."""

    def __init__(self, calendar: Calendar) -> None:
        self._calendar = calendar
        self._tried: dict[LinkTest, Counter[tuple[Urn, int]]] = defaultdict(Counter)
        self._timings = 0
        self._trials = cache(lambda test: Trials(self._tried[test].elements()))
        self.promising: list[Signature] = []
        self._try_links()
        self._try_changes()
        self._try_timings()
        busy = {*self._tried, *([LinkTest.TIMING] if self._timings else [])}
        self.budget = ErrorBudget(idle=WORTH_KEEPING.keys() - busy)

    def weigh(self, split: DaySplit) -> Link:
        """Return a comparison as a link, its p-value corrected for all the tests that were tried.

        The link's chance is 1 if its two rates are close, a side has under three days, or it
        plainly could be chance.
        """

        def any_as_rare(chance: float) -> float:
            if split.test is LinkTest.TIMING:
                return chance * self._timings
            return self._trials(split.test).any_as_rare(chance)

        inside, outside, chance = split.inside, split.outside, 1.0
        gap = is_worth_a_claim(inside, outside) or is_worth_a_claim(outside, inside)
        if gap and min(inside.of, outside.of) >= ENOUGH:
            chance = self.budget.corrected(
                split.test, split.chance, any_as_rare, split.among_like_days
            )
        return Link(split.test, inside, outside, chance, sides=split.sides)

    def _try_links(self) -> None:
        """Test each factor against each label, and add the promising links to `promising`."""
        for link in tried_links(self._calendar):
            for direction in directions(link.factor, link.lag):
                test = family(link.factor, link.lag, direction)
                if self._try(test, link.inside, link.outside, direction):
                    key = PatternKey(
                        link.label, factor=link.factor, lag=link.lag, direction=direction
                    )
                    self.promising.append(Signature(PatternKind.DAY_LINK, key))

    def _try_changes(self) -> None:
        """Test each label before and after each date of change, adding to `promising`."""
        calendar = self._calendar
        for since, label, direction in product(change_dates(calendar), NAMED, Direction):
            split = split_at_date(calendar, label, since, direction)
            if self._try(LinkTest.CHANGE, split.inside, split.outside, direction):
                key = PatternKey(label, since=since, direction=direction)
                self.promising.append(Signature(PatternKind.CHANGE, key))

    def _try_timings(self) -> None:
        """Test whether each label's stated times bunch, adding to `promising`.

        Each is tried by the clock and from the dose. Goblin Hours is left out.
        """
        for label, start in product(_TIMED, TimedFrom):
            if split := split_by_time(self._calendar, label, start):
                self._timings += 1
                if split.chance <= WORTH_KEEPING[LinkTest.TIMING]:
                    key = PatternKey(label, timed_from=start)
                    self.promising.append(Signature(PatternKind.TIMING, key))

    def _try(self, test: LinkTest, inside: Rate, outside: Rate, direction: Direction) -> bool:
        """Count a test as tried, and return whether its p-value is small enough to keep."""
        urn = Urn(inside.of + outside.of, inside.hits + outside.hits)
        self._tried[test][urn if direction is Direction.MORE else urn.inverted, inside.of] += 1
        return fisher(inside, outside, direction) <= WORTH_KEEPING[test]
