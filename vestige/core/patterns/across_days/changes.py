"""A label since a date, against before it."""

import datetime as dt
from collections.abc import Sequence
from statistics import fmean

from vestige.core.days.medicine import LASTING, medicine_words
from vestige.core.moments import short_date
from vestige.core.patterns.across_days.calendar import Calendar
from vestige.core.patterns.across_days.split import DaySplit, SplitDay, fisher, rates
from vestige.core.patterns.chance.budget import LinkTest
from vestige.core.patterns.comparisons import Rate
from vestige.core.patterns.counting import ENOUGH
from vestige.core.patterns.identity import Direction
from vestige.core.patterns.links import Sides
from vestige.core.patterns.window import NAMED
from vestige.core.reading.readings import Label
from vestige.wording import amount, say

DAYS_EACH_SIDE = 7
RUN_DAYS = 7  # days further apart than this are taken to be unrelated


def change_dates(calendar: Calendar) -> list[dt.date]:
    """Return the marked dates and changes of dose that have enough days on each side."""
    days = calendar.dates
    dates = {mark.date for mark in calendar.marks} | {each.date for each in calendar.dose_changes}
    if len(days) < 2 * DAYS_EACH_SIDE:
        return []
    return sorted(d for d in dates if days[DAYS_EACH_SIDE - 1] < d <= days[-DAYS_EACH_SIDE])


def split_at_date(
    calendar: Calendar, label: Label, since: dt.date, direction: Direction
) -> DaySplit:
    """Compare a label's days from a date on, which are the inside, against those before it."""
    days = _days(calendar, label, since)
    inside, outside = rates(days)
    evidence: set[str] = set()
    for day in days:
        if day.inside == (direction is Direction.MORE):
            evidence.update(day.label_entries)
        elif not day.label_entries:
            evidence.add(calendar.days[day.date].entries[0])

    def allowing_for_runs() -> float:
        # Bad spells show in other labels too. Twelve weeks understate them, so it counts twice.
        seen = (each for each in NAMED if len(calendar.labels[each]) >= ENOUGH)
        effects = [design_effect(_days(calendar, each, since)) for each in seen]
        effect = max(design_effect(days), fmean(effects or [1])) ** 2
        return fisher(_shrunk(inside, effect), _shrunk(outside, effect), direction)

    date = short_date(since, calendar.until)
    sides = Sides(
        say("days.measure", label=label.shown),
        say("days.change.since", date=date),
        say("days.change.before", date=date),
    )
    text = say(
        "days.claims.change",
        label=label.shown,
        before=outside.hits,
        days=amount(outside.of, "day"),
        date=date,
        what=_what_changed(calendar, since),
        since=inside,
    )
    chance = fisher(inside, outside, direction)
    return DaySplit(
        LinkTest.CHANGE, days, inside, outside, sides, text, evidence, chance, allowing_for_runs
    )


def _days(calendar: Calendar, label: Label, since: dt.date) -> list[SplitDay]:
    labelled = calendar.labels[label]
    return [SplitDay(date, date >= since, labelled.get(date, ())) for date in calendar.dates]


def design_effect(days: Sequence[SplitDay]) -> float:
    """Return how many of these days are worth one independent day, as labels come in runs.

    It is the Newey-West variance of the days about their own side's rate, over the plain variance,
    and at least 1.
    """
    inside, outside = (rate.hits / max(rate.of, 1) for rate in rates(days))
    residuals = {
        day.date.toordinal(): bool(day.label_entries) - (inside if day.inside else outside)
        for day in days
    }
    plain = sum(residual**2 for residual in residuals.values())
    shared = sum(
        (1 - lag / (RUN_DAYS + 1)) * residual * residuals.get(day + lag, 0)
        for day, residual in residuals.items()
        for lag in range(1, RUN_DAYS + 1)
    )
    return max(1.0, 1 + 2 * shared / plain) if plain else 1.0


def _shrunk(rate: Rate, effect: float) -> Rate:
    """Scale a count down to its effective size (Rao and Scott, 1992)."""
    return Rate(round(rate.hits / effect), round(rate.of / effect))


def _what_changed(calendar: Calendar, date: dt.date) -> str:
    """Word the user's marks and the dose changes on a date, to follow it in a sentence.

    Return an empty string if there are none.
    """
    medicine = medicine_words(calendar.medicine)
    marks = (say("days.change.mark", name=m.name) for m in calendar.marks if m.date == date)
    doses = (
        say(
            f"days.change.{'dose' if date - change.old_until <= LASTING else 'dose_by_then'}",
            medicine=medicine,
            dose=change,
        )
        for change in calendar.dose_changes
        if change.date == date
    )
    return "".join((*marks, *doses))
