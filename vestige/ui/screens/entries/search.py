"""Search, as the user types: entries with the words first, and then those related to them."""

from collections.abc import Iterator
from functools import partial

import trio
from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.entries import History
from vestige.api.search import Search, SearchResults
from vestige.core.search import SearchHit
from vestige.ui import theme
from vestige.ui.parts.entry_row import entry_heading
from vestige.ui.phrasing import when
from vestige.ui.screen import Page, if_slow
from vestige.ui.screens.entries.filters import FiltersScreen, filter_chips
from vestige.ui.screens.tags.define import DefineTagScreen
from vestige.ui.shell import Shell
from vestige.ui.snippets import snippet
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Action, Button, IconButton, Tap
from vestige.ui.widgets.fields import TextField
from vestige.ui.widgets.layout import Column, Row, at_top, divider, paint, space
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Icon, Text, overline
from vestige.wording import amount, say

AT_A_TIME = 20
NO_COUNT = " "  # which keeps its line, so that the results don't jump
PAUSE_SECONDS = 0.2  # in the typing, before a search is worth starting


class _SearchState(Struct, frozen=True):
    """A search's results, how many to show, and whether filters were in force."""

    results: SearchResults
    limit: int
    filtered: bool


class SearchScreen(Page[_SearchState | None]):
    """A search box over its results, which follow the typing."""

    def __init__(self, shell: Shell, wanted: History) -> None:
        super().__init__(shell)
        self._limit, self._searching = AT_A_TIME, trio.CancelScope()
        self._field = TextField(hint=say("app_data.search.hint"))
        self._field.fbind("text", lambda *_: self._start_over())
        self._chips, self._status = Column(), Text(NO_COUNT, theme.SMALL)
        self._clear = IconButton(Glyph.CLOSE, say("app_data.search.clear"), self._clear_query)
        box = Row(self._field, self._clear)
        paint(box, theme.SURFACE, 12)
        to_filters = IconButton(Glyph.FILTER, say("app.filters.title"), self._open_filters)
        under = Column(self._chips, self._status, pad=(theme.MARGIN, 0, theme.MARGIN, theme.GAP))
        self.top_bar.hold([self.back_bar(box, to_filters), under])
        self.shortcuts = {"ctrl+f": self._focus}
        self._filter(wanted)

    def arrived(self) -> None:
        """Put the cursor in an empty box at once, so that no key is lost."""
        if not self._field.text:
            self._focus()

    async def refresh(self) -> None:
        """Run the search, which further typing can cancel, and show its count."""
        self.arrived()  # a tap on Clear takes the focus away
        self._searching = trio.CancelScope()
        with self._searching:
            await super().refresh()
            self._status.show(self._count)

    async def fetch(self) -> _SearchState | None:
        """Search after a short pause in the typing. Returns None if the box is empty."""
        self._count = NO_COUNT
        if not (query := self._field.text.strip()):
            return None
        await trio.sleep(PAUSE_SECONDS)
        only, limit = self._wanted, self._limit
        call = Search(query, only.label, only.tag, only.since, only.until, limit + 1)
        with if_slow(partial(self._status.show, say("app_data.search.searching"))):
            results = await self.ask(call)
        self._count = _count_line(results, limit)
        return _SearchState(results, limit, only != History())

    def draw(self, state: _SearchState | None) -> Iterator[Widget | None]:
        """Yield a row for each result, or a message if there is no query or no match.

        Results that are only related come under a heading. If any has the query's words, a button
        offers to define a tag by them.
        """
        if state is None:
            yield _empty_message("idle", "idle_about")
            return
        shown = state.results.found[: state.limit]
        if not shown and state.filtered:
            clear = Button(say("app.filters.clear"), partial(self._filter, History()))
            yield _empty_message("nothing", "nothing_filtered", clear)
        elif not shown:
            yield _empty_message("nothing", "nothing_about")
        if words_only := state.results.words_only:
            note = say("app_data.search.words_only", entries=amount(words_only, "entry"))
            yield Row(
                at_top(Icon(Glyph.WAITING, theme.FAINT, 15)), Text(note, theme.SMALL), gap=theme.GAP
            )
        if any(found.spans for found in shown):
            count = self.opening(DefineTagScreen, self._field.text.strip().replace('"', ""))
            yield Row(Button(say("tags.app.count_this"), count), space())
        first_related = next((found for found in shown if not found.spans), None)
        for found in shown:
            if found is first_related:
                heading = overline(say("search.related"), theme.AMBER)
                yield Column(divider(), heading, gap=theme.ROOM + theme.TIGHT)
            yield _result_row(found, self.opening_entry(found.entry.id))
        if len(state.results.found) > state.limit:
            yield Button(say("app.more"), self._show_more, wide=True)

    def _focus(self) -> None:
        """Put the cursor in the search box."""
        self._field.focus = True

    def _clear_query(self) -> None:
        """Empty the search field, and refresh."""
        self._field.text = ""
        self.refresh_soon()

    def _open_filters(self) -> None:
        """Open the screen that changes the filters."""
        self.shell.open(FiltersScreen(self.shell, self._wanted, self._filter))

    def _filter(self, wanted: History) -> None:
        """Apply new filters, and search again."""
        self._wanted = wanted
        self._chips.hold([filter_chips(wanted, self._filter)])
        self._start_over()

    def _start_over(self) -> None:
        """Cancel the running search, and start another from the top."""
        self._limit, self._clear.opacity = AT_A_TIME, int(bool(self._field.text))
        self._searching.cancel()
        self.scroll.scroll_to(0)
        self.refresh_soon()

    def _show_more(self) -> None:
        """Lengthen the list of results, and refresh."""
        self._limit += AT_A_TIME
        self.refresh_soon()


def _count_line(results: SearchResults, limit: int) -> str:
    """Word how many of the results hold the query's words."""
    with_words = sum(bool(found.spans) for found in results.found)
    if with_words > limit:
        return say("app_data.search.first", count=limit)
    if with_words:
        return say("app_data.search.with_words", entries=amount(with_words, "entry"))
    return say("app_data.search.without_words") if results.found else NO_COUNT


def _empty_message(title: str, about: str, button: Widget | None = None) -> Widget:
    """Return a message for an empty list, set high so that the keyboard doesn't cover it."""
    words = say(f"app_data.search.{title}"), say(f"app_data.search.{about}")
    return empty_state(*words, button, above=theme.ROOM)


def _result_row(found: SearchHit, action: Action) -> Widget:
    """Return a row for a search result, cut to the words around its match."""
    words, spans = snippet(found)
    text = Text(words, theme.QUOTE)
    text.mark_spans(spans)
    heading = entry_heading(found.entry, when(found.entry.moment))
    return Tap(action, Column(heading, text, gap=6), pad=(0, 3))
