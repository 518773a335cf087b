"""The names and medicines that speech should get right."""

from collections.abc import Iterator

from kivy.uix.widget import Widget

from vestige.api.speech_words import AddWords, ListWords, RemoveWords
from vestige.core.speech_words import SpeechWord
from vestige.ui import theme
from vestige.ui.screen import Page
from vestige.ui.shell import Shell
from vestige.ui.theme import Glyph
from vestige.ui.widgets.controls import Button, IconButton, Weight
from vestige.ui.widgets.fields import TextField, boxed
from vestige.ui.widgets.layout import Column, Row
from vestige.ui.widgets.notices import section
from vestige.ui.widgets.text import Text
from vestige.wording import say


class WordsScreen(Page[list[SpeechWord]]):
    """Lists the words, each with a button that removes it, under a field that adds one."""

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._field = TextField(hint=say("speech.app.hint"))
        add = self.task_action(self._add)
        self._field.bind(on_text_validate=lambda _: add())
        adding = Row(
            boxed(self._field), Button(say("speech.app.add"), add, Weight.PRIMARY), gap=theme.GAP
        )
        self.top_bar.hold(
            [self.back_bar(say("speech.app.title")), Column(adding, pad=(theme.MARGIN, theme.GAP))]
        )

    async def fetch(self) -> list[SpeechWord]:
        """Load the list."""
        return await self.ask(ListWords())

    def draw(self, listed: list[SpeechWord]) -> Iterator[Widget]:
        """Yield what the list is for, the user's own words, and then those that were learned."""
        yield Text(say("speech.app.about"), theme.ASIDE)
        for title, learned in (("yours", False), ("learned", True)):
            if rows := [self._row(each.word) for each in listed if each.learned is learned]:
                yield section(say(f"speech.app.{title}"), Column(*rows, gap=0))

    def _row(self, word: str) -> Widget:
        """Return a word, with the button that removes it."""
        remove = self.task_action(self.ask, RemoveWords((word,)))
        return Row(Text(word), IconButton(Glyph.CLOSE, say("speech.app.remove", word=word), remove))

    async def _add(self) -> None:
        """Add what was typed, which may be several words with commas between them."""
        if typed := tuple(word for word in self._field.text.split(",") if word.strip()):
            await self.ask(AddWords(typed))
            self._field.text = ""
