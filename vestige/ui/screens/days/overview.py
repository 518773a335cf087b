"""The Days view: a row a day, with its sleep, doses, exercise and episodes, by week or month."""

import datetime as dt
from calendar import monthrange
from collections.abc import Iterator
from functools import partial
from itertools import groupby

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.days import DayList, ListDays
from vestige.api.entries import History
from vestige.core.days.day import Day
from vestige.core.days.medicine import medicine_words
from vestige.core.items.chips import chip_words
from vestige.core.moments import short_date
from vestige.ui import theme
from vestige.ui.charts.day_clock import clock_axis, clock_legend, clock_row
from vestige.ui.parts.date_picker import pick_date
from vestige.ui.phrasing import dotted, today
from vestige.ui.screens.days.compare import CompareScreen
from vestige.ui.screens.days.day import DayScreen, shown_items
from vestige.ui.screens.days.mark import MarkScreen
from vestige.ui.screens.days.medicine import MedicineScreen
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Chip, IconButton, LinkRow, Tap, Weight
from vestige.ui.widgets.layout import Column, Row, divider, space
from vestige.ui.widgets.text import Text
from vestige.wording import amount, lookup, say

ONE_DAY = dt.timedelta(1)
MOST_ITEMS = 8  # in words under a day's row; its own page has them all


class _Period(Struct, frozen=True):
    """The week or the month that holds a day."""

    day: dt.date
    by_month: bool = False

    @property
    def first(self) -> dt.date:
        """Its first day: a Monday, or the first of the month."""
        return self.day - ONE_DAY * (self.day.day - 1 if self.by_month else self.day.weekday())

    @property
    def last(self) -> dt.date:
        """Its last day."""
        length = monthrange(self.day.year, self.day.month)[1] if self.by_month else 7
        return self.first + ONE_DAY * (length - 1)

    def words(self) -> str:
        """Name it: "Nov 2026", or "16 Nov to 22 Nov"."""
        if self.by_month:
            return f"{lookup('names.months')[self.day.month - 1]} {self.day.year}"
        first, last = short_date(self.first, self.last), short_date(self.last, today())
        return say("patterns.span", first=first, last=last)


class DaysScreen(DatedPage[tuple[_Period, DayList]]):
    """Shows a week or a month of days on one clock."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, None)
        self._period, self._stepper = _Period(today()), Column(pad=(theme.GAP, 0))
        self._first_day: dt.date | None = None
        to_compare = Button(
            say("app_days.compare.title"), self.opening(CompareScreen), Weight.QUIET
        )
        self.head(Column(self.back_bar(say("app_days.title"), to_compare), self._stepper))
        self._show(self._period)
        self._opening = True  # until the first week is settled, or the user picks one

    async def fetch(self) -> tuple[_Period, DayList]:
        """Load the period's days. At first, that is the latest week that has an entry."""
        if self._opening:
            latest = await self.ask(History(until=f"{today()}", limit=1))
            if latest and self._opening:
                self._period = _Period(latest[0].moment.date)
                self._draw_stepper()
            self._opening = False
        period = self._period
        found = await self.ask(ListDays(f"{period.first}", f"{period.last}"))
        if found.first_day != self._first_day:
            self._first_day = found.first_day
            self._draw_stepper()
        return period, found

    def draw(self, state: tuple[_Period, DayList]) -> Iterator[Widget | None]:
        """Yield the hours, the days, a key, and ways to mark a date or pick a medicine."""
        period, found = state
        days = {day.date: day for day in found.days}
        length = (min(period.last, today()) - period.first).days + 1
        dates = [period.first + ONE_DAY * number for number in range(length)]
        rows = Column(clock_axis())
        yield rows
        if period.by_month:
            for _, group in groupby(dates, lambda date: date.isocalendar().week):
                week = list(group)
                lines = Column(pad=(0, theme.TIGHT))
                rows.add_widget(divider())
                rows.add_widget(
                    Tap(partial(self._show, _Period(week[0])), lines, name=_Period(week[0]).words())
                )
                for date in week:
                    for line in (*_changes(found, date), clock_row(date, days.get(date))):
                        lines.add_widget(line)
                    yield None  # so that a frame can pass
        else:
            for date in dates:
                rows.add_widget(divider())
                rows.add_widget(self._day_in_words(date, days.get(date), found))
                yield None
        yield clock_legend(found.days) if days else None
        yield Text(say("app_days.about" if days else "app_days.empty"), theme.SMALL)
        medicine = (
            medicine_words(found.medicine) if found.medicine else say("app_days.medicine.none")
        )
        yield Column(
            divider(),
            LinkRow(self.opening(MarkScreen), Text(say("app_days.mark.title")), _about("mark")),
            LinkRow(
                self.opening(MedicineScreen),
                Text(say("app_days.medicine.title")),
                Text(medicine, theme.SMALL),
            ),
        )

    def _day_in_words(self, date: dt.date, day: Day | None, found: DayList) -> Widget:
        """Return a day's row over the names of its items. A tap opens the day."""
        lines = [*_changes(found, date), clock_row(date, day)]
        if day is None:
            return Column(*lines, pad=(0, theme.GAP))
        items = [chip_words(item, date) for item, _ in shown_items(day)]
        words = dotted(*items[:MOST_ITEMS], "…" if items[MOST_ITEMS:] else None)
        told = Text(words or amount(len(day.entries), "entry"), theme.SMALL, theme.SOFT)
        return Tap(self.opening(DayScreen, date), Column(*lines, told, gap=2), pad=(0, theme.GAP))

    def _show(self, period: _Period) -> None:
        """Move to another period."""
        self._period, self._opening = period, False
        self._draw_stepper()
        self.clear()  # or one week's days would stand under another's name
        self.dim_and_refresh()

    def _draw_stepper(self) -> None:
        """Show the period's name between its arrows, and the choice of week or month."""
        period = self._period

        def arrow(glyph: Glyph, name: str, day: dt.date, possible: bool) -> Widget:
            step = partial(self._show, _Period(day, period.by_month))
            button = IconButton(glyph, say(f"app_days.{name}"), step if possible else lambda: None)
            button.children[0].color = theme.MIST if possible else theme.LINE
            return button

        def go_to(day: dt.date) -> None:
            self._show(_Period(min(day, today()), period.by_month))

        before, after = period.first - ONE_DAY, period.last + ONE_DAY
        sizes = (
            Chip(
                say(f"app_days.{'month' if by_month else 'week'}"),
                partial(self._show, _Period(period.day, by_month)),
                by_month is period.by_month,
            )
            for by_month in (False, True)
        )
        jump = partial(pick_date, self.shell, say("app_days.go_to"), period.day, go_to)
        steps = Row(
            arrow(Glyph.PREVIOUS, "earlier", before, before >= (self._first_day or today())),
            Tap(jump, Text(period.words(), theme.HEADING, align="center")),
            arrow(Glyph.ONWARD, "later", after, after <= today()),
        )
        self._stepper.hold([Row(space(), *sizes, space(), gap=theme.GAP), steps])


def _about(what: str) -> Widget:
    """Build the short description under a link on the Days screen."""
    return Text(say(f"app_days.{what}.short"), theme.SMALL)


def _changes(found: DayList, date: dt.date) -> list[Widget]:
    """Return a line for each mark and change of dose on a date."""
    medicine = medicine_words(found.medicine)
    lines = [mark.name for mark in found.marks if mark.date == date]
    lines += [
        say("app_days.dose_change", medicine=medicine, dose=change)
        for change in found.dose_changes
        if change.date == date
    ]
    return [Text(line, theme.BADGE, theme.AMBER) for line in lines]
