"""What holds the screens: the tabs, the way back, and the tasks that talk to the engine."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import trio
from kivy.clock import Clock
from kivy.metrics import Metrics, dp
from kivy.uix.anchorlayout import AnchorLayout
from kivy.uix.floatlayout import FloatLayout
from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.events import EntriesDeleted, Event
from vestige.core.errors import VestigeError
from vestige.core.settings import TextSize
from vestige.device.handset import Handset
from vestige.remote.client import RemoteEngine
from vestige.ui import theme
from vestige.ui.engine_progress import EngineProgress
from vestige.ui.overlays import Sheet, Toast
from vestige.ui.paths import Purpose
from vestige.ui.phrasing import error_message
from vestige.ui.theme import Glyph
from vestige.ui.view import Splash, View
from vestige.ui.widgets.controls import PILL, Action, Button, Tap, Weight
from vestige.ui.widgets.fields import focused_field
from vestige.ui.widgets.layout import Column, Row, centred, divider, filling, hugging, paint, space
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import say

TOAST_SECONDS = 10  # which is also how long a deleted entry can be brought back

# Asks the user for a path that the engine's `Host.files` can open. None if they back out.
Picker = Callable[["Shell", Purpose], Awaitable[str | None]]


class Tab(Struct, frozen=True):
    """One of the main screens, with its name and icon in the bar at the bottom."""

    name: str
    glyph: Glyph
    screen: Callable[["Shell"], View]


class Shell(FloatLayout):
    """Holds the stack of screens, the tabs, toasts and sheets, and runs their background work."""

    def __init__(
        self,
        engine: RemoteEngine,
        nursery: trio.Nursery,
        tabs: Sequence[Tab],
        entry_screen: Callable[["Shell", str], View],
        picker: Picker,
        handset: Handset | None,
    ) -> None:
        super().__init__()
        self.picker, self.handset = picker, handset
        self.engine, self.tabs, self.progress = engine, tabs, EngineProgress()
        self.toast: Toast | None = None
        self._error: Toast | None = None
        self.sheet: Sheet | None = None
        self._nursery, self._entry_screen = nursery, entry_screen
        self._system_scale = Metrics.fontscale
        self._roots: dict[Tab, View] = {}
        self._tab: Tab | None = None
        self._stack: list[View] = []
        self._in_sight = trio.CancelScope()
        self._end_toast = Clock.create_trigger(lambda _: self.dismiss_toast(), TOAST_SECONDS)
        self._stage, self._tab_bar = AnchorLayout(anchor_y="bottom", width=0), Column()
        self._column = centred(filling(Column(self._stage, self._tab_bar)))
        self._column.size_hint_max_x = dp(theme.WIDEST)
        self.add_widget(self._column)
        self.take_over(Splash())

    @property
    def screen(self) -> View:
        """The screen in sight."""
        return self._stack[-1]

    @property
    def on_a_tab(self) -> bool:
        """Whether a tab's own screen is in sight, with nothing opened over it."""
        return self._tab is not None and len(self._stack) == 1

    @property
    def _screens(self) -> set[View]:
        """Every screen that exists, in sight or not."""
        return {*self._roots.values(), *self._stack}

    def switch(self, tab: Tab) -> None:
        """Show a tab's screen, closing any that were opened over the last."""
        if tab not in self._roots:
            self._roots[tab] = tab.screen(self)
        self._tab = tab
        self._show([self._roots[tab]])

    def open(self, screen: View) -> None:
        """Show a screen over the current one, which Back returns to."""
        self._show([*self._stack, screen])

    def open_entry(self, entry: str) -> None:
        """Show the entry with this id.

        Most screens lead to an entry, and its screen leads back to several of them. The app hands
        that screen to the shell, so that they needn't import each other.
        """
        self.open(self._entry_screen(self, entry))

    def take_over(self, screen: View) -> None:
        """Show a screen with no tabs and no way back."""
        self._tab = None
        self._show([screen])

    def close(self, screen: View) -> None:
        """Close a screen, and any opened over it.

        Nothing happens if it is closed already, or is the bottom one, such as a tab's.
        """
        if screen in self._stack[1:]:
            self._show(self._stack[: self._stack.index(screen)])

    def back(self) -> bool:
        """Go back one step, and return False if there is nowhere further back to go.

        The step is the first that applies: close the dialog, let the screen handle it, close the
        screen, or go to the first tab.
        """
        if self.sheet:
            self.dismiss_sheet()
        elif self.screen.back():
            pass
        elif len(self._stack) > 1:
            self.close(self.screen)
        elif self._tab and self._tab != self.tabs[0]:
            self.switch(self.tabs[0])
        else:
            return False
        return True

    def start_afresh(self) -> None:
        """Go to the first tab, with nothing remembered by any screen."""
        self._roots.clear()
        self.switch(self.tabs[0])

    def notice(self, event: Event) -> None:
        """Note an engine event in `progress`, and pass it to the screen in sight.

        A deletion is told to every screen, and removes any toast that offers Undo.
        """
        self.progress.note(event)
        if isinstance(event, EntriesDeleted):
            if self.toast and self.toast.undo:  # it mustn't bring back what has now been erased
                self.dismiss_toast()
            for screen in self._screens:
                screen.forget(event)
            self._restart_refreshing()  # an answer that is on its way may be from before
        self.screen.notice(event)

    def pause(self) -> None:
        """Tell every screen that the app has gone out of sight."""
        for screen in self._screens:
            screen.paused()

    def set_text_size(self, size: TextSize) -> None:
        """Change the size of text, unless it is that size already.

        The tabs' screens are rebuilt, since they take it when made, and any opened over them close.
        """
        scale = self._system_scale * theme.TEXT_SCALES[size]
        if abs(scale - Metrics.fontscale) > 0.01:
            Metrics.fontscale = scale
            self._roots.clear()
            if self._tab:
                self.switch(self._tab)

    def avoid_keyboard(self, height: int) -> None:
        """Shrink the screens to the space above Android's keyboard, which is `height` tall."""

        def reveal(_: float) -> None:
            if (field := focused_field()) and self.screen.scroll:
                self.screen.scroll.reveal(field)

        if height != self._column.padding[3]:
            self._column.padding = (0, 0, 0, height)
            Clock.schedule_once(reveal, 0.05)

    def run(self, work: Callable[..., Awaitable[object]], *values: object) -> None:
        """Start `work(*values)` in the background, to go on whichever screen is shown.

        A VestigeError becomes a toast. Any other error isn't caught.
        """

        async def reported() -> None:
            with self.reporting():
                await work(*values)

        self._nursery.start_soon(reported)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Catch a VestigeError in the block, and show it as a toast."""
        try:
            yield
        except VestigeError as error:
            self.show_error(error_message(error))

    def show_error(self, line: str) -> None:
        """Show a toast that says what failed. It goes as soon as the user tries something."""
        self.show_toast(line)
        self._error = self.toast

    def dismiss_error(self) -> None:
        """Remove the toast if it tells of a failure."""
        if self.toast is self._error:
            self.dismiss_toast()

    def show_toast(self, line: str, undo: Action | None = None) -> None:
        """Show a brief message at the foot of the screen, with an optional Undo button.

        It replaces any other toast, whose Undo is then lost, and goes after TOAST_SECONDS.
        """

        def undo_once() -> None:
            self.dismiss_toast()
            if undo:
                undo()

        self.dismiss_toast()
        self.toast = Toast(line, undo and undo_once)
        self._lift_toast()
        self._stage.add_widget(self.toast)
        self._end_toast()

    def dismiss_toast(self) -> None:
        """Remove the toast, if one is shown."""
        self._end_toast.cancel()
        if self.toast:
            self._stage.remove_widget(self.toast)
        self.toast = None

    def show_sheet(self, title: str, *children: Widget) -> None:
        """Show a dialog with this title and these widgets, in place of any other."""
        self.dismiss_sheet()
        self.sheet = centred(Sheet(title, *children, dismiss=self.dismiss_sheet))
        self.add_widget(self.sheet)

    def confirm(self, question: str, about: str, stay: str, go: str, action: Action) -> None:
        """Open a dialog that asks before something hard to take back, and runs `action` on yes.

        `stay` is the caption for no, and `go` for yes.
        """

        def agreed() -> None:
            self.dismiss_sheet()
            action()

        no, yes = (
            Button(stay, self.dismiss_sheet, wide=True),
            Button(go, agreed, Weight.GRAVE, wide=True),
        )
        self.show_sheet(question, Text(about, theme.ASIDE), space(), no, yes)

    def dismiss_sheet(self) -> None:
        """Close the dialog, if one is open."""
        if self.sheet:
            self.remove_widget(self.sheet)
        self.sheet = None

    def _show(self, stack: list[View]) -> None:
        """Make this the stack of screens, unless it is already, and show and refresh its top one.

        Any dialog closes, any field loses the focus, and the screen that was in sight gets `left`.
        """
        if stack == self._stack:
            return
        if field := focused_field():
            field.focus = False
        self.dismiss_sheet()
        if self._stack:
            self._stage.remove_widget(self.screen)
            self.screen.left()
        self._stack = stack
        self._stage.add_widget(self.screen, index=len(self._stage.children))
        self.screen.footer.bind(height=self._lift_toast)
        self._lift_toast()
        self._tab_bar.hold(
            [divider(), Row(*map(self._tab_button, self.tabs))] if self.on_a_tab else []
        )
        self.screen.arrived()
        self._restart_refreshing()

    def _lift_toast(self, *_: object) -> None:
        """Keep the toast above the current screen's footer."""
        if self.toast:
            self.toast.sit_above(self.screen.footer)

    def _restart_refreshing(self) -> None:
        """Cancel the running refresh loop, and start one for the screen in sight."""
        self._in_sight.cancel()
        self._in_sight = trio.CancelScope()
        self._nursery.start_soon(self._keep_fresh, self.screen, self._in_sight)

    async def _keep_fresh(self, screen: View, in_sight: trio.CancelScope) -> None:
        """Run a screen's refresh loop until `in_sight` is cancelled."""
        with in_sight:
            await screen.keep_fresh(self.reporting)

    def _tab_button(self, tab: Tab) -> Widget:
        """Build a tab's button for the bottom bar, highlighted if it is the current tab."""
        here = tab is self._tab
        pill = hugging(Row(Icon(tab.glyph, theme.MIST if here else theme.FAINT, 24), pad=(18, 3)))
        if here:
            paint(pill, theme.RAISED, PILL)
        name = Text(say(f"app.{tab.name}.title"), theme.TAB, theme.INK if here else None, hug=True)
        face = Column(centred(pill), centred(name), gap=theme.TIGHT, pad=(0, 10))
        return Tap(partial(self.switch, tab), face)
