"""What Vestige proposes to learn, and what it has been told to keep, ignore or forget."""

from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.events import EntryChanged
from vestige.api.learning import GetLearned, Learned, RulesChanged
from vestige.api.upkeep import SetSetting
from vestige.core.learning.proposals import Proposal
from vestige.core.learning.review import question
from vestige.core.learning.rules import State
from vestige.ui import theme
from vestige.ui.parts.quoting import Quoting
from vestige.ui.screen import Page
from vestige.ui.screens import rule as rule_screen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Disclosure, Link, Tap, Weight
from vestige.ui.widgets.layout import Column, Flow, paint, rule, space
from vestige.ui.widgets.notices import blank
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

QUOTED = 3


class LearnedScreen(Page[tuple[Learned, frozenset[State]]]):
    """The screen that lists new proposals, and the rules kept, ignored and forgotten."""

    news = (RulesChanged, EntryChanged)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._open = frozenset([State.KEPT])
        self.top_bar.hold([self.back_bar(say("learning.app.title"))])

    async def fetch(self) -> tuple[Learned, frozenset[State]]:
        """Ask the engine for all proposals and rules, and return them with the open sections."""
        return await self.ask(GetLearned()), self._open

    def draw(self, state: tuple[Learned, frozenset[State]]) -> Iterator[Widget | None]:
        """Yield a card for each proposal, then a folding section for each other state."""
        learned, opened = state
        shelves = {s: [each for each in learned.proposals if each.rule.state is s] for s in State}
        if proposed := shelves.pop(State.PROPOSED):
            yield overline(say("learning.app.shelves.proposed"))
            yield from map(self._card, proposed)
        else:
            yield self._nothing(learned)
        for shelf, held in shelves.items():
            if held:
                name, toggle = say(f"learning.app.shelves.{shelf}"), partial(self._toggle, shelf)
                heading = Disclosure(name, toggle, shelf in opened, str(len(held)))
                rows = map(self._row, held if shelf in opened else ())
                yield Column(rule(), space(12), heading, *rows)
        yield space(theme.TOUCH)  # so that the last row can be scrolled clear of a toast

    def _nothing(self, learned: Learned) -> Widget:
        """Return the notice for when there is no proposal, with a button if they are off."""
        turn_on = self.doing(self.ask, SetSetting("learning", "on"))
        button = None if learned.on else Button(say("learning.offer.yes"), turn_on, Weight.PRIMARY)
        title = say("learning.app.nothing" if learned.on else "learning.app.off")
        above = theme.GAP if learned.proposals else 88
        about = say("learning.paused" if learned.paused else "learning.offer.about")
        empty = blank(title, about, button, above)
        return Column(empty, pad=(0, 0, 0, theme.ROOM))

    def _card(self, proposal: Proposal) -> Widget:
        """Return a proposal's card: its question, some quotes, and buttons to decide."""
        said = Column(
            rule_screen.headline(proposal, theme.TITLE),
            Quoting(question(proposal)),
            *map(rule_screen.testimony, proposal.witnesses[:QUOTED]),
            gap=14,
        )
        to_rule = self.opening(rule_screen.RuleScreen, proposal.rule.id)
        why = Link(to_rule, Text(say("learning.app.why"), theme.CONTROL, theme.MIST))
        answers = Flow(*rule_screen.decisions(self, proposal), gap=theme.GAP)
        card = Tap(to_rule, Column(said, space(theme.GAP), why, answers), pad=(18,))
        paint(card, theme.SURFACE, theme.RADIUS)
        return card

    def _row(self, proposal: Proposal) -> Widget:
        """Return a rule's row, which opens the rule."""
        return Link(
            self.opening(rule_screen.RuleScreen, proposal.rule.id),
            rule_screen.headline(proposal, theme.QUOTE),
            Text(rule_screen.summary(proposal), theme.SMALL),
        )

    def _toggle(self, shelf: State) -> None:
        """Open or fold the section for one state."""
        self._open ^= {shelf}
        self.stale()
