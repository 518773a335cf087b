"""Sets the page's sentences, charts and table on sheets of paper."""

import datetime as dt
from collections.abc import Sequence
from math import ceil
from typing import Protocol

from vestige.core.moments import short_date
from vestige.core.report.sheets import (
    ACCENT,
    BAR,
    BLACK,
    GREY,
    PALE,
    RULE,
    WIDTH,
    Face,
    Ink,
    Pen,
    PlacedBox,
    PlacedText,
    ReportSheet,
)
from vestige.core.report.summary import ChangeTable, ReportSummary
from vestige.core.report.weekly import WeekBar, WeekChart, Weeks
from vestige.wording import say

LEFT, RIGHT, TOP = 46, WIDTH - 46, 40
BOTTOM = 772  # so that nothing is lost on US Letter, which is shorter
PLOT = LEFT + 124  # where the bars start
TALLEST_ROW, SHORTEST_ROW = 33, 26  # of a chart; it shrinks if that saves a sheet
ABOVE_BARS, UNDER_CHARTS = 11, 40  # the room for a figure, and for the dates and the key
MOST_DATES = 14
COLUMNS = (LEFT, LEFT + 150, LEFT + 270, LEFT + 390)
LEADING = 1.34

TITLE = Pen(Face.STRONG, 18)
HEADING = Pen(Face.STRONG, 11, BAR)
BODY = Pen(Face.SANS, 9.5)
NAME = Pen(Face.STRONG, 8.5)
NOTE = Pen(Face.SANS, 8, GREY)
FIGURE = Pen(Face.SANS, 6.5, GREY)


class Typesetter(Protocol):
    """Measures words in the fonts that will draw them."""

    def width(self, words: str, pen: Pen) -> float:
        """Return how wide some words are on one line."""

    def lines(self, words: str, pen: Pen, width: float) -> tuple[list[str], Pen]:
        """Break words into lines, and return them with a pen whose font has their characters."""


def lay_out(summary: ReportSummary, typesetter: Typesetter) -> list[ReportSheet]:
    """Return the sheets of a page. What matters most comes first."""
    page = _SheetWriter(typesetter)
    page.paragraph(summary.title, TITLE)
    page.paragraph(summary.extent, Pen(Face.STRONG, BODY.size))
    page.paragraph(summary.source, NOTE)
    for section in summary.sections:
        page.section(section.heading, section.lines, section.note)
    if summary.change:
        page.table(summary.change)
    if summary.weeks.charts:
        page.charts(summary.weeks, summary.change.date if summary.change else None, summary.until)
    if quotes := summary.quotes:
        page.section(quotes.heading, quotes.lines, quotes.note)
    page.number_sheets(summary.extent)
    return page.sheets


class _SheetWriter:
    """Writes down a sheet, and starts another when something won't fit."""

    def __init__(self, typesetter: Typesetter) -> None:
        self.sheets = [ReportSheet([], [])]
        self._setter = typesetter
        self._y: float = TOP

    def paragraph(self, words: str, pen: Pen, indent: float = 0, bullet: str = "") -> None:
        """Write wrapped words, all on one sheet."""
        lines, set_in = self._setter.lines(words, pen, RIGHT - LEFT - indent)
        self._need(len(lines) * pen.size * LEADING)
        if bullet:
            self._text(LEFT, self._y + pen.size, bullet, pen)
        for line in lines:
            self._text(LEFT + indent, self._y + pen.size, line, set_in)
            self._y += pen.size * LEADING
        self._y += 2

    def section(self, heading: str, lines: Sequence[str], note: str) -> None:
        """Write a heading, a bullet for each line, and a note."""
        self._heading(heading, 40)
        for line in lines:
            self.paragraph(line, BODY, 10, "\N{BULLET}")
        if note:
            self.paragraph(note, NOTE)

    def table(self, table: ChangeTable) -> None:
        """Write the rates before and since a date."""
        self._heading(table.heading, 13 * len(table.rows) + 66)
        self.paragraph(table.what, BODY)
        for cells in (table.columns, *table.rows):
            pen = NAME if cells is table.columns else Pen(Face.SANS, 9)
            for x, cell in zip(COLUMNS, cells, strict=True):
                self._text(x, self._y + 9.5, cell, pen)
            self._y += 13
            self._box(LEFT, self._y, RIGHT - LEFT, 0.4, PALE)
        self._y += 4
        self.paragraph(table.note, NOTE)

    def charts(self, weeks: Weeks, marked: dt.date | None, until: dt.date) -> None:
        """Draw the rows of bars over one axis, with a line down them at the marked date."""
        heading = "report.weeks.each" if weeks.days == 7 else "report.weeks.several"
        rows = len(weeks.charts)
        self._heading(say(heading, weeks=weeks.days // 7), SHORTEST_ROW * rows + UNDER_CHARTS + 2)
        height = min(TALLEST_ROW, (BOTTOM - self._y - UNDER_CHARTS) / rows)
        count, top = len(weeks.charts[0].bars), self._y
        step = (RIGHT - PLOT) / max(count, MOST_DATES // 2)
        for chart in weeks.charts:
            self._chart(chart, step, height)
        if marked:
            x = PLOT + step * (marked - weeks.first).days / weeks.days
            self._box(x - 0.4, top - 2, 0.8, self._y - top + 4, BLACK)
        for number in range(0, count, ceil(count / MOST_DATES)):
            date = weeks.first + dt.timedelta(number * weeks.days)
            day, month = short_date(date, date).split()
            words = f"{month} {date.year}" if weeks.days > 7 else f"{day} {month}"
            if weeks.days == 7 or number % (2 * ceil(count / MOST_DATES)) == 0:
                self._centred(PLOT + step * (number + 0.5), self._y + 9, words)
        self._y += 15
        line = say("report.weeks.line", date=short_date(marked, until)) if marked else ""
        self.paragraph(f"{say('report.weeks.key')} {line}".strip(), NOTE)

    def number_sheets(self, extent: str) -> None:
        """Put the period and a number at the foot of each sheet, if there is more than one."""
        for number, sheet in enumerate(self.sheets if len(self.sheets) > 1 else (), 1):
            words = say("report.foot", extent=extent, number=number, of=len(self.sheets))
            width = self._setter.width(words, FIGURE)
            sheet.texts.append(PlacedText(LEFT, BOTTOM + 8, width, words, FIGURE))

    def _chart(self, chart: WeekChart, step: float, height: float) -> None:
        """Draw one row of weekly bars, `step` apart, with its name and figures."""
        self._y += height
        (name, *_), pen = self._setter.lines(chart.name, NAME, PLOT - LEFT - 6)
        self._text(LEFT, self._y - 12, name, pen)
        self._text(LEFT, self._y - 3, chart.unit, FIGURE)
        self._box(LEFT, self._y, RIGHT - LEFT, 0.4, RULE)
        figures = ["" if bar.value is None else f"{bar.value:g}" for bar in chart.bars]
        widest = max(self._setter.width(figure, FIGURE) for figure in figures)
        every = ceil((widest + 1) / step)  # figures that would touch are left out
        last = -every
        for number, (bar, figure) in enumerate(zip(chart.bars, figures, strict=True)):
            top = self._bar(bar, PLOT + step * number, step, (height - ABOVE_BARS) / chart.top)
            if figure and number - last >= every:
                self._centred(PLOT + step * (number + 0.5), top - 2, figure)
                last = number

    def _bar(self, bar: WeekBar, x: float, step: float, scale: float) -> float:
        """Draw one bar in a column `step` wide, and return the y of its dark or orange top."""
        value = bar.value or 0
        parts = (
            (bar.known, PALE),
            (value + bar.missed, ACCENT if bar.missed else BAR),
            (value, BAR),
        )
        for size, ink in parts:
            if size:
                self._box(x + step * 0.14, self._y - size * scale, step * 0.72, size * scale, ink)
        return self._y - scale * (value + bar.missed)

    def _heading(self, words: str, room: float) -> None:
        """Write a heading, on a new sheet if this one wouldn't have `room` points under it."""
        self._y += 8
        self._need(room + HEADING.size * LEADING)
        self.paragraph(words, HEADING)

    def _need(self, height: float) -> None:
        """Start a new sheet if this much height no longer fits on the current one."""
        if self._y + height > BOTTOM:
            self.sheets.append(ReportSheet([], []))
            self._y = TOP

    def _centred(self, x: float, y: float, words: str) -> None:
        """Place a figure on the current sheet, centred on `x`."""
        self._text(x - self._setter.width(words, FIGURE) / 2, y, words, FIGURE)

    def _text(self, x: float, y: float, words: str, pen: Pen) -> None:
        """Place words on the current sheet, unless they are empty."""
        if words:
            width = self._setter.width(words, pen)
            self.sheets[-1].texts.append(PlacedText(x, y, width, words, pen))

    def _box(self, x: float, y: float, width: float, height: float, ink: Ink) -> None:
        """Place a filled rectangle on the current sheet."""
        self.sheets[-1].boxes.append(PlacedBox(x, y, width, height, ink))
