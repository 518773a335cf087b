"""A page of counts. It says which day they are as of, and how many entries they still lack."""

import datetime as dt
from contextlib import suppress

import trio
from kivy.clock import Clock
from kivy.uix.widget import Widget

from vestige.api.events import EntryChanged, Event, PatternsChanged
from vestige.api.waiting import GetQueue
from vestige.core.errors import VestigeError
from vestige.core.moments import short_date
from vestige.ui import theme
from vestige.ui.phrasing import today
from vestige.ui.screen import Page, State
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import PRESSED_OPACITY
from vestige.ui.widgets.layout import Column, Row, at_top, paint
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import amount, say

QUEUE_SECONDS = 0.5  # a backlog changes many entries in a second


class Counted(Page[State]):
    """With a day it looks back from then, and offers nothing that would change a pattern."""

    news = (PatternsChanged,)

    def __init__(self, shell: Shell, then: dt.date | None) -> None:
        super().__init__(shell)
        self.then, self.as_of = then, then.isoformat() if then else None
        self._waiting, self._waiting_line = 0, Column()
        self._entry_changed = Clock.create_trigger(self._follow_queue, QUEUE_SECONDS)

    @property
    def day(self) -> dt.date:
        return self.then or today()

    def head(self, bar: Widget) -> None:
        """What stays above the scrolling, so that old counts are never seen undated."""
        self.top_bar.hold([bar, self.then and _dated(self.then), self._waiting_line])

    def notice(self, event: Event) -> None:
        super().notice(event)
        if isinstance(event, EntryChanged):
            self._entry_changed()

    async def refresh(self) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._count_waiting)
            await super().refresh()
        self.scroll.content.opacity = 1

    def asked_otherwise(self) -> None:
        """The user has chosen something else to see. What is shown dims until that arrives."""
        self.scroll.content.opacity = PRESSED_OPACITY
        self.stale()

    def _follow_queue(self, _: float) -> None:
        """Counting is dear, so only the queue is asked for until its last entry is read."""

        async def follow() -> None:
            await self._count_waiting()
            if not self._waiting:
                self.stale()

        self.shell.run(follow)

    async def _count_waiting(self) -> None:
        with suppress(VestigeError):  # the page itself says what is wrong
            waiting = (await self.ask(GetQueue())).waiting
            if waiting != self._waiting:
                self._waiting = waiting
                self._waiting_line.hold([_uncounted(waiting) if waiting else None])


def full_date(date: dt.date) -> str:
    """Always with its year."""
    return f"{short_date(date, date)} {date.year}"


def _dated(then: dt.date) -> Widget:
    day = say("app_patterns.back.as_of", day=full_date(then))
    strip = Row(
        Text(day, theme.BADGE, theme.AMBER),
        Text(say("app_patterns.back.read_only"), theme.SMALL, theme.AMBER, hug=True),
        gap=theme.GAP,
        pad=(theme.MARGIN, 9),
    )
    paint(strip, theme.faded(theme.AMBER, theme.TINT))
    return Column(strip, pad=(0, 0, 0, theme.GAP))


def _uncounted(waiting: int) -> Widget:
    line = Text(say("app.patterns.waiting", entries=amount(waiting, "entry")), theme.SMALL)
    clock = at_top(Icon(Glyph.WAITING, theme.FAINT, 15))
    return Row(clock, line, gap=6, pad=(theme.MARGIN, 0, theme.MARGIN, theme.GAP))
