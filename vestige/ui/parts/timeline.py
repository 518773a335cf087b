"""A pattern's entries as dots along the days."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from kivy.graphics import Color, Rectangle, SmoothEllipse
from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.phrasing import day, today
from vestige.ui.theme import Colour
from vestige.ui.widgets.layout import Column, Row
from vestige.ui.widgets.text import Text

DOT, TALLEST = 8, 4
SHORTEST = dt.timedelta(days=14)


def timeline(dates: Sequence[dt.date], colour: Colour) -> Widget:
    last = max([*dates, today()])
    first = min([*dates, last - SHORTEST])
    ends = Row(Text(day(first), theme.SMALL), Text(day(last), theme.SMALL, align="right"))
    days = Counter((date - first).days for date in dates)
    return Column(_Dots(days, (last - first).days, colour), ends, gap=6)


class _Dots(Widget):
    """Entries of one day are stacked, and there is a tick for each week back from the last day."""

    def __init__(self, days: Counter[int], span: int, colour: Colour) -> None:
        stacked = min(max(days.values(), default=1), TALLEST)
        super().__init__(size_hint_y=None, height=dp(12 + stacked * (DOT + 2)))
        self._days, self._span, self._colour = days, span, colour
        self.bind(pos=self._draw, size=self._draw)

    def _draw(self, *_: object) -> None:
        def left(number: int) -> float:
            return float(self.x + (self.width - dp(DOT)) * number / self._span)

        self.canvas.clear()
        with self.canvas:
            Color(*theme.LINE)
            Rectangle(pos=(self.x, self.y + dp(5)), size=(self.width, dp(1)))
            for number in range(self._span, -1, -7):
                Rectangle(pos=(round(left(number) + dp(DOT / 2)), self.y), size=(dp(1), dp(5)))
            Color(*self._colour)
            for number, count in self._days.items():
                for level in range(min(count, TALLEST)):
                    low = self.y + dp(11 + level * (DOT + 2))
                    SmoothEllipse(pos=(left(number), low), size=(dp(DOT), dp(DOT)))
