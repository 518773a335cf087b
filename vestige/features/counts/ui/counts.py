"""The five counts, one at a time. Each row leads to its entries."""

from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from vestige.api.entries import History
from vestige.features.counts.api import Count
from vestige.features.counts.rules import remarks
from vestige.features.counts.rules.census import (
    Census,
    CountKind,
    CountRow,
    Doubt,
    PairRow,
    PhraseRow,
    SequenceRow,
)
from vestige.features.counts.ui.cards import card_lines, row_title
from vestige.features.counts.ui.review import ReviewScreen
from vestige.ui import theme
from vestige.ui.phrasing import today
from vestige.ui.screens.entries.filters import FiltersScreen, filter_chips
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.screens.patterns.evidence import EvidenceScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Chip, Chips, IconButton, Tap, Weight
from vestige.ui.widgets.layout import Column, paint
from vestige.ui.widgets.layout import Row as Line
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Text
from vestige.wording import amount, say

AT_A_TIME = 15


class CountsScreen(DatedPage[tuple[Count, Census]]):
    """The screen that shows one of the five counts, with a card for each row."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell, None)
        self._call = Count(CountKind.ACTIVITIES, History(limit=AT_A_TIME), weekly=True)
        to_filters = IconButton(Glyph.FILTER, say("app.filters.title"), self._open_filters)
        self.head(self.back_bar(say("counts.app.title"), to_filters))

    async def fetch(self) -> tuple[Count, Census]:
        """Ask the engine for the chosen count, and return the call with its result."""
        call = self._call
        return call, await self.ask(call)

    def draw(self, state: tuple[Count, Census]) -> Iterator[Widget | None]:
        """Yield the choice of counts, the filters, and a card for each row."""
        call, census = state
        kinds = (
            Chip(say(f"counts.kinds.{kind}.name"), partial(self._choose, kind), kind == call.kind)
            for kind in CountKind
        )
        yield Column(Chips(*kinds), filter_chips(call.among, self._filter))
        if not census.rows:
            nothing = remarks.why_empty(call.kind, call.min_support)
            yield empty_state(say("counts.app.empty"), nothing, above=40)
            if any(census.left_out.values()):
                yield Text(remarks.coverage(census), theme.SMALL, align="center")
            return
        trends = [row.tally.trend for row in census.rows if isinstance(row, PairRow | PhraseRow)]
        heights = (trend.weeks.get(week, 0) for trend in trends if trend for week in census.weeks)
        tallest = max([1, *heights])
        yield from self._preface(call, census, tallest if trends else None)
        for row in census.rows:
            lines = Column(*card_lines(row, census.weeks, tallest, call.trend), gap=10)
            card = Tap(partial(self.shell.run, self._open, row), lines, pad=(18, theme.ROOM))
            paint(card, theme.SURFACE, theme.RADIUS)
            yield card
        if (shown := len(census.rows)) < census.total:
            more = partial(self._ask_for, among=replace(call.among, limit=shown + AT_A_TIME))
            yield Button(say("app.more"), more, wide=True)

    def _preface(self, call: Count, census: Census, tallest: int | None) -> Iterator[Widget]:
        """Yield what stands above the rows: what the count means, its coverage and its controls."""
        about = Text(say(f"counts.kinds.{call.kind}.about"), theme.ASIDE)
        yield Column(about, Text(remarks.coverage(census), theme.SMALL), gap=theme.TIGHT)
        if tallest:
            growing = Chip(
                say("counts.app.growing"), partial(self._ask_for, trend=not call.trend), call.trend
            )
            scale = say("counts.app.scale", entries=amount(tallest, "entry"))
            compared = (
                Text(remarks.weeks_compared(census, today()), theme.SMALL) if call.trend else None
            )
            yield Column(Line(Text(scale, theme.SMALL), growing, gap=theme.GAP), compared, gap=6)
        elif call.kind == CountKind.CORRECTIONS:
            review = self.opening(ReviewScreen, call.among)
            yield Button(say("counts.app.review"), review, Weight.PRIMARY, wide=True)

    async def _open(self, row: CountRow) -> None:
        """Open the entry, or the list of entries, that a row counts."""
        if isinstance(row, Doubt):
            self.shell.open_entry(row.id)
            return
        if isinstance(row, SequenceRow):  # it comes with only its latest day
            named = await self.ask(Count(CountKind.SEQUENCES, self._call.among, labels=row.labels))
            entries = [
                entry
                for each in named.rows
                if isinstance(each, SequenceRow)
                for entry in each.entries
            ]
        else:
            entries = row.tally.entries
        if self.shell.screen is self:
            self.shell.open(EvidenceScreen(self.shell, None, row_title(row), entries))

    def _open_filters(self) -> None:
        """Open the screen for filtering the entries."""
        self.shell.open(FiltersScreen(self.shell, self._call.among, self._filter))

    def _filter(self, among: History) -> None:
        """Count again with these filters, from the first page."""
        self._ask_for(among=replace(among, limit=AT_A_TIME))

    def _choose(self, kind: CountKind) -> None:
        """Switch to another count, from the first page."""
        self._ask_for(kind=kind, among=replace(self._call.among, limit=AT_A_TIME))

    def _ask_for(self, **changes: object) -> None:
        """Change some of the count's options, and fetch it again."""
        self._call = replace(self._call, **changes)
        self.dim_and_refresh()
