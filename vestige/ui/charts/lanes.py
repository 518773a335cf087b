"""The drift chart: a line of dots for each word, showing the days on which it was used."""

import datetime as dt
from collections.abc import Sequence

from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from vestige.core.moments import short_date
from vestige.core.patterns.charts import Drift, WordUse
from vestige.ui import theme
from vestige.ui.charts.drawing import Drawing, block, dot
from vestige.ui.widgets.layout import Column, Row, at_top, hugging
from vestige.ui.widgets.text import Text

LANE = 27


def lanes(drift: Drift, until: dt.date, most: int | None = None) -> Widget:
    """Return a chart of when each of the first `most` words was used, up to `until`."""
    dates = [use.moment.date for use in drift.uses]
    first, last = min(dates), max(*dates, until)
    uses = [[use for use in drift.uses if use.word == word] for word in drift.words[:most]]
    names = hugging(Column(*map(_word_and_count, uses)))
    ends = Row(
        Text(short_date(first, until), theme.SMALL),
        Text(short_date(last, until), theme.SMALL, align="right"),
    )
    days = Column(*(_WordLane(each, first, last) for each in uses), ends)
    return Row(at_top(names), days, gap=12)


def _word_and_count(uses: Sequence[WordUse]) -> Widget:
    """Return a word with its count of uses."""
    count = Text(f"{len(uses):,}", theme.SMALL, hug=True)
    name = Row(Text(uses[0].word, theme.QUOTE, hug=True), count, gap=6)
    name.size_hint_min_y = name.height = sp(LANE)
    return hugging(name)


class _WordLane(Drawing):
    """A line with a dot for each use of one word."""

    def __init__(self, uses: Sequence[WordUse], first: dt.date, last: dt.date) -> None:
        super().__init__(sp(LANE))
        self._uses, self._first, self._days = uses, first, max((last - first).days, 1)

    def draw(self) -> None:
        """Draw the line, and a dot on each day of use."""
        block(self.x, self.center_y, self.width, dp(1), theme.LINE)
        for use in self._uses:
            x = self.along((use.moment.date - self._first).days / self._days)
            dot(x, self.center_y, theme.AMBER)
