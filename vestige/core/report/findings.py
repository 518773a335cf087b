"""The clear links across the days of any period, tested and ranked as the list's are."""

from collections.abc import Collection

from msgspec import Struct

from vestige.core.patterns.across_days.calendar import Calendar
from vestige.core.patterns.across_days.split import DaySplit
from vestige.core.patterns.across_days.tester import DayTester, split_for
from vestige.core.patterns.chance.budget import CLEAR
from vestige.core.patterns.identity import PatternKey
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.patterns.ranking import rank_patterns


class PeriodFinding(Struct, frozen=True):
    """A clear link, change or timing, with the days behind it."""

    key: PatternKey
    split: DaySplit


def period_findings(calendar: Calendar, dropped: Collection[str]) -> list[PeriodFinding]:
    """Test a period's links across days, and return all the clear ones, best first.

    Restatements and those whose ids are in `dropped` are left out. The calendar must have an entry.
    """
    tester, splits, patterns = DayTester(calendar), {}, []
    moment = next(iter(calendar.entries.values())).moment  # ranking looks at no date
    for signature in tester.promising:
        split = split_for(signature.key, calendar)
        if split and (link := tester.weigh(split)).chance <= CLEAR:
            splits[signature], entries = split, tuple(sorted(split.evidence))
            patterns.append(
                Pattern(
                    signature.id,
                    signature,
                    "",
                    Standing.CLEAR,
                    moment,
                    moment,
                    "",
                    entries,
                    link=link,
                )
            )
    return [
        PeriodFinding(pattern.signature.key, splits[pattern.signature])
        for pattern in rank_patterns(patterns)
        if pattern.stands and pattern.id not in dropped
    ]
