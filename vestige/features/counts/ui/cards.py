"""What the card of each row of a count says."""

import datetime as dt
from collections.abc import Iterator, Sequence

from kivy.uix.widget import Widget

from vestige.core.reading.readings import Label
from vestige.features.counts.rules.census import (
    CountRow,
    Doubt,
    PairRow,
    PhraseRow,
    RowTally,
    SequenceRow,
)
from vestige.features.counts.rules.drain import SLOT
from vestige.features.counts.rules.remarks import entries_and_days
from vestige.features.counts.ui.weekly_chart import weekly_bars
from vestige.ui import theme
from vestige.ui.phrasing import dotted, quoted, when
from vestige.ui.theme import Colour, Glyph
from vestige.ui.widgets.controls import badge
from vestige.ui.widgets.layout import Column, Flow, hugging
from vestige.ui.widgets.layout import Row as Line
from vestige.ui.widgets.text import Excerpt, Icon, Text
from vestige.wording import amount, say

BLANK = "___"
LONGEST_CLAIM = 200
LESSER_QUOTE = theme.Style(theme.SERIF, 15.5, theme.SOFT, leading=1.06)


def card_lines(
    row: CountRow, weeks: Sequence[dt.date], tallest: int, trend: bool
) -> Iterator[Widget]:
    """Yield the widgets on the card for one row of a count."""

    def tallied(heading: Widget, tally: RowTally, colour: Colour) -> Iterator[Widget]:
        assert tally.trend
        growth = say("counts.growth", earlier=tally.trend.earlier, later=tally.trend.later)
        change = Text(growth, theme.BADGE, colour, hug=True) if trend else None
        yield Column(
            heading, Line(Text(entries_and_days(tally), theme.SMALL), change), gap=theme.TIGHT
        )
        yield weekly_bars(tally.trend.weeks, weeks, tallest, colour)

    match row:
        case PairRow():
            colour = theme.LABELS[row.label]
            yield from tallied(Text(row_title(row), theme.HEADING, colour), row.tally, colour)
        case PhraseRow():
            shape = Excerpt(row.shape.replace(SLOT, BLANK), theme.WORDS, lines=3)
            example = Excerpt(quoted(row.example), LESSER_QUOTE, lines=2)
            heading = Column(shape, example if SLOT in row.shape else None, gap=theme.TIGHT)
            yield from tallied(heading, row.tally, theme.AMBER)
        case SequenceRow():
            first, *rest = map(_label, row.labels)
            then = (
                hugging(Line(Icon(Glyph.ONWARD, theme.FAINT, 18), each, gap=4)) for each in rest
            )
            yield Flow(first, *then, gap=theme.TIGHT)
            yield Text(say("counts.app.on_days", days=amount(row.days, "day")), theme.SMALL)
        case Doubt():
            yield Text(doubt_reasons(row), theme.BADGE, theme.AMBER)
            yield Excerpt(row.text, theme.QUOTE, lines=3)
            annotated = say("counts.app.annotated") if row.annotations else None
            yield Text(
                dotted(row.label and row.label.shown, when(row.moment), annotated), theme.SMALL
            )


def row_title(row: PairRow | PhraseRow | SequenceRow) -> str:
    """Return what a row counts, as a title."""
    match row:
        case PairRow():
            return dotted(row.label.shown, row.tag or say("counts.no_tag"))
        case PhraseRow():
            return quoted(row.shape.replace(SLOT, BLANK)[:LONGEST_CLAIM])
        case SequenceRow():
            return " → ".join(label.shown for label in row.labels)


def doubt_reasons(doubt: Doubt) -> str:
    """Return the reasons for doubting an entry's reading, in words."""
    return ", ".join(say(f"counts.reasons.{reason}") for reason in doubt.reasons).capitalize()


def _label(label: Label) -> Widget:
    """Return a badge with a label's name, in its colour."""
    return badge(label.shown, theme.LABELS[label], pad=(11, 6))
