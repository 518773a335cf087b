"""Defining a tag by its words."""

import re
from contextlib import suppress
from functools import partial

import trio

from vestige.api.tags import CountMentions, DefineTag, TagChange, UndoTagChange
from vestige.core.errors import Refused
from vestige.ui import theme
from vestige.ui.screen import Screen, content
from vestige.ui.shell import Shell
from vestige.ui.widgets.controls import Button, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.scroll import Scroll
from vestige.ui.widgets.text import Text
from vestige.wording import amount, say

PAUSE_SECONDS = 0.3  # in the typing, before the entries are worth counting


class DefineTagScreen(Screen):
    """A form for a tag's words and name, which counts the entries that have the words."""

    def __init__(self, shell: Shell, words: str = "", name: str = "") -> None:
        super().__init__(shell)
        self._words = TextField(words, say("tags.app.words_hint"))
        self._name, self._matches = TextField(name), Text(" ", theme.BODY)
        self._words.fbind("text", lambda *_: self.refresh_soon())
        self.scroll = Scroll(
            content(
                boxed(self._words, say("tags.app.words")),
                Text(say("tags.app.words_about"), theme.SMALL),
                boxed(self._name, say("tags.app.name")),
                self._matches,
            )
        )
        self.shortcuts = {"ctrl+enter": (save := self.task_action(self._save))}
        button = Button(say("tags.app.save"), save, Weight.PRIMARY)
        self.hold([self.back_bar(say("tags.app.define"), button), self.scroll])

    async def refresh(self) -> None:
        """Offer the first phrase as the name, and say how many entries have any of the words."""
        self._name.hint_text, line = self._phrases()[0], " "
        await trio.sleep(PAUSE_SECONDS)
        with suppress(Refused):  # saving says what is wrong
            count = await self.ask(CountMentions(self._phrases()))
            line = say("tags.app.matches", entries=amount(count, "entry"))
        self._matches.show(line)

    def _phrases(self) -> tuple[str, ...]:
        """Return what is typed between the commas, or one empty phrase."""
        phrases = (phrase.strip() for phrase in re.split("[,，、]", self._words.text))
        return tuple(filter(None, phrases)) or ("",)

    async def _save(self) -> None:
        """Define the tag, named by default after its first phrase, close, and offer Undo."""
        phrases = self._phrases()
        change = await self.ask(DefineTag(self._name.text.strip() or phrases[0], phrases))
        self.shell.close(self)
        offer_undo(self.shell, change)


def offer_undo(shell: Shell, change: TagChange) -> None:
    """Say in a toast how many entries have a changed tag, with a button that takes it back."""
    line = say("tags.app.changed", name=change.rule.name, entries=amount(change.entries, "entry"))
    shell.show_toast(line, partial(shell.run, shell.engine.ask, UndoTagChange(change.rule.id)))
