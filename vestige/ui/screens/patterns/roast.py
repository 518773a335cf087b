"""The Roast: a few lines about the last 30 days, each leading to its entries."""

import datetime as dt
from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.patterns import GetRoast
from vestige.core.entries import Persona
from vestige.core.voice.roast.lines import Roast, RoastLine
from vestige.ui import theme
from vestige.ui.parts.personas import persona_name
from vestige.ui.parts.quoting import TextWithQuotes
from vestige.ui.screens.patterns.dated_page import DatedPage
from vestige.ui.screens.patterns.evidence import EvidenceScreen
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph, Style
from vestige.ui.widgets.controls import Button, Chip, Chips, Tap, Weight
from vestige.ui.widgets.layout import Column, Row, divider, hugging
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Icon, Text
from vestige.wording import amount, say

LINE = Style(theme.SANS, 17, leading=1.16)


class RoastScreen(DatedPage[Roast]):
    """Shows the Roast, with a choice of persona and a button for other lines."""

    def __init__(self, shell: Shell, then: dt.date | None) -> None:
        super().__init__(shell, then)
        self._persona: Persona | None = None
        self._turn: int | None = None
        self._again = Row()
        self.head(self.back_bar(say("app_patterns.roast.title"), hugging(self._again)))

    async def fetch(self) -> Roast:
        """Load the Roast for the chosen persona and turn."""
        return await self.ask(GetRoast(self._persona, self._turn, self.as_of))

    def draw(self, roast: Roast) -> Iterator[Widget]:
        """Yield the personas and the Roast's lines, or why there are no lines."""
        again = Button(say("app_patterns.roast.again"), self._next_turn, Weight.QUIET)
        self._again.hold([again if roast.lines else None])
        if not roast.lines:
            why = roast.note or say("app_patterns.roast.nothing")
            yield empty_state(say("app_patterns.roast.empty"), why)
            return
        yield Chips(
            *(
                Chip(persona_name(p), partial(self._choose_persona, p), p is roast.persona)
                for p in Persona
            )
        )
        for place, line in enumerate(roast.lines):
            yield Column(divider() if place else None, self._line(line), gap=theme.ROOM + 2)

    def _line(self, line: RoastLine) -> Widget:
        """Return one line of the Roast, which opens the entries behind it."""
        if len(line.entries) == 1:
            to_entries = self.opening_entry(line.entries[0])
        else:
            to_entries = self.opening(EvidenceScreen, self.then, line.text, line.entries[::-1])
        count = Text(amount(len(line.entries), "entry"), theme.BADGE, theme.MIST, hug=True)
        lead = Row(count, Icon(Glyph.ONWARD, theme.MIST, 16), gap=2)
        return Tap(to_entries, Column(TextWithQuotes(line.text, LINE), lead, gap=6))

    def _choose_persona(self, persona: Persona) -> None:
        """Reload the Roast in another persona's voice."""
        self._persona = persona
        self.dim_and_refresh()

    def _next_turn(self) -> None:
        """Ask for another set of lines."""
        self._turn = (self._turn or 0) + 1
        self.scroll.scroll_to(0)
        self.dim_and_refresh()
