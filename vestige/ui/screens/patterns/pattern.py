"""One pattern: its claim, its rates or words, when its entries were made, and what they say."""

import datetime as dt
from collections.abc import Iterator, Sequence

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.patterns import GetDrift, GetPattern, ListPatterns, QuotedPattern
from vestige.core.patterns.charts import Drift
from vestige.core.patterns.identity import PatternKind
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.patterns.quotes import PatternQuote
from vestige.ui import theme
from vestige.ui.charts.lanes import lanes
from vestige.ui.charts.rates import rates
from vestige.ui.charts.timeline import timeline
from vestige.ui.parts.compared_days import ComparedDays, DaysListed
from vestige.ui.parts.moves import colour_of, move_buttons, summary
from vestige.ui.phrasing import dotted, quoted, when
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, LinkRow, Weight
from vestige.ui.widgets.layout import Card, Column, Flow, divider, space
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

AT_A_TIME = 20


class _PatternState(Struct, frozen=True):
    """A pattern with its quotes, the patterns related to it, and how many quotes are shown."""

    found: QuotedPattern
    above: list[Pattern]  # the one that it is folded under, if any
    beneath: list[Pattern]
    drift: Drift | None
    shown: int
    days_listed: DaysListed


class PatternScreen(DatedPage[_PatternState | None]):
    """Shows one pattern in full, with its charts and the entries behind it."""

    def __init__(self, shell: Shell, pattern: str, then: dt.date | None = None) -> None:
        super().__init__(shell, then)
        self._id, self._shown = pattern, AT_A_TIME
        self._days = ComparedDays(self)
        self.head(self.back_bar(say("app.pattern.title")))

    async def fetch(self) -> _PatternState | None:
        """Load the pattern and those related to it, or return None if it has gone."""
        known = [each.pattern for each in await self.ask_once(ListPatterns(True, self.as_of))]
        if all(each.id != self._id for each in known):
            return None
        found = await self.ask_once(GetPattern(self._id, self.as_of))
        is_drift = found.pattern.signature.kind is PatternKind.DRIFT
        drifts = await self.ask_once(GetDrift(self.as_of)) if is_drift else []
        return _PatternState(
            found,
            above=[p for p in known if p.id == found.pattern.folded_under],
            beneath=[
                p
                for p in known
                if p.folded_under == self._id and p.life.state is PatternState.ACTIVE
            ],
            drift=next(
                (each for each in drifts if each.pattern.id == self._id and each.uses), None
            ),
            shown=self._shown,
            days_listed=self._days.listed,
        )

    def draw(self, state: _PatternState | None) -> Iterator[Widget | None]:
        """Yield the pattern's claim, charts, buttons, related patterns and quotes.

        A link across days lists its days in place of the timeline and quotes. None yields only a
        note that the pattern has gone.
        """
        if state is None:
            yield empty_state(say("app_patterns.gone.title"), say("app_patterns.gone.about"))
            return
        pattern, quotes = state.found.pattern, state.found.quotes
        yield Column(Text(pattern.title, theme.DISPLAY), Text(summary(pattern), theme.SMALL), gap=2)
        yield Text(pattern.text)
        yield _rates_card(pattern)
        if state.found.days and pattern.link and pattern.link.sides:
            yield from self._moves_and_relatives(state)
            yield from self._days.draw(pattern.signature.key, pattern.link.sides, state.found.days)
            return
        if state.drift:
            yield Card(lanes(state.drift, self.day))
        else:
            yield timeline([quote.moment.date for quote in quotes], self.day, colour_of(pattern))
        yield from self._moves_and_relatives(state)
        if quotes:
            yield Column(space(theme.ROOM), overline(say("app.pattern.words")))
        yield from (self._quote(quote, state.drift) for quote in quotes[: state.shown])
        if len(quotes) > state.shown:
            yield Button(say("app.more"), self._show_more, wide=True)

    def _moves_and_relatives(self, state: _PatternState) -> Iterator[Widget | None]:
        """Yield the moves, unless the day is past, and links to its parent and folded patterns."""
        if not self.then:
            yield Flow(*move_buttons(self, state.found.pattern, Weight.PLAIN), gap=theme.GAP)
        yield self._related("under", state.above)
        yield self._related("beneath", state.beneath)

    def _related(self, how: str, patterns: Sequence[Pattern]) -> Widget | None:
        """Return links to related patterns under a heading, or None if there are none."""
        links = [
            LinkRow(
                self.opening(PatternScreen, each.id, self.then),
                Text(each.title, theme.CONTROL, colour_of(each)),
                Text(summary(each), theme.SMALL),
            )
            for each in patterns
        ]
        heading = overline(say(f"app_patterns.folded.{how}"))
        return Column(space(theme.ROOM), heading, *links) if links else None

    def _quote(self, quote: PatternQuote, drift: Drift | None) -> Widget:
        """Return a row that opens an entry: its date, and its quote or a note if it is withheld."""
        if quote.text:
            words = Text(quoted(quote.text), theme.QUOTE)
        else:
            words = Text(say("app.pattern.quiet"), theme.ASIDE)
        used = [use.word for use in (drift.uses if drift else ()) if use.entry == quote.entry]
        link = LinkRow(
            self.opening_entry(quote.entry),
            words,
            Text(dotted(when(quote.moment), *used), theme.SMALL),
        )
        link.padding = (0,)
        return Column(link, divider(), gap=14)

    def _show_more(self) -> None:
        """Lengthen the list of quotes, and refresh."""
        self._shown += AT_A_TIME
        self.refresh_soon()


def _rates_card(pattern: Pattern) -> Widget | None:
    """Return a card with a pattern's two rates, or None if it has none or is skipped or dropped.

    Such a pattern's claim is held still, and newer rates would contradict it.
    """
    if pattern.link is None or pattern.life.muted:
        return None
    colour = colour_of(pattern) if pattern.standing is Standing.CLEAR else theme.FAINT
    meaning = Text(say(f"app_patterns.rate.{pattern.standing}"), theme.SMALL)
    return Card(rates(pattern.signature.key, pattern.link, colour), meaning, gap=14)
