"""What every screen has in common, and the kind that is drawn afresh from the engine's answers."""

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
from vestige.core.errors import VestigeError
from vestige.ui import theme
from vestige.ui.phrasing import trouble
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.view import View
from vestige.ui.widgets.controls import Action, Button, IconButton
from vestige.ui.widgets.layout import Column, Row, space
from vestige.ui.widgets.notices import blank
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

    def doing(self, work: Callable[..., Awaitable[object]], *values: object) -> Action:
        """An action: do `work`, then refresh. A second tap on it meanwhile is ignored."""
        acting = False

        async def once() -> None:
            nonlocal acting
            if not acting:
                acting = True
                try:
                    await work(*values)
                finally:
                    acting = False
                    self.stale()

        return partial(self.shell.run, once)

    def opening(self, screen: Callable[..., "Screen"], *values: Any) -> Action:
        return lambda: self.shell.open(screen(self.shell, *values))

    def opening_entry(self, entry: str) -> Action:
        """Return an action that opens the entry with this id."""
        return partial(self.shell.open_entry, entry)

    def tab_bar(self, title: str, *actions: Widget) -> Widget:
        """The top of one of the four main screens."""
        return _bar(Text(title, theme.DISPLAY), *actions, left=theme.MARGIN)

    def back_bar(self, title: str | Widget, *actions: Widget) -> Widget:
        back = IconButton(Glyph.BACK, say("app.back"), self.shell.back, theme.INK)
        middle = Text(title, theme.HEADING) if isinstance(title, str) else title
        return _bar(back, middle, *actions, left=theme.GAP)


class Page(Screen, Generic[State]):
    """A bar over a scrolling column. `fetch` gathers a state, and `draw` shows it if it is new."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.top_bar = Column()
        self.scroll: Scroll = Scroll()
        self.hold([self.top_bar, self.scroll, self.footer])
        self._drawn: list[State] = []

    async def fetch(self) -> State:
        raise NotImplementedError

    def draw(self, state: State) -> Iterable[Widget | None]:
        raise NotImplementedError

    def clear(self) -> None:
        """Show nothing of the last state while the next is fetched."""
        self._drawn = []
        self.scroll.hold(content())
        self.stale()

    def forget(self, deleted: EntriesDeleted) -> None:
        """Any page may quote any entry. A gap of the same height keeps the user's place."""
        self._drawn = []
        self.scroll.hold(Widget(size_hint_y=None, height=self.scroll.content.height))

    async def refresh(self) -> None:
        try:
            with if_slow(self._say_loading):
                state = await self.fetch()
        except VestigeError as error:
            self._drawn = []
            again = Button(say("app.try_again"), self.stale)
            self.scroll.hold(content(blank(say("app.cannot_show"), trouble(error), again)))
            return
        if self._drawn != [state]:
            await self._build(self.draw(state))
            self._drawn = [state]

    async def _build(self, widgets: Iterable[Widget | None]) -> None:
        """Out of sight and a little in each frame, so that no frame is late and none half drawn."""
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
        if not self.scroll.content.children:
            line = Text(say("app.loading"), theme.ASIDE, theme.FAINT, align="center")
            self.scroll.hold(content(space(160), line))


def content(*children: Widget | None) -> Column:
    return Column(*children, gap=theme.ROOM, pad=(theme.MARGIN, theme.GAP, theme.MARGIN, 32))


def footing(*children: Widget) -> Column:
    """The buttons at the foot of a screen."""
    return Column(*children, gap=12, pad=(theme.MARGIN, 12, theme.MARGIN, theme.MARGIN))


@contextmanager
def if_slow(say_so: Action) -> Iterator[None]:
    waiting = Clock.schedule_once(lambda _: say_so(), SLOW_SECONDS)
    try:
        yield
    finally:
        waiting.cancel()


async def next_frame() -> None:
    drawn = trio.Event()

    def wake(_: float) -> None:
        drawn.set()

    Clock.schedule_once(wake)
    await drawn.wait()


def _bar(*children: Widget, left: float) -> Widget:
    bar = Row(*children, gap=theme.TIGHT, pad=(left, 14, 12, theme.GAP))
    bar.size_hint_min_y = dp(theme.TOUCH + 22)
    return bar
