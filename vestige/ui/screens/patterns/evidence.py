"""The entries behind a line of the Roast, or a row of the week's map."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import suppress

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.entries import GetEntry
from vestige.api.events import EntriesDeleted
from vestige.core.entries import Entry
from vestige.core.errors import Refused
from vestige.ui import theme
from vestige.ui.parts.quoting import TextWithQuotes
from vestige.ui.parts.reading import label_or_status
from vestige.ui.phrasing import when
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, LinkRow
from vestige.ui.widgets.layout import Column, Flow, divider
from vestige.ui.widgets.text import Excerpt, Text
from vestige.wording import amount, say

AT_A_TIME = 20


class _EvidenceState(Struct, frozen=True):
    """The entries loaded so far, and whether there are more."""

    entries: list[Entry]
    more: bool
    changed: bool  # since the claim was made, so that it may be false or quote what is gone


class EvidenceScreen(DatedPage[_EvidenceState]):
    """Shows a claim, and lists the entries that it rests on."""

    def __init__(
        self, shell: Shell, then: dt.date | None, claim: str, entries: Sequence[str]
    ) -> None:
        super().__init__(shell, then)
        self._claim, self._ids, self._shown = claim, entries, AT_A_TIME
        self._first_seen: dict[str, Entry] = {}
        self.head(self.back_bar(amount(len(entries), "entry")))

    def forget(self, deleted: EntriesDeleted) -> None:
        """Blank the page, and drop the claim if one of its entries was deleted."""
        super().forget(deleted)
        gone = self._ids if deleted.entries is None else deleted.entries
        if set(gone) & set(self._ids):
            self._claim, self._first_seen = "", {}

    async def fetch(self) -> _EvidenceState:
        """Load the entries to be shown so far, skipping any that were deleted.

        The state says if there are more, and if any has changed or gone since it was first loaded.
        """
        wanted, entries = self._ids[: self._shown], []
        for entry in wanted:
            with suppress(Refused):  # it has been deleted
                entries.append(await self.ask(GetEntry(entry)))
        self._first_seen = {entry.id: entry for entry in entries} | self._first_seen
        changed = not self._claim or entries != list(map(self._first_seen.get, wanted))
        return _EvidenceState(entries, len(wanted) < len(self._ids), changed)

    def draw(self, state: _EvidenceState) -> Iterator[Widget]:
        """Yield the claim, or a note that it is out of date, and a row for each entry."""
        if state.changed:
            yield Text(say("app_patterns.behind.changed"), theme.ASIDE)
        else:
            yield TextWithQuotes(self._claim, theme.BODY)
        yield from map(self._entry_row, state.entries)
        if state.more:
            yield Button(say("app.more"), self._show_more, wide=True)

    def _entry_row(self, entry: Entry) -> Widget:
        """Build a row with an entry's label, time and first lines, which opens the entry."""
        words, colour, _ = label_or_status(entry)
        moment = Text(when(entry.moment), theme.SMALL, hug=True)
        link = LinkRow(
            self.opening_entry(entry.id),
            Flow(Text(words, theme.BADGE, colour, hug=True), moment, gap=theme.GAP),
            Excerpt(entry.text, theme.QUOTE, lines=3),
        )
        link.padding = (0,)
        return Column(divider(), link, gap=14)

    def _show_more(self) -> None:
        """Lengthen the list of entries, and refresh."""
        self._shown += AT_A_TIME
        self.refresh_soon()
