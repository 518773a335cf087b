"""Whether a label's stated times bunch: by the clock, or counted from the dose."""

import datetime as dt
from collections.abc import Sequence

from vestige.core.days.day import Day, minute_of_day
from vestige.core.days.medicine import medicine_words
from vestige.core.patterns.across_days.calendar import Calendar
from vestige.core.patterns.across_days.split import DaySplit, SplitDay
from vestige.core.patterns.chance.budget import LinkTest
from vestige.core.patterns.chance.odds import binomial_at_least
from vestige.core.patterns.comparisons import Rate
from vestige.core.patterns.identity import TimedFrom
from vestige.core.patterns.links import Sides
from vestige.core.reading.readings import Label
from vestige.wording import amount, say

TIMES_NEEDED = 5
SPAN_HOURS = (1, 2)
SPREAD_HOURS = 12  # with no bunching, times are taken to fall evenly over this many
MOST = 0.6  # a span with a smaller share of the times isn't worth a claim, however sure


def split_by_time(calendar: Calendar, label: Label, start: TimedFrom) -> DaySplit | None:
    """Split a label's days by whether its stated time is in the span where times bunch most.

    The span is one or two hours, by the clock or after a dose. A day gives one time, its first, and
    never the time at which an entry was made. Return None if under five days give one.
    """
    timed = [
        found for date in calendar.dates if (found := _timed(calendar.days[date], label, start))
    ]
    if len(timed) < TIMES_NEEDED:
        return None
    chance, first, last = _tightest_span([minutes for minutes, _ in timed])
    days = [
        SplitDay(
            day.date, 60 * first <= minutes <= 60 * last, day.label_entries, day.factor_entries
        )
        for minutes, day in timed
    ]
    bearing = [day for day in days if day.inside]
    if start is TimedFrom.CLOCK:
        span = say("days.timing.clock", first=dt.time(first % 24), last=dt.time(last % 24))
    else:
        medicine = medicine_words(calendar.medicine)
        span = say("days.timing.dose", first=first, last=last, medicine=medicine)
    sides = Sides(say("days.timing.measure", label=label.shown), span, say("days.timing.others"))
    text = say(
        f"days.claims.timing_{start}",
        label=label.shown,
        span=span,
        hits=len(bearing),
        days=amount(len(days), "day"),
    )
    return DaySplit(
        LinkTest.TIMING,
        days,
        Rate(len(bearing), len(days)),
        Rate(len(days) - len(bearing), len(days)),
        sides,
        text,
        {entry for day in bearing for entry in (*day.label_entries, *day.factor_entries)},
        chance,
        lambda: chance,
    )


def _timed(day: Day, label: Label, start: TimedFrom) -> tuple[int, SplitDay] | None:
    """Return the minutes to the label's first stated time on a day, and that day's entries.

    They run from midnight, or from the last dose of the main medicine taken by then. Return None if
    no time was stated, or if a dose is needed and there is none.
    """
    episode = next((e for e in day.episodes if e.item.label is label and e.time_told), None)
    if episode is None or episode.item.time is None:
        return None
    minute = minute_of_day(episode.item.time)
    if start is TimedFrom.CLOCK:
        return minute, SplitDay(day.date, True, episode.entries)
    for dose in reversed(day.facts):
        time = dose.item.time if dose.of_medicine and dose.item.taken is not False else None
        if time is not None and (delay := minute - minute_of_day(time)) >= 0:
            return delay, SplitDay(day.date, True, episode.entries, dose.entries)
    return None


def _tightest_span(minutes: Sequence[int]) -> tuple[float, int, int]:
    """Return the p-value, first hour and last hour of the span in which times bunch most.

    Spans are one or two whole hours, both ends included. The p-value allows for rounded times and
    for the other spans tried, and is 1 if no span holds the share `MOST` of the times.
    """
    rounding = 1 if all(minute % 60 == 0 for minute in minutes) else 0.5
    spans = []
    for length in SPAN_HOURS:
        for first in range(max(min(minutes) // 60 - length, 0), max(minutes) // 60 + 1):
            held = sum(60 * first <= minute <= 60 * (first + length) for minute in minutes)
            chance = 1.0
            if held >= MOST * len(minutes):
                chance = binomial_at_least(held, len(minutes), (length + rounding) / SPREAD_HOURS)
            spans.append((chance, -held, -first, length))
    chance, _, latest, length = min(spans)
    return min(1.0, chance * SPREAD_HOURS * len(SPAN_HOURS)), -latest, length - latest
