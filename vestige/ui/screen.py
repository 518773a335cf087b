"""The two base classes of screens, and their helpers for layout and waiting."""

import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Generic, TypeVar

import trio
from kivy.base import EventLoop
from kivy.clock import Clock
from kivy.metrics import dp
from kivy.uix.widget import Widget

from vestige.api.events import EntriesDeleted
from vestige.core.entries import Entry
from vestige.core.errors import VestigeError
from vestige.ui import theme
from vestige.ui.phrasing import error_message
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.view import View
from vestige.ui.widgets.controls import Action, Button, IconButton
from vestige.ui.widgets.layout import Column, Row, space
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text
from vestige.wording import say

State = TypeVar("State")

BUILD_SECONDS = 0.003  # of each frame; laying the new text out takes several times as long
TAP_SECONDS = 0.5
SLOW_SECONDS = 0.4  # a shorter wait passes without a word


class Screen(View):
    """A view that can call the engine, open other screens and show toasts, through its shell."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell, self.ask = shell, shell.engine.ask

    def task_action(self, work: Callable[..., Awaitable[object]], *values: object) -> Action:
        """Return an action that runs `work(*values)` in the background, and then refreshes.

        A second tap while it runs is ignored. A VestigeError is shown as a toast.
        """
        acting = False

        async def once() -> None:
            nonlocal acting
            if not acting:
                acting = True
                self.shell.dismiss_error()
                try:
                    await work(*values)
                finally:
                    acting = False
                    self.refresh_soon()

        return partial(self.shell.run, once)

    def opening(self, screen: Callable[..., "Screen"], *values: Any) -> Action:
        """Return an action that opens `screen(shell, *values)` over this one."""
        return lambda: self.shell.open(screen(self.shell, *values))

    def opening_entry(self, entry: str) -> Action:
        """Return an action that opens the entry with this id."""
        return partial(self.shell.open_entry, entry)

    def tab_bar(self, title: str, *actions: Widget) -> Widget:
        """Return the title bar for one of the four main screens."""
        return _title_bar(Text(title, theme.DISPLAY), *actions, left=theme.MARGIN)

    def back_bar(self, title: str | Widget, *actions: Widget) -> Widget:
        """Return a title bar with a back button."""
        back = IconButton(Glyph.BACK, say("app.back"), self.shell.back, theme.INK)
        middle = Text(title, theme.HEADING) if isinstance(title, str) else title
        return _title_bar(back, middle, *actions, left=theme.GAP)


class EntryForm(Screen):
    """A screen that changes one entry, and closes if that entry is deleted."""

    def __init__(self, shell: Shell, entry: Entry) -> None:
        super().__init__(shell)
        self._entry = entry

    def forget(self, deleted: EntriesDeleted) -> None:
        """Close the form if its entry has been deleted."""
        if deleted.entries is None or self._entry.id in deleted.entries:
            self.shell.close(self)


class Page(Screen, Generic[State]):
    """A bar over a scrolling column. `fetch` gathers a state, and `draw` shows it if it is new."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.top_bar = Column()
        self.scroll: Scroll = Scroll()
        self.hold([self.top_bar, self.scroll, self.footer])
        self._drawn: list[State] = []

    async def fetch(self) -> State:
        """Ask the engine for everything that the page shows. Each page defines this."""
        raise NotImplementedError

    def draw(self, state: State) -> Iterable[Widget | None]:
        """Yield the widgets for a state, top to bottom. Each page defines this."""
        raise NotImplementedError

    def clear(self) -> None:
        """Empty the page and ask for a refresh, so that nothing old shows meanwhile."""
        self._drawn = []
        self.scroll.hold(content())
        self.refresh_soon()

    def forget(self, deleted: EntriesDeleted) -> None:
        """Blank the page, since it may quote a deleted entry."""
        self.blank()

    def blank(self) -> None:
        """Show nothing until the next refresh, keeping the scroll position."""
        self._drawn = []
        self.scroll.hold(Widget(size_hint_y=None, height=self.scroll.content.height))

    async def refresh(self) -> None:
        """Fetch the state and redraw if it has changed. A failure is shown on the page."""
        try:
            with if_slow(self._say_loading):
                state = await self.fetch()
                if self._drawn != [state]:
                    await self._build(self.draw(state))
                    self._drawn = [state]
        except VestigeError as error:
            self._drawn = []
            again = Button(say("app.try_again"), self.refresh_soon)
            self.scroll.hold(
                content(empty_state(say("app.cannot_show"), error_message(error), again))
            )

    async def _build(self, widgets: Iterable[Widget | None]) -> None:
        """Lay the widgets out over several frames, and then show them all at once.

        So no frame is late or half drawn. A None adds nothing, but lets a frame pass if one is due.
        A finger on the screen delays the change by up to TAP_SECONDS.
        """
        column = content()
        await next_frame()
        column.width, began = self.width, time.perf_counter()
        for widget in widgets:
            if widget is not None:
                column.add_widget(widget)
            if time.perf_counter() - began > BUILD_SECONDS:
                await next_frame()
                began = time.perf_counter()
        await next_frame()
        with trio.move_on_after(TAP_SECONDS):  # a button replaced under a finger loses its tap
            while any(motion.is_touch for motion in EventLoop.touches):
                await next_frame()
        self.scroll.hold(column)

    def _say_loading(self) -> None:
        """Show a loading message if the page is still empty."""
        if not self.scroll.content.children:
            line = Text(say("app.loading"), theme.ASIDE, theme.FAINT, align="center")
            self.scroll.hold(content(space(160), line))


def content(*children: Widget | None) -> Column:
    """Return a column with a page's usual margins and gaps."""
    return Column(*children, gap=theme.ROOM, pad=(theme.MARGIN, theme.GAP, theme.MARGIN, 32))


def footing(*children: Widget) -> Column:
    """Return a column for the buttons at the foot of a screen."""
    return Column(*children, gap=12, pad=(theme.MARGIN, 12, theme.MARGIN, theme.MARGIN))


@contextmanager
def if_slow(say_so: Action) -> Iterator[None]:
    """Call `say_so` once if the block is still running after SLOW_SECONDS."""
    waiting = Clock.schedule_once(lambda _: say_so(), SLOW_SECONDS)
    try:
        yield
    finally:
        waiting.cancel()


async def next_frame() -> None:
    """Wait for Kivy's next frame."""
    drawn = trio.Event()

    def wake(_: float) -> None:
        drawn.set()

    Clock.schedule_once(wake)
    await drawn.wait()


def _title_bar(*children: Widget, left: float) -> Widget:
    """Build the row at the top of a screen, with `left` as its left padding."""
    bar = Row(*children, gap=theme.TIGHT, pad=(left, 14, 12, theme.GAP))
    bar.size_hint_min_y = dp(theme.TOUCH + 22)
    return bar
