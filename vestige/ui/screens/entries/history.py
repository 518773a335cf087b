"""History, by day. Only the pages around what is in sight are fetched or held."""

from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from vestige.api.entries import History
from vestige.api.events import EntriesDeleted, EntryChanged, PatternsChanged
from vestige.api.waiting import GetQueue
from vestige.core.entries import Entry
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.parts.entry_row import EntryRow, row_height
from vestige.ui.phrasing import dotted
from vestige.ui.screen import Screen, content
from vestige.ui.screens.data.importing import import_button
from vestige.ui.screens.entries.filters import EVERYTHING, FiltersScreen, filter_chips
from vestige.ui.screens.entries.search import SearchScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, IconButton
from vestige.ui.widgets.layout import Column, Row, hugging
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.scroll import LongList, Scroll
from vestige.ui.widgets.text import Text
from vestige.wording import say

PAGE = 30


class HistoryScreen(Screen):
    """The list of entries, newest first."""

    refresh_on = (EntryChanged, PatternsChanged)

    def __init__(self, shell: Shell, wanted: History = EVERYTHING) -> None:
        """Opened with a filter, it is a screen to come back from and not the tab."""
        super().__init__(shell)
        self._entries: dict[int, Entry] = {}
        self._count, self._first = 0, 0
        self._summary: tuple[History, str] | None = None
        self._wanted = wanted
        self._nothing_for: History | None = None
        self.scroll: LongList = LongList(row_height(), self._row)
        self.scroll.fbind("offset", self._on_scroll)
        self._status, self._body = Column(pad=(theme.MARGIN, 0)), self.scroll
        to_filters = IconButton(Glyph.FILTER, say("app.filters.title"), self._open_filters)
        to_search = IconButton(Glyph.SEARCH, say("app_data.search.title"), self._open_search)
        self.shortcuts = {"ctrl+f": self._open_search}
        bar = self.tab_bar if wanted is EVERYTHING else self.back_bar
        self._to_timeline = hugging(Row())
        top = bar(say("app.history.title"), self._to_timeline, to_search, to_filters)
        self.hold([top, self._status, self._body])

    async def refresh(self) -> None:
        """Load the entries around the scroll position, and redraw the rows that changed.

        It also updates the counts of waiting and failed entries, and the timeline's button.
        """
        wanted, first = self._wanted, self._first
        found = await self.ask(replace(wanted, offset=first, limit=3 * PAGE))
        if wanted is not self._wanted:
            return
        before, self._entries = self._entries, dict(enumerate(found, first))
        end = first + len(found)
        self._count = max(self._count, end) if len(found) == 3 * PAGE else end

        def changed(index: int) -> bool:
            return any(before.get(i) != self._entries.get(i) for i in (index - 1, index))

        self.scroll.redraw(self._count, changed)
        if self._count or wanted != self._nothing_for:  # a button made anew would lose a tap
            self._set_body(self.scroll if self._count else self._empty_message())
        self._nothing_for = None if self._count else wanted
        queue = await self.ask(GetQueue())
        counts = {"waiting": queue.waiting, "failed": queue.failed}
        self._show_status(
            dotted(*(say(f"app.history.{k}", count=n) for k, n in counts.items() if n))
        )
        known = await ui_seams.has_timeline(self)
        if known != bool(self._to_timeline.children):
            self._to_timeline.hold([ui_seams.timeline_button(self) if known else None])

    def forget(self, deleted: EntriesDeleted) -> None:
        """Drop every loaded entry and row after a deletion."""
        self._entries = {}
        if len(deleted.entries or ()) != 1:  # too much has gone for the user's place to mean much
            self._count = 0
        self.scroll.redraw(self._count, lambda _: True)
        self.scroll.spare.clear()

    def _on_scroll(self, *_: object) -> None:
        """Ask for a refresh when scrolling has reached another page of entries."""
        first = max(self.scroll.in_sight.start // PAGE - 1, 0) * PAGE
        if first != self._first:
            self._first = first
            self.refresh_soon()

    def _row(self, index: int) -> Widget | None:
        """Return the row for the entry at this index, or None if it isn't loaded yet."""
        if (entry := self._entries.get(index)) is None:
            return None
        above = self._entries.get(index - 1)
        starts_day = above is None or above.moment.date != entry.moment.date
        to_entry = self.opening_entry(entry.id)
        row = self.scroll.spare.pop() if self.scroll.spare else EntryRow()
        row.show(entry, to_entry, starts_day=starts_day)
        return row

    def _show_status(self, queued: str) -> None:
        """Show the filters in force, and the line about waiting and failed entries."""
        if self._summary != (self._wanted, queued):
            self._summary = self._wanted, queued
            line = Column(Text(queued, theme.SMALL), pad=(0, 0, 0, 10)) if queued else None
            self._status.hold([filter_chips(self._wanted, self._filter), line])

    def _empty_message(self) -> Widget:
        """Return what is shown when there are no entries, or none match the filters."""
        if self._wanted == EVERYTHING:
            offer = import_button(self, "offer")
            empty = empty_state(say("app.history.empty"), say("app.history.empty_about"), offer)
        else:
            clear = Button(say("app.filters.clear"), partial(self._filter, EVERYTHING))
            empty = empty_state(
                say("app.history.no_match"), say("app.history.no_match_about"), clear
            )
        return Scroll(content(empty))

    def _set_body(self, body: Widget) -> None:
        """Show the list, or the message that takes its place."""
        if body is not self._body:
            self.remove_widget(self._body)
            self.add_widget(body)
            self._body = body

    def _open_search(self) -> None:
        """Open the search screen with the current filters."""
        self.shell.open(SearchScreen(self.shell, self._wanted))

    def _open_filters(self) -> None:
        """Open the screen that changes the filters."""
        self.shell.open(FiltersScreen(self.shell, self._wanted, self._filter))

    def _filter(self, wanted: History) -> None:
        """Apply new filters, and scroll to the top."""
        self._wanted, self._count = wanted, 0
        self.scroll.scroll_to(0)
        self.refresh_soon()
