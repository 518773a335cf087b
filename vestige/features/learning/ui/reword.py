"""Putting a proposal or a rule in the user's own words. Saving keeps it."""

from vestige.core.lessons import PhraseRule
from vestige.core.reading.readings import Label
from vestige.features.learning.api import Decide, Decision
from vestige.features.learning.rules.lifecycle import LearnedRule
from vestige.features.learning.rules.review import Rewording, describe_effect, field_name
from vestige.ui import theme
from vestige.ui.parts.labels import label_options
from vestige.ui.screen import Screen, content
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text, overline
from vestige.wording import say


class RewordScreen(Screen):
    """The screen for changing a rule's words, and a phrase's label."""

    def __init__(self, shell: Shell, rule: LearnedRule) -> None:
        super().__init__(shell)
        self._rule, lesson = rule.id, rule.lesson
        self._words, self._labels = TextField(lesson.words), Column()
        self._label: Label | None = None
        if isinstance(lesson, PhraseRule):
            self._choose(lesson.label)
        labels = Column(overline(say("app.fields.label")), self._labels, gap=theme.TIGHT)
        self.scroll = Scroll(
            content(
                boxed(self._words, field_name(lesson)),
                labels if self._label else None,
                Text(describe_effect(lesson), theme.SMALL),
            )
        )
        self.shortcuts = {"ctrl+enter": (save := self.task_action(self._save))}
        button = Button(say("learning.app.decisions.keep.name"), save, Weight.PRIMARY)
        self.hold([self.back_bar(say("learning.app.reword"), button), self.scroll])

    def _choose(self, label: Label) -> None:
        """Select a label, and redraw the options."""
        self._label = label
        self._labels.hold(label_options(label, self._choose))

    async def _save(self) -> None:
        """Keep the rule in the new wording, and close the screen."""
        await self.ask(Decide(self._rule, Decision.EDIT, Rewording(self._words.text, self._label)))
        self.shell.close(self)
        self.shell.show_toast(say("learning.app.decisions.edit.done"))
