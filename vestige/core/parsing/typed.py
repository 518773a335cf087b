"""Reads a date or a time that someone typed: ISO 8601, "yesterday 3pm", "15:00" or "tuesday"."""

import datetime as dt
import re

from vestige.core.errors import Refused
from vestige.core.moments import Moment, parse_moment, parse_zone
from vestige.core.parsing.clock import clock_times
from vestige.core.parsing.days import DAY_BEGINS, named_day
from vestige.core.parsing.numerals import with_digits

_ISO = re.compile(r"\s*\d{4}(?:-|\d{4}|W)", re.IGNORECASE)
_FILLER = re.compile(r"\b(?:on|at|about|around|by|the)\b|[, ]+")
_WITH_YEAR = re.compile(r",? (?P<year>(?:19|2[01])\d\d)\b")


def typed_moment(text: str, now: dt.datetime) -> Moment:
    """Parse a typed date, time or both, or refuse it. A day alone has no time.

    A weekday is the latest one. A time alone is today's, or yesterday's if today's is yet to come.
    """
    moment = _parse(text, now, now.date(), now.tzinfo or dt.UTC)
    alone = not _ISO.match(text) and not named_day(with_digits(f"on {text}"), now.date(), -1)
    if alone and moment.at and moment.at > now:  # "23:00", typed in the morning
        return _parse(text, now, now.date() - dt.timedelta(1), now.tzinfo or dt.UTC)
    return moment


def moved_moment(moment: Moment, text: str, now: dt.datetime) -> Moment:
    """Parse a new time for an entry, in the zone where it was made. A time alone keeps its day."""
    try:
        there = parse_zone(moment.zone)
    except Refused:  # only its offset is known
        there = (moment.at and moment.at.tzinfo) or dt.UTC
    return _parse(text, now, moment.date, there)


def typed_date(text: str, today: dt.date, *, ahead: bool = False) -> dt.date:
    """Parse a typed day, or refuse it. A time alone means today.

    A weekday or a date with no year is the latest one or, with `ahead`, the next.
    """
    if _ISO.match(text):
        return parse_moment(text, dt.UTC).date
    date, _ = _day_and_time(text, today, 1 if ahead else -1)
    return date or today


def typed_time(text: str) -> dt.time:
    """Parse a typed time of day. With minutes and no am or pm, it is on the 24-hour clock.

    Refuse anything else, and a time such as "3" that could be in either half of the day.
    """
    words = with_digits(text[:80])
    found = next(clock_times(words, bare=True), None)
    if found is None or _FILLER.sub("", words[: found.start] + words[found.end :]):
        raise Refused("errors.bad_time", text=text[:40])
    if found.certain:
        return found.readings[0]
    if not (written := re.search(r"(\d+)[:.h]?\d\d", words)):
        raise Refused("errors.am_or_pm", text=text[:40])
    return found.readings[written[1] == "12"]


def _parse(text: str, now: dt.datetime, usual: dt.date, zone: dt.tzinfo) -> Moment:
    """Parse ISO text, "now" or a day and time in words. With no day, it is `usual`."""
    if _ISO.match(text):
        return parse_moment(text, zone)
    if text.strip().lower() == "now":
        return Moment.of(now)
    date, time = _day_and_time(text, now.date(), -1)
    written = f"{date or usual}" if time is None else f"{date or usual}T{time}"
    return parse_moment(written, zone)


def _day_and_time(
    text: str, today: dt.date, direction: int
) -> tuple[dt.date | None, dt.time | None]:
    """Split typed words into a day and a time, and refuse them if anything else is left."""
    words = f"on {with_digits(text[:80])}"
    if (year := _WITH_YEAR.search(words)) and re.search("[a-z]{3}", words[: year.start()]):
        today, direction = dt.date(int(year["year"]), 12, 31), -1
        words = words.replace(year[0], "")
    day = named_day(words, today, direction)
    rest = f"{words[: day.start]} {words[day.end :]}" if day else words
    if day and not _FILLER.sub("", rest):
        return day.date, None
    if not any(clock_times(rest, bare=True)):
        raise Refused("errors.bad_typed_date", text=text[:40])
    try:
        time = typed_time(rest)
    except Refused:
        raise Refused("errors.bad_typed_date", text=text[:40]) from None
    past_midnight = day and day.night and time.hour < DAY_BEGINS
    return day.date + dt.timedelta(bool(past_midnight)) if day else None, time
