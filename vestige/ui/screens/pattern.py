"""One pattern: its claim, when its entries were made, and their words."""

from collections.abc import Iterator

from kivy.uix.widget import Widget

from vestige.api.events import PatternsChanged
from vestige.api.patterns import GetPattern, Sourced
from vestige.core.patterns.quotes import Quote
from vestige.ui import theme
from vestige.ui.parts.moves import colour_of, move_buttons, summary
from vestige.ui.parts.timeline import timeline
from vestige.ui.phrasing import quoted, when
from vestige.ui.screen import Page
from vestige.ui.screens import entry
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Link, Weight
from vestige.ui.widgets.layout import Column, Flow, rule, space
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

AT_A_TIME = 20


class PatternScreen(Page[tuple[Sourced, int]]):
    news = (PatternsChanged,)

    def __init__(self, shell: Shell, pattern: str) -> None:
        super().__init__(shell)
        self._id, self._shown = pattern, AT_A_TIME
        self.top_bar.hold([self.back_bar(say("app.pattern.title"))])

    async def fetch(self) -> tuple[Sourced, int]:
        return await self.ask(GetPattern(self._id)), self._shown

    def draw(self, state: tuple[Sourced, int]) -> Iterator[Widget]:
        found, shown = state
        pattern, quotes = found.pattern, found.quotes
        yield Column(Text(pattern.title, theme.DISPLAY), Text(summary(pattern), theme.SMALL), gap=2)
        yield Text(pattern.text)
        yield timeline([quote.moment.date for quote in quotes], colour_of(pattern))
        yield Flow(*move_buttons(self, pattern, Weight.PLAIN), gap=theme.GAP)
        if quotes:
            yield Column(space(theme.ROOM), overline(say("app.pattern.words")))
        yield from map(self._quote, quotes[:shown])
        if len(quotes) > shown:
            yield Button(say("app.more"), self._show_more, wide=True)

    def _quote(self, quote: Quote) -> Widget:
        if quote.text:
            words = Text(quoted(quote.text), theme.QUOTE)
        else:
            words = Text(say("app.pattern.quiet"), theme.ASIDE)
        link = Link(
            self.opening(entry.EntryScreen, quote.entry),
            words,
            Text(when(quote.moment), theme.SMALL),
        )
        link.padding = (0,)
        return Column(link, rule(), gap=14)

    def _show_more(self) -> None:
        self._shown += AT_A_TIME
        self.stale()
