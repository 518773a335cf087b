"""Dates, quotes and the engine's lines, as the app words them."""

import datetime as dt
import re
from itertools import filterfalse

from vestige.core.moments import Moment, short_date, weekday_name
from vestige.wording import say

_ADVICE = re.compile("`|add --")


def today() -> dt.date:
    return dt.datetime.now().astimezone().date()


def day(date: dt.date) -> str:
    if (ago := (today() - date).days) in (0, 1):
        return say("app.yesterday" if ago else "app.today")
    return f"{weekday_name(date)[:3]} {short_date(date, today())}"


def clock(moment: Moment) -> str:
    return f"{moment.at:%H:%M}" if moment.at else ""


def when(moment: Moment) -> str:
    return dotted(day(moment.date), clock(moment))


def at(instant: dt.datetime) -> str:
    here = instant.astimezone()
    return dotted(day(here.date()), f"{here:%H:%M}")


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def quoted(words: str) -> str:
    return f"“{' '.join(words.split())}”"


def trouble(error: object) -> str:
    """An engine's line without its advice to run a command, for which the app has a button."""
    first, *rest = re.split(r"(?<=\.) ", str(error))
    return " ".join([first, *filterfalse(_ADVICE.search, rest)])
