"""A page of counts. It says which day they are as of, and how many entries they still lack."""

import datetime as dt
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, cast

import trio
from kivy.clock import Clock
from kivy.uix.widget import Widget

from vestige.api.call import Answer, Call
from vestige.api.events import EntriesDeleted, EntryChanged, Event, PatternsChanged
from vestige.api.waiting import GetQueue
from vestige.core.errors import VestigeError
from vestige.core.moments import full_date
from vestige.ui import theme
from vestige.ui.phrasing import today
from vestige.ui.screen import Page, State
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import PRESSED_OPACITY, Action
from vestige.ui.widgets.layout import Column, Row, at_top, paint
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import amount, say

QUEUE_SECONDS = 0.5  # a backlog changes many entries in a second


class DatedPage(Page[State]):
    """The base of pages that count entries, as of today or of the past day `then`.

    A page of the past offers nothing that would change a pattern.
    """

    refresh_on = (PatternsChanged,)

    def __init__(self, shell: Shell, then: dt.date | None) -> None:
        super().__init__(shell)
        self.then, self.as_of = then, then.isoformat() if then else None
        self._waiting, self._waiting_line = 0, Column()
        self._counted_at = shell.progress.changes
        self._choices = 0  # how many times the user has asked to see something else
        self._answers: dict[type, tuple[Call[Any], int, Any]] = {}  # the last of each kind of call
        self._entry_changed = Clock.create_trigger(self._follow_queue, QUEUE_SECONDS)

    @property
    def day(self) -> dt.date:
        """The day that the counts are as of."""
        return self.then or today()

    def head(self, bar: Widget) -> None:
        """Set the title bar, with the past day and the number of unread entries beneath it."""
        self.top_bar.hold([bar, self.then and _past_day_banner(self.then), self._waiting_line])

    def notice(self, event: Event) -> None:
        """Handle an event, and check the queue soon if an entry has changed."""
        super().notice(event)
        if isinstance(event, EntryChanged):
            self._entry_changed()

    async def ask_once(self, call: Call[Answer]) -> Answer:
        """Ask the engine, or reuse the last answer to this call if the diary hasn't changed.

        Counting is slow, so the latest call of each type is remembered.
        """
        asked = call, self.shell.progress.changes
        last = self._answers.get(type(call))
        if last is None or last[:2] != asked:
            self._answers[type(call)] = last = (*asked, await self.ask(call))
        return cast(Answer, last[2])

    def forget(self, deleted: EntriesDeleted) -> None:
        """Blank the page, and drop the answers that it was drawn from."""
        super().forget(deleted)
        self._answers.clear()

    def arrived(self) -> None:
        """Blank the page if the diary changed out of its sight, so that no old card is tapped."""
        if self._counted_at != self.shell.progress.changes:
            self.blank()

    async def refresh(self) -> None:
        """Refresh the page and its number of unread entries together."""
        changes, choices = self.shell.progress.changes, self._choices
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._count_waiting)
            await super().refresh()
        self._counted_at = changes
        outdated = choices != self._choices  # by a tap during this refresh, so another follows
        self.scroll.content.opacity = PRESSED_OPACITY if outdated else 1
        self.scroll.inert &= outdated

    def task_action(self, work: Callable[..., Awaitable[object]], *values: object) -> Action:
        """Return an action that runs `work(*values)` in the background, and then refreshes.

        The page is dimmed and takes no tap until it shows the result, since cards may move.
        """

        async def held_still() -> None:
            self.scroll.content.opacity, self.scroll.inert = PRESSED_OPACITY, True
            try:
                await work(*values)
            finally:
                self._answers.clear()
                self._choices += 1

        return super().task_action(held_still)

    def dim_and_refresh(self) -> None:
        """Dim the page and refresh it, after the user has chosen something else to see."""
        self.scroll.content.opacity = PRESSED_OPACITY
        self._choices += 1
        self.refresh_soon()

    def _follow_queue(self, _: float) -> None:
        """Update the number of unread entries, and refresh the page once none is left.

        Counting is slow, so it isn't repeated for every entry of a backlog.
        """

        async def follow() -> None:
            await self._count_waiting()
            if not self._waiting:
                self.refresh_soon()

        self.shell.run(follow)

    async def _count_waiting(self) -> None:
        """Update the line that says how many entries are still unread."""
        with suppress(VestigeError):  # the page itself says what is wrong
            waiting = (await self.ask(GetQueue())).waiting
            if waiting != self._waiting:
                self._waiting = waiting
                self._waiting_line.hold([_unread_line(waiting) if waiting else None])


def _past_day_banner(then: dt.date) -> Widget:
    """Return the strip that says which past day the page shows."""
    day = say("app_patterns.back.as_of", day=full_date(then))
    strip = Row(
        Text(day, theme.BADGE, theme.AMBER),
        Text(say("app_patterns.back.read_only"), theme.SMALL, theme.AMBER, hug=True),
        gap=theme.GAP,
        pad=(theme.MARGIN, 9),
    )
    paint(strip, theme.faded(theme.AMBER, theme.TINT))
    return Column(strip, pad=(0, 0, 0, theme.GAP))


def _unread_line(waiting: int) -> Widget:
    """Return the line that says how many unread entries the counts lack."""
    line = Text(say("app.patterns.waiting", entries=amount(waiting, "entry")), theme.SMALL)
    clock = at_top(Icon(Glyph.WAITING, theme.FAINT, 15))
    return Row(clock, line, gap=6, pad=(theme.MARGIN, 0, theme.MARGIN, theme.GAP))
