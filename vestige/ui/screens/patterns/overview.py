"""The Patterns tab: the main list, links to other views, and folding sections for the rest."""

import datetime as dt
from collections.abc import Callable, Iterator
from functools import partial

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.patterns import PatternSurvey, QuotedPattern, SurveyPatterns
from vestige.core.patterns.lifecycle import PatternState
from vestige.core.patterns.looking_back import LookBackOffer
from vestige.core.patterns.pattern import Pattern, Standing
from vestige.core.patterns.ranking import LISTED
from vestige.core.patterns.window import WINDOW_DAYS
from vestige.features import ui_seams
from vestige.ui import theme
from vestige.ui.charts.rates import rates
from vestige.ui.parts.moves import colour_of, move_buttons, summary
from vestige.ui.phrasing import dotted, quoted
from vestige.ui.screen import Screen
from vestige.ui.screens.patterns.dated_page import DatedPage, full_date
from vestige.ui.screens.patterns.drift import DriftScreen
from vestige.ui.screens.patterns.look_back import LookBackScreen
from vestige.ui.screens.patterns.pattern import PatternScreen
from vestige.ui.screens.patterns.roast import RoastScreen
from vestige.ui.screens.patterns.week import WeekScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, Disclosure, Tap, Weight
from vestige.ui.widgets.layout import Column, Row, divider, paint, space
from vestige.ui.widgets.notices import empty_state, notice_card
from vestige.ui.widgets.text import Text, overline
from vestige.wording import amount, lookup, say

Views = dict[str, Callable[..., Screen]]

AT_A_TIME = 12
SHELVES = ("crowded_out", "folded", "skipped", "closed", "dropped", "chance")
VIEWS: Views = {"week": WeekScreen, "drift": DriftScreen, "roast": RoastScreen}
OF_NOW: Views = ui_seams.SCREENS


class _PatternsState(Struct, frozen=True):
    """The patterns, and how many of each folding section are shown."""

    survey: PatternSurvey
    shown: dict[str, int]


class PatternsScreen(DatedPage[_PatternsState]):
    """Lists the patterns, as of today or of a past day."""

    def __init__(self, shell: Shell, then: dt.date | None = None) -> None:
        """With a day, it is a screen to come back from and not the tab."""
        super().__init__(shell, then)
        self._shown: dict[str, int] = {}  # how many of each shelf; one that is shut shows none
        bar, words = (self.back_bar, "change") if then else (self.tab_bar, "title")
        choose = self.opening(LookBackScreen, self._look_back)
        another_day = Button(say(f"app_patterns.back.{words}"), choose, Weight.QUIET)
        self.head(bar(say("app.patterns.title"), another_day))

    async def fetch(self) -> _PatternsState:
        """Load all the patterns, whatever their state."""
        survey = await self.ask(SurveyPatterns(everything=True, as_of=self.as_of))
        return _PatternsState(survey, dict(self._shown))

    def draw(self, state: _PatternsState) -> Iterator[Widget | None]:
        """Yield the links to other views, the main patterns' cards, and the folding sections."""

        def on(shelf: str) -> list[QuotedPattern]:
            return [found for found in survey.patterns if _shelf(found.pattern) == shelf]

        def card(found: QuotedPattern) -> Widget:
            """With the quote that the cards above it have used least."""
            words = min((q.text for q in found.quotes if q.text), key=used.count, default="")
            used.append(words)
            return self._card(found.pattern, words, len(survey.folded.get(found.pattern.id, ())))

        survey = state.survey
        used: list[str] = []
        views = self._ways_to("app_patterns", VIEWS, self.then)
        yield Column(views, None if self.then else self._ways_to("counts", OF_NOW), gap=theme.GAP)
        yield survey.offer and self._look_back_offer(survey.offer)
        if listed := on("listed"):
            yield overline(say(f"app_patterns.listed.{'then' if self.then else 'now'}"))
            yield from map(card, listed)
        elif not survey.offer:
            yield self._empty_message()
        for shelf in SHELVES:
            if held := on(shelf):
                shown = state.shown.get(shelf, 0)
                yield self._shelf_heading(shelf, len(held), bool(shown))
                yield from map(card, held[:shown])
                if 0 < shown < len(held):
                    more = partial(self._show, shelf, shown + AT_A_TIME)
                    yield Button(say("app.more"), more, wide=True)
        yield space(theme.TOUCH)  # so that the last card's moves can be scrolled clear of a toast

    def _ways_to(self, wording: str, views: Views, *values: object) -> Widget:
        """Return a row of tiles, each of which opens one of these views."""

        def tile(view: str) -> Widget:
            words = lookup(f"{wording}.views.{view}")
            name = Text(words["name"], theme.CONTROL, theme.MIST, align="center")
            about = Text(words["about"], theme.SMALL, align="center")
            way = Tap(self.opening(views[view], *values), Column(name, about, gap=2), pad=(0, 11))
            paint(way, theme.SURFACE, 14)
            return way

        return Row(*map(tile, views), gap=theme.GAP)

    def _look_back_offer(self, offer: LookBackOffer) -> Widget:
        """Return a card that suggests looking back from an earlier day."""
        day, entries = full_date(offer.as_of), amount(offer.entries, "entry")
        about = say("app_patterns.offer.about", days=WINDOW_DAYS, day=day, entries=entries)
        look = Button(say("app_patterns.offer.look"), partial(self._look_back, offer.as_of))
        return notice_card(Glyph.WAITING, say("app_patterns.offer.title"), about, look)

    def _empty_message(self) -> Widget:
        title = say("app_patterns.back.empty" if self.then else "app.patterns.empty")
        empty = empty_state(title, say("app.patterns.empty_about"), above=40)
        return Column(empty, pad=(0, 0, 0, 40))

    def _shelf_heading(self, shelf: str, count: int, is_open: bool) -> Widget:
        """Return the heading that opens and shuts a section, such as the skipped patterns."""
        toggle = partial(self._show, shelf, 0 if is_open else AT_A_TIME)
        name = say(f"app_patterns.shelves.{shelf}.name")
        about = say(f"app_patterns.shelves.{shelf}.about", listed=LISTED)
        heading = Disclosure(name, toggle, is_open, str(count))
        return Column(
            divider(), Column(heading, Text(about, theme.SMALL) if is_open else None), gap=12
        )

    def _card(self, pattern: Pattern, words: str, folded: int) -> Widget:
        """Return a pattern's card, with its claim, one quote and its buttons."""
        said = Column(
            Text(pattern.title, theme.HEADING, colour_of(pattern)),
            _claim(pattern),
            Text(quoted(words), theme.QUOTE) if words else None,
            gap=theme.GAP,
            pad=(0, 0, 12, 0),
        )
        beneath = say("app_patterns.folded.count", count=folded) if folded else None
        moves = [] if self.then else move_buttons(self, pattern, Weight.QUIET)
        extent = Column(Text(dotted(summary(pattern), beneath), theme.SMALL), pad=(0, 12))
        foot = Row(extent, *moves)
        to_pattern = self.opening(PatternScreen, pattern.id, self.then)
        card = Tap(to_pattern, Column(said, foot), pad=(18, 18, 6, theme.TIGHT))
        paint(card, theme.SURFACE, theme.RADIUS)
        return card

    def _show(self, shelf: str, count: int) -> None:
        """Show the first `count` patterns of a folding section. Zero shuts it."""
        self._shown[shelf] = count
        self.dim_and_refresh()

    def _look_back(self, day: dt.date) -> None:
        """Open the patterns as of a past day, replacing any other, so that Back leads to today."""
        self.shell.close(self)
        self.shell.open(PatternsScreen(self.shell, day))


def _claim(pattern: Pattern) -> Widget:
    """Return a pattern's claim: two rates where those say it all, and otherwise its sentence.

    They do for a clear link that was tested on everything that the pattern names.
    """
    key, link = pattern.signature.key, pattern.link
    clear = pattern.standing is Standing.CLEAR and not pattern.life.muted
    if link and clear and link.tags == (key.tags or ()):
        return Column(rates(key, link, colour_of(pattern)), pad=(0, 0, 0, theme.GAP))
    return Text(pattern.text, theme.ASIDE)


def _shelf(pattern: Pattern) -> str:
    """Return the name of the section that a pattern is listed in."""
    if pattern.life.state is not PatternState.ACTIVE:
        return pattern.life.state
    if pattern.standing is Standing.COULD_BE_CHANCE:
        return "chance"
    if pattern.folded_under:
        return "folded"
    return "crowded_out" if pattern.crowded_out else "listed"
