"""The Patterns tab: the findings, the label counts, and tiles for Days, Promises and the page."""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.entries import History
from vestige.api.patterns import PatternSurvey, SurveyPatterns
from vestige.core.moments import full_date
from vestige.core.patterns.looking_back import LookBackOffer
from vestige.core.patterns.overview import LabelCount, recorded_words
from vestige.core.patterns.pattern import Pattern
from vestige.core.patterns.window import WINDOW_DAYS, window_start
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.screens.days.overview import DaysScreen
from vestige.ui.screens.days.report import ReportScreen
from vestige.ui.screens.entries.history import HistoryScreen
from vestige.ui.screens.patterns.cards import pattern_cards
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.screens.patterns.more import MoreScreen, Views, tiles
from vestige.ui.screens.patterns.pattern import PatternScreen
from vestige.ui.screens.promises import PromisesScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Chips, LinkRow, Tap, Weight, badge
from vestige.ui.widgets.layout import Card, Column, hugging, space
from vestige.ui.widgets.notices import empty_state, notice_card
from vestige.ui.widgets.text import Text, overline
from vestige.wording import amount, say

FIRST_VIEWS: Views = {"days": DaysScreen, "promises": PromisesScreen, "report": ReportScreen}


class PatternsScreen(DatedPage[PatternSurvey]):
    """Shows the findings, as of today or of a past day. Everything else is behind More."""

    def __init__(self, shell: Shell, then: dt.date | None = None) -> None:
        """With a day, it is a screen to come back from and not the tab."""
        super().__init__(shell, then)
        to_more = self.opening(MoreScreen, then, self._look_back)
        more = Button(say("app_patterns.more.title"), to_more, Weight.QUIET)
        bar = (self.back_bar if then else self.tab_bar)(say("app.patterns.title"), more)
        self.head(bar)

    async def fetch(self) -> PatternSurvey:
        """Load the listed patterns and the counts."""
        return await self.ask(SurveyPatterns(as_of=self.as_of))

    def draw(self, survey: PatternSurvey) -> Iterator[Widget | None]:
        """Yield the three tiles, the findings or what there is so far, and the label counts."""
        if not self.then:
            actions = {
                f"app_patterns.views.{name}": self.opening(to) for name, to in FIRST_VIEWS.items()
            }
            yield from tiles(actions)
        yield survey.offer and self._look_back_offer(survey.offer)
        if not survey.recorded.entries:
            title = say("app_patterns.back.empty" if self.then else "app.patterns.empty")
            about = say("app.patterns.empty_about")
            yield None if survey.offer else empty_state(title, about, above=40)
            return
        yield overline(say("app_patterns.findings"))
        yield from pattern_cards(self, survey.findings)
        if not survey.findings:
            yield Card(Text(recorded_words(survey.recorded), theme.ASIDE))
        yield from map(self._faded, survey.faded)
        if counts := [count for count in survey.counts if count.days]:
            yield self._counts(counts)
        if survey.recorded.unconfirmed and not self.then:
            readings = amount(survey.recorded.unconfirmed, "unconfirmed")
            left_out = Text(say("app_patterns.left_out", readings=readings), theme.ASIDE)
            yield LinkRow(self.opening(ui_seams.SCREENS["review"]), left_out)
        yield space(theme.TOUCH)  # so that the last card's moves can be scrolled clear of a toast

    def _faded(self, pattern: Pattern) -> Widget:
        """Return a row that says that a finding has stopped being clear."""
        return LinkRow(
            self.opening(PatternScreen, pattern.id, self.then),
            Text(say("app_patterns.faded.title", title=pattern.title), theme.CONTROL, theme.SOFT),
            Text(say("app_patterns.faded.about"), theme.SMALL),
        )

    def _counts(self, counts: Sequence[LabelCount]) -> Widget:
        """Return each label's days as a chip, which opens its pattern or else its entries."""

        def chip(count: LabelCount) -> Widget:
            if count.pattern:
                action = self.opening(PatternScreen, count.pattern, self.then)
            else:
                wanted = History(count.label, since=f"{window_start(self.day)}", until=self.as_of)
                action = self.opening(HistoryScreen, wanted)
            pill = badge(
                f"{count.label.shown} {count.days}", theme.LABELS[count.label], pad=(12, 8)
            )
            return hugging(Tap(action, pill))

        heading = overline(say("app_patterns.counts", days=WINDOW_DAYS))
        return Column(heading, Chips(*map(chip, counts)), gap=theme.TIGHT, pad=(0, theme.GAP, 0, 0))

    def _look_back_offer(self, offer: LookBackOffer) -> Widget:
        """Return a card that suggests looking back from an earlier day."""
        day, entries = full_date(offer.as_of), amount(offer.entries, "entry")
        about = say("app_patterns.offer.about", days=WINDOW_DAYS, day=day, entries=entries)
        look = Button(say("app_patterns.offer.look"), partial(self._look_back, offer.as_of))
        return notice_card(Glyph.WAITING, say("app_patterns.offer.title"), about, look)

    def _look_back(self, day: dt.date) -> None:
        """Open the patterns as of a past day, replacing any other, so that Back leads to today."""
        self.shell.close(self)
        self.shell.open(PatternsScreen(self.shell, day))
