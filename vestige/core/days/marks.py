"""What the user says of their days outside any entry: marked dates, and which medicine counts."""

import datetime as dt

from msgspec import Struct

from vestige.core.errors import Refused
from vestige.core.moments import YEARS
from vestige.core.words import kebab

MAX_NAME = 60


class MarkedDate(Struct, frozen=True):
    """A date, and the user's name for what changed on it."""

    date: dt.date
    name: str


class DayChoices(Struct, frozen=True):
    """The user's marks, oldest first, and the medicine that they chose, if any."""

    marks: tuple[MarkedDate, ...] = ()
    medicine: str | None = None


def checked_medicine(typed: str) -> str:
    """Return a medicine's name as doses spell it, or refuse it."""
    return checked_name(kebab(checked_name(typed)))


def checked_mark(mark: MarkedDate) -> MarkedDate:
    """Return a mark with its name tidied, or refuse one that can't be kept."""
    if mark.date.year not in YEARS:
        raise Refused("errors.bad_year", text=f"{mark.date}", first=YEARS[0], last=YEARS[-1])
    return MarkedDate(mark.date, checked_name(mark.name))


def checked_name(typed: str) -> str:
    """Return a name with its whitespace collapsed. Refuse one empty, too long or unprintable."""
    name = " ".join(typed.split())
    if not 0 < len(name) <= MAX_NAME or not name.replace("\u200d", "").isprintable():
        raise Refused("days.errors.bad_name", limit=MAX_NAME)
    return name
