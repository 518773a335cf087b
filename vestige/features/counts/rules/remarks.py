"""What a count says of itself, in every interface."""

import datetime as dt

from vestige.core.moments import short_date
from vestige.features.counts.rules.census import Census, RowTally
from vestige.wording import amount, say


def coverage(census: Census) -> str:
    """Return a sentence on how many entries a count covered, and which it left out."""
    gaps = [say(f"counts.gaps.{gap}", count=n) for gap, n in census.left_out.items() if n]
    entries = amount(census.entries, "entry")
    return say(
        f"counts.{'coverage' if gaps else 'complete'}", entries=entries, gaps=", ".join(gaps)
    )


def why_empty(kind: str, min_support: int) -> str:
    """Return a sentence on what a count needs before it has any rows."""
    needed = {"entries": amount(min_support, "entry"), "days": amount(min_support, "day")}
    return say(f"counts.kinds.{kind}.empty", **needed)


def weeks_compared(census: Census, today: dt.date) -> str:
    """Return a sentence on which weeks a trend compares."""
    if len(weeks := census.weeks) < 2:
        return say("counts.one_week")
    first, last = short_date(weeks[0], today), short_date(weeks[-1] + dt.timedelta(6), today)
    return say("counts.compared", weeks=amount(len(weeks) // 2, "week"), first=first, last=last)


def entries_and_days(tally: RowTally) -> str:
    """Return a row's size in words: how many entries, on how many days."""
    entries, days = amount(len(tally.entries), "entry"), amount(tally.days, "day")
    return say("counts.extent", entries=entries, days=days)
