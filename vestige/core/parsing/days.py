"""Finds the day that words are about, looking back or ahead from the day they were said."""

import datetime as dt
import re
from collections.abc import Iterator

from msgspec import Struct

from vestige.core.moments import Moment

DAY_BEGINS = 5  # before this hour, people still speak of the day that is ending

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_NIGHT = r"(?:night|nite|nigth)"
_DAY = re.compile(
    r"\b(?:(?P<today>to?day|2day|to?nite|tonight|2nite|"
    r"this (?:morning|morn|am|afternoon|arvo|evening|eve|pm)|eod|end of (?:the )?day)"
    rf"|(?P<before>(?:day before yesterday|(?P<night2>{_NIGHT} before last)))"
    rf"|(?P<yesterday>yesterday|yday|ystrday|y'day|yest|yesty|(?P<night1>last ?(?:{_NIGHT}"
    rf"|evening)))"
    r"|(?P<after>day after (?:tomorrow|tmrw))"
    r"|(?P<tomorrow>(?:to?|2)m+[oa]?r+o?w?|tmw|tomoz|tomo)"
    rf"|(?P<ago>\d\d?) (?:days?|(?P<nights>{_NIGHT}s?)) ago"
    r"|in (?P<ahead>\d\d?|a) (?P<unit>day|week)s?"
    r"|(?:(?P<which>last|next) )?(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|mon|tues?|weds?|thur?s?|fri|(?:(?<=on )|(?<=by )|(?<=next ))(?:sat|sun)|(?<!the )(?:sat"
    r"|sun)$|^(?:sat|sun)(?= i\b| nite))(?P<week> (?:next|last) week)?"
    rf"|(?P<date>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})"
    rf"|(?P<month2>{_MONTH}) (?:the )?(?P<date2>\d\d?)(?:st|nd|rd|th)?"
    r"|(?:(?<=on )|(?<=by )|(?<=for )|(?<=before ))the (?P<date3>\d\d?)(?:st|nd|rd|th)"
    r"(?! (?:floor|time|try|attempt|go)))"
    rf"(?P<owner>'s|(?<=day)s(?= (?:dose|pill|meds)))?\b(?P<night> {_NIGHT})?"
)
# "Friday's deadline" and "the talk for Friday" name a thing, and don't date what is told of it.
_ABOUT = re.compile(
    r"\b(?:for|due|about|until|till?|by|before|from|than|like|every|said|since|to|"
    r"(?<!all )(?<!most )(?<!whole )(?<!much )(?<!half )(?<!rest )of)(?: on)? $"
)
_LONG_AGO = re.compile(
    r"(?<!since )(?<!from )(?<!than )(?<!about )(?<!of )(?<!the )"
    r"\b(?:last (?:week|weekend|month|year)|(?:weeks?|months?|years?) ago|the other (?:day|night))"
    r"\b(?!')"
)
_TELLING = r"(?:told|promised|said|assured|swore|agreed)"
_WILL = re.compile(r"\b(?:i'?d|i'?ll|would|will|she'?d|he'?d|they'?d)\b")


class DayWords(Struct, frozen=True):
    """A day that a text names, and where."""

    date: dt.date
    night: bool  # it names the night that began on that day
    owns: bool  # as in "Friday's run"
    start: int
    end: int


def speaking_day(moment: Moment) -> dt.date:
    """Return the day that "today" means in an entry: in the small hours, the one that is ending."""
    return moment.date - dt.timedelta(bool(moment.at and moment.at.hour < DAY_BEGINS))


def past_days(words: str, today: dt.date) -> Iterator[DayWords]:
    """Yield each day, up to today, on which a text from `with_digits` says something happened."""
    for found in _DAY.finditer(words):
        before = words[: found.start()]
        in_quotes = sum(map(before.count, '"“”')) % 2
        if in_quotes or (_ABOUT.search(before) and not found["owner"]):
            continue
        if (date := _date_of(found, today, -1)) and date <= today:
            yield DayWords(date, _names_a_night(found), bool(found["owner"]), *found.span())


def is_long_ago(words: str) -> bool:
    """Whether a text puts something on a past day that it doesn't name, such as "last week"."""
    return bool(_LONG_AGO.search(words))


def due_day(words: str, today: dt.date) -> dt.date | None:
    """Return the day, from today on, by which a promise's words say that it is due, or None.

    The day on which it was made doesn't count. Of several the first is taken, but "today" gives way
    to another, and a possessive such as "Friday's" to any.
    """
    due = [
        (not found["owner"], not found["today"], date)
        for found in _DAY.finditer(words)
        if (date := _date_of(found, today, 1)) and date >= today and not _dates_the_telling(found)
    ]
    return max(due, key=lambda each: each[:2])[2] if due else None


def _dates_the_telling(found: re.Match[str]) -> bool:
    """Whether a day is when a promise was made: "on Monday I told Sam", "told Sam today I'd"."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    if found["tomorrow"] or _WILL.search(before):
        return False
    if before in ("", "on "):
        return bool(re.match(rf",? (?:i )?{_TELLING}", after) and _WILL.search(after))
    told = re.search(_TELLING, before) and not re.search(r"\b(?:that|for|by)\b|[,:]", before)
    return bool(told and _WILL.search(after))


def named_day(words: str, today: dt.date, direction: int) -> DayWords | None:
    """Return the first day that a text names, looking back (`direction` -1) or ahead (1)."""
    found = _DAY.search(words)
    date = found and _date_of(found, today, direction)
    return DayWords(date, _names_a_night(found), False, *found.span()) if found and date else None


def _names_a_night(found: re.Match[str]) -> bool:
    """Whether a match names the night that began on its day, as "two nights ago" does."""
    return any(found[name] for name in ("night", "night1", "night2", "nights"))


def _date_of(found: re.Match[str], today: dt.date, direction: int) -> dt.date | None:
    """Return the date that a match names, or None if there is no such day within a year.

    A bare weekday or day of the month is the latest one if `direction` is -1, and the next if 1.
    """
    offsets = {"today": 0, "yesterday": -1, "before": -2, "tomorrow": 1, "after": 2}
    for name, days in offsets.items():
        if found[name]:
            return today + dt.timedelta(days)
    if found["ago"]:
        return today - dt.timedelta(int(found["ago"]))
    if ahead := found["ahead"]:
        count = 1 if ahead == "a" else int(ahead)
        return today + dt.timedelta(count * (7 if found["unit"] == "week" else 1))
    if found["weekday"]:
        return _weekday(found, today, direction)
    day, month = int(found["date"] or found["date2"] or found["date3"]), None
    if name := found["month"] or found["month2"]:
        month = _MONTHS.index(name[:3]) + 1
    dates = (today + dt.timedelta(direction * days) for days in range(366))
    return next((d for d in dates if d.day == day and month in (None, d.month)), None)


def _weekday(found: re.Match[str], today: dt.date, direction: int) -> dt.date:
    """Return the date of a matched weekday. A bare one is ahead if `direction` > 0, else past."""
    ahead = _WEEKDAYS.index(found["weekday"][:3]) - today.weekday()
    which = found["which"] or (found["week"] or "").strip()[:4]
    if which == "next" or found["week"]:
        return today + dt.timedelta(ahead + (7 if which == "next" else -7))
    if which == "last":
        return today - dt.timedelta(-ahead % 7 or 7)
    return (
        today + dt.timedelta(ahead % 7 or 7) if direction > 0 else today - dt.timedelta(-ahead % 7)
    )
