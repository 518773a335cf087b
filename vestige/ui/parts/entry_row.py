"""An entry in a list, with its day in the margin. All rows are one height, so lists can be long."""

import datetime as dt

from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from vestige.core.entries import Entry
from vestige.core.moments import short_date, weekday_name
from vestige.ui import theme
from vestige.ui.parts.reading import standing
from vestige.ui.phrasing import clock, today
from vestige.ui.widgets.controls import Action, Tap
from vestige.ui.widgets.layout import Column, Row, at_top, filling, rule
from vestige.ui.widgets.text import Excerpt, Icon, Text, overline


def row_height() -> float:
    return float(sp(70) + dp(30))


def entry_row(entry: Entry, action: Action, *, starts_day: bool) -> Widget:
    words, colour, glyph = standing(entry)
    heading = Row(
        glyph and Icon(glyph, colour, 15),
        Text(words, theme.BADGE, colour),
        Text(clock(entry.moment), theme.SMALL, hug=True),
        gap=5,
    )
    margin = Column(*(_day(entry.moment.date) if starts_day else ()))
    margin.size_hint_x, margin.width = None, sp(44)
    body = Column(heading, Excerpt(entry.text, theme.QUOTE, lines=2), gap=6)
    row = Tap(action, at_top(margin), at_top(body), pad=(0, 14, 0, 0))
    return filling(Column(rule() if starts_day else None, filling(row), pad=(theme.MARGIN, 0)))


def _day(date: dt.date) -> list[Widget]:
    number, *month = short_date(date, today()).split()
    weekday = overline(weekday_name(date)[:3], theme.MIST if date == today() else None, hug=True)
    return [
        weekday,
        Text(number, theme.DATE, hug=True),
        *(Text(part, theme.SMALL, hug=True) for part in month),
    ]
