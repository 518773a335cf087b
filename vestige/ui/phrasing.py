"""Dates, quotes and the engine's lines, as the app words them."""

import datetime as dt
import re
from itertools import filterfalse

from vestige.core.moments import Moment, short_date, weekday_name
from vestige.wording import say

_ADVICE = re.compile("`|add --")


def today() -> dt.date:
    """Return today's date in the local time zone."""
    return dt.datetime.now().astimezone().date()


def day(date: dt.date) -> str:
    """Word a date as today, yesterday, or a weekday with a short date."""
    if (ago := (today() - date).days) in (0, 1):
        return say("app.yesterday" if ago else "app.today")
    return f"{weekday_name(date)[:3]} {short_date(date, today())}"


def clock(moment: Moment) -> str:
    """Return a moment's time as HH:MM, or "" if it has only a date."""
    return f"{moment.at:%H:%M}" if moment.at else ""


def when(moment: Moment) -> str:
    """Word a moment as its day and, if known, its time."""
    return dotted(day(moment.date), clock(moment))


def local_time(instant: dt.datetime) -> str:
    """Word an instant as a day and time in the local time zone."""
    here = instant.astimezone()
    return dotted(day(here.date()), f"{here:%H:%M}")


def dotted(*parts: str | None) -> str:
    """Join the parts that aren't empty with " · "."""
    return " · ".join(filter(None, parts))


def quoted(words: str) -> str:
    """Put words in quotation marks, on one line."""
    return f"“{' '.join(words.split())}”"


def error_message(error: object) -> str:
    """Return an error's message without its advice to run a command, as the app has buttons."""
    first, *rest = re.split(r"(?<=\.) ", str(error))
    return " ".join([first, *filterfalse(_ADVICE.search, rest)])
