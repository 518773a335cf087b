"""Where learning shows on other screens: an entry's advice, the offer, and the switch."""

from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from vestige.api.entries import Edit
from vestige.api.upkeep import SetSetting
from vestige.core.entries import Entry
from vestige.core.lessons import lesson_kind, lesson_title
from vestige.core.reading.corrections import Correction
from vestige.features.learning.api import AfterCorrection, LearningPrompt
from vestige.features.learning.ui import learned, rule
from vestige.ui import theme
from vestige.ui.parts.quoting import TextWithQuotes
from vestige.ui.screen import Screen
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Chip, Chips, LinkRow, Weight
from vestige.ui.widgets.layout import Row, paint, space
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say


def suggestion(screen: Screen, entry: Entry) -> Widget | None:
    """Return a row that offers a rule's label which lost the vote, if there is one."""
    if not (label := entry.suggested_label):
        return None
    colour, take = theme.LABELS[label], Edit(entry.id, correction=Correction(label))
    said = Text(say("learning.app.suggests", label=label.shown), theme.CONTROL, colour)
    button = Button(say("learning.app.take"), screen.task_action(screen.ask, take), Weight.QUIET)
    row = Row(said, button, gap=theme.GAP, pad=(18, theme.TIGHT, 6, theme.TIGHT))
    paint(row, theme.faded(colour, theme.TINT), theme.RADIUS)
    return row


def rules_used(screen: Screen, entry: Entry) -> Iterator[Widget]:
    """Yield a link to each rule that advised an entry's reading."""
    for advice in entry.advice:
        heading = overline(say(f"learning.app.used.{lesson_kind(advice.lesson)}"))
        to_rule = screen.opening(rule.RuleScreen, advice.rule)
        yield LinkRow(to_rule, heading, TextWithQuotes(lesson_title(advice.lesson)))


def switch(screen: Screen, on: bool) -> Iterator[Widget]:
    """Yield the settings' widgets that turn proposals on and off."""
    turn = partial(screen.task_action, screen.ask)
    yield Text(say("learning.offer.about"), theme.ASIDE)
    yield Chips(
        Chip(say("app.on"), turn(SetSetting("learning", "on")), on),
        Chip(say("app.off"), turn(SetSetting("learning", "off")), not on),
    )
    yield LinkRow(screen.opening(learned.LearnedScreen), Text(say("learning.app.link")))


async def after_correction(shell: Shell) -> None:
    """Open a sheet that offers to turn proposals on, or tells of a new one, if either is due."""

    async def agree() -> None:
        shell.dismiss_sheet()
        if prompt is LearningPrompt.OFFER:
            await shell.engine.ask(SetSetting("learning", "on"))
            shell.screen.refresh_soon()
            await after_correction(shell)
        else:
            shell.open(learned.LearnedScreen(shell))

    if prompt := await shell.engine.ask(AfterCorrection()):
        question, about, yes, no = (
            say(f"learning.{prompt}.{part}") for part in ("title", "about", "yes", "no")
        )
        shell.show_sheet(
            question,
            Text(about, theme.ASIDE),
            space(),
            Button(yes, partial(shell.run, agree), Weight.PRIMARY, wide=True),
            Button(no, shell.dismiss_sheet, wide=True),
        )
