"""Each family of words that the user has moved about in, and when each word was used."""

import datetime as dt
from collections.abc import Iterator

from kivy.uix.widget import Widget

from vestige.api.patterns import GetDrift
from vestige.core.patterns.charts import Drift
from vestige.core.patterns.counting import ENOUGH_WORDS
from vestige.ui import theme
from vestige.ui.charts.lanes import lanes
from vestige.ui.parts.moves import summary
from vestige.ui.phrasing import dotted
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.screens.patterns.pattern import PatternScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Tap
from vestige.ui.widgets.layout import Column, Row, paint
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import amount, say

MOST_WORDS = 6  # on a card; the pattern's page has them all


class DriftScreen(DatedPage[list[Drift]]):
    """Shows how the user's words for a state have changed, with a chart for each family."""

    def __init__(self, shell: Shell, then: dt.date | None) -> None:
        super().__init__(shell, then)
        about = Text(say("app_patterns.drift.about"), theme.ASIDE)
        bar = self.back_bar(say("app_patterns.drift.title"))
        self.head(Column(bar, Column(about, pad=(theme.MARGIN, 0, theme.MARGIN, theme.GAP))))

    async def fetch(self) -> list[Drift]:
        """Load the families of words that have been used."""
        return [drift for drift in await self.ask(GetDrift(self.as_of)) if drift.uses]

    def draw(self, drifts: list[Drift]) -> Iterator[Widget]:
        """Yield a card for each family, or a note that there are none."""
        if not drifts:
            about = say("app_patterns.drift.empty_about", entries=amount(ENOUGH_WORDS, "entry"))
            yield empty_state(say("app_patterns.drift.empty"), about)
            return
        yield from map(self._card, drifts)

    def _card(self, drift: Drift) -> Widget:
        """Return a card with one family's chart, which opens its pattern."""
        pattern, words = drift.pattern, len(drift.words)
        title = Text(pattern.title, theme.HEADING, theme.AMBER)
        some = say("app_patterns.drift.some", shown=MOST_WORDS, words=words)
        extent = dotted(summary(pattern), some if words > MOST_WORDS else None)
        heading = Column(
            Row(title, Icon(Glyph.ONWARD, theme.FAINT, 20)), Text(extent, theme.SMALL), gap=2
        )
        said = Column(heading, lanes(drift, self.day, MOST_WORDS), gap=theme.GAP)
        card = Tap(self.opening(PatternScreen, pattern.id, self.then), said, pad=(18, theme.ROOM))
        paint(card, theme.SURFACE, theme.RADIUS)
        return card
