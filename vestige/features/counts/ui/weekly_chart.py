"""Entries by week, as bars."""

import datetime as dt
from collections.abc import Mapping, Sequence

from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.core.moments import short_date
from vestige.ui import theme
from vestige.ui.charts.drawing import Drawing, block
from vestige.ui.phrasing import today
from vestige.ui.theme import Colour
from vestige.ui.widgets.layout import Column, Row
from vestige.ui.widgets.text import Text

FEWEST = 8  # so that a young diary's bars are still bars
HEIGHT = 38


def weekly_bars(
    counts: Mapping[dt.date, int], weeks: Sequence[dt.date], tallest: int, colour: Colour
) -> Widget:
    """Return a chart with a bar for each week, scaled so that `tallest` entries fill its height."""
    shown = [weeks[-1] - dt.timedelta(weeks=n) for n in reversed(range(max(len(weeks), FEWEST)))]
    first, last = (short_date(week, today()) for week in (shown[0], shown[-1]))
    ends = Row(Text(first, theme.SMALL), Text(last, theme.SMALL, align="right"))
    return Column(_Bars([counts.get(week, 0) / tallest for week in shown], colour), ends, gap=4)


class _Bars(Drawing):
    """Each week's height is a share of the tallest. One with no entry keeps its place as a dash."""

    def __init__(self, shares: Sequence[float], colour: Colour) -> None:
        super().__init__(dp(HEIGHT))
        self._shares, self._colour = shares, colour

    def draw(self) -> None:
        """Draw each week's bar, or its dash."""
        gap = dp(3)
        step = (self.width + gap) / len(self._shares)
        for week, share in enumerate(self._shares):
            height = max(share * self.height, dp(3)) if share else dp(1)
            colour = self._colour if share else theme.LINE
            block(self.x + week * step, self.y, step - gap, height, colour)
