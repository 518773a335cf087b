"""Calls that list days, compare them, mark a date and choose the medicine."""

import datetime as dt

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.days.day import Day
from vestige.core.days.marks import MarkedDate
from vestige.core.days.medicine import DoseChange, Medicines
from vestige.core.patterns.across_days.evidence import EvidenceDay
from vestige.core.patterns.comparisons import Rate
from vestige.core.patterns.identity import PatternKey
from vestige.core.patterns.links import Sides
from vestige.core.patterns.pattern import Standing


class DayList(Struct, frozen=True):
    """A period's days, oldest first, with what changed during it."""

    days: list[Day]
    medicine: str | None  # the one that "my meds" means
    marks: list[MarkedDate]
    dose_changes: list[DoseChange]
    first_day: dt.date | None  # of the whole diary, to know how far back a view can go


class DayComparison(Struct, frozen=True):
    """The answer to a comparison. Around a date, the inside is the days since."""

    key: PatternKey  # what was asked; it has no direction
    text: str
    standing: Standing
    verdict: str  # the standing, in a sentence
    inside: Rate
    outside: Rate
    sides: Sides
    entries: list[str]  # those that tell of the label or the factor, oldest first
    days: list[EvidenceDay]  # oldest first


class ListDays(Call[DayList], frozen=True):
    """List each day that has an entry or is told of in one. With no dates, the whole diary's."""

    since: str | None = None
    until: str | None = None


class Compare(Call[DayComparison], frozen=True):
    """Compare a label with a `factor`, or before and since the date `around`.

    A factor is one of `FactFactor`, "tag:NAME" or "label:ID". With no dates, it covers the whole
    diary. Nothing is written.
    """

    label: str
    factor: str | None = None
    next_day: bool = False
    around: str | None = None
    since: str | None = None
    until: str | None = None
    latest_days: int | None = None  # return only so many days, of those with the label or factor
    uneventful: bool = False  # those with neither are among the latest days too


class ListMarks(Call[list[MarkedDate]], frozen=True):
    """List the marked dates, oldest first."""


class AddMark(Call[MarkedDate], frozen=True):
    """Mark a date on which something changed, so that the days before and since are compared."""

    date: str
    name: str


class RemoveMark(Call[None], frozen=True):
    """Remove a date's marks, or only the one with this name."""

    date: str
    name: str | None = None


class GetMedicines(Call[Medicines], frozen=True):
    """List the medicines that the last 90 days name, and the one that findings are about."""


class ChooseMedicine(Call[Medicines], frozen=True):
    """Choose the medicine that findings are about. With None, it is the one most often named."""

    name: str | None
