"""Stretches as the app draws them: a day's band, a row for each, and time by content."""

import datetime as dt
from collections.abc import Sequence
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.core.reading.readings import Label
from vestige.features.activity.api import DayTimeline
from vestige.features.activity.rules.context import StretchView, format_duration, stretch_heading
from vestige.features.activity.rules.modes import ModeKind
from vestige.features.activity.rules.stretches import ContentTime
from vestige.ui import theme
from vestige.ui.charts.drawing import Drawing, block, chart_legend, dot
from vestige.ui.parts.reading import label_or_status
from vestige.ui.phrasing import dotted
from vestige.ui.theme import Colour
from vestige.ui.widgets.controls import PILL, Action, LinkRow
from vestige.ui.widgets.layout import Column, Row, paint
from vestige.ui.widgets.notices import ProgressBar
from vestige.ui.widgets.text import Excerpt, Text, overline
from vestige.wording import say

COLOURS = {
    ModeKind.DEEP_FOCUS: theme.LABELS[Label.DEEP_SPACE],
    ModeKind.MEETINGS: theme.AMBER,
    ModeKind.MESSAGES: theme.LABELS[Label.NONSTOP_SPIRAL],
    ModeKind.BROWSING: theme.MIST,
    ModeKind.SWITCHING: theme.ALERT,
}
SHADES = {"": 1, "-2": 0.65, "-3": 0.4}
BAND = 26
PARTS = 4  # the band's hours are written at the start of each


def mode_colour(kind: ModeKind, mode: str) -> Colour:
    """Return a mode's colour. Later modes of one kind, whose ids are numbered, are darker."""
    return theme.faded(COLOURS[kind], SHADES.get(mode.removeprefix(kind), 0.8))


def colour_of(stretch: StretchView) -> Colour:
    """Return a stretch's colour: its mode's, or grey if it is noise."""
    return theme.LINE if stretch.noise else mode_colour(stretch.kind, stretch.mode)


def hours(stretch: StretchView) -> str:
    """Return a stretch's start and end times as text."""
    return f"{stretch.start:%H:%M}–{stretch.end:%H:%M}"


def summary(stretch: StretchView) -> Widget:
    """Return a widget with a stretch's heading, its length and its main documents or sites."""
    length = Text(format_duration(stretch.seconds), theme.SMALL, hug=True)
    name = dotted(stretch_heading(stretch), say("activity.cli.noise") if stretch.noise else None)
    title = Text(name, theme.CONTROL, theme.FAINT if stretch.noise else None)
    names = dotted(*(content.name for content in stretch.contents[:3]))
    return Column(Row(title, length, gap=theme.GAP), Excerpt(names, theme.ASIDE, 1), gap=2)


def stripe(colour: Colour) -> Widget:
    """Return a thin coloured bar, as tall as the row that it is in."""
    bar = Widget(size_hint=(None, 1), width=dp(4))
    paint(bar, colour, PILL)
    return bar


def before_link(stretch: StretchView, action: Action) -> Widget:
    """Return the link on an entry's page that shows the stretch before it."""
    top = Row(overline(say("activity.app.before")), Text(hours(stretch), theme.SMALL, hug=True))
    return LinkRow(
        action, top, Row(stripe(colour_of(stretch)), summary(stretch), gap=12, pad=(0, 4))
    )


def content_bar(content: ContentTime, of: int) -> Widget:
    """Return a document's name and time, over a bar for its share of `of` seconds."""
    time = Text(format_duration(content.seconds), theme.SMALL, hug=True)
    app = Text(content.app, theme.SMALL) if content.app != content.name else None
    named = Row(Column(Excerpt(content.name, theme.BODY, 2), app), time, gap=theme.GAP)
    return Column(named, ProgressBar(min(content.seconds / of, 1)), gap=6)


def day_band(day: DayTimeline) -> Widget:
    """Return a chart of a day: its stretches by the hour, a dot for each entry, and a key."""
    spans = [
        (_hour(s.start, day.date), _hour(s.end, day.date), colour_of(s)) for s in day.stretches
    ]
    dots = [
        (_hour(at, day.date), label_or_status(e)[1]) for e in day.entries if (at := e.moment.at)
    ]
    times = [time for span in spans for time in span[:2]] + [time for time, _ in dots]
    step = max(-int((int(min(times)) - max(times)) // PARTS), 1)
    first = min(int(min(times)), 24 - step * PARTS)
    marks = Row(*(Text(f"{first + n * step:02}:00", theme.SMALL) for n in range(PARTS)))
    modes = {s.mode_name: colour_of(s) for s in day.stretches if not s.noise}
    legend = chart_legend(*((partial(_swatch, colour), name) for name, colour in modes.items()))
    return Column(Column(_Band(spans, dots, first, step * PARTS), marks, gap=2), legend, gap=12)


def _hour(at: dt.datetime, date: dt.date) -> float:
    """Return a time as hours since the date's midnight, kept between 0 and 24."""
    return min(max((at.date() - date).days * 24 + at.hour + at.minute / 60, 0), 24)


def _swatch(colour: Colour, x: float, y: float) -> None:
    """Draw a small square of colour for the chart's key."""
    block(x - dp(4), y - dp(4), dp(8), dp(8), colour)


class _Band(Drawing):
    """The drawing of a day's stretches and entries along a scale of hours."""

    def __init__(
        self,
        spans: Sequence[tuple[float, float, Colour]],
        dots: Sequence[tuple[float, Colour]],
        first: int,
        length: int,
    ) -> None:
        super().__init__(dp(BAND + 24))
        self._spans, self._dots, self._first, self._length = spans, dots, first, length

    def draw(self) -> None:
        """Draw the scale, a block for each stretch and a pin for each entry."""
        floor = self.y + dp(7)
        block(self.x, floor, self.width, dp(BAND), theme.RAISED)
        for hour in range(self._length):
            tall = dp(5 if hour % (self._length // PARTS) == 0 else 2)
            block(self._x(self._first + hour), floor - dp(2) - tall, dp(1), tall, theme.FAINT)
        for start, end, colour in self._spans:
            block(self._x(start), floor, self._x(end) - self._x(start) - dp(1), dp(BAND), colour)
        for at, colour in self._dots:
            block(self._x(at), floor, dp(1), dp(BAND + 10), theme.INK)
            dot(self._x(at) + dp(0.5), self.top - dp(5), colour)

    def _x(self, hour: float) -> float:
        """Return the horizontal position of an hour."""
        return float(self.x + self.width * (hour - self._first) / self._length)
