"""The app's own picker: one folder at a time, with a path that can also be typed."""

import os
from functools import partial
from pathlib import Path

import trio
from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from vestige.ui import theme
from vestige.ui.paths import (
    FolderItem,
    Purpose,
    common_folders,
    display_path,
    list_folder,
    typed_path,
)
from vestige.ui.screen import SLOW_SECONDS, Screen, content, footing
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Chip, Chips, IconButton, Tap, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Row, divider, filling
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.scroll import LongList, Scroll
from vestige.ui.widgets.text import Excerpt, Icon, Text
from vestige.wording import lookup, say


class BrowserPicker:
    """A `Picker` that uses the app's own file browser, and remembers its last folder."""

    def __init__(self) -> None:
        self._last: dict[Purpose, Path] = {}

    async def __call__(self, shell: Shell, purpose: Purpose) -> str | None:
        """Open the browser, and return the chosen path or None."""
        shell.open(browser := BrowserScreen(shell, purpose, self._last.get(purpose, Path.home())))
        await browser.closed.wait()
        self._last[purpose] = browser.folder
        return browser.chosen


class BrowserScreen(Screen):
    """Lets the user walk through folders and choose a file or a folder."""

    def __init__(self, shell: Shell, purpose: Purpose, start: Path) -> None:
        super().__init__(shell)
        self.closed = trio.Event()
        self.chosen: str | None = None
        self._purpose, self._trail = purpose, [start]
        self._takes_files = not purpose.is_for_writing
        self._items: list[FolderItem] = []
        self._listing = trio.CancelScope()
        self._path, self._body = TextField(), filling(Column())
        self._path.fbind("on_text_validate", lambda _: self.task_action(self._go_typed)())
        self.scroll: LongList = LongList(sp(24) + dp(32), self._row)
        up = IconButton(Glyph.UP, say("app_data.browser.up"), self._go_to_parent, theme.MIST)
        chips = (
            Chip(say(f"app_data.browser.places.{name}"), partial(self._go_to, path))
            for name, path in common_folders().items()
        )
        where = Column(
            Row(boxed(self._path), up, gap=theme.TIGHT),
            Chips(*chips),
            gap=theme.TIGHT,
            pad=(theme.MARGIN, 0, 12, theme.GAP),
        )
        bar = self.back_bar(say(f"app_data.browser.titles.{purpose}"))
        self.hold([bar, where, divider(), self._body, self.footer])

    @property
    def folder(self) -> Path:
        """The folder that is shown."""
        return self._trail[-1]

    async def refresh(self) -> None:
        """List the current folder, with a loading message if that is slow."""
        self._path.text = display_path(self.folder)
        self._listing = trio.CancelScope()
        with self._listing:  # a drive that has gone away may never answer
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._say_loading)
                await self._show_folder(self.folder, self._takes_files)
                nursery.cancel_scope.cancel()

    def back(self) -> bool:
        """Go back to the last folder visited, and return whether there was one."""
        if went_further := len(self._trail) > 1:
            self._trail.pop()
            self._list_again()
        return went_further

    def left(self) -> None:
        """Signal that the browser has closed, to whoever waits for its choice."""
        self.closed.set()

    async def _show_folder(self, folder: Path, files: bool) -> None:
        """Show a folder's contents, or why it can't be read.

        A button chooses the folder itself if it is to be written in, or could be a diary: one that
        isn't empty, the home folder or above it.
        """
        try:
            items = await trio.to_thread.run_sync(
                list_folder, folder, files, abandon_on_cancel=True
            )
        except OSError as error:
            self._show_message(
                empty_state(say("app_data.browser.unreadable"), f"{error.strerror}.")
            )
            return
        self._items = items
        self.scroll.scroll_to(0)
        self.scroll.redraw(len(items), lambda _: True)
        if items:
            self._body.hold([self.scroll])
        else:
            self._show_message(
                _faint_message(say(f"app_data.browser.{'empty' if files else 'no_folders'}"))
            )
        self.footer.hold([])
        # Nobody's whole home is a diary, and every song in it would be taken for a voice memo.
        a_diary = self._purpose is Purpose.DIARY and not Path.home().is_relative_to(folder)
        if not files or (items and a_diary):
            # Tapping a file is the usual way to import, so a whole folder is the lesser choice.
            words = say(f"app_data.browser.choose.{self._purpose}")
            weight = Weight.PLAIN if files else Weight.PRIMARY
            choose = Button(words, partial(self._choose, folder), weight, wide=True)
            self.footer.hold([footing(choose)])

    async def _say_loading(self) -> None:
        """Show a loading message after a short wait."""
        await trio.sleep(SLOW_SECONDS)
        self._show_message(_faint_message(say("app.loading")))

    def _show_message(self, instead: Widget) -> None:
        """Show a message in place of the list."""
        self._body.hold([Scroll(content(instead))])
        self.footer.hold([])

    def _row(self, index: int) -> Widget:
        """Return the row for the file or folder at this index."""
        item = self._items[index]
        name = Excerpt(display_path(item.path.name), theme.QUOTE, lines=1)
        if item.size is None:
            action = partial(self._go_to, item.path)
            parts = Icon(Glyph.FOLDER, theme.MIST), name, Icon(Glyph.ONWARD, theme.FAINT, 20)
        else:
            action = partial(self._choose, item.path)
            size = Text(_format_size(item.size), theme.SMALL, hug=True)
            parts = Icon(Glyph.FILE, theme.FAINT), name, size
        return filling(Tap(action, *parts, gap=12, pad=(theme.MARGIN, 0)))

    def _go_to_parent(self) -> None:
        """Show the folder above this one."""
        self._go_to(self.folder.parent)

    def _go_to(self, folder: Path) -> None:
        """Move to a folder, remembering the way back."""
        if folder != self.folder:
            self._trail.append(folder)
        self._list_again()

    def _list_again(self) -> None:
        """Abandon any listing under way, and list the current folder."""
        self._listing.cancel()
        self.refresh_soon()

    async def _go_typed(self) -> None:
        """Choose the file, or move to the folder, whose path was typed."""
        path = typed_path(self._path.text, self.folder)
        is_file = await trio.to_thread.run_sync(os.path.isfile, path, abandon_on_cancel=True)
        if is_file and self._takes_files:
            self._choose(path)
        else:
            self._go_to(path)

    def _choose(self, path: Path) -> None:
        """Close the browser with this path as its answer, unless its name isn't valid Unicode."""
        if str(path).encode(errors="replace") != os.fsencode(path):  # no call could carry it
            self.shell.show_error(say("app_data.browser.bad_name"))
            return
        self.chosen = str(path)
        self.shell.dismiss_error()
        self.shell.close(self)


def _faint_message(words: str) -> Widget:
    """Build a faint, centred message to stand in place of a list."""
    return Column(Text(words, theme.ASIDE, theme.FAINT, align="center"), pad=(0, 96, 0, 0))


def _format_size(count: int) -> str:
    """Word a number of bytes in the largest unit that fits."""
    units: list[str] = lookup("app_data.browser.sizes")
    power = min((len(str(count)) - 1) // 3, len(units) - 1)
    return units[power].format(count / 1000**power)
