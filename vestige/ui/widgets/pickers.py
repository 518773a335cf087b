"""Choosing a day or a time of day by tapping."""

import calendar
import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from kivy.uix.widget import Widget

from vestige.core.moments import YEARS
from vestige.ui import phrasing, theme
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, IconButton, Tap
from vestige.ui.widgets.layout import Column, Row, paint, space
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import lookup, say

HOURS_IN_A_ROW = 6
QUARTERS = (0, 15, 30, 45)


def cell(words: str, action: Action, chosen: bool, name: str = "") -> Widget:
    """Return one square of a picker's grid."""
    caption = Text(words, theme.CONTROL, theme.NIGHT if chosen else theme.INK, align="center")
    square = Tap(action, caption, name=name)
    if chosen:
        paint(square, theme.MIST, 12)
    return square


def grid(cells: Sequence[Widget], across: int) -> Widget:
    """Return cells in rows of equal columns, on one background."""
    rows = Column(*(Row(*cells[n : n + across]) for n in range(0, len(cells), across)))
    paint(rows, theme.SURFACE, 12)
    return rows


class DayPicker(Column):
    """A day between arrows that step it. A tap on the day opens its month."""

    def __init__(self, day: dt.date, choose: Callable[[dt.date], object]) -> None:
        super().__init__(gap=theme.GAP)
        self._choose = choose
        self._show(day, None)

    def _show(self, day: dt.date, month: dt.date | None) -> None:
        """Draw the day, with the month that holds `month` open under it, if one is given."""
        toggle = partial(self._show, day, None if month else day)
        words = Text(phrasing.day(day), theme.HEADING, align="center")
        middle = Tap(toggle, words, Icon(Glyph.SHUT if month else Glyph.OPEN, theme.FAINT))
        steps = (partial(self._pick, day + dt.timedelta(days)) for days in (-1, 1))
        stepper = _between_arrows("day", middle, *steps)
        paint(stepper, theme.SURFACE, 12)
        self.hold([stepper, *(self._month(day, month) if month else ())])

    def _month(self, day: dt.date, month: dt.date) -> Iterator[Widget]:
        """Yield a month's heading, weekday names and grid of dates, with `day` selected."""
        first = month.replace(day=1)
        name = f"{lookup('names.months')[first.month - 1]} {first.year}"
        steps = (partial(self._show, day, first + dt.timedelta(days)) for days in (-1, 31))
        yield _between_arrows("month", Text(name, theme.ASIDE, align="center"), *steps)
        yield Row(*(Text(n[:2], theme.SMALL, align="center") for n in lookup("names.weekdays")))
        dates = calendar.Calendar().itermonthdates(first.year, first.month)
        squares = [
            cell(str(date.day), partial(self._pick, date), date == day)
            if date.month == first.month
            else space()
            for date in dates
        ]
        yield grid(squares, 7)

    def _pick(self, day: dt.date) -> None:
        """Select a day and report it to the owner, unless its year is out of range."""
        if day.year in YEARS:
            self._show(day, None)
            self._choose(day)


class TimePicker(Column):
    """The hours of the day and then their quarters. A tap on the chosen hour clears the time."""

    def __init__(self, time: dt.time | None, choose: Callable[[dt.time | None], object]) -> None:
        super().__init__(gap=theme.GAP)
        self._choose = choose
        self._show(time)

    def _show(self, time: dt.time | None) -> None:
        """Redraw the hours with a time selected, and its quarters if there is one."""

        def hour(n: int) -> Widget:
            chosen = time is not None and time.hour == n
            return cell(f"{n:02}", partial(self._pick, None if chosen else dt.time(n)), chosen)

        def quarter(at: dt.time) -> Widget:
            return cell(f"{at:%H:%M}", partial(self._pick, at), at == time)

        hours = grid([hour(n) for n in range(24)], HOURS_IN_A_ROW)
        quarters = [quarter(dt.time(time.hour, n)) for n in QUARTERS] if time else []
        self.hold([hours, grid(quarters, len(QUARTERS)) if quarters else None])

    def _pick(self, time: dt.time | None) -> None:
        """Select a time, or with None clear it, and report it to the owner."""
        self._show(time)
        self._choose(time)


def _between_arrows(unit: str, middle: Widget, earlier: Action, later: Action) -> Widget:
    """Build a row with a widget between arrows that go one `unit` earlier and later."""
    return Row(
        IconButton(Glyph.PREVIOUS, say(f"app.picker.earlier_{unit}"), earlier),
        middle,
        IconButton(Glyph.ONWARD, say(f"app.picker.later_{unit}"), later),
    )
