"""A pattern's entries as dots along the days."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.charts.drawing import DOT, Drawing, block, dot
from vestige.ui.phrasing import day
from vestige.ui.theme import Colour
from vestige.ui.widgets.layout import Column, Row
from vestige.ui.widgets.text import Text

TALLEST = 4
SHORTEST = dt.timedelta(days=14)


def timeline(dates: Sequence[dt.date], until: dt.date, colour: Colour) -> Widget:
    """Return a chart with a dot for each date, covering at least two weeks up to `until`.

    Dots of the same day are stacked, up to TALLEST of them.
    """
    last = max([*dates, until])
    first = min([*dates, last - SHORTEST])
    ends = Row(Text(day(first), theme.SMALL), Text(day(last), theme.SMALL, align="right"))
    days = Counter((date - first).days for date in dates)
    return Column(_Dots(days, (last - first).days, colour), ends, gap=6)


class _Dots(Drawing):
    """The timeline's dots, stacked by day, over a tick for each week back from the last day."""

    def __init__(self, days: Counter[int], span: int, colour: Colour) -> None:
        stacked = min(max(days.values(), default=1), TALLEST)
        super().__init__(dp(12 + stacked * (DOT + 2)))
        self._days, self._span, self._colour = days, span, colour

    def draw(self) -> None:
        """Draw the axis, its weekly ticks and the dots."""
        block(self.x, self.y + dp(5), self.width, dp(1), theme.LINE)
        for number in range(self._span, -1, -7):
            block(self.along(number / self._span), self.y, dp(1), dp(5), theme.LINE)
        for number, count in self._days.items():
            for level in range(min(count, TALLEST)):
                height = self.y + dp(15 + level * (DOT + 2))
                dot(self.along(number / self._span), height, self._colour)
