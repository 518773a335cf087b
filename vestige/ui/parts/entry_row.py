"""An entry in a list, with its day in the margin. All rows are one height, so lists can be long."""

from itertools import zip_longest

from kivy.metrics import dp, sp

from vestige.core.entries import Entry
from vestige.core.moments import short_date, weekday_name
from vestige.ui import theme
from vestige.ui.parts.reading import label_or_status
from vestige.ui.phrasing import clock, today
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Tap
from vestige.ui.widgets.layout import Column, Row, at_top, divider, filling
from vestige.ui.widgets.text import Excerpt, Icon, Text


def row_height() -> float:
    """Return the height in pixels of an entry's row, at the current text size."""
    return float(sp(70) + dp(30))


class _Heading(Row):
    """The line above an entry's text: its label or status, and its time."""

    def __init__(self) -> None:
        super().__init__(gap=5)
        self._icon, self._label = Icon(Glyph.WAITING, size=15), Text("", theme.BADGE)
        self._clock = Text("", theme.SMALL, hug=True)

    def show(self, entry: Entry, time: str) -> None:
        """Fill the heading in for an entry."""
        words, colour, glyph = label_or_status(entry)
        self._label.show(words)
        self._clock.show(time)
        self._icon.text = glyph.value if glyph else ""
        self._icon.color = self._label.color = colour
        self.hold([self._icon if glyph else None, self._label, self._clock])


def entry_heading(entry: Entry, time: str) -> Row:
    """Return a row with an entry's label, or why it has none, and when it was made."""
    heading = _Heading()
    heading.show(entry, time)
    return heading


class EntryRow(Column):
    """A row of History. It is reused for one entry after another as the list scrolls."""

    def __init__(self) -> None:
        styles = theme.OVERLINE, theme.DATE, theme.SMALL, theme.SMALL  # weekday, day, month, year
        self._date = [Text("", style, hug=True) for style in styles]
        self._rule, self._heading, self._words = divider(), _Heading(), Excerpt("", theme.QUOTE, 2)
        margin = Column(*self._date)
        margin.size_hint_x, margin.width = None, sp(44)
        body = Column(self._heading, self._words, gap=6)
        self._tap = Tap(lambda: None, at_top(margin), at_top(body), pad=(0, 14, 0, 0))
        super().__init__(self._rule, filling(self._tap), pad=(theme.MARGIN, 0))
        filling(self)

    def show(self, entry: Entry, action: Action, *, starts_day: bool) -> None:
        """Fill the row in for an entry. Only the first row of a day shows the date."""
        date = entry.moment.date
        parts = [weekday_name(date)[:3].upper(), *short_date(date, today()).split()]
        for text, part in zip_longest(self._date, parts if starts_day else []):
            text.show(part or "")
        self._date[0].color = theme.MIST if date == today() else theme.FAINT
        self._rule.opacity, self._tap.action = float(starts_day), action
        self._heading.show(entry, clock(entry.moment))
        self._words.begin(entry.text)
