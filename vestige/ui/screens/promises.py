"""The list of promises, by person and day, each a tap from Done or Let go."""

import datetime as dt
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.events import PatternsChanged
from vestige.api.promises import ListPromises, MarkPromise
from vestige.core.moments import short_date
from vestige.core.promises.marks import PromiseState
from vestige.core.promises.rows import Promise
from vestige.core.promises.wording import heading, standing, wording
from vestige.ui import theme
from vestige.ui.phrasing import dotted, today
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Disclosure, Tap, Weight
from vestige.ui.widgets.layout import Column, Flow, divider, paint, space
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

AT_A_TIME = 15
WORDINGS_SHOWN = 4  # of one promise; the dates of any earlier ones share a line


class _Shelf(StrEnum):
    """The parts of the list. Only the first is open at the start."""

    RECENT = "recent"
    OLDER = "older"
    CLOSED = "closed"


_PromisesState = tuple[list[Promise], dict[_Shelf, int]]


class PromisesScreen(Page[_PromisesState]):
    """The open promises, with the older and the closed ones folded away beneath them."""

    refresh_on = (PatternsChanged,)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shown = {_Shelf.RECENT: AT_A_TIME, _Shelf.OLDER: 0, _Shelf.CLOSED: 0}
        self.top_bar.hold([self.back_bar(say("promises.app.title"))])

    async def fetch(self) -> _PromisesState:
        """Ask the engine for every promise, and return them with how many each shelf shows."""
        return await self.ask(ListPromises(everything=True)), dict(self._shown)

    def draw(self, state: _PromisesState) -> Iterator[Widget | None]:
        """Yield the recent promises, and then a folding section for each other shelf."""
        promises, shown = state
        for shelf, count in shown.items():
            held = [promise for promise in promises if _shelf_of(promise) is shelf]
            if shelf is _Shelf.CLOSED:
                held.sort(key=lambda promise: promise.closed or dt.date.min, reverse=True)
            if shelf is _Shelf.RECENT and not held:
                yield empty_state(say("promises.app.none"), say("promises.app.about"), above=32)
            elif shelf is not _Shelf.RECENT and held:
                toggle = partial(self._show, shelf, 0 if count else AT_A_TIME)
                name = say(f"promises.app.shelves.{shelf}")
                yield Column(divider(), Disclosure(name, toggle, bool(count), str(len(held))))
            yield from self._cards(held[:count])
            if 0 < count < len(held):
                more = partial(self._show, shelf, count + AT_A_TIME)
                yield Button(say("app.more"), more, wide=True)
        yield space(theme.TOUCH)  # so that the last card can be scrolled clear of a toast

    def _cards(self, promises: Sequence[Promise]) -> Iterator[Widget]:
        """Yield a card for each promise, with its person's name over the first of theirs."""
        for place, promise in enumerate(promises):
            first = place == 0 or promises[place - 1].to != promise.to
            name = overline(heading(promise)) if first else None
            yield Column(name, self._card(promise), gap=theme.GAP)

    def _card(self, promise: Promise) -> Widget:
        """Return a promise's card: its day, each wording, any later entry, and its buttons."""
        stands, kept = standing(promise, today()), promise.fulfilment
        card = Column(
            Text(stands, theme.BADGE, theme.MIST) if stands else None,
            *self._wordings(promise),
            kept and self._said(kept.entry, f"“{kept.quote}”", "later", kept.date),
            Flow(*self._buttons(promise), gap=theme.GAP),
            gap=theme.GAP,
            pad=(16, 14),
        )
        paint(card, theme.SURFACE, theme.RADIUS)
        return card

    def _wordings(self, promise: Promise) -> Iterator[Widget]:
        """Yield the latest wordings of a promise, oldest first, after the dates of any others."""
        earlier, latest = promise.mentions[:-WORDINGS_SHOWN], promise.mentions[-WORDINGS_SHOWN:]
        if earlier:
            dates = dict.fromkeys(short_date(each.moment.date, today()) for each in earlier)
            yield Text(say("promises.app.said", date=dotted(*dates)), theme.SMALL)
        for each in latest:
            yield self._said(each.entry, wording(promise, each), "said", each.moment.date)

    def _said(self, entry: str, words: str, caption: str, date: dt.date) -> Widget:
        """Return an entry's words over their date. A tap opens the entry."""
        when = say(f"promises.app.{caption}", date=short_date(date, today()))
        colour = theme.AMBER if caption == "later" else theme.FAINT
        lines = Column(Text(words, theme.QUOTE), Text(when, theme.SMALL, colour), gap=2)
        return Tap(self.opening_entry(entry), lines)

    def _buttons(self, promise: Promise) -> Iterator[Widget]:
        """Yield Done and Let go, or for a closed promise Reopen."""
        done = Weight.PRIMARY if promise.fulfilment else Weight.PLAIN
        closing = {PromiseState.DONE: done, PromiseState.LET_GO: Weight.QUIET}
        for state, weight in ({PromiseState.OPEN: done} if promise.closed else closing).items():
            mark = self.task_action(self._mark, promise, state)
            yield Button(say(f"promises.app.marks.{state}.button"), mark, weight)

    async def _mark(self, promise: Promise, state: PromiseState) -> None:
        """Mark a promise done, let go or open, and say so in a toast. Closing it offers Undo."""
        marked = await self.ask(MarkPromise(promise.id, state))
        undo = self.task_action(self.ask, MarkPromise(marked.id, PromiseState.OPEN))
        line = say(f"promises.app.marks.{state}.toast")
        self.shell.show_toast(line, undo if marked.closed else None)

    def _show(self, shelf: _Shelf, count: int) -> None:
        """Set how many promises of one group are listed, and refresh."""
        self._shown[shelf] = count
        self.refresh_soon()


def _shelf_of(promise: Promise) -> _Shelf:
    """Return the group that a promise is listed in: closed, recent or older."""
    if promise.closed:
        return _Shelf.CLOSED
    return _Shelf.RECENT if promise.is_recent(today()) else _Shelf.OLDER
