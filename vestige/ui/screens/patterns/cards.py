"""A pattern as a card in a list."""

from collections.abc import Iterable, Iterator

from kivy.uix.widget import Widget

from vestige.api.patterns import QuotedPattern
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.ui import theme
from vestige.ui.charts.rates import rate_bars, rates
from vestige.ui.parts.moves import colour_of, move_buttons, summary
from vestige.ui.phrasing import quoted
from vestige.ui.screen import State
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.screens.patterns.pattern import PatternScreen
from vestige.ui.widgets.controls import Tap, Weight
from vestige.ui.widgets.layout import Column, Row, paint
from vestige.ui.widgets.text import Text


def pattern_cards(page: DatedPage[State], patterns: Iterable[QuotedPattern]) -> Iterator[Widget]:
    """Yield a card for each pattern, with the quote that the cards above it have used least.

    A pattern that counts days, and not entries, gets no quote.
    """
    used: list[str] = []
    for found in patterns:
        quotes = () if found.pattern.signature.across_days else found.quotes
        used.append(min((q.text for q in quotes if q.text), key=used.count, default=""))
        yield _card(page, found.pattern, used[-1])


def _card(page: DatedPage[State], pattern: Pattern, words: str) -> Widget:
    """Return a card that opens a pattern: its claim, any quote, and for today its moves."""
    said = Column(
        Text(pattern.title, theme.HEADING, colour_of(pattern)),
        _claim(pattern),
        Text(quoted(words), theme.QUOTE) if words else None,
        gap=theme.GAP,
        pad=(0, 0, 12, 0),
    )
    moves = [] if page.then else move_buttons(page, pattern, Weight.QUIET)
    foot = Row(Column(Text(summary(pattern), theme.SMALL), pad=(0, 12)), *moves)
    to_pattern = page.opening(PatternScreen, pattern.id, page.then)
    card = Tap(to_pattern, Column(said, foot), pad=(18, 18, 6, theme.TIGHT))
    paint(card, theme.SURFACE, theme.RADIUS)
    return card


def _claim(pattern: Pattern) -> Widget:
    """Return a pattern's claim, which is usually its sentence.

    A clear link that isn't skipped or dropped shows its two rates: under the sentence if it counts
    days, or in its place if it counts entries and was tested on all of the pattern's tags.
    """
    key, link = pattern.signature.key, pattern.link
    if link and pattern.standing is Standing.CLEAR and not pattern.life.muted:
        if pattern.signature.across_days:
            return Column(Text(pattern.text), rate_bars(key, link, colour_of(pattern)), gap=12)
        if link.tags == (key.tags or ()):
            return Column(rates(key, link, colour_of(pattern)), pad=(0, 0, 0, theme.GAP))
    return Text(pattern.text, theme.ASIDE)
