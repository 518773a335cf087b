"""What Vestige proposes to learn, and what it has been told to keep, ignore or forget."""

from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.events import EntryChanged
from vestige.api.upkeep import SetSetting
from vestige.features.learning.api import GetLearned, Learned, RulesChanged
from vestige.features.learning.rules.lifecycle import RuleState
from vestige.features.learning.rules.proposals import Proposal
from vestige.features.learning.rules.review import question
from vestige.features.learning.ui import rule as rule_screen
from vestige.ui import theme
from vestige.ui.parts.quoting import TextWithQuotes
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Disclosure, LinkRow, Tap, Weight
from vestige.ui.widgets.layout import Column, Flow, divider, paint, space
from vestige.ui.widgets.notices import empty_state
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say

QUOTED = 3


class LearnedScreen(Page[tuple[Learned, frozenset[RuleState]]]):
    """The screen that lists new proposals, and the rules kept, ignored and forgotten."""

    refresh_on = (RulesChanged, EntryChanged)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._open = frozenset([RuleState.KEPT])
        self.top_bar.hold([self.back_bar(say("learning.app.title"))])

    async def fetch(self) -> tuple[Learned, frozenset[RuleState]]:
        """Ask the engine for all proposals and rules, and return them with the open sections."""
        return await self.ask(GetLearned()), self._open

    def draw(self, state: tuple[Learned, frozenset[RuleState]]) -> Iterator[Widget | None]:
        """Yield a card for each proposal, then a folding section for each other state."""
        learned, opened = state
        shelves = {
            s: [each for each in learned.proposals if each.rule.state is s] for s in RuleState
        }
        if proposed := shelves.pop(RuleState.PROPOSED):
            yield overline(say("learning.app.shelves.proposed"))
            yield from map(self._card, proposed)
        else:
            yield self._nothing(learned)
        for shelf, held in shelves.items():
            if held:
                name, toggle = say(f"learning.app.shelves.{shelf}"), partial(self._toggle, shelf)
                heading = Disclosure(name, toggle, shelf in opened, str(len(held)))
                rows = map(self._row, held if shelf in opened else ())
                yield Column(divider(), space(12), heading, *rows)
        yield space(theme.TOUCH)  # so that the last row can be scrolled clear of a toast

    def _nothing(self, learned: Learned) -> Widget:
        """Return the notice for when there is no proposal, with a button if they are off."""
        turn_on = self.task_action(self.ask, SetSetting("learning", "on"))
        button = None if learned.on else Button(say("learning.offer.yes"), turn_on, Weight.PRIMARY)
        title = say("learning.app.nothing" if learned.on else "learning.app.off")
        above = theme.GAP if learned.proposals else 88
        about = say("learning.paused" if learned.paused else "learning.offer.about")
        empty = empty_state(title, about, button, above)
        return Column(empty, pad=(0, 0, 0, theme.ROOM))

    def _card(self, proposal: Proposal) -> Widget:
        """Return a proposal's card: its question, some quotes, and buttons to decide."""
        said = Column(
            rule_screen.headline(proposal, theme.TITLE),
            TextWithQuotes(question(proposal)),
            *map(rule_screen.supporting_quote, proposal.witnesses[:QUOTED]),
            gap=14,
        )
        to_rule = self.opening(rule_screen.RuleScreen, proposal.rule.id)
        why = LinkRow(to_rule, Text(say("learning.app.why"), theme.CONTROL, theme.MIST))
        answers = Flow(*rule_screen.decision_buttons(self, proposal), gap=theme.GAP)
        card = Tap(to_rule, Column(said, space(theme.GAP), why, answers), pad=(18,))
        paint(card, theme.SURFACE, theme.RADIUS)
        return card

    def _row(self, proposal: Proposal) -> Widget:
        """Return a rule's row, which opens the rule."""
        return LinkRow(
            self.opening(rule_screen.RuleScreen, proposal.rule.id),
            rule_screen.headline(proposal, theme.QUOTE),
            Text(rule_screen.summary(proposal), theme.SMALL),
        )

    def _toggle(self, shelf: RuleState) -> None:
        """Open or fold the section for one state."""
        self._open ^= {shelf}
        self.refresh_soon()
