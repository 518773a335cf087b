"""One proposal or rule: what it says and does, its score, and the entries that it rests on."""

from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from vestige.core.errors import Refused
from vestige.core.ledger import RecordKind
from vestige.core.lessons import PhraseRule, lesson_title
from vestige.features.learning.api import ApplyRule, Decide, Decision, GetProposal, RulesChanged
from vestige.features.learning.rules.lifecycle import TRANSITIONS, RuleState
from vestige.features.learning.rules.proposals import Proposal, SupportingEntry
from vestige.features.learning.rules.review import (
    describe_effect,
    describe_state,
    question,
    score_parts,
)
from vestige.features.learning.ui.reword import RewordScreen
from vestige.ui import theme
from vestige.ui.parts.quoting import TextWithQuotes
from vestige.ui.phrasing import dotted, today, when
from vestige.ui.screen import Page, Screen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, LinkRow, Weight
from vestige.ui.widgets.layout import Card, Column, Flow, Row, divider, space
from vestige.ui.widgets.notices import ProgressBar, empty_state
from vestige.ui.widgets.text import Text, overline
from vestige.wording import amount, say

AT_A_TIME = 20


class RuleScreen(Page[tuple[Proposal, int] | None]):
    """The screen for one proposal or rule, with its score and the entries that support it."""

    refresh_on = (RulesChanged,)

    def __init__(self, shell: Shell, rule: str) -> None:
        super().__init__(shell)
        self._id, self._shown = rule, AT_A_TIME
        self.top_bar.hold([self.back_bar(say("learning.app.title"))])

    async def fetch(self) -> tuple[Proposal, int] | None:
        """Return the rule and how many of its entries to show, or None if it has gone."""
        try:
            return await self.ask(GetProposal(self._id)), self._shown
        except Refused:
            return None

    def draw(self, state: tuple[Proposal, int] | None) -> Iterator[Widget | None]:
        """Yield the rule's title and effect, the buttons to decide, its score and its entries."""
        if state is None:
            yield empty_state(say("learning.app.gone"), say("learning.app.gone_about"))
            return
        proposal, shown = state
        yield Column(headline(proposal, theme.TITLE), Text(summary(proposal), theme.SMALL), gap=4)
        yield (
            TextWithQuotes(question(proposal))
            if proposal.rule.state is RuleState.PROPOSED
            else None
        )
        yield Text(describe_effect(proposal.rule.lesson), theme.ASIDE)
        yield Flow(*decision_buttons(self, proposal), self._apply_button(proposal), gap=theme.GAP)
        if proposal.witnesses:
            yield Card(*(_score_bar(*part) for part in score_parts(proposal)), gap=theme.ROOM)
            yield Column(space(theme.ROOM), overline(say("app.pattern.words")))
        for witness in proposal.witnesses[:shown]:
            link = LinkRow(self.opening_entry(witness.entry), supporting_quote(witness))
            link.padding = (0,)
            yield Column(link, divider(), gap=14)
        if len(proposal.witnesses) > shown:
            yield Button(say("app.more"), self._show_more, wide=True)

    def _apply_button(self, proposal: Proposal) -> Widget | None:
        """Return the button that applies a kept rule to earlier entries, after asking."""
        name, sure, about, no, yes = (
            say(f"learning.app.apply.{key}") for key in ("name", "sure", "about", "no", "yes")
        )
        confirm = partial(self.shell.confirm, sure, about, no, yes, self.task_action(self._apply))
        return Button(name, confirm) if proposal.rule.state is RuleState.KEPT else None

    async def _apply(self) -> None:
        """Apply the rule to earlier entries, and say how many it changed."""
        advised = await self.ask(ApplyRule(self._id))
        self.shell.show_toast(say("learning.applied", entries=amount(len(advised), "entry")))

    def _show_more(self) -> None:
        """Show more of the supporting entries."""
        self._shown += AT_A_TIME
        self.refresh_soon()


def headline(proposal: Proposal, style: theme.Style) -> Widget:
    """Return a rule's title as a widget, in its label's colour."""
    lesson = proposal.rule.lesson
    colour = theme.LABELS[lesson.label] if isinstance(lesson, PhraseRule) else theme.AMBER
    return Text(lesson_title(lesson), style, colour)


def summary(proposal: Proposal) -> str:
    """Return a rule's state and its number of entries, as one line."""
    entries = amount(len(proposal.witnesses), "entry") if proposal.witnesses else None
    return dotted(describe_state(proposal.rule, today()), entries)


def supporting_quote(witness: SupportingEntry) -> Widget:
    """Return a widget with a supporting entry's quote and time. A quiet entry isn't quoted."""
    if witness.quote:
        words = Text(witness.quote, theme.QUOTE, marks=[witness.mark] if witness.mark else [])
    else:
        words = Text(say("app.pattern.quiet"), theme.ASIDE)
    return Column(words, Text(when(witness.moment), theme.SMALL), gap=theme.TIGHT)


def decision_buttons(screen: Screen, proposal: Proposal) -> Iterator[Widget]:
    """Yield a button for each decision that the rule's state allows."""

    async def decide(decision: Decision) -> None:
        await screen.ask(Decide(proposal.rule.id, decision))
        screen.shell.show_toast(say(f"learning.app.decisions.{decision}.done"))

    for decision in Decision:
        if (proposal.rule.state, RecordKind(decision)) in TRANSITIONS:
            editing = decision is Decision.EDIT
            act = (
                screen.opening(RewordScreen, proposal.rule)
                if editing
                else screen.task_action(decide, decision)
            )
            weight = Weight.PRIMARY if decision is Decision.KEEP else Weight.PLAIN
            yield Button(say(f"learning.app.decisions.{decision}.name"), act, weight)


def _score_bar(name: str, value: float, about: str) -> Widget:
    """Return one part of a score: its name and value, a bar, and an explanation."""
    heading = Row(Text(name, theme.CONTROL), Text(f"{value:.2f}", theme.CONTROL, hug=True))
    return Column(heading, ProgressBar(value), Text(about, theme.SMALL), gap=6)
