"""A comparison that the person asks for, and whether its difference could be chance."""

from vestige.core.days.factors import TAG_PREFIX, label_of, tag_of
from vestige.core.errors import Refused
from vestige.core.patterns.across_days.calendar import Calendar
from vestige.core.patterns.across_days.changes import split_at_date
from vestige.core.patterns.across_days.links import split_by_factor
from vestige.core.patterns.across_days.split import DaySplit
from vestige.core.patterns.counting import ENOUGH
from vestige.core.patterns.identity import Direction, PatternKey
from vestige.core.patterns.pattern import Standing
from vestige.core.reading.readings import Label
from vestige.core.words import tag_key
from vestige.wording import say

CLEAR_WHEN_ASKED = 0.02  # two-sided. Nothing else was tried, but people ask more than once


def answer(calendar: Calendar, label: Label, key: PatternKey) -> tuple[DaySplit, Standing, str]:
    """Compare a label across the key's factor or date, in whichever direction it leans.

    Return the comparison, its standing, and a sentence that gives the standing. No allowance is
    made for other tests. Raise `Refused` if the factor is the label itself on the same day.
    """
    if label_of(key.factor) is label and not key.lag:
        raise Refused("days.errors.itself", label=label.shown)
    splits = (_split(calendar, label, key, direction) for direction in Direction)
    split, standing = min(splits, key=lambda split: split.chance), Standing.COULD_BE_CHANCE
    if min(split.inside.of, split.outside.of) < ENOUGH:
        verdict = "too_few"
    elif 2 * split.chance > CLEAR_WHEN_ASKED:
        verdict = "could_be_chance"
    elif 2 * split.among_like_days() > CLEAR_WHEN_ASKED:
        verdict = "runs" if key.since else "explained"
    else:
        verdict, standing = "clear", Standing.CLEAR
    return split, standing, say(f"days.verdicts.{verdict}")


def _split(calendar: Calendar, label: Label, key: PatternKey, direction: Direction) -> DaySplit:
    """Divide the days in two, by the date or the factor that a pattern's key names."""
    if key.since:
        return split_at_date(calendar, label, key.since, direction)
    factor = key.factor or ""
    if tag := tag_of(factor):  # the diary may spell it another way
        spelled = (known for known in calendar.window.by_tag if tag_key(known) == tag_key(tag))
        factor = TAG_PREFIX + next(spelled, tag)
    return split_by_factor(calendar, label, factor, key.lag or 0, direction)
