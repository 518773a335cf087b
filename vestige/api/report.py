"""Calls that make the page for a doctor or coach, and save it as a PDF."""

import datetime as dt

from msgspec import Struct

from vestige.api.call import Call
from vestige.core.patterns.window import WINDOW_DAYS
from vestige.core.report.offers import ReportOffers
from vestige.core.report.sheets import ReportSheet
from vestige.core.report.summary import ReportPicks


class Report(Struct, frozen=True):
    """The page, ready to show or save, and what else could be chosen for it."""

    sheets: list[ReportSheet]
    words: list[str]  # its sentences and its table, in reading order
    since: dt.date
    until: dt.date
    around: dt.date | None
    turning_points: list[dt.date]  # the marked dates and changes of dose inside the period
    offers: ReportOffers


class MakeReport(Call[Report], frozen=True):
    """Lay out the page. Nothing is written.

    The period ends on `until` or else the latest entry, and starts on `since` or else `days`
    before its end. It is split at `around`, or else at its latest change of dose or marked date.
    """

    since: str | None = None
    until: str | None = None
    around: str | None = None
    days: int = WINDOW_DAYS
    picks: ReportPicks = ReportPicks()


class SaveReport(Call[str], frozen=True):
    """Write sheets as a PDF, and return its path. In a folder, the file gets a new name."""

    sheets: list[ReportSheet]
    path: str
    overwrite: bool = False
