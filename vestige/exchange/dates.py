"""Dates and clock times as people and their apps write them."""

import datetime as dt
import re
from collections.abc import Iterable

from vestige.core.errors import Refused
from vestige.core.moments import Moment, parse_moment
from vestige.wording import lookup

TIME = (
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?:\s*(?P<half>[AaPp])\.?\s?[Mm]\b\.?)?"
)

_MONTHS = [month.lower() for month in lookup("names.months")]
_YEAR, _GAP = r"(?P<year>(?:19|20|21)\d\d)", r"[-_./, ]+"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
*_PLAIN, _EITHER = (
    re.compile(rf"(?<!\d){form}", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-_./ 年](?P<month>\d\d?)[-_./ 月]{_DAY}(?!\d)",
        rf"{_YEAR}(?P<month>0\d|1[012])(?P<day>[0-3]\d)(?=(?:\d\d){{0,3}}(?!\d))",
        rf"{_YEAR}{_GAP}{_NAME}{_GAP}{_DAY}(?!\d)",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}(?!\d)",
        rf"(?<![a-z]){_NAME}{_GAP}{_DAY}{_GAP}{_YEAR}(?!\d)",
        rf"(?P<day>\d\d?)(?P<gap>[-_./])(?P<month>\d\d?)(?P=gap){_YEAR}(?!\d)",
    )
)


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Infer from these dates whether 01/02/2024 has the day first. None if they don't say."""
    found = [match for text in texts if (match := _EITHER.search(text))]
    days, months = (any(int(match[part]) > 12 for match in found) for part in ("day", "month"))
    return None if days == months else days


def find_date(text: str, day_first: bool | None = None) -> tuple[dt.date, str] | None:
    """Return the date in a text and the text after it, or None. An ambiguous date is refused."""
    match = next(filter(None, (form.search(text) for form in (*_PLAIN, _EITHER))), None)
    if match is None:
        return None
    name = match["month"].lower()
    day, month = int(match["day"]), int(name) if name.isdigit() else _MONTHS.index(name) + 1
    if match.re is _EITHER:
        if day_first is None and day != month and max(day, month) <= 12:
            raise Refused("imports.why.ambiguous_date", text=match[0])
        if month > 12 or (day_first is False and day <= 12):
            day, month = month, day
    try:
        return dt.date(int(match["year"]), month, day), text[match.end() :]
    except ValueError:
        raise Refused("errors.bad_date", text=match[0]) from None


def parse_time(text: str) -> dt.time:
    """Parse a time on the 12-hour or 24-hour clock, or refuse it."""
    if match := re.fullmatch(TIME, text.strip()):
        hour, minute, second = (int(match[part] or 0) for part in ("hour", "minute", "second"))
        if match["half"] and hour <= 12:
            hour = hour % 12 + (12 if match["half"] in "Pp" else 0)
        if hour < 24 and minute < 60 and second < 60:
            return dt.time(hour, minute, second)
    raise Refused("imports.why.bad_time", text=text[:40])


def to_iso(date: str, time: str, day_first: bool | None = None) -> str:
    """Convert a written date, and perhaps a time, to ISO 8601 with no offset."""
    if not (found := find_date(date, day_first)):
        raise Refused("errors.bad_date", text=date[:40])
    return f"{found[0]}T{parse_time(time)}" if time.strip() else f"{found[0]}"


def from_unix_microseconds(microseconds: int, zone: dt.tzinfo) -> Moment:
    """Convert a Unix time in microseconds to a moment in the given zone."""
    try:
        at = dt.datetime(1970, 1, 1, tzinfo=dt.UTC) + dt.timedelta(microseconds=microseconds)
    except OverflowError:
        raise Refused("errors.bad_date", text=str(microseconds)[:40]) from None
    return parse_moment(at.isoformat(), zone, zone)
