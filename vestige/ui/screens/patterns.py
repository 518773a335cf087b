"""What keeps happening: the active patterns, and below them the skipped, closed and dropped."""

from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget
from msgspec import Struct

from vestige.api.events import PatternsChanged
from vestige.api.patterns import ListPatterns, Sourced
from vestige.api.waiting import GetQueue
from vestige.core.patterns.detection import Pattern, Standing
from vestige.core.patterns.lifecycle import State
from vestige.ui import theme
from vestige.ui.parts.moves import colour_of, move_buttons, summary
from vestige.ui.phrasing import quoted
from vestige.ui.screen import Page
from vestige.ui.screens.pattern import PatternScreen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Disclosure, Tap, Weight
from vestige.ui.widgets.layout import Column, Row, paint, rule
from vestige.ui.widgets.notices import blank
from vestige.ui.widgets.text import Text, overline
from vestige.wording import amount, say

AT_A_TIME = 12
SHELVES = ("skipped", "closed", "dropped", "chance")


class Listed(Struct, frozen=True):
    patterns: list[Sourced]
    waiting: int
    shown: dict[str, int]


class Patterns(Page[Listed]):
    news = (PatternsChanged,)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shown = {"active": AT_A_TIME}  # how many of each shelf; one that is shut shows none
        self.top_bar.hold([self.tab_bar(say("app.patterns.title"))])

    async def fetch(self) -> Listed:
        found = await self.ask(ListPatterns(everything=True))
        return Listed(found, (await self.ask(GetQueue())).waiting, dict(self._shown))

    def draw(self, state: Listed) -> Iterator[Widget | None]:
        def on(shelf: str) -> list[Sourced]:
            return [found for found in state.patterns if _shelf(found.pattern) == shelf]

        if state.waiting:
            yield Text(
                say("app.patterns.waiting", entries=amount(state.waiting, "entry")), theme.SMALL
            )
        if active := on("active"):
            yield overline(say("app.patterns.shelves.active"))
            yield from self._cards("active", active, state.shown["active"])
        else:
            yield Column(
                blank(say("app.patterns.empty"), say("app.patterns.empty_about")), pad=(0, 0, 0, 48)
            )
        for shelf in SHELVES:
            if held := on(shelf):
                shown = state.shown.get(shelf, 0)
                toggle = partial(self._show, shelf, 0 if shown else AT_A_TIME)
                title = say(f"app.patterns.shelves.{shelf}")
                yield Column(rule(), Disclosure(title, toggle, bool(shown), str(len(held))), gap=12)
                yield from self._cards(shelf, held, shown)

    def _cards(self, shelf: str, held: list[Sourced], shown: int) -> Iterator[Widget]:
        yield from map(self._card, held[:shown])
        if 0 < shown < len(held):
            yield Button(say("app.more"), partial(self._show, shelf, shown + AT_A_TIME), wide=True)

    def _card(self, found: Sourced) -> Widget:
        pattern = found.pattern
        words = next((quote.text for quote in found.quotes if quote.text), None)
        said = Column(
            Text(pattern.title, theme.HEADING, colour_of(pattern)),
            Text(pattern.text, theme.ASIDE),
            Text(quoted(words), theme.QUOTE) if words else None,
            gap=theme.GAP,
            pad=(0, 0, 12, 0),
        )
        foot = Row(Text(summary(pattern), theme.SMALL), *move_buttons(self, pattern, Weight.QUIET))
        to_pattern = self.opening(PatternScreen, pattern.id)
        card = Tap(to_pattern, Column(said, foot), pad=(18, 18, 6, theme.TIGHT))
        paint(card, theme.SURFACE, theme.RADIUS)
        return card

    def _show(self, shelf: str, count: int) -> None:
        self._shown[shelf] = count
        self.stale()


def _shelf(pattern: Pattern) -> str | None:
    if pattern.life.state is not State.ACTIVE:
        return pattern.life.state
    if pattern.standing is Standing.COULD_BE_CHANCE:
        return "chance"
    return "active" if pattern.listed else None
