"""When an entry was made, as the person saw it on their own clock."""

import datetime as dt
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from msgspec import Struct

from vestige.core.errors import Refused
from vestige.wording import lookup

YEARS = range(1900, 2200)


class Moment(Struct, frozen=True, gc=False):
    """A local date and, if known, the instant with the offset in force there and then.

    The offset is kept, so neither travel nor a change to the zone's rules moves an old entry.
    """

    date: dt.date
    at: dt.datetime | None
    zone: str

    @classmethod
    def of(cls, at: dt.datetime) -> "Moment":
        """Make a moment from an aware datetime, in that datetime's own zone."""
        fixed = dt.timezone(at.utcoffset() or dt.timedelta())
        return cls(at.date(), at.replace(tzinfo=fixed, fold=0), str(at.tzinfo))

    @property
    def instant(self) -> float:
        """Seconds since 1970, for ordering. A date alone sorts at its noon, in UTC."""
        return (self.at or dt.datetime.combine(self.date, dt.time(12), dt.UTC)).timestamp()

    def isoformat(self) -> str:
        """Format as ISO 8601: the date alone, if the time isn't known."""
        return self.at.isoformat(timespec="seconds") if self.at else self.date.isoformat()


def parse_zone(name: str) -> dt.tzinfo:
    """Look up a time zone by its IANA name, or refuse it."""
    try:
        return ZoneInfo(name.strip())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise Refused("errors.bad_zone", zone=name) from None


def parse_moment(text: str, local: dt.tzinfo, zone: dt.tzinfo | None = None) -> Moment:
    """Parse ISO 8601 as a moment in `zone`, or else in `local`. A date alone has no time of day.

    With no `zone`, an offset that `local` doesn't have is the writer's own clock, and is kept; "Z"
    isn't. A time that a clock change skipped moves forward. Refuse bad text or a year out of range.
    """
    written = text.strip().upper()
    try:
        at = dt.datetime.fromisoformat(written)
    except ValueError:
        raise Refused("errors.bad_date", text=text) from None
    if at.year not in YEARS:
        raise Refused("errors.bad_year", text=text, first=YEARS[0], last=YEARS[-1])
    home = zone or local
    if len(written) <= len("2027-01-05"):
        return Moment(at.date(), None, str(home))
    if at.tzinfo is None:
        at = at.replace(tzinfo=home)
    at_home = at.astimezone(dt.UTC).astimezone(home)
    elsewhere = at.tzinfo is not home and at.utcoffset() != at_home.utcoffset()
    return Moment.of(at if elsewhere and not zone and not written.endswith("Z") else at_home)


def weekday_name(date: dt.date) -> str:
    """Return the name of a date's weekday, for display."""
    name: str = lookup("names.weekdays")[date.weekday()]
    return name


def short_date(date: dt.date, today: dt.date) -> str:
    """Format a date as "5 Jan", with the year if it is 180 days or more from today."""
    day = f"{date.day} {lookup('names.months')[date.month - 1]}"
    return day if abs((today - date).days) < 180 else f"{day} {date.year}"


def full_date(date: dt.date) -> str:
    """Word a date with its year, even if that is this year."""
    return f"{short_date(date, date)} {date.year}"
