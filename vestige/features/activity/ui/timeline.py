"""A day's timeline: its stretches with its entries among them. And one stretch, in full."""

import datetime as dt
from collections.abc import Iterator
from functools import partial

from kivy.metrics import sp
from kivy.uix.widget import Widget

from vestige.api.events import EntryChanged
from vestige.core.entries import Entry
from vestige.features.activity.api import (
    ActivityChanged,
    DayTimeline,
    GetTimeline,
    ListStretches,
    MarkNoise,
    UnmarkNoise,
)
from vestige.features.activity.rules.context import (
    StretchView,
    format_duration,
    interleaved,
    stretch_heading,
)
from vestige.features.activity.ui import stretches
from vestige.ui import theme
from vestige.ui.parts.entry_row import entry_heading
from vestige.ui.phrasing import clock, day, dotted
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, IconButton, Tap
from vestige.ui.widgets.layout import Card, Column, Flow, Row, at_top, paint, space
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Excerpt, Text, overline
from vestige.wording import amount, say


class TimelineScreen(Page[DayTimeline]):
    """The screen for one day's stretches and entries, in order of time."""

    refresh_on = (ActivityChanged, EntryChanged)

    def __init__(self, shell: Shell, date: dt.date | None = None) -> None:
        super().__init__(shell)
        self._date = date
        self.top_bar.hold([self.back_bar(say("activity.app.timeline"))])

    async def fetch(self) -> DayTimeline:
        """Ask the engine for the chosen day's timeline, or the latest day's."""
        return await self.ask(GetTimeline(self._date.isoformat() if self._date else None))

    def draw(self, state: DayTimeline) -> Iterator[Widget]:
        """Yield the day's heading, its chart, and a row for each stretch and entry."""
        turns = (
            self._day_button(Glyph.PREVIOUS, "earlier", state.earlier),
            self._day_button(Glyph.ONWARD, "later", state.later),
        )
        time = (
            say("activity.cli.at_computer", time=format_duration(state.seconds))
            if state.seconds
            else ""
        )
        sums = Text(dotted(time, amount(len(state.entries), "entry")), theme.SMALL)
        yield Row(Column(Text(day(state.date), theme.TITLE), sums, gap=2), *turns)
        if state.stretches:
            yield Card(stretches.day_band(state))
        elif not state.entries:
            yield empty_state(say("activity.app.empty_day"), say("activity.app.empty_day_about"))
        for item in interleaved(state.stretches, state.entries):
            yield self._entry_row(item) if isinstance(item, Entry) else self._stretch_row(item)

    def _day_button(self, glyph: Glyph, name: str, date: dt.date | None) -> Widget:
        """Return the button that goes to an earlier or a later day, dimmed if there is none."""
        action = partial(self._show, date) if date else self.refresh_soon
        colour = theme.MIST if date else theme.LINE
        return IconButton(glyph, say(f"activity.app.{name}"), action, colour)

    def _show(self, date: dt.date) -> None:
        """Go to another day."""
        self._date = date
        self.refresh_soon()

    def _stretch_row(self, stretch: StretchView) -> Widget:
        """Return a stretch's row, which opens the stretch."""
        margin = _margin(f"{stretch.start:%H:%M}", f"{stretch.end:%H:%M}")
        stripe, summary = stretches.stripe(stretches.colour_of(stretch)), stretches.summary(stretch)
        return Tap(self.opening(StretchScreen, stretch), margin, stripe, summary, gap=12)

    def _entry_row(self, entry: Entry) -> Widget:
        """Return an entry's row, which opens the entry."""
        words = Excerpt(entry.text, theme.QUOTE, 2)
        card = Column(entry_heading(entry, ""), words, gap=6, pad=(theme.ROOM, 12))
        paint(card, theme.SURFACE, 12)
        margin = _margin(clock(entry.moment), above=12)
        return Tap(self.opening_entry(entry.id), margin, card, gap=12)


class StretchScreen(Page[StretchView | None]):
    """The screen for one stretch: where its time went, and a button to mark it as noise."""

    refresh_on = (ActivityChanged,)

    def __init__(self, shell: Shell, stretch: StretchView) -> None:
        super().__init__(shell)
        self._start, self._end = stretch.start.isoformat(), stretch.end.isoformat()
        self.top_bar.hold([self.back_bar(day(stretch.start.date()))])

    async def fetch(self) -> StretchView | None:
        """Ask the engine for the stretch as it now stands, or None if it has gone."""
        found = await self.ask(ListStretches(self._start, self._end))
        return max(found, key=lambda stretch: stretch.seconds, default=None)

    def draw(self, state: StretchView | None) -> Iterator[Widget]:
        """Yield the stretch's heading, a bar for each document or site, and the noise button."""
        if state is None:
            return
        when = Text(dotted(stretches.hours(state), format_duration(state.seconds)), theme.SMALL)
        title = Column(Text(stretch_heading(state), theme.TITLE), when, gap=2)
        yield Row(stretches.stripe(stretches.colour_of(state)), title, gap=14)
        yield Column(space(theme.GAP), overline(say("activity.app.contents")))
        yield from (stretches.content_bar(content, state.seconds) for content in state.contents)
        yield Column(space(theme.GAP), Text(say("activity.app.noise_about"), theme.SMALL))
        key, call = ("unmark", UnmarkNoise) if state.noise else ("mark_stretch", MarkNoise)
        action = self.task_action(self.ask, call(self._start, self._end))
        yield Flow(Button(say(f"activity.app.{key}"), action))


def _margin(time: str, until: str = "", above: float = 2) -> Widget:
    """Return the column of times at the left of a timeline's row."""
    lines = Text(time, theme.BADGE), Text(until, theme.SMALL) if until else None
    margin = Column(*lines, gap=theme.TIGHT, pad=(0, above, 0, 0))
    margin.size_hint_x, margin.width = None, sp(38)
    return at_top(margin)
